"""From what a device reports to a Scene, and from a Scene to text."""

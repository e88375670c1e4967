"""The apps on the practice phone."""

"""Phone automation that checks its work."""

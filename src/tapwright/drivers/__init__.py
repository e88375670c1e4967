"""The Driver port, its registry, and the drivers that come with Tapwright."""

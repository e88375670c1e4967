"""What a run knows of the world so far."""

"""Apps that misbehave, and whether Tapwright reports what really happened."""

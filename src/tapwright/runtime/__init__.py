"""The one path that every action takes, and the loop that plans a goal."""

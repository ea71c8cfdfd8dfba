"""Le Truc."""

"""Fit short lists of habits: rules of thumb for a round, and changes that exploit a player."""

"""Bots, matches between them, and the review of a record."""

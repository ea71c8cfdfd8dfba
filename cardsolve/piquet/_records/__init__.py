"""Deals in words: records read and written, and what a player is told."""

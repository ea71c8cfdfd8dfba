"""Advice on a discard: the search for it, and what it is made of."""

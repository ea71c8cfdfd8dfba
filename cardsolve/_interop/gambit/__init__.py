"""Gambit's text formats: .efg for a tree, and .nfg for a matrix."""

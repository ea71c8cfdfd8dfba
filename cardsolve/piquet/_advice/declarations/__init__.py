"""Advice on a declaration, or on turning up the talon."""

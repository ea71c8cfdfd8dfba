"""Advice on a card: by the solved play, by averaging, or in an ending that the user gives."""

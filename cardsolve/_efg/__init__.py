"""Any two-player zero-sum game, in sequence form."""

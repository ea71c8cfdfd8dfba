"""The rules in plain Python: cards, declarations, the count, views, deals and parties."""

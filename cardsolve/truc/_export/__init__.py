"""A round for other tools: an HTML report, matplotlib figures and an OpenSpiel game."""

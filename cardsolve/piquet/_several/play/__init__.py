"""Bots, matches and reviews of Normand and Voleur."""

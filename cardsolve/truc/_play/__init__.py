"""Playing Le Truc: bots, matches, reviews, and a game against the user."""

"""Playing any card game: one protocol, and the players, matches and reviews written against it."""

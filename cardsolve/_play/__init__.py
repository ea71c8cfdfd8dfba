"""What both games share in being played: levels of opponent, matches and reviews."""

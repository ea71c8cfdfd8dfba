"""How an opponent is taken to play: the blueprint, and beliefs about his hidden cards."""

"""The whole game as a round at each score: its values, its cache, and questions about it."""

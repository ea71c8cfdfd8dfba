"""The whole game as a round at each score: solving it, caching it and storing it."""

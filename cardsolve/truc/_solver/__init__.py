"""Vector-form CFR for one round or subgame, and the certified policy that it ends in."""

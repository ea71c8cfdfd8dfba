"""The tuned CFR kernel for one round, and the certified policy that it ends in."""

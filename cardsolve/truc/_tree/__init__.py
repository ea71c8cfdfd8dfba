"""A round's public tree in sequence form, its payoffs, and exact sweeps over it."""

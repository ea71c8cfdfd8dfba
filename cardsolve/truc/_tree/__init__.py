"""A round's information sets in flat arrays, its payoffs, and general sweeps over them."""

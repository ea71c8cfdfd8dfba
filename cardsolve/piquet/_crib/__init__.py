"""The crib: a list of holdings to keep, which a person can discard by. It needs no Numba."""

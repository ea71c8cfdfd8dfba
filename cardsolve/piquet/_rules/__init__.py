"""The rules of Piquet in plain Python, for any number of players. Kernels are tested against them.

A `Form` (`forms.py`) is one way to play, as data. One engine plays any form: `deals.py` is the
state machine, `views.py` what a seat knows, and `games.py` a series of deals. They apply the rules
in `actions.py`, `contest.py`, `tricks.py` and `counts.py`.

The public classes, in `two_hand.py`, `partie.py` and `several.py`, derive from the engine's. They
hold no rule of a deal, only the fields in the layout that users know.
"""

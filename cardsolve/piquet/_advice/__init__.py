"""Advice for the very hand, in each phase of a deal.

`advice` is the way in. It hands a discard to `discard`, a declaration to `declaring`, and a card to
`card_play` or `pimc`. `options` has what they all return.
"""

from cardsolve._old_pickles import finder

__getattr__ = finder(__name__)  # Old pickles name a module that had this name.

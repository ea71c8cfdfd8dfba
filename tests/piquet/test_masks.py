"""Advice reads the actions of a view without checking them again."""

import random

from cardsolve.piquet._masks import declaration_made, declaration_of
from cardsolve.piquet._rules.declarations import CLASSES, legal_picks, pick_text
from cardsolve.piquet._rules.pack import PACK, in_order


def test_every_legal_pick_is_read_back_from_its_action():
    rng = random.Random(0)
    for pack in PACK, PACK[:16], [card for card in PACK if card[0] in "AKQJ"]:
        hand = in_order(rng.sample(pack, 12))
        for kind, name in enumerate(CLASSES):
            for pick in legal_picks(name, hand):
                assert declaration_made(kind, pick_text(pick)) == declaration_of(kind, pick)

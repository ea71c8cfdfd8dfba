"""What a player is told at the table."""

import itertools
import random
import re

import pytest
from piquet_styles import FORMS, dealt, states

from cardsolve import piquet
from cardsolve.piquet._records.commentary import commentary_for
from cardsolve.piquet._rules.forms import TWO_HAND


def told(deal, actions, seat):
    """The lines that each action brings."""
    lines = []
    for action in actions:
        lines.append(list(commentary_for(TWO_HAND, seat).news(deal, deal := deal.after(action))))
    return lines


def cards_in(text):
    return {*re.findall(r"\b[AKQJT987][SHDC]\b", text)}


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.name)
def test_the_count_aloud_ends_at_the_count_and_names_no_hidden_card(form):
    for rng in map(random.Random, range(12)):
        seat, played = rng.randrange(form.seats), [*states(dealt(form, rng, in_a_game=False), rng)]
        commentary, said = commentary_for(form, seat), ""
        for before, deal in itertools.pairwise(played):
            news = "\n".join(commentary.news(before, deal))
            reminder = " ".join(commentary.reminder(deal)) if deal.phase == "play" else ""
            assert deal.over or cards_in(f"{news} {reminder}") <= cards_in(
                deal.view(seat).to_json()
            )
            said += f"{news}\n"
        if form is TWO_HAND:
            totals = dict(re.findall(r"(You|The bot) (?:count|lead).*making (\d+)", said))
            assert int(totals.get("You", 0)) == deal.count.points(seat)
            assert int(totals.get("The bot", 0)) == deal.count.points(1 - seat)
            assert f"the bot threw {' '.join(deal.discards[1 - seat]) or 'nothing'}." in said
        else:
            assert {str(total) for total in deal.count.totals if total} <= {
                *re.findall(r"making (\d+)", said)
            }


def test_a_pique_is_announced_at_the_lead_that_makes_it():
    hands = "AS KS QS JS TS 9S 8S AH AD 9D KC 9C", "7S KH QH JH TH 9H 8H QD JD 8D 8C 7C"
    lines = told(piquet.Deal.of(*hands), [*["all"] * 6, "AS", "7S", "KS", "7C", "QS"], 0)
    assert lines[-1] == ["You lead QS, making 30.", "Pique! You count 30 more, making 60."]


def test_a_repique_is_not_announced_while_younger_may_still_save_it():
    elder, calls = "AS KS QS JS TS 9S AH AD AC 7H 7D 7C", ["nothing", "all", *["all"] * 4]
    deal = piquet.Deal.of(elder, "8S 7S KH JH 9H KD JD 9D QC JC 9C 8C")
    saved = told(deal, [*calls, "AS"], 0)
    made = told(deal, [calls[0], "nothing", *calls[2:], "AS"], 0)
    assert saved[:-1] == made[:-1]
    assert "Repique!" in " ".join(made[-1]) and "epique" not in " ".join(saved[-1])
    assert "Repique!" in " ".join(told(deal, ["all"] * 6, 0)[-1])


def test_the_reminder_has_the_shown_cards_that_are_still_held():
    hands = "AS KS QS JS TS 9S 8S AH AD 9D KC 9C", "7S KH QH JH TH 9H 8H QD JD 8D 8C 7C"
    deal = piquet.Deal.of(*hands)
    for action in *["all"] * 6, "AS":
        deal = deal.after(action)
    assert list(commentary_for(TWO_HAND, 1).reminder(deal)) == [
        "From what was shown, the bot still holds KS QS JS TS 9S 8S AH AD.",
        "You have counted 0, and the bot 28.",
    ]

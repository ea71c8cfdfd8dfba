import random
import re

from cardsolve import piquet
from cardsolve.piquet._records.commentary import Commentary


def told(deal, actions, seat):
    """The lines that each action brings."""
    lines = []
    for action in actions:
        lines.append(list(Commentary(seat).news(deal, deal := deal.after(action))))
    return lines


def test_the_count_aloud_ends_at_the_count_and_names_no_hidden_card():
    for seed in range(40):
        rng, seat = random.Random(seed), seed % 2
        deal, totals = piquet.Deal.shuffled(rng), {}
        player = piquet.player("rules" if seed % 4 < 2 else "random", seed=seed)
        while not deal.over:
            before, deal = deal, deal.after(player(deal.view()))
            lines = [*Commentary(seat).news(before, deal)]
            for who, total in re.findall(
                r"(You|The bot) (?:count|lead).*making (\d+)", "\n".join(lines)
            ):
                totals[who] = int(total)
            if deal.phase == "play":
                lines += Commentary(seat).reminder(deal)
            if not deal.over:
                assert {*re.findall(r"\b[AKQJT987][SHDC]\b", " ".join(lines))} <= {
                    *re.findall(r"\b[AKQJT987][SHDC]\b", repr(deal.view(seat)))
                }
        assert totals.get("You", 0) == deal.count.points(seat)
        assert totals.get("The bot", 0) == deal.count.points(1 - seat)
        assert f"the bot threw {' '.join(deal.discards[1 - seat]) or 'nothing'}." in " ".join(lines)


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
    assert list(Commentary(1).reminder(deal)) == [
        "From what was shown, the bot still holds KS QS JS TS 9S 8S AH AD.",
        "You have counted 0, and the bot 28.",
    ]

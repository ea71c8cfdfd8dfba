import random

import pytest

from cardsolve import InputError, piquet
from cardsolve._play.protocol import play_deal
from cardsolve.piquet._records.record import read_record
from cardsolve.piquet._rules.deals import steps_of

ELDER = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
YOUNGER = "JS 9S QH JH TH 8H QD TD 9D 7D KC JC"
TALON = "TS AH AD 9C KD AC TC 8C"
SEAT = f"""elder: {ELDER}
elder discards: 9H 7H 8D 7C
elder draws: TS AH AD 9C
elder sees: KD
younger takes: 3
younger point: good
younger sequence: good
younger set: good
play: AS 9S, KS JS
"""
SOUND = ["pass", "pass", "9H 7H 8D 7C", "8H 7D JC", "leave", *["all"] * 6, "AS", "9S", "KS", "JS"]


def reviewed(tmp_path, deal, actions, **options):
    for action in actions:
        deal = deal.after(action)
    piquet.write_deals(tmp_path / "deal.txt", [deal])
    return piquet.review(tmp_path / "deal.txt", effort=0.1, **options)


@pytest.mark.parametrize(
    ("place", "blunder", "phase", "least"),
    [
        (2, "AS KS QS KH", "exchange", 10),
        (4, "nothing", "point", 4),
        (6, "nothing", "sequence", 2),
        (8, "nothing", "set", 2),
    ],
)
def test_a_planted_blunder_is_the_costliest_decision(tmp_path, place, blunder, phase, least):
    actions = ["pass", "pass", "9H 7H JD 8D 7C", "8H 7D JC", *["all"] * 5]
    actions = [*actions[:place], blunder]
    found = reviewed(tmp_path, piquet.Deal.of(ELDER, YOUNGER, TALON), actions, player="elder")
    *sound, planted = found
    assert (planted.phase, planted.action, planted.seat, planted.deal) == (
        phase,
        blunder,
        "elder",
        1,
    )
    assert planted.loss > least > 1 > sum(each.loss for each in sound)
    assert found.phases[phase] == planted.loss


def test_a_thrown_away_trick_and_a_hidden_carte_blanche_are_found(tmp_path):
    hands = "AS QS JS TS 9S AH KH AD KD 7D AC KC", "KS 8S QH JH TH QD JD TD QC JC TC 9C"
    deal = piquet.Deal.of(*hands)
    *_, reply = reviewed(tmp_path, deal, [*["all"] * 6, "AS", "KS"], player="B")
    assert (reply.phase, reply.trick, reply.action, reply.best) == ("play", 1, "KS", "8S")
    assert reply.loss > 1

    hands = "AS TS 9S 8S AH TH 9H 8H AD TD AC TC", "KS QS JS 7S KH QH JH 7H KD QD JD 9D"
    deal = piquet.Deal.of(*hands, "8D 7D KC QC JC 9C 8C 7C")
    (quiet,) = reviewed(tmp_path, deal, ["pass", "pass"])
    assert (quiet.phase, quiet.best) == ("blanche", "announce") and quiet.loss > 5


def test_one_seats_record_gets_the_verdicts_of_the_whole_deal(tmp_path):
    whole = reviewed(tmp_path, piquet.Deal.of(ELDER, YOUNGER, TALON), SOUND)
    (tmp_path / "seat.txt").write_text(SEAT)
    alone = piquet.review(tmp_path / "seat.txt", effort=0.1)
    assert alone == [each for each in whole if each.seat == "elder"]
    assert [each.phase for each in alone] == [
        "exchange",
        "point",
        "sequence",
        "set",
        "play",
        "play",
    ]
    assert "talon" in whole.phases
    with pytest.raises(InputError, match="no decision of Younger's"):
        piquet.review(tmp_path / "seat.txt", player="Younger")


def test_going_back_through_a_deal_gives_each_of_its_states(tmp_path):
    for seed in range(30):
        states, rng = [piquet.Deal.shuffled(random.Random(seed))], random.Random(seed)
        while not states[-1].over:
            states.append(states[-1].after(rng.choice(states[-1].actions())))
        piquet.write_deals(tmp_path / "deal.txt", states[-1:])
        deal = read_record(tmp_path / "deal.txt").deals[0].replay.deal
        assert list(steps_of(deal)) == list(zip(states, deal.history, strict=False))


def test_the_bots_own_play_is_charged_about_nothing(tmp_path):
    deal = play_deal(piquet.Deal.shuffled(random.Random(2)), [piquet.Bot(seed=1, effort=0.1)] * 2)
    found = reviewed(tmp_path, deal, [])
    assert len(found) > 20 and found.loss < 1


def test_the_command_reviews_a_partie_in_payment(cli, tmp_path):
    (tmp_path / "seat.txt").write_text(f"deal 5\nscore: 60-70\ncount: 20-10\ndeal 6\n{SEAT}")
    asked = "piquet", "review", tmp_path / "seat.txt", "--effort", 0.05
    found = cli(*asked, "--json").json
    assert found["unit"] == "final payment"
    assert {(each["deal"], each["seat"], each["player"]) for each in found["decisions"]} == {
        (6, "elder", "B")
    }
    assert found["loss"] == pytest.approx(sum(found["phases"].values()))
    assert f"{found['loss']:.2f}" in cli(*asked).out.partition("in all")[2]
    (tmp_path / "seat.txt").write_text(f"elder: {ELDER}")
    assert "no decision to review" in cli(*asked).err


def test_named_players_have_their_own_totals_in_a_deal_for_points(tmp_path):
    hands = f"elder: {ELDER}\nyounger: {YOUNGER}\ntalon: {TALON}\n"
    discards = "elder discards: AS KS\nyounger discards: 8H 7D JC\n"
    (tmp_path / "deal.txt").write_text(f"players: Bob, Ann\n{hands}{discards}")
    review = piquet.review(tmp_path / "deal.txt", effort=0.1)
    bob, ann = review
    totals = f"in all {ann.loss:.2f}", f"{bob.loss:.2f} ± {bob.stderr:.2f} Losses"
    for words in "Elder (Bob)", "Ann lost Bob lost", *totals:
        assert words in " ".join(str(review).split())

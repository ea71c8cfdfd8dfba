"""The lines that name a record's game and options: au cent, and a carte blanche shown."""

from pathlib import Path

import pytest
from piquet_oracle import random_deal

from cardsolve import InputError, piquet
from cardsolve.piquet._records.position import heard
from cardsolve.piquet._records.record import read_record

SAMPLES = Path(__file__).parents[2] / "samples"
SEAT = (SAMPLES / "piquet-seat-v1.txt").read_text("utf-8")
HAND = "elder: AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
COURTS, BLANCHE = "KS QS JS KH QH JH KD QD JD KC QC JC", "AS TS 9S 8S 7S AH TH 9H 8H AD TD 9D"
TALON = "7H 8D 7D AC TC 9C 8C 7C"
SHOWN = "blanche shown: yes", f"elder: {COURTS}"


def test_a_deal_that_ends_at_any_stage_is_written_and_read(record, caplog):
    rules = piquet.Rules(target=100)
    deals = [random_deal(seed, rules=rules, standing=(94, 94)) for seed in range(25)]
    deals.append(
        piquet.Deal.of(BLANCHE, COURTS, TALON, rules=rules, standing=(90, 0)).after("announce")
    )
    assert {len(deal.picks) for deal in deals} == {0, 2, 4, 6}
    for deal in deals:
        piquet.write_deals(path := record(), [deal])
        assert piquet.read_deals(path) == [deal]
    assert all("a point of 1" in warning for warning in caplog.messages)  # Random players call it.


def test_the_sample_of_version_1_opens():
    path = SAMPLES / "piquet-cent-v1.txt"
    view = piquet.read_view(path)
    assert view.rules == piquet.Rules(False, True, 101, False)
    assert (view.blanche_cards, read_record(path).game.games) == (tuple(BLANCHE.split()), (1, 0))


def test_one_deal_needs_no_number_and_no_score(record):
    assert piquet.read_view(record("Game: Piquet au cent", HAND)).standing == (0, 0, None)
    view = piquet.read_view(record("game: au cent", "score: me 70, opponent 82", HAND))
    assert (view.rules.target, view.standing) == (100, (70, 82, None))


@pytest.mark.parametrize(("score", "items"), [("95-0", 1), ("87-0", 4)])
def test_what_follows_the_end_of_a_game_is_skipped_with_a_notice(record, caplog, score, items):
    deal = read_record(record("game: au cent", f"score: {score}", SEAT)).deals[0].replay.deal
    assert (deal.winner, len(deal.count.items)) == (0, items)
    assert "Elder has counted out, so the rest of the deal is skipped" in caplog.text


def test_a_call_that_was_only_heard_ends_no_game_unless_it_must(record):
    lines = "game: au cent", HAND, "exchange: done", "younger point: not good"
    assert piquet.read_view(record("score: 0-93", *lines)).phase == "sequence"
    assert piquet.read_view(record("score: 0-94", *lines)).phase == "over"


def test_a_sheet_au_cent_may_be_long(record):
    rows = [f"{number} 20 11" for number in range(1, 12)]
    partie = read_record(record("game: au cent", "Ann Bob", *rows[:4], "5 20 6", *rows[5:])).game
    assert (partie.finished, partie.totals) == (((100, 50), (100, 55)), (20, 11))


@pytest.mark.parametrize("title", ["Game: Tuesday at the club", "game: 3", "Target: 100 by June"])
def test_a_title_that_looks_like_an_option_is_still_a_title(record, title, caplog):
    assert piquet.read_view(record(title, SEAT)) == piquet.read_view(record(SEAT))
    assert "skipped as a title" in caplog.text


def test_a_misspelt_form_is_pointed_out(record, caplog):
    piquet.read_view(record("game: au cnet", HAND))
    assert "did you mean 'au cent'" in caplog.text


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["game: normand", HAND], "Normand, not of two-hand.*piquet normand.*piquet.several"),
        (["game: Piquet Voleur", HAND], "Voleur, not of two-hand.*piquet voleur.*piquet.several"),
        (["game: chouette", "players: A, B, C"], "a chouette, not of two-hand.*piquet score"),
        (["game: au cent", "game: rubicon", HAND], "line 2: the record is already of"),
        (["game: au cent", "target: 120", HAND], "line 2: au cent is played to 100, 101 or 150"),
        (["game: au cent", "small cards count: maybe", HAND], "yes or no"),
        (["game: au cent", "score: 100-3", HAND], "line 2: in a game to 100, a total"),
        (["game: au cent", "score: 90-90", "count: 12-14"], "line 3: this takes two sides"),
        ([*SHOWN, "carte blanche: younger"], "line 3: it is shown, so give its cards"),
        (
            [SHOWN[1], f"carte blanche: younger {BLANCHE}"],
            "only with the line 'blanche shown: yes'",
        ),
        ([*SHOWN, f"carte blanche: elder {BLANCHE}"], "not the cards that Elder was dealt"),
        ([*SHOWN, f"carte blanche: younger KS {BLANCHE[3:]}"], "Younger holds KS"),
        ([*SHOWN, "carte blanche: younger AS TS"], "has 2 cards"),
    ],
)
def test_a_fault_is_named(record, lines, message):
    with pytest.raises(InputError, match=message):
        piquet.read_view(record(*lines))


def test_a_shown_carte_blanche_is_read_as_it_is_printed(record):
    deal = piquet.Deal.of(COURTS, BLANCHE, TALON, rules=piquet.Rules(blanche_shown=True))
    view = deal.after("pass").after("announce").view()
    assert piquet.read_view(record(*SHOWN, *heard(view))) == view
    assert piquet.read_view(record(*SHOWN, f"carte blanche: younger, {BLANCHE}")) == view


def test_he_cannot_play_more_new_cards_than_he_took(record):
    lines = [*SHOWN, f"carte blanche: younger {BLANCHE}", "elder discards: JS JH JD JC QC"]
    lines += ["elder draws: 7H 8D 7D AC TC", "younger takes: 1", "younger point: not good"]
    lines[-1:] = [
        "younger point: AS TS 9S 8S 7S",
        "younger sequence: TS 9S 8S 7S",
        "younger set: good",
    ]
    assert piquet.read_view(record(*lines, "play: AC 9C")).phase == "play"
    with pytest.raises(InputError, match="8C is one card too many"):
        piquet.read_view(record(*lines, "play: AC 9C, KC 8C"))

import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from piquet_oracle import played_until, random_deal

from cardsolve import CardsolveError, InputError, piquet
from cardsolve.piquet._rules.cards import RANKS
from cardsolve.piquet._rules.declarations import CLASSES, pick_text

SEAT = """\
elder: AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C
elder discards: 9H 7H 8D 7C
elder draws: TS AH AD 9C
elder sees: KD
younger takes: 3
younger point: good
younger sequence: JC TC 9C
"""
WHOLE = """\
elder: AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C
younger: JS 9S QH JH TH 8H QD TD 9D AC KC JC
talon: TS AH AD 9C KD 7D TC 8C
elder discards: 9H 7H 8D 7C JD
younger discards: 8H 9S 9D
elder point: AS KS QS TS
play: AS JS, KS 7D
"""
any_file = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def record(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "deal.txt").write_bytes(text.encode(encoding))
        return tmp_path / "deal.txt"

    return write


def as_typed(view):
    """A seat's record, from its view alone."""
    own, other = ("elder", "younger")[view.seat], ("elder", "younger")[1 - view.seat]
    lines = {own: " ".join(view.dealt)}
    if len(view.blanche) == 2 or any(view.blanche):
        lines["carte blanche"] = (
            ("elder", "younger")[view.blanche[-1]] if any(view.blanche) else "no"
        )
    if view.seat < len(view.took):
        lines |= {f"{own} discards": " ".join(view.discards) or "nothing"}
        lines |= {f"{own} draws": " ".join(view.drawn)}
    if view.seen:
        lines["elder sees"] = " ".join(view.seen)
    if 1 - view.seat < len(view.took):
        lines[f"{other} takes"] = view.took[1 - view.seat]
    if len(view.took) == 2 and view.phase != "talon" and sum(view.took) < 8:
        lines["turned up"] = " ".join(view.turned_up) or "no"
    for at, (kind, call) in enumerate(zip(CLASSES, view.calls, strict=False)):
        if at < len(view.picks):
            lines[f"{own} {kind}"] = pick_text(view.picks[at])
        height = (
            "" if call.height is None else call.height if kind == "point" else RANKS[call.height]
        )
        said = f"{call.size} {height}" if call.size else "nothing"
        if not view.seat:
            tie = kind == "point" and call.height and call.answer != "equal"
            said = (call.answer or "nothing") + " on pips" * bool(tie)
        shown = view.shown[1 - view.seat][at : at + 1]
        lines[f"{other} {kind}"] = pick_text(shown[0]) if any(shown) else said
    if view.phase == "play":
        lines["play"] = " ".join(view.played)
    return "".join(f"{name}: {value}\n" for name, value in lines.items())


@settings(any_file, max_examples=300)
@given(st.integers(0, 10**6), st.integers(2, 33))
def test_a_seats_record_gives_its_view(record, seed, steps):
    view = random_deal(seed, steps).view()
    assert piquet.read_view(record(as_typed(view))) == view


@any_file
@given(st.integers(0, 10**6), st.integers(2, 36), st.booleans())
def test_a_written_deal_reads_back(tmp_path, seed, steps, option):
    standing = (70, 82, 1 + seed % 6) if seed % 2 else None
    deal = random_deal(seed, steps, rules=piquet.Rules(option), standing=standing)
    piquet.write_deals(tmp_path / "deal.txt", [deal])
    assert piquet.read_deals(tmp_path / "deal.txt") == [deal]


def test_a_written_partie_is_settled(tmp_path, cli):
    partie, rng, deals = piquet.Partie(), random.Random(1), []
    while not partie.over:
        deals.append(played_until(partie.deal(rng), lambda deal: False))
        partie = partie.after(deals[-1])
    piquet.write_deals(tmp_path / "partie.txt", deals)
    assert piquet.read_deals(tmp_path / "partie.txt") == deals
    assert (
        cli("piquet", "score", tmp_path / "partie.txt", "--json").json["payment"] == partie.payment
    )


def test_a_partie_of_counts_goes_on_when_level(record, cli):
    text = "deal 6\nscore: 70-82\ncount: 32-20\n"
    assert "A 102, B 102. Deals left: 2." in cli("piquet", "score", record(text)).out
    text += "deal 7\ncount: 30-10\ndeal 8\ncount: 9-20\n"
    assert "A 152, B 121. Winner: A, by 131." in cli("piquet", "score", record(text)).out
    out = cli("piquet", "score", record("deal 6\nscore: 70-82\ncount: 32-7")).out
    assert "Winner: B, by 291 with a Rubicon." in out


def test_the_count_is_said_line_by_line(record, cli):
    lines = [
        " ".join(line.split()) for line in cli("piquet", "score", record(WHOLE)).out.splitlines()
    ]
    assert lines == [
        "Younger point of 5 in clubs +5 makes 5",
        "Elder tierce major in spades +3 makes 3",
        "Elder trio of aces +3 makes 6",
        "Elder trio of kings +3 makes 9",
        "Elder leads AS +1 makes 10",
        "Elder leads KS +1 makes 11",
        "Elder 11, Younger 5 so far.",
    ]


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (WHOLE, "QC 7C", "QC AS", "line 1: AS is twice in the hand of Elder, and the pack has one"),
        (WHOLE, "KC JC", "KC QC", "line 2: QC is already in Elder's hand, and the pack has one"),
        (WHOLE, "TC 8C", "TC AC", "line 3: AC is already in Younger's hand"),
        (WHOLE, " QC 7C", " QC", "line 1: the hand of Elder has 11 cards, and a hand has 12"),
        (WHOLE, "7C JD", "7C JD QC", "line 4: Elder discards 6 cards.* 1 to 5; QC is one too many"),
        (WHOLE, "9S 9D", "9S 9D JH", "line 5: Younger discards 4 cards.* 0 to 3; JH is one too"),
        (WHOLE, "9S 9D", "9S AS", "line 5: AS is not in Younger's hand"),
        (WHOLE, "QS TS\n", "QS JS\n", "line 6: JS is not held, and nobody may claim what he"),
        (WHOLE, "QS TS\n", "QS AH\n", "line 6: AH is no part of a point: a point is cards of one"),
        (WHOLE, "point: AS KS QS", "sequence: AS KS", "line 6: AS KS is no part of a sequence"),
        (WHOLE, "AS JS,", "AS TH,", "line 7: TH is a revoke: Younger holds JS, and must follow"),
        (WHOLE, "KS 7D", "KS 7D\nplay: AS", "line 8: AS has been played already"),
        (WHOLE, "KS 7D", "QH", "line 7: QH is not in Elder's hand, and it is his turn"),
        (WHOLE, "talon:", "talons:", "line 3: .* \\(did you mean 'talon'\\?\\)"),
        (WHOLE, "talon: TS AH AD 9C KD 7D TC 8C", "", "line 4: give the 5 cards of 'elder draws:'"),
        (WHOLE, "play:", "version: 2\nplay:", "line 7: this cardsolve reads records of version 1"),
        (WHOLE, "play:", "score: 5-6\nplay:", "each deal starts with its number"),
        (WHOLE, "elder: ", "deal 3\nelder: ", "line 1: give the totals before deal 3"),
        (SEAT, "JC TC 9C", "JC TC 9C", "line 7: 9C is not held"),
        (SEAT, "takes: 3", "takes: 5", "line 5: Younger discards 5 cards, and must discard from 0"),
        (SEAT, "elder sees: KD\n", "", "give the 1 cards of 'elder sees:'"),
        (SEAT, "point: good", "point: not good", "line 6: no point among the unseen cards"),
        (SEAT, "JC TC 9C", "not good", "line 7: no sequence among the unseen cards"),
        (SEAT, "sequence: JC TC 9C", "set: good", "line 7: 'younger sequence:' is missing"),
        (
            SEAT,
            "JC TC 9C",
            "good\nyounger set: good\nplay: AD 8C",
            "line 9: 8C is a revoke: Younger holds KD",
        ),
        (
            SEAT,
            "JC TC 9C",
            "good\nyounger set: good\nplay: AS 8C\nplay: KS JS",
            "line 10: 8C is a revoke: Younger holds JS",
        ),
    ],
)
def test_a_fault_is_named_with_its_line(record, cli, text, old, new, message):
    assert old in text
    path = record(text.replace(old, new))
    with pytest.raises(InputError, match=message):
        piquet.read_view(path)
    outcome = cli("piquet", "score", path)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)


def test_calls_may_be_spoken_and_what_scores_must_be_shown(record):
    text = (
        "younger: JS 9S QH JH TH 8H QD TD 9D AC KC JC\nelder takes: 5\n"
        "younger discards: 8H 9S 9D\nyounger draws: 7D TC 8C\n"
        "elder point: point of 6\nelder sequence: Tierce major\n"
    )
    view = piquet.read_view(record(text))
    assert (view.phase, view.calls[1]) == ("sequence", piquet.Call(3, 7, None))
    with pytest.raises(InputError, match="line 5: the lengths tie, so Elder gives his pips too"):
        piquet.read_view(record(text.replace("of 6", "of 5")))
    text += "elder set: nothing\nplay: AS"
    # Younger has seen all but six spades, so those are the point. Five of them could be any.
    assert piquet.read_view(record(text)).shown[0][0] == (("AS", "KS", "QS", "TS", "8S", "7S"),)
    with pytest.raises(InputError, match="line 5: this point scores or ties, so it is shown"):
        piquet.read_view(record(text.replace("of 6", "of 5\nyounger point: nothing")))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_record_reads_the_same_however_it_was_saved(record, encoding):
    plain = piquet.read_view(record(WHOLE))
    text = "Tuesday at the café\n\n" + WHOLE.replace("elder point", "Elder's Point").replace(
        ",", ";"
    )
    assert piquet.read_view(record(text.replace("\n", "\r\n\r\n"), encoding)) == plain


@settings(any_file, max_examples=400)
@given(st.randoms(use_true_random=False), st.integers(0, 10**6), st.integers(2, 33))
def test_a_spoilt_record_never_gives_a_traceback(record, rng, seed, steps):
    lines = rng.choice([WHOLE, as_typed(random_deal(seed, steps).view())]).splitlines()
    words = ["", "nothing", "good", "yes", "9", "5 47", "4 A", "AS", "all", "elder", "+", "0", "²"]
    names = ["deal", "count", "exchange", "turned up", "younger draws", "elder takes", "play"]
    at, value = rng.randrange(len(lines)), rng.choice([*words, rng.choice(lines).split(":")[1]])
    name = rng.choice([lines[at].split(":")[0], rng.choice(names)])
    lines[at : at + rng.randrange(2)] = [f"{name}: {value}"] * rng.randrange(2)
    try:
        view = piquet.read_view(record("\n".join(lines)))
        assert piquet.advise(view, effort=0.01).best in view.actions
    except CardsolveError as error:
        assert "\n" not in str(error)

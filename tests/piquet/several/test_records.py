"""Whatever is written is read back: whole deals and games, and what one seat saw and heard."""

import itertools
import random
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardsolve import InputError
from cardsolve.piquet import several
from cardsolve.piquet._rules.cards import PACK
from cardsolve.piquet._rules.rules import is_blanche
from cardsolve.piquet._several.records.commentary import Commentary
from cardsolve.piquet._several.records.record import read_record
from cardsolve.piquet._several.records.writing import text_of
from cardsolve.piquet._several.rules.form import FORMS

ROOT = Path(__file__).parents[3]
SAMPLES = ROOT / "tests" / "samples"

forms, seeds = st.sampled_from([*FORMS]), st.integers(0, 10**9)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("records") / "record.txt"


def dealt(form, rng):
    """A deal with any rules. Many have a carte blanche, or are near the end of a game."""
    shape, pack = FORMS[form], rng.sample(PACK, len(PACK))
    if rng.random() < 0.3:
        pack.sort(key=lambda card: not is_blanche((card,)))
        pack[shape.hand_size :] = rng.sample(pack[shape.hand_size :], 32 - shape.hand_size)
    hands = [pack[seat * shape.hand_size :][: shape.hand_size] for seat in range(shape.seats)]
    near_the_end = [rng.randrange(60, 100) for _ in shape.side_names]
    return several.Deal.of(
        form,
        rng.sample(hands, len(hands)),
        pack[shape.seats * shape.hand_size :],
        rules=several.Rules(rng.random() < 0.5),
        standing=rng.choice([None, near_the_end]),
    )


def states(deal, rng, honest=None):
    """Every state of a deal that is played at random. Every seat but one may sink."""
    yield deal
    while not deal.over:
        sinks = deal.seat != honest and rng.random() < 0.3
        is_free = sinks or deal.phase in ("exchange", "play")
        deal = deal.after(rng.choice(deal.actions()) if is_free else deal.actions()[0])
        yield deal


def transcript(played, seat):
    """What a seat is told at the table."""
    first, shape = played[0], FORMS[played[0].form]
    commentary, views = Commentary(first.form, seat), [deal.view(seat) for deal in played]
    lines = [f"game: {first.form}", *["carte blanche shown: yes"] * first.rules.blanche_shown]
    lines += ["Deal 1. " * bool(first.standing) + f"You are {shape.seat_names[seat]}."]
    lines += commentary.opening(views[0])
    for was, now in itertools.pairwise(views):
        lines += commentary.news(was, now)
    return "\n".join(lines)


@settings(max_examples=40)
@given(forms, seeds)
def test_a_deal_is_read_as_it_was_written_at_any_step(path, form, seed):
    rng = random.Random(seed)
    played = [*states(dealt(form, rng), rng)]
    for deal in rng.choice(played[:22]), rng.choice(played), played[-1]:
        several.write_deals(path, [deal])
        assert several.read_deals(path) == several.read_deals(path, form) == [deal]
        if len(deal.actions()) > 1 or deal.phase == "play":
            assert several.read_view(path) == deal.view()


@settings(max_examples=6)
@given(forms, seeds)
def test_a_game_is_read_with_its_totals(path, form, seed):
    rng, game, deals = random.Random(seed), several.Game(form), []
    while not game.over:
        deals.append([*states(game.deal(rng), rng)][-1])
        game = game.after(deals[-1])
    several.write_deals(path, deals)
    assert several.read_deals(path) == deals and read_record(path).game == game
    without_scores = [line for line in text_of(deals).splitlines() if "score" not in line]
    path.write_text("\n".join(without_scores))
    assert several.read_deals(path) == deals


@settings(max_examples=50)
@given(forms, seeds)
def test_what_a_seat_is_told_is_a_record_of_its_view(path, form, seed):
    """So the commentary leaves nothing out, and a record of one hand gives the exact view."""
    rng = random.Random(seed)
    seat = rng.randrange(FORMS[form].seats)
    played = [*states(dealt(form, rng), rng, honest=seat)]
    # Nobody hears a seat that has no carte blanche, so a record cannot stop just after one.
    heard = [at for at, deal in enumerate(played) if at and played[at - 1].phase != "blanche"]
    for end in (rng.choice(heard[:18]), heard[-1]) if heard else ():
        path.write_text(transcript(played[: end + 1], seat))
        assert read_record(path).deals[0].replay.deal.view(seat) == played[end].view(seat)
        assert several.read_view(path).seat == seat


@settings(max_examples=25)
@given(forms, seeds)
def test_a_record_with_the_other_hands_struck_out_gives_one_view(path, form, seed):
    rng, shape = random.Random(seed), FORMS[form]
    seat, deal = rng.randrange(shape.seats), [*states(dealt(form, rng), rng)][-1]
    deal = replace(deal, rules=several.Rules())
    view, others = deal.view(seat), [name.lower() for name in shape.seat_names]
    others.pop(seat)
    lines = text_of([deal]).splitlines()
    lines = [line for line in lines if line.partition(":")[0] not in (*others, "talon")]
    path.write_text("\n".join(lines + [f"I drew {' '.join(view.drawn)}"] * bool(view.drawn)))
    assert several.read_view(path) == view


@settings(max_examples=12)
@given(forms, seeds)
def test_a_count_as_it_is_printed_is_checked(path, form, seed):
    rng = random.Random(seed)
    deal = [*states(replace(dealt(form, rng), standing=None), rng)][-1]
    path.write_text(f"{text_of([deal])}{deal.count}")
    assert several.read_deals(path) == [deal]
    path.write_text(f"{text_of([deal])}{deal.count}".replace("+1  makes", "+2  makes"))
    with pytest.raises(InputError, match=r"line \d+: by the cards, .* never counts 2"):
        several.read_deals(path)


WORDS = (
    "good|not good|equal|good on pips|all|nothing|point of 5|making 47|tierce major|3 aces|only|"
    "elder|middle|third|dealer|my partner|their side|I|he|won by|wins|leads|takes|carte blanche|"
    "deal 2|score: 1-2|count:|exchange: done|play:|talon:|game:|7c|10|2.|:|+|?|-|\n|\u0130|"
    "99999999999"
)


@settings(max_examples=150)
@given(forms, seeds)
def test_a_damaged_record_is_read_or_refused_with_its_line(path, form, seed):
    rng = random.Random(seed)
    played = [*states(dealt(form, rng), rng)][: rng.choice([12, 24, 99])]
    whole = rng.random() < 0.3
    text = text_of(played[-1:]) if whole else transcript(played, rng.randrange(3))
    lines = [line.split(" ") for line in text.splitlines()]
    for _ in range(rng.randint(1, 2)):
        line, other = rng.choice(lines[1:30]), rng.choice(lines)
        at, word = rng.randrange(len(line) + 1), rng.choice([*WORDS.split("|"), *other * 5, *PACK])
        start, end = rng.choice([(at, at), (at, at + 1), (at, 99), (0, 99)])
        line[start:end] = rng.choice([[], [word], [word], other])
    path.write_text("\n".join(map(" ".join, lines)), "utf-8")
    try:
        view = several.read_view(path)
    except InputError as error:
        assert ", line " in str(error) or "holds no deal" in str(error)
    else:
        assert several.View.from_json(view.to_json()) == view


def test_deals_that_are_not_of_one_game_are_not_written(path):
    rng, game = random.Random(0), several.Game("normand")
    start = game.deal(rng)
    done = [*states(start, rng)][-1]
    for deals, message in [
        ([], "one or more"),
        ([game], "one or more"),
        ([replace(done, standing=None)] * 2, "or the deals of one game"),
        ([start, start], "deal 1 is not over"),
        ([done, done], "deal 2 is not the next"),
    ]:
        with pytest.raises(InputError, match=message):
            several.write_deals(path, deals)

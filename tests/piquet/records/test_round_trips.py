"""In every form, whatever is written is read back: deals, games, and what one seat heard."""

import random
from dataclasses import replace

import pytest
from piquet_styles import FORMS, dealt, states, transcript

from cardsolve import InputError, piquet
from cardsolve.piquet import several
from cardsolve.piquet._records.record import read_record
from cardsolve.piquet._records.writing import text_of
from cardsolve.piquet._rules.declarations import CLASSES, pick_text
from cardsolve.piquet._rules.forms import TWO_HAND
from cardsolve.piquet._rules.pack import PACK, RANKS

every_form = pytest.mark.parametrize("form", FORMS, ids=lambda form: form.name)


def api(form):
    return piquet if form is TWO_HAND else several


def rngs(count):
    return map(random.Random, range(count))


@every_form
def test_a_deal_is_read_as_it_was_written_at_any_step(record, form):
    for rng in rngs(15):
        played = [*states(dealt(form, rng), rng)]
        # A two-hand record is read on past a seat that has no carte blanche.
        played = [deal for deal in played if form.seats > 2 or deal.phase != "blanche"]
        for deal in rng.choice(played[:22]), rng.choice(played), played[-1]:
            api(form).write_deals(path := record(), [deal])
            assert api(form).read_deals(path) == [deal]
            assert form is TWO_HAND or several.read_deals(path, form.name) == [deal]
            if form is TWO_HAND or len(deal.actions()) > 1 or deal.phase == "play":
                assert api(form).read_view(path) == deal.view()


@pytest.mark.parametrize(
    "game",
    [
        piquet.Partie(),
        piquet.Partie(piquet.Rules(True, True, 101)),
        piquet.Partie(piquet.Rules(True, True, 101, False)),
        several.Game("normand"),
        several.Game("voleur"),
    ],
    ids=["rubicon", "au cent", "no small cards", "normand", "voleur"],
)
def test_a_game_is_read_with_its_totals(record, cli, game):
    form, rng, deals = game._form, random.Random(2), []
    while not game.over:
        deals.append([*states(game.deal(rng), rng)][-1])
        game = game.after(deals[-1])
    package = piquet if form.seats == 2 else several
    package.write_deals(path := record(), deals)
    found = read_record(path, [form])
    assert (found.whole_deals(), found.game) == (deals, game)
    if not form.target:
        assert cli("piquet", "score", path, "--json").json["payment"] == game.payment
    without_scores = [line for line in text_of(deals).splitlines() if "score" not in line]
    assert package.read_deals(record(*without_scores)) == deals


@every_form
def test_what_a_seat_is_told_is_a_record_of_its_view(record, form):
    """So the commentary leaves nothing out, and a record of one hand gives the exact view."""
    for rng in rngs(12):
        seat = rng.randrange(form.seats)
        played = [*states(dealt(form, rng), rng, honest=seat)]
        if form is TWO_HAND:  # Its combinations are told in full only once both have been shown.
            ends = [at for at, deal in enumerate(played) if deal.played]
            if played[0].rules.blanche_shown and any(played[-1].blanche):
                continue
        else:  # Nobody hears a seat that has no carte blanche, so a record cannot stop after one.
            ends = [at for at in range(1, len(played)) if played[at - 1].phase != "blanche"]
        for end in (rng.choice(ends[:18]), ends[-1]) if ends else ():
            found = read_record(record(transcript(played[: end + 1], seat)), [form])
            assert found.deals[0].replay.deal.view(seat) == played[end].view(seat)
            assert found.last_view().seat == seat


@every_form
def test_a_record_with_the_other_hands_struck_out_gives_one_view(record, form):
    for rng in rngs(10):
        seat, deal = rng.randrange(form.seats), [*states(dealt(form, rng), rng)][-1]
        deal = replace(deal, rules=replace(deal.rules, blanche_shown=False))
        view, struck = deal.view(seat), [name.lower() for name in form.seat_names]
        struck[seat] = "talon"
        lines = text_of([deal]).splitlines()
        lines = [line for line in lines if line.partition(":")[0] not in struck]
        lines = [line for line in lines if line != "turned up: yes"]
        for verb, cards in ("drew", view.drawn), ("saw", view.seen), ("turn up", view.turned_up):
            lines += [f"I {verb} {' '.join(cards)}"] if cards else []
        assert api(form).read_view(record(*lines)) == view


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


def test_what_one_of_two_seats_heard_gives_its_view(record):
    for rng in rngs(30):
        played = [*states(piquet.Deal.shuffled(rng), rng)]
        for deal in *rng.sample(played[2:13], 3), rng.choice(played[13:-1]):
            assert piquet.read_view(record(as_typed(deal.view()))) == deal.view()


@every_form
def test_a_count_as_it_is_printed_is_checked(record, form):
    for rng in rngs(4):
        deal = [*states(dealt(form, rng, in_a_game=False), rng)][-1]
        text = f"{text_of([deal])}{deal.count}"
        assert api(form).read_deals(record(text)) == [deal]
        with pytest.raises(InputError, match=r"line \d+: by the cards, .* never counts 2"):
            api(form).read_deals(record(text.replace("+1  makes", "+2  makes")))


WORDS = (
    "good|not good|equal|good on pips|all|nothing|point of 5|making 47|tierce major|3 aces|only|"
    "elder|middle|third|dealer|my partner|their side|I|he|won by|wins|leads|takes|carte blanche|"
    "deal 2|score: 1-2|count:|exchange: done|play:|talon:|game:|7c|10|2.|:|+|?|-|\n|\u0130|"
    "99999999999|younger|yes|9|0|5 47|4 A|\u00b2|turned up:|younger draws:|elder takes:"
)


def damaged(text, rng):
    lines = [line.split(" ") for line in text.splitlines()]
    for _ in range(rng.randint(1, 2)):
        line, other = rng.choice(lines[1:30]), rng.choice(lines)
        at, word = rng.randrange(len(line) + 1), rng.choice([*WORDS.split("|"), *other * 5, *PACK])
        start, end = rng.choice([(at, at), (at, at + 1), (at, 99), (0, 99)])
        line[start:end] = rng.choice([[], [word], [word], other])
    return "\n".join(map(" ".join, lines))


def views_of_damaged_records(record, form, deals):
    """Any that is refused must be so in one line, which says where."""
    for rng in rngs(deals):
        played = [*states(dealt(form, rng), rng)][: rng.choice([12, 24, 99])]
        texts = [text_of(played[-1:]), transcript(played, rng.randrange(form.seats))]
        if form is TWO_HAND and not played[-1].standing and len(played) > 2:
            texts.append(as_typed(played[-1].view()))
        for text in texts * 3:
            try:
                yield api(form).read_view(record(damaged(text, rng)))
            except InputError as error:
                assert ", line " in str(error) or "holds no deal" in str(error)
                assert "\n" not in str(error)


@every_form
def test_a_damaged_record_is_read_or_refused_with_its_line(record, form):
    for view in views_of_damaged_records(record, form, deals=8):
        assert type(view).from_json(view.to_json()) == view


@pytest.mark.slow
def test_a_damaged_record_that_is_read_can_be_advised(record):
    for view in views_of_damaged_records(record, TWO_HAND, deals=12):
        try:
            assert piquet.advise(view, effort=0.01).best in view.actions
        except InputError as error:
            assert "\n" not in str(error)


def test_deals_that_are_not_of_one_game_are_not_written(record):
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
            several.write_deals(record(), deals)

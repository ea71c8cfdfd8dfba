"""Write cards, calls and deals in random styles, as players do. Nothing here uses the readers."""

import itertools
import random

from cardsolve import piquet
from cardsolve.piquet import several
from cardsolve.piquet._records.commentary import commentary_for
from cardsolve.piquet._records.writing import text_of
from cardsolve.piquet._rules.actions import is_blanche
from cardsolve.piquet._rules.declarations import CLASSES, combination_name, everything, pick_text
from cardsolve.piquet._rules.forms import NORMAND, TWO_HAND, VOLEUR
from cardsolve.piquet._rules.pack import PACK

FORMS = TWO_HAND, NORMAND, VOLEUR
SEATS = "elder", "younger"
RANKS = "AKQJT987"
RANK_WORDS = dict(
    zip(RANKS, ["ace", "king", "queen", "knave", "ten", "nine", "eight", "seven"], strict=True)
)
SUIT_WORDS = dict(zip("SHDC", ["spades", "hearts", "diamonds", "clubs"], strict=True))
SYMBOLS = dict(zip("SHDC", "♠♥♦♣", strict=True))
ENGLISH = {}, {"T": "10"}, {"J": "Kn", "T": "10"}
FRENCH = {"K": "R", "Q": "D", "J": "V", "T": "10"}
UNITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
TENS = dict(enumerate(["twenty", "thirty", "forty", "fifty", "sixty", "seventy"], 2))
RUNS = dict(enumerate(["tierce", "quart", "quint", "sixième", "septieme", "huitième"], 3))


def some_deal(seed, steps=40):
    """A deal in which each action is a sensible one, or in odd seeds any that is legal."""
    deal = piquet.Deal.shuffled(random.Random(seed))
    player = piquet.player("random" if seed % 2 else "rules", seed=seed)
    while len(deal.history) < steps and not deal.over:
        deal = deal.after(player(deal.view()))
    return deal


def dealt(form, rng, in_a_game=True):
    """A deal with any rules. Many have a carte blanche, or are near the end of a game."""
    size, pack = form.hand_size, rng.sample(PACK, len(PACK))
    if rng.random() < 0.3:
        pack.sort(key=lambda card: not is_blanche((card,)))
        pack[size:] = rng.sample(pack[size:], len(PACK) - size)
    hands = rng.sample([pack[seat * size :][:size] for seat in range(form.seats)], form.seats)
    talon, shown = pack[form.seats * size :], rng.random() < 0.5
    totals = [rng.randrange(60, 100) for _ in form.side_names]
    standing = rng.choice([None, totals]) if in_a_game else None
    if form is not TWO_HAND:
        rules = several.Rules(shown)
        return several.Deal.of(form.name, hands, talon, rules=rules, standing=standing)
    target = rng.choice([None, 100]) if standing else None
    if standing and not target:
        standing = *totals, rng.randint(1, 6)
    rules = piquet.Rules(rng.random() < 0.5, shown, target)
    return piquet.Deal.of(*hands, talon, rules=rules, standing=standing)


def states(deal, rng, honest=None):
    """Every state of a deal that is played at random. Every seat but one may sink."""
    yield deal
    while not deal.over:
        sinks = deal.seat != honest and rng.random() < 0.3
        is_free = sinks or deal.phase in ("exchange", "talon", "play")
        deal = deal.after(rng.choice(deal.actions()) if is_free else deal.actions()[0])
        yield deal


def transcript(played, seat):
    """What a seat is told at the table, under the lines that its record would start with."""
    first, form = played[0], played[0]._form
    commentary, header = commentary_for(form, seat), text_of([first]).partition("elder:")[0]
    lines = [f"You are {form.seat_names[seat]}."]
    if form.seats == 2:
        lines = [header, *lines, f"You hold {' '.join(first.dealt[seat])}."]
    else:
        heading = "Deal 1. " if first.standing else ""
        lines = [header.partition("\n\ndeal")[0], heading + lines[0], *commentary.opening(first)]
    for before, after in itertools.pairwise(played):
        lines += commentary.news(before, after)
    # For two, the last lines tell what the seat could not know, and are no part of its record.
    endings = "You threw", "Nobody drew", "The deal is over: you count"
    lines = [line for line in lines if not line.startswith(endings) and not line.endswith(" out.")]
    return "\n".join(lines)


def number(rng, value):
    tens, units = divmod(value, 10)
    if rng.random() < 0.5 or tens == 1:
        return str(value)
    return TENS[tens] + f"-{UNITS[units]}" * bool(units) if tens else UNITS[units]


def one_by_one(rng, cards):
    """Cards in their own order."""
    spelling = rng.choice([*ENGLISH, FRENCH])
    forms = ["{rank}{symbol}", "{symbol}{rank}", "{rank}{letter}", "{word} of {name}"]
    form = rng.choice(forms + ["{letter}{rank}"] * (spelling != FRENCH))
    return rng.choice([" ", ", "]).join(
        form.format(
            rank=spelling.get(rank, rank),
            word=RANK_WORDS[rank],
            letter=suit,
            symbol=SYMBOLS[suit],
            name=SUIT_WORDS[suit],
        )
        for rank, suit in cards
    )


def by_suit(rng, cards, between=" "):
    spelling, gap = rng.choice([*ENGLISH, FRENCH]), rng.choice(["", " "])
    held = {
        suit: gap.join(spelling.get(rank, rank) for rank in RANKS if rank + suit in cards)
        for suit in "SHDC"
    }
    if between == " " and len(cards) == 12 and rng.random() < 0.3:
        void = rng.choice(["", "-"])
        return ".".join(ranks or void for ranks in held.values())
    labels = [SYMBOLS, {suit: f"{name}:" for suit, name in SUIT_WORDS.items()}]
    label = rng.choice(labels + [{suit: suit for suit in held}] * (spelling != FRENCH))
    void = rng.choice(["", "-"])
    return between.join(f"{label[s]} {held[s] or void}" for s in held if held[s] or void)


def any_order(rng, cards):
    return rng.choice([one_by_one, by_suit])(rng, cards)


def call(rng, kind, cards, pips=False):
    """One combination by its name."""
    size, top = len(cards), cards[0][0]
    if kind == "point":
        made = number(rng, sum({"A": 11, "9": 9, "8": 8, "7": 7}.get(c[0], 10) for c in cards))
        length = rng.choice(["point of {}", "{} cards", "a point of {}"]).format(number(rng, size))
        return rng.choice([f"{length}, making {made}", f"making {made}"]) if pips else length
    rank = rng.choice([RANK_WORDS[top], RANK_WORDS[top].replace("knave", "jack")])
    if kind == "set":
        sizes = ["3", "three", "trio of"] if size == 3 else ["fourteen", "14", "4", "quatorze of"]
        return f"{rng.choice(sizes)} {rank}s"
    forms = [f"{RUNS[size]} to the {rank}", f"{number(rng, size)} to a {rank}"]
    forms += [f"{RUNS[size]} major"] * 2 * (top == "A")
    forms += [f"{RUNS[size]} minor"] * 2 * (cards[-1][0] == "7")
    return rng.choice(forms)


def listed(rng, kind, pick):
    return " + ".join(any_order(rng, cards) for cards in pick) or rng.choice(["none", f"no {kind}"])


def own_words(rng, kind, pick, hand):
    """A player's own pick. Words serve for it only if he sinks nothing."""
    if not pick or pick != everything(kind, hand):
        return listed(rng, kind, pick)
    return rng.choice(
        [
            listed(rng, kind, pick),
            call(rng, kind, pick[0]),
            " and ".join(call(rng, kind, cards) for cards in pick),
            ", ".join(combination_name(kind, cards) for cards in pick),
            f"{call(rng, kind, pick[0])}: {pick_text(pick)}",
        ]
    )


def answer(rng, heard):
    return rng.choice([heard.answer, f"{heard.answer.capitalize()}."])


def opposing_words(rng, kind, seat, heard, pick, shown):
    """What a seat has heard and seen of the other's pick."""
    if shown:
        return listed(rng, kind, shown)
    tied = kind == "point" and bool(heard.height)
    if seat == 0:
        return call(rng, kind, pick[0], pips=tied) if pick else f"no {kind}"
    if not heard.answer:
        return "nothing"
    return f"{heard.answer} on pips" if tied else answer(rng, heard)


def line(rng, seat, name, value):
    verbs = {"": "holds", "discards": "threw", "takes": "took", "draws": "drew", "sees": "saw"}
    if name in verbs and rng.random() < 0.4:
        return f"{SEATS[seat].title()} {verbs[name]} {value}"
    return f"{SEATS[seat]} {name}".strip() + f": {value}"


def hand_lines(rng, seat, cards):
    if rng.random() < 0.2:
        return [f"{SEATS[seat].title()}'s hand:", by_suit(rng, cards, between="\n")]
    return [line(rng, seat, "", any_order(rng, cards))]


def exchange_lines(rng, deal, known):
    lines = [f"carte blanche: {SEATS[deal.blanche[1]] if any(deal.blanche) else 'no'}"]
    for seat, thrown in enumerate(deal.discards):
        view = deal.view(seat)
        if seat not in known or not thrown:
            took = number(rng, len(thrown)) + rng.choice(["", " cards"])
            lines.append(line(rng, seat, "takes", took))
            continue
        lines.append(line(rng, seat, "discards", any_order(rng, thrown)))
        if len(known) == 1:
            lines.append(line(rng, seat, "draws", one_by_one(rng, view.drawn)))
            lines += [line(rng, seat, "sees", one_by_one(rng, view.seen))] * bool(view.seen)
    if deal.turned_up is not None:
        lines.append(f"turned up: {one_by_one(rng, deal.view().turned_up) or 'no'}")
    return lines + [f"talon: {one_by_one(rng, deal.talon)}"] * (len(known) == 2)


def declaration_lines(rng, deal, known):
    view, lines = deal.view(known[0]), []
    for place, pick in enumerate(deal.picks):
        at, seat = divmod(place, 2)
        kind, heard = CLASSES[at], view.calls[at]
        hand = final_hand(deal, seat)
        if seat not in known:
            shown = view.shown[seat][at] if view.shown[seat] else ()
            words = opposing_words(rng, kind, seat, heard, pick, shown)
        elif seat and heard.answer and pick == everything(kind, hand) and rng.random() < 0.5:
            words = answer(rng, heard)
        else:
            words = own_words(rng, kind, pick, hand)
        names_its_class = pick and words == call(rng, kind, pick[0])
        answers = seat and heard.answer and words.lower().strip(".") == heard.answer
        forms = [f"{SEATS[seat]} {kind}: {words}"]
        if names_its_class or answers:
            who = SEATS[seat].title()
            forms += [f"{who} says {words}", f"{who}: {words}"]
        lines.append(rng.choice(forms))
    return lines


def play_lines(rng, played):
    label = rng.choice(["", "{}. ", "{}) ", "{} ", "{}: ", "Trick {}: ", "play: ", "play: {}. "])
    tricks = (played[at : at + 2] for at in range(0, len(played), 2))
    lines = [label.format(n) + one_by_one(rng, cards) for n, cards in enumerate(tricks, 1)]
    return lines or ["play:"]


def final_hand(deal, seat):
    return tuple(sorted({*deal.dealt[seat], *deal.view(seat).drawn} - {*deal.discards[seat]}))


def record(rng, deal, known, final_hands=False):
    """A deal as far as it has gone, by what the seats in `known` know."""
    lines = []
    for seat in known:
        lines += hand_lines(rng, seat, final_hand(deal, seat) if final_hands else deal.dealt[seat])
    exchange = exchange_lines(rng, deal, known)
    if final_hands:
        exchange = ["exchange: done", *(e for e in exchange if not e.startswith(("talon", "turn")))]
    lines += exchange + declaration_lines(rng, deal, known)
    if deal.phase in ("play", "over"):
        lines += play_lines(rng, deal.played)
    return "\n".join(lines) + "\n"

"""Read an extensive game. Its nodes come depth first, each before its children."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from cardsolve._core.errors import InputError
from cardsolve._efg.protocol import Chance, Decision, End, Turn
from cardsolve._efg.size import MAX_DEPTH, too_deep, too_large
from cardsolve._efg.source import Source
from cardsolve._efg.turns import outcomes_of
from cardsolve._interop.gambit.tokens import END, Payoffs, Tokens
from cardsolve._interop.labels import distinct

Described = TypeVar("Described")

_CHANCE = 0  # The file's players are 1 and 2.
_NOTHING = Fraction(0), Fraction(0)


@dataclass
class _Set:
    """An information set, or one of chance's."""

    player: int
    label: str
    names: list[str]
    chances: list[Fraction]
    place: int = field(compare=False)  # Of its description.
    after: object = field(default=None, compare=False)  # Its player's last action on the way here.
    turn: Any = field(default=None, compare=False)
    places: dict[Any, int] = field(default_factory=dict, compare=False)  # Of each move.


class _Node(NamedTuple):
    """One at which somebody moves. A child is another, or an `End`."""

    at: _Set
    children: list[Any]


class _Open(NamedTuple):
    """A node whose children are still being read."""

    node: _Node
    paid: Payoffs  # By the outcomes on the way, its own included.
    last: tuple[object, ...]  # By player, his last action on the way.


class Tree(Source):
    """A game from a file. A state is one of its nodes."""

    def __init__(self, root: _Node | End, title: str, total: float) -> None:
        self._root, self.title, self.total = root, title, total

    def start(self) -> _Node | End:
        return self._root

    def turn(self, state: _Node | End) -> Turn:
        turn: Turn = state if isinstance(state, End) else state.at.turn
        return turn

    def after(self, state: _Node, move: str) -> Any:
        return state.children[state.at.places[move]]

    def names(self, state: _Node, turn: Decision) -> Sequence[str]:
        return [
            name or str(action) for name, action in zip(state.at.names, turn.actions, strict=True)
        ]


class _Reader:
    """The state of reading one file."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._sets: dict[tuple[int, int], tuple[_Set, int, int]] = {}
        self._outcomes: dict[int, tuple[Payoffs, int, int]] = {}
        self._ends: dict[Payoffs, int] = {}
        self._leaves: dict[int, tuple[Payoffs, End]] = {}

    def _described(
        self,
        known: dict[Any, tuple[Described, int, int]],
        key: Any,
        what: str,
        read: Callable[[], Described],
    ) -> Described:
        """Something that is described when first met, and later in the same way or not at all.

        `known` has each such thing, with where its description starts and stops.
        """
        tokens, start = self._tokens, self._tokens.at
        is_described = tokens.at_description()
        if key not in known:
            if not is_described:
                raise tokens.error(f"{what} is used before it is described", start - 1)
            known[key] = read(), start, tokens.at
            return known[key][0]
        first, first_start, first_stop = known[key]
        if is_described:
            stop = start + first_stop - first_start
            if tokens.words[start:stop] == tokens.words[first_start:first_stop]:
                tokens.at = stop
            elif read() != first:
                line = tokens.line_of(first_start)
                raise tokens.error(f"{what} differs from its description on line {line}", start)
        return first

    def _read_set(self, player: int) -> _Set:
        tokens, place = self._tokens, self._tokens.at
        label = tokens.label("the information set's name") if tokens.at_label() else ""
        found = _Set(player, label, [], [], place)
        tokens.take("{", "a list of actions in braces")
        while not tokens.skip("}"):
            found.names.append(tokens.label("} or an action's name"))
            if player == _CHANCE:
                found.chances.append(tokens.number("its probability"))
        if not found.names:
            raise tokens.error("an information set needs an action", place)
        return found

    def _read_outcome(self) -> Payoffs:
        tokens = self._tokens
        tokens.comment()  # Its name.
        tokens.take("{", "the outcome's payoffs in braces")
        payoffs = tokens.payoffs()
        tokens.take("}", "} after both payoffs")
        return payoffs

    def _set(self, kind: str) -> _Set:
        tokens = self._tokens
        player = _CHANCE if kind == "c" else tokens.whole("the player's number")
        if kind == "p" and player not in (1, 2):
            raise tokens.error(f"the players are 1 and 2, not {player}", tokens.at - 1)
        number = tokens.whole("the information set's number")
        what = f"information set {number} of {f'player {player}' if player else 'chance'}"
        return self._described(self._sets, (player, number), what, lambda: self._read_set(player))

    def _paid_after(self, paid: Payoffs) -> Payoffs:
        """Read a node's outcome, which adds to those above it."""
        number = self._tokens.whole("the outcome's number, or 0 for none")
        if number:
            more = self._described(self._outcomes, number, f"outcome {number}", self._read_outcome)
        elif self._tokens.at_description():  # GTLib2 numbers its outcomes from 0.
            more = self._read_outcome()
        else:
            return paid
        return more if paid is _NOTHING else (paid[0] + more[0], paid[1] + more[1])

    def _leaf(self, paid: Payoffs) -> End:
        # Fractions are slow to hash, and most leaves share their outcome's very tuple.
        if id(paid) not in self._leaves:
            self._ends.setdefault(paid, self._tokens.at - 1)
            self._leaves[id(paid)] = paid, End(paid[0])
        return self._leaves[id(paid)][1]

    def _check_recall(self, at: _Set, last: tuple[object, ...], place: int) -> None:
        at.after = at.after or last[at.player]
        if at.player != _CHANCE and at.after != last[at.player]:
            line = self._tokens.line_of(at.place)
            raise self._tokens.error(
                f"the game has imperfect recall, so CFR promises nothing: player {at.player} comes "
                f"here and to line {line}, in one information set, by different moves of his own",
                place,
            )

    def _name_the_sets(self) -> None:
        """Give each set its turn, now that it is known which labels are repeated."""
        for player in _CHANCE, 1, 2:
            sets = {
                number: at for (whose, number), (at, *_) in self._sets.items() if whose == player
            }
            keys = distinct([at.label for at in sets.values()], [f"set {n}" for n in sets])
            for at, key in zip(sets.values(), keys, strict=True):
                moves = distinct(at.names)
                at.places = {move: place for place, move in enumerate(moves)}
                if player != _CHANCE:
                    at.turn = Decision(player - 1, key, moves)
                    continue
                try:
                    at.turn = Chance(outcomes_of(Chance(list(zip(moves, at.chances, strict=True)))))
                except InputError as error:
                    raise self._tokens.error(error, at.place) from None

    def read(self, max_nodes: int) -> Tree:
        """The whole game."""
        tokens, title = self._tokens, self._tokens.prologue("2")
        tokens.comment()
        top = _Node(_Set(_CHANCE, "", [""], [], 0), [])  # Its one child is the root.
        path = [_Open(top, _NOTHING, ("start",) * 3)]
        for _ in range(max_nodes):
            (above, siblings), paid, last = path[-1]
            place, kind = tokens.at, tokens.words[tokens.at]
            if kind not in ("c", "p", "t"):
                raise tokens.expected("a node, which starts with c, p or t")
            tokens.at += 1
            tokens.label("the node's name")
            if kind == "t":
                siblings.append(self._leaf(self._paid_after(paid)))
            else:
                node, action = _Node(self._set(kind), []), (above.place, len(siblings))
                if above.player != _CHANCE:
                    last = (*last[: above.player], action, *last[above.player + 1 :])
                self._check_recall(node.at, last, place)
                if len(path) > MAX_DEPTH:
                    raise tokens.error(too_deep(), place)
                siblings.append(node)
                path.append(_Open(node, self._paid_after(paid), last))
            while path and len(path[-1].node.children) == len(path[-1].node.at.names):
                path.pop()
            if not path:
                tokens.take(END, "the end of the file, as the tree is whole")
                self._name_the_sets()
                return Tree(top.children[0], title, tokens.constant_sum(self._ends))
        raise tokens.error(too_large(max_nodes, sum(map(tokens.words.count, "cpt"))))


def read_efg(tokens: Tokens, max_nodes: int) -> Tree:
    """The game in a file whose first word has been taken."""
    return _Reader(tokens).read(max_nodes)

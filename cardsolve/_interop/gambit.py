"""Gambit's text formats: read .efg (a tree) and .nfg (a matrix), and write .efg.

They are specified in the chapter "Game representation formats" of Gambit's manual. Numbers are read
as exact fractions, and every error names its line.
"""

import decimal
import functools
import itertools
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

import numpy as np

from cardsolve._cfr.general.game import Chance, Decision, End, Turn, outcomes_of, payoff_of
from cardsolve._cfr.general.reader import GameTree
from cardsolve._cfr.general.sequence_form import MOST_PAYOFF
from cardsolve._cfr.general.size import MAX_DEPTH, too_deep, too_large
from cardsolve._core.checks import quoted
from cardsolve._core.display import distinct, printable
from cardsolve._core.errors import InputError
from cardsolve._core.filesystem import FilePath, replacing
from cardsolve._formats.grid import exact_number
from cardsolve._interop.matrices import Matrix

Described = TypeVar("Described")
Payoffs = tuple[Fraction, Fraction]

_END = ""
_LABEL = re.compile(r'"(?:[^"\\]++|\\.)*+"', re.S)
# A label, a brace, a word, or all from a quote that is never closed. Commas count as spaces.
_TOKEN = re.compile(_LABEL.pattern + r'|[{}]|[^\s{}",]++|".*', re.S)
_ESCAPE = re.compile(r'\\(["\\])')
_LINE_END = re.compile(r"\r\n?|\n")
_ROUNDING = 1e-6  # Of the payoffs' span: how far their sums may differ in a constant-sum game.
_CHANCE = 0  # The file's players are 1 and 2.
_NO_PAYOFFS = Fraction(0), Fraction(0)


def read_gambit(path: FilePath, text: str, max_nodes: int) -> GameTree:
    """The game in the text of a file of either format."""
    tokens = _Tokens(path, text)
    if tokens.skip("NFG"):
        return _read_nfg(tokens, max_nodes)
    tokens.take("EFG", "EFG or NFG, with which a Gambit file starts")
    return _TreeReader(tokens).read(max_nodes)


class _Tokens:
    """A file's words, taken one at a time.

    Attributes:
        words: All of them, and then _END.
        at: The index of the next.
    """

    def __init__(self, path: FilePath, text: str) -> None:
        self._path, self._text = path, text
        self.words: list[str] = _TOKEN.findall(text)
        if self.words and self.words[-1][0] == '"' and not _LABEL.fullmatch(self.words[-1]):
            self.words[-1] = '"'
        self.words.append(_END)
        self.at = 0

    def line_of(self, place: int) -> int:
        """The line of a word. It takes a second reading, so only errors ask."""
        place = max(0, min(place, len(self.words) - 2))
        found = next(itertools.islice(_TOKEN.finditer(self._text), place, None), None)
        return 1 + len(_LINE_END.findall(self._text, 0, found.start() if found else 0))

    def error(self, message: object, place: int | None = None) -> InputError:
        """An error at the word with this index, or by default at the next."""
        line = self.line_of(self.at if place is None else place)
        return InputError(f"{self._path}, line {line}: {message}")

    def expected(self, what: str) -> InputError:
        """The error that the next word is not what it should be."""
        special = {_END: "the end of the file", '"': "a quote that is never closed"}
        word = self.words[self.at]
        return self.error(f"expected {what}, and found {special.get(word) or quoted(word)}")

    def skip(self, word: str) -> bool:
        """Take the next word if it is this one."""
        if self.words[self.at] != word:
            return False
        self.at += 1
        return True

    def take(self, word: str, what: str) -> None:
        """Take the next word, which must be this one."""
        if not self.skip(word):
            raise self.expected(what)

    def at_label(self) -> bool:
        """Whether the next word is in quotes."""
        word = self.words[self.at]
        return len(word) > 1 and word[0] == '"'

    def at_description(self) -> bool:
        """Whether the next word opens the description of an information set or an outcome."""
        return self.words[self.at].startswith(('"', "{"))

    def label(self, what: str) -> str:
        """Text in quotes."""
        if not self.at_label():
            raise self.expected(f"{what} in quotes")
        self.at += 1
        text = self.words[self.at - 1][1:-1]
        return _ESCAPE.sub(r"\1", text) if "\\" in text else text

    def labels(self, what: str) -> list[str]:
        """Labels in braces."""
        self.take("{", f"a list of {what} in braces")
        labels = []
        while not self.skip("}"):
            labels.append(self.label(f"}} or one of the {what}"))
        return labels

    def whole(self, what: str) -> int:
        """A whole number, of 0 or more."""
        word = self.words[self.at]
        if not (word.isascii() and word.isdigit() and len(word) < 20):
            raise self.expected(what)
        self.at += 1
        return int(word)

    def number(self, what: str) -> Fraction:
        """A whole number, a decimal or a fraction."""
        number = exact_number(self.words[self.at])
        if number is None or abs(number) > MOST_PAYOFF:
            raise self.expected(f"{what}, such as -2, 0.5 or 1/3")
        self.at += 1
        return number

    def payoffs(self) -> Payoffs:
        """A payoff for each player."""
        return self.number("the first player's payoff"), self.number("the second player's payoff")

    def prologue(self, version: str) -> str:
        """Read from after the format's name to the list of players, and return the title."""
        self.take(version, f"the format's version, {version}")
        if not (self.skip("R") or self.skip("D")):
            raise self.expected("R or D")
        title = self.label("the title")
        if (count := len(self.labels("players"))) != 2:
            players = "1 player" if count == 1 else f"{count} players"
            raise self.error(
                f"the game has {players}, and cardsolve needs two players", self.at - 1
            )
        return title

    def skip_label(self) -> None:
        """Pass over an optional label, such as a comment."""
        if self.at_label():
            self.at += 1

    def constant_sum(self, ends: dict[Payoffs, int]) -> float:
        """What both players' payoffs add up to. `ends` says where each pair first appears."""
        least, most = min(ends, key=sum), max(ends, key=sum)
        span = max(first for first, _ in ends) - min(first for first, _ in ends)
        if sum(most) - sum(least) > _ROUNDING * span:
            early, late = sorted([least, most], key=ends.__getitem__)
            raise self.error(
                f"the game is general-sum, and cardsolve needs a zero-sum game: the payoffs add up "
                f"to {float(sum(late)):.15g} here, and to {float(sum(early)):.15g} on line "
                f"{self.line_of(ends[early])}",
                ends[late],
            )
        return float(sum(next(iter(ends))))


# Reading .nfg, which lists either payoffs or the numbers of outcomes


def _strategies(tokens: _Tokens, max_nodes: int) -> list[list[str]]:
    """Each player's labels. Gambit numbers strategies from 1 if the file only counts them."""
    tokens.take("{", "the players' strategies in braces")
    if tokens.words[tokens.at] == "{":
        labels = [tokens.labels("strategies") for _ in range(2)]
        rows, columns = map(len, labels)
    else:
        labels = []
        rows, columns = (tokens.whole("a number of strategies") for _ in range(2))
    if not (rows and columns):
        raise tokens.error("each player needs a strategy", tokens.at - 1)
    if (nodes := 1 + rows + rows * columns) > max_nodes:
        raise tokens.error(too_large(max_nodes, nodes), tokens.at - 1)
    tokens.take("}", "} after both players' strategies")
    if rows * columns > len(tokens.words):
        raise tokens.error(f"the file is too short for {rows} by {columns} payoffs", tokens.at - 1)
    return labels or [[str(1 + at) for at in range(count)] for count in (rows, columns)]


def _outcomes(tokens: _Tokens) -> list[Payoffs]:
    """The payoffs of each outcome, by its number. Outcome 0 pays nothing."""
    outcomes = [_NO_PAYOFFS]
    while not tokens.skip("}"):
        tokens.take("{", "an outcome in braces, or }")
        tokens.label("the outcome's name")
        outcomes.append(tokens.payoffs())
        tokens.take("}", "} after both payoffs")
    return outcomes


def _numbered_outcome(tokens: _Tokens, outcomes: list[Payoffs]) -> Payoffs:
    number = tokens.whole("an outcome's number")
    if number >= len(outcomes):
        raise tokens.error(f"there is no outcome {number}, of {len(outcomes) - 1}", tokens.at - 1)
    return outcomes[number]


def _read_nfg(tokens: _Tokens, max_nodes: int) -> Matrix:
    """Read the file after its first word. In its list of cells, the row changes fastest."""
    title = tokens.prologue("1")
    labels = rows, columns = _strategies(tokens, max_nodes)
    tokens.skip_label()
    outcomes = _outcomes(tokens) if tokens.skip("{") else None
    payoffs, ends = np.empty(len(rows) * len(columns)), dict[Payoffs, int]()
    for cell in range(len(payoffs)):
        both = _numbered_outcome(tokens, outcomes) if outcomes else tokens.payoffs()
        ends.setdefault(both, tokens.at - 1)
        payoffs[cell] = both[0]
    tokens.take(_END, f"the end of the file after {len(rows)} by {len(columns)} payoffs")
    matrix = payoffs.reshape(len(columns), len(rows)).T
    return Matrix(matrix, labels, title, tokens.constant_sum(ends))


# Reading .efg, which lists the nodes depth first, each before its children


@dataclass
class _Infoset:
    """An information set, or a move of chance. Two are equal if they are described alike.

    Attributes:
        place: The index of the word at which it is first described.
        parent: Its player's last action on the way here, which must be the same at all its nodes.
        turn: Its `Decision` or `Chance`, once the whole file has been read.
        indices: The index of each move of that turn.
    """

    player: int
    label: str
    names: list[str]
    chances: list[Fraction]
    place: int = field(compare=False)
    parent: object = field(default=None, compare=False)
    turn: Any = field(default=None, compare=False)
    indices: dict[Any, int] = field(default_factory=dict, compare=False)


class _Node(NamedTuple):
    """A node at which a player or chance moves. Each child is another, or an `End`."""

    infoset: _Infoset
    children: list[Any]


class _Unfinished(NamedTuple):
    """A node whose children are still being read."""

    node: _Node
    paid: Payoffs  # By the outcomes on the way, its own included.
    last: tuple[object, ...]  # By player, his last action on the way.


class _FileTree(GameTree):
    """A game from a file. A state is one of its nodes."""

    def __init__(self, root: _Node | End, title: str, total: float) -> None:
        self._root, self.title, self.total = root, title, total

    def start(self) -> _Node | End:
        return self._root

    def turn(self, state: _Node | End) -> Turn:
        turn: Turn = state if isinstance(state, End) else state.infoset.turn
        return turn

    def after(self, state: _Node, move: str) -> Any:
        return state.children[state.infoset.indices[move]]

    def names(self, state: _Node, turn: Decision) -> Sequence[str]:
        pairs = zip(state.infoset.names, turn.actions, strict=True)
        return [name or str(action) for name, action in pairs]


class _TreeReader:
    """Reads one .efg file.

    A file may describe an information set or an outcome once and later give only its number, or
    describe it again each time. An outcome at an inner node adds to every payoff below it.
    """

    def __init__(self, tokens: _Tokens) -> None:
        self._tokens = tokens
        self._infosets: dict[tuple[int, int], tuple[_Infoset, int, int]] = {}
        self._outcomes: dict[int, tuple[Payoffs, int, int]] = {}
        self._ends: dict[Payoffs, int] = {}  # Where each different pair first appears.
        self._leaves: dict[int, tuple[Payoffs, End]] = {}  # By the id of the pair.

    def _described(
        self,
        known: dict[Any, tuple[Described, int, int]],
        key: Any,
        what: str,
        read: Callable[[], Described],
    ) -> Described:
        """Read an information set or an outcome. A repeated description must match the first.

        `known` has those met so far, each with where its description starts and stops.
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

    def _read_infoset(self, player: int) -> _Infoset:
        tokens, place = self._tokens, self._tokens.at
        label = tokens.label("the information set's name") if tokens.at_label() else ""
        found = _Infoset(player, label, [], [], place)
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
        tokens.skip_label()  # Its name.
        tokens.take("{", "the outcome's payoffs in braces")
        payoffs = tokens.payoffs()
        tokens.take("}", "} after both payoffs")
        return payoffs

    def _infoset(self, kind: str) -> _Infoset:
        tokens = self._tokens
        player = _CHANCE if kind == "c" else tokens.whole("the player's number")
        if kind == "p" and player not in (1, 2):
            raise tokens.error(f"the players are 1 and 2, not {player}", tokens.at - 1)
        number = tokens.whole("the information set's number")
        what = f"information set {number} of {f'player {player}' if player else 'chance'}"
        read = functools.partial(self._read_infoset, player)
        return self._described(self._infosets, (player, number), what, read)

    def _add_outcome(self, paid: Payoffs) -> Payoffs:
        """Read a node's outcome, and add it to what was `paid` above the node."""
        number = self._tokens.whole("the outcome's number, or 0 for none")
        if number:
            more = self._described(self._outcomes, number, f"outcome {number}", self._read_outcome)
        elif self._tokens.at_description():  # GTLib2 numbers its outcomes from 0.
            more = self._read_outcome()
        else:
            return paid
        return more if paid is _NO_PAYOFFS else (paid[0] + more[0], paid[1] + more[1])

    def _leaf(self, paid: Payoffs) -> End:
        # Fractions are slow to hash, and most leaves share their outcome's very tuple.
        if id(paid) not in self._leaves:
            self._ends.setdefault(paid, self._tokens.at - 1)
            self._leaves[id(paid)] = paid, End(paid[0])
        return self._leaves[id(paid)][1]

    def _check_recall(self, infoset: _Infoset, last: tuple[object, ...], place: int) -> None:
        infoset.parent = infoset.parent or last[infoset.player]
        if infoset.player != _CHANCE and infoset.parent != last[infoset.player]:
            line = self._tokens.line_of(infoset.place)
            raise self._tokens.error(
                "the game has imperfect recall, so CFR promises nothing: "
                f"player {infoset.player} comes here and to line {line}, in one information set, "
                "by different moves of his own",
                place,
            )

    def _name_infosets(self) -> None:
        """Give each set its turn, now that it is known which labels are repeated."""
        for player in _CHANCE, 1, 2:
            numbers = [number for whose, number in self._infosets if whose == player]
            own = [self._infosets[player, number][0] for number in numbers]
            keys = distinct([each.label for each in own], [f"set {number}" for number in numbers])
            for infoset, key in zip(own, keys, strict=True):
                infoset.indices = {move: at for at, move in enumerate(distinct(infoset.names))}
                infoset.turn = self._turn_at(infoset, key)

    def _turn_at(self, infoset: _Infoset, key: str) -> Turn:
        moves = tuple(infoset.indices)
        if infoset.player != _CHANCE:
            return Decision(infoset.player - 1, key, moves)
        try:
            return Chance(outcomes_of(Chance(list(zip(moves, infoset.chances, strict=True)))))
        except InputError as error:
            raise self._tokens.error(error, infoset.place) from None

    def read(self, max_nodes: int) -> _FileTree:
        """Read the file after its first word."""
        tokens, title = self._tokens, self._tokens.prologue("2")
        tokens.skip_label()
        top = _Node(_Infoset(_CHANCE, "", [""], [], 0), [])  # Its one child is the root.
        path = [_Unfinished(top, _NO_PAYOFFS, ("start",) * 3)]
        for _ in range(max_nodes):
            (above, siblings), paid, last = path[-1]
            place, kind = tokens.at, tokens.words[tokens.at]  # Chance, player or terminal.
            if kind not in ("c", "p", "t"):
                raise tokens.expected("a node, which starts with c, p or t")
            tokens.at += 1
            tokens.label("the node's name")
            if kind == "t":
                siblings.append(self._leaf(self._add_outcome(paid)))
            else:
                node, action = _Node(self._infoset(kind), []), (above.place, len(siblings))
                if above.player != _CHANCE:
                    last = (*last[: above.player], action, *last[above.player + 1 :])
                self._check_recall(node.infoset, last, place)
                if len(path) > MAX_DEPTH:
                    raise tokens.error(too_deep(), place)
                siblings.append(node)
                path.append(_Unfinished(node, self._add_outcome(paid), last))
            while path and len(path[-1].node.children) == len(path[-1].node.infoset.names):
                path.pop()
            if not path:
                tokens.take(_END, "the end of the file, as the tree is whole")
                self._name_infosets()
                return _FileTree(top.children[0], title, tokens.constant_sum(self._ends))
        raise tokens.error(too_large(max_nodes, sum(map(tokens.words.count, "cpt"))))


# Writing .efg, so that it reads back the same in Gambit, in OpenSpiel and here

_MOST_PART = 10**9  # OpenSpiel's reader holds each part of a fraction in 32 bits.
_EXACT = decimal.Context(prec=1000)  # Enough for a sum of any doubles.
_LATIN_ACCENTS = re.compile(r"(?<=[A-Za-z])[\u0300-\u036f]+")


@functools.lru_cache(1 << 12, typed=True)
def _exact(number: float | Fraction) -> Fraction | Decimal:
    """A simple fraction for a float such as 1/3, and for any other its shortest decimal."""
    if not isinstance(number, float):
        return Fraction(number)
    simple = Fraction(number).limit_denominator(_MOST_PART // (1 + int(abs(number))) or 1)
    return simple if float(simple) == number and abs(number) < _MOST_PART else Decimal(repr(number))


def _numeral(number: Fraction | Decimal) -> str:
    return f"{number:f}" if isinstance(number, Decimal) else str(number)


def _chances_text(chances: Sequence[float | Fraction]) -> list[str]:
    """Gambit demands a sum of exactly 1. Among decimals, the largest one's last digits give way."""
    exact = [_exact(chance) for chance in chances]
    if not all(isinstance(each, Fraction) for each in exact) or sum(exact) != 1:
        decimals = [Decimal(repr(float(chance))) for chance in chances]
        with decimal.localcontext(_EXACT):
            decimals[decimals.index(max(decimals))] += 1 - sum(decimals)
        return [_numeral(each) for each in decimals]
    return [_numeral(each) for each in exact]


@functools.lru_cache(1 << 12, typed=True)
def _payoffs_text(payoff: float | Fraction, total: float) -> str:
    """Both players' payoffs. They add up exactly, or the game would not be constant-sum."""
    first, both = _exact(payoff), Fraction(_exact(total))
    if isinstance(first, Decimal) and both.denominator == 1:
        return f"{_numeral(first)} {_numeral(_EXACT.subtract(int(both), first))}"
    return f"{_numeral(first)} {_numeral(both - Fraction(first))}"


def _ascii_label(name: object) -> str:
    """A label's text: printable ASCII with single spaces, as Gambit demands, and no escapes.

    A Latin letter loses its accents, and any other character outside ASCII is spelt out.
    """
    text = " ".join(map(str, name)) if isinstance(name, tuple) else str(name)
    if not text.isascii():
        unaccented = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", text))
        text = unicodedata.normalize("NFC", unaccented)
    text = printable(" ".join(text.split())).encode("ascii", "backslashreplace").decode()
    return text.replace('"', "'").replace("\\", "/")


def _quoted_labels(moves: Sequence[object]) -> list[str]:
    return [f'"{label}"' for label in distinct([_ascii_label(move) for move in moves])]


def _efg_lines(game: GameTree) -> Iterator[str]:
    yield f'EFG 2 R "{_ascii_label(game.title)}" {{ "Player 0" "Player 1" }} ""'
    sets: tuple[dict[str, str], dict[str, str]] = {}, {}  # The description of each.
    names: set[str] = set()
    outcomes: dict[str, int] = {}
    chance_moves = 0
    stack = [game.start()]
    while stack:
        state = stack.pop()
        turn, moves = game.turn(state), []
        if isinstance(turn, Chance):
            moves, chances = map(list, zip(*outcomes_of(turn), strict=True))
            chance_moves += 1
            listed = " ".join(map("{} {}".format, _quoted_labels(moves), _chances_text(chances)))
            yield f'c "" {chance_moves} "" {{ {listed} }} 0'
        elif isinstance(turn, Decision):
            known, moves = sets[int(turn.player)], list(turn.actions)
            if turn.information not in known:
                name = _ascii_label(f"{len(known) + 1}: {turn.information}")
                if name in names:  # For OpenSpiel, it must differ even from the other player's.
                    name += " (again)"
                names.add(name)
                listed = " ".join(_quoted_labels(moves))
                known[turn.information] = f'{len(known) + 1} "{name}" {{ {listed} }}'
            yield f'p "" {int(turn.player) + 1} {known[turn.information]} 0'
        else:
            payoff = turn.payoff if isinstance(turn.payoff, Fraction) else payoff_of(turn)
            both = _payoffs_text(payoff, game.total)
            number = outcomes.setdefault(both, len(outcomes) + 1)
            yield f't "" {number} "outcome {number}" {{ {both} }}'
        stack += [game.after(state, move) for move in reversed(moves)]


def write_efg(game: GameTree, path: FilePath) -> None:
    """Write the game's whole tree."""
    with replacing(path) as stream:
        stream.writelines(f"{line}\n".encode() for line in _efg_lines(game))

"""Read a strategic game, with its payoffs listed or as numbered outcomes."""

from fractions import Fraction

import numpy as np

from cardsolve._efg.size import too_large
from cardsolve._interop.gambit.tokens import END, Payoffs, Tokens
from cardsolve._interop.matrices.matrix import Matrix


def _strategies(tokens: Tokens, max_nodes: int) -> list[list[str]]:
    """Each player's labels. Gambit numbers strategies from 1 if the file only counts them."""
    tokens.take("{", "the players' strategies in braces")
    listed = tokens.words[tokens.at] == "{"
    labels = [tokens.labels("strategies") for _ in range(2 * listed)]
    rows, columns = (
        map(len, labels) if listed else (tokens.whole("a number of strategies") for _ in "12")
    )
    if not (rows and columns):
        raise tokens.error("each player needs a strategy", tokens.at - 1)
    if (nodes := 1 + rows + rows * columns) > max_nodes:
        raise tokens.error(too_large(max_nodes, nodes), tokens.at - 1)
    tokens.take("}", "} after both players' strategies")
    if rows * columns > len(tokens.words):
        raise tokens.error(f"the file is too short for {rows} by {columns} payoffs", tokens.at - 1)
    return labels or [[str(1 + at) for at in range(count)] for count in (rows, columns)]


def _outcomes(tokens: Tokens) -> list[Payoffs]:
    """By number. Outcome 0 pays nothing."""
    outcomes = [(Fraction(0), Fraction(0))]
    while not tokens.skip("}"):
        tokens.take("{", "an outcome in braces, or }")
        tokens.label("the outcome's name")
        outcomes.append(tokens.payoffs())
        tokens.take("}", "} after both payoffs")
    return outcomes


def _numbered(tokens: Tokens, outcomes: list[Payoffs]) -> Payoffs:
    number = tokens.whole("an outcome's number")
    if number >= len(outcomes):
        raise tokens.error(f"there is no outcome {number}, of {len(outcomes) - 1}", tokens.at - 1)
    return outcomes[number]


def read_nfg(tokens: Tokens, max_nodes: int) -> Matrix:
    """The game in a file whose first word has been taken. The row changes fastest."""
    title = tokens.prologue("1")
    labels = rows, columns = _strategies(tokens, max_nodes)
    tokens.comment()
    outcomes = _outcomes(tokens) if tokens.skip("{") else None
    payoffs, ends = np.empty(len(rows) * len(columns)), dict[Payoffs, int]()
    for cell in range(len(payoffs)):
        both = _numbered(tokens, outcomes) if outcomes else tokens.payoffs()
        ends.setdefault(both, tokens.at - 1)
        payoffs[cell] = both[0]
    tokens.take(END, f"the end of the file after {len(rows)} by {len(columns)} payoffs")
    matrix = payoffs.reshape(len(columns), len(rows)).T
    return Matrix(matrix, labels, title, tokens.constant_sum(ends))

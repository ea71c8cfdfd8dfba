"""Slow, plain answers about Le Truc that use the rules engine and none of the kernels."""

import functools
import itertools
from collections import Counter, defaultdict

import numpy as np
import scipy.optimize
import scipy.sparse
from hypothesis import strategies

from cardsolve import truc
from cardsolve.truc import Round, Rules

SMALL = Rules(ranks=4, copies=2, target=3)
TINY = Rules(ranks=3, copies=3, target=3)  # For tests that visit every position.
RANKS = "78AKQJT9"
HOUSE_RULES = "doubling", "spoiler_leads", "non_dealer_wins_ties"
EVERY_HOUSE_RULE = dict.fromkeys(HOUSE_RULES, True)
# Every mix of the house rules with alternate raises, as the names of those that are on.
MIXES = [
    mix
    for size in range(5)
    for mix in itertools.combinations(("alternate_raises", *HOUSE_RULES), size)
]


def with_options(names, *pack):
    """The rules with some options on."""
    return Rules(*pack, **dict.fromkeys(names, True))


@functools.cache
def deals(rules):
    """Each pair of hands with its chance, by counting the ways to pick the cards."""
    pack, found = rules.pack, Counter()
    for first in itertools.combinations(range(len(pack)), 3):
        for second in itertools.combinations(sorted({*range(len(pack))} - {*first}), 3):
            found[tuple(pack[i] for i in first), tuple(pack[i] for i in second)] += 1
    return {hands: count / found.total() for hands, count in found.items()}


def payoff_rule(rules, score):
    """A function from a finished round to what the non-dealer gets."""
    if score is None:
        return lambda end: 0 if end.winner is None else end.stake * (1 - 2 * end.winner)

    def chance_at(game):
        if game.winner is not None:
            return float(game.winner == 0)
        return 1 - truc.win_chance(game.score, rules=rules)

    known = {}

    def payoff(end):
        if (result := (end.winner, end.stake)) not in known:
            known[result] = chance_at(truc.Game(rules, score).after(end))
        return known[result]

    return payoff


def best_response(rules, score, seat, policy, payoff, redeal=True, sees_all=False):
    """The non-dealer's value when `seat` best responds to `policy(cards, history)`."""
    choose = min if seat else max

    def dealt(start):
        groups = defaultdict(list)
        for hands, chance in deals(rules).items():
            groups[hands if sees_all else hands[seat]].append((start(hands), chance))
        return sum(map(value, groups.values()))

    def value(worlds):
        """`worlds` are the rounds that `seat` cannot tell apart, with their weights."""
        first = worlds[0][0]
        if first.over:
            return sum(payoff(end) * weight for end, weight in worlds)
        if first.redeal_due:
            return sum(weight for _, weight in worlds) * dealt(first.redeal)
        if first.seat == seat:
            actions = [action for action in first.actions() if redeal or action != "propose"]
            return choose(value([(r.after(a), w) for r, w in worlds]) for a in actions)
        branches = defaultdict(list)
        for state, weight in worlds:
            for action, chance in policy(state.hands[state.seat], state.history).items():
                if chance:
                    branches[action].append((state.after(action), weight * chance))
        return sum(map(value, branches.values()))

    return dealt(lambda hands: Round.of(hands, score, rules))


def linear_program_value(rules, score, redeal, exploiting=None):
    """The round's exact value, with every legal bet in the game.

    `exploiting` is the dealer's mix as a function of the round, and a floor. Then it is the most
    that the non-dealer earns against that dealer, while he keeps the floor against any other.
    """
    payoff = payoff_rule(rules, score)
    sequences = [{(): 0}, {(): 0}]
    choices = [defaultdict(dict), defaultdict(dict)]
    matrix, habitual = defaultdict(float), {0: 1.0}

    @functools.cache
    def moves(state):
        return [
            (action, state.after(action))
            for action in state.actions()
            if redeal or action != "propose"
        ]

    def walk(state, known, latest, chance):
        if state.over:
            matrix[latest] += chance * payoff(state)
        elif state.redeal_due:
            for hands, again in deals(rules).items():
                walk(
                    state.redeal(hands),
                    tuple(zip(known, hands, strict=True)),
                    latest,
                    chance * again,
                )
        else:
            seat = state.seat
            for action, after in moves(state):
                key = known[seat], state.history
                number = sequences[seat].setdefault((key, action), len(sequences[seat]))
                if seat and exploiting:
                    habitual[number] = habitual[latest[1]] * exploiting[0](state)[action]
                choices[seat][key].update({latest[seat]: -1, number: 1})
                walk(after, known, (latest[0], number) if seat else (number, latest[1]), chance)

    for hands, chance in deals(rules).items():
        walk(Round.of(hands, score, rules), hands, (0, 0), chance)

    def sparse(entries, *shape):
        places = tuple(np.array(list(entries)).T)
        return scipy.sparse.csr_array((list(entries.values()), places), shape=shape)

    def flow(seat):
        rows = [{0: 1}, *choices[seat].values()]
        entries = {(i, j): x for i, row in enumerate(rows) for j, x in row.items()}
        return sparse(entries, len(rows), len(sequences[seat]))

    mine, theirs = flow(0), flow(1)
    plans, duals = mine.shape[1], theirs.shape[0]
    payoffs = sparse(matrix, plans, theirs.shape[1])
    goal = guarantee = np.eye(1, plans + duals, plans)[0]
    bounded, limits = scipy.sparse.hstack([-payoffs.T, theirs.T]), np.zeros(theirs.shape[1])
    if exploiting:
        earned = payoffs @ np.array([habitual[number] for number in range(len(habitual))])
        goal = np.append(earned, np.zeros(duals))
        bounded = scipy.sparse.vstack([bounded, scipy.sparse.csr_array([-guarantee])])
        limits = np.append(limits, -exploiting[1])
    result = scipy.optimize.linprog(
        -goal,
        A_ub=bounded,
        b_ub=limits,
        A_eq=scipy.sparse.hstack([mine, scipy.sparse.csr_array((mine.shape[0], duals))]),
        b_eq=np.eye(1, mine.shape[0])[0],
        bounds=[(0, None)] * plans + [(None, None)] * duals,
        method="highs-ipm",
    )
    assert result.success
    return -result.fun


def unfinished(state):
    """Every position that can follow, without the redeal."""
    if not state.over:
        yield state
        for action in state.actions():
            if action != "propose":
                yield from unfinished(state.after(action))


def lookalikes(state):
    """The same position with each hand that the opponent of the player to act might hold."""
    seat = state.seat
    history = state.history[2:] if state.history[:1] == ("propose",) else state.history
    played = [[], []]
    situation = state._situation.opening(state.rules, state.score)
    for action in history:
        if action in state.rules.pack:
            played[situation.seat].append(action)
        situation = situation.after(action)
    unseen = Counter(state.rules.pack) - Counter([*state.hands[seat], *played[0], *played[1]])
    for held in set(itertools.combinations(unseen.elements(), 3 - len(played[1 - seat]))):
        hands = (*state.hands[seat], *played[seat]), (*held, *played[1 - seat])
        other = Round.of(hands[::-1] if seat else hands, state.score, state.rules)
        yield functools.reduce(Round.after, history, other)


def forces(state, seat, before_a_bluff=False):
    """Whether `seat` wins by cards alone, with both hands face up."""
    if state.over:
        return state.winner == seat
    if before_a_bluff and state.seat != seat and "raise" in state.actions():
        return False
    lines = (
        forces(state.after(card), seat, before_a_bluff) for card in set(state.hands[state.seat])
    )
    return any(lines) if state.seat == seat else all(lines)


@strategies.composite
def positions(draw, rules, score):
    """A round in play, reached by random legal actions."""
    rng = draw(strategies.randoms(use_true_random=True))
    line = [Round.shuffled(rng, score, rules)]
    while True:
        actions = [action for action in line[-1].actions() if action != "concede"]
        state = line[-1].after(rng.choice(actions))
        if state.redeal_due:
            state = state.redeal(Round.shuffled(rng, score, rules).hands)
        if state.over:
            return rng.choice(line)
        line.append(state)

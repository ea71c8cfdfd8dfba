"""Slow, plain answers about Le Truc that use the rules engine and none of the kernels."""

import dataclasses
import functools
import itertools
from collections import Counter, defaultdict

import numpy as np
import scipy.optimize
import scipy.sparse
from hypothesis import strategies

from cardsolve import truc
from cardsolve.truc import Round, Rules
from cardsolve.truc._rules.situation import Situation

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


# Recursion meets the same few situations again and again.
_after, _actions = functools.cache(Situation.after), functools.cache(Situation.actions)


@functools.cache
def _without(hand, action):
    """What is left of a hand after an action, which may be a card."""
    if action not in hand:
        return hand
    return hand[: hand.index(action)] + hand[hand.index(action) + 1 :]


def best_response(rules, score, seat, policy, payoff, redeal=True, sees_all=False):
    """The non-dealer's value when `seat` best responds to `policy(cards, history)`."""
    choose, policy = min if seat else max, functools.cache(policy)

    @functools.cache
    def paid(now):
        """The payoff if the round is over, and otherwise None."""
        return payoff(Round(rules, score, ((), ()), (), now)) if now.over else None

    def dealt(now, history):
        groups = defaultdict(dict)
        for hands, chance in deals(rules).items():
            groups[hands[seat], hands if sees_all else None][hands[1 - seat]] = chance
        return sum(value(now, history, own, others) for (own, _), others in groups.items())

    def value(now, history, own, others):
        """`others` are the opponent's hands that `seat` cannot tell apart, with their weights."""
        if paid(now) is not None:
            return paid(now) * sum(others.values())
        if now.seat == seat:
            actions = [action for action in _actions(now, own) if redeal or action != "propose"]
            return choose(taking(a, now, history, _without(own, a), others) for a in actions)
        branches = defaultdict(dict)
        for hand, weight in others.items():
            for action, chance in policy(hand, history).items():
                if chance:
                    assert action in _actions(now, hand)
                    branches[action][_without(hand, action)] = weight * chance
        return sum(taking(action, now, history, own, left) for action, left in branches.items())

    redealt = functools.cache(dealt)

    def taking(action, now, history, own, others):
        now, history = _after(now, action), (*history, action)
        if action == "agree":
            return sum(others.values()) * redealt(now, history)
        return value(now, history, own, others)

    return dealt(Situation.opening(rules, score), ())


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
                key = known[seat], state.view().history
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
        hands = state.hands[seat], held
        yield dataclasses.replace(state, hands=hands[::-1] if seat else hands)


def forces(state, seat, before_a_bluff=False):
    """Whether `seat` wins by cards alone, with both hands face up."""
    return _forces(state._situation, state.hands, seat, before_a_bluff)


@functools.lru_cache(100_000)
def _forces(now, hands, seat, before_a_bluff):
    if now.over:
        return now.winner == seat
    if before_a_bluff and now.seat != seat and "raise" in now.bets():
        return False
    lines = []
    for card in set(hands[now.seat]):
        left = list(hands)
        left[now.seat] = _without(hands[now.seat], card)
        lines.append(_forces(_after(now, card), tuple(left), seat, before_a_bluff))
    return any(lines) if now.seat == seat else all(lines)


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


def small_pack(game, copies, **options):
    """A game of the family, with so many cards of each strength in every round."""
    pack = {"ranks": len(copies), "copies": copies, "manilhas": "", "turns_vira": False}
    return dataclasses.replace(game, **pack, **options)

"""The two abstracted games in sequence form, with payoffs summed over real deals.

In the exchange, Elder picks a plan for his bucket. Younger picks one for his bucket and the number
of cards that Elder took. The cards are then played with open hands.

In the declarations, each side has seven pure strategies for a deal: one of two sinkings in one of
three classes, or none. The cards are then played hidden. A payoff is what Elder gains over the same
deal with everything declared. That is a control variate: it changes no best response, and takes out
most of the luck.
"""

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Ints, Treeplex
from cardsolve._cfr.general.sequence_form import SequenceForm
from cardsolve._cfr.jit import helper, kernel
from cardsolve.piquet._blueprint.abstraction import (
    ALL,
    EXCHANGE_BUCKETS,
    HISTORIES,
    OBSERVATIONS,
    OPTIONS,
    PLANS,
    SINKING_BUCKETS,
    Exchange,
    Habits,
    SinkingTable,
    never_sinking,
)
from cardsolve.piquet._blueprint.declarations import (
    CARDS,
    Pair,
    World,
    info_set_in,
    option_declaration,
    put_declaration,
)
from cardsolve.piquet._blueprint.exchange import cards_taken, discard_for, exchange_bucket
from cardsolve.piquet._blueprint.rollouts import Workspace, new_workspace, random_world, roll_out
from cardsolve.piquet._masks import (
    Rng,
    blanche_points,
    count_declarations,
    declarations_in,
    from_talon,
    new_rng,
    random_deal,
    size,
)
from cardsolve.piquet._open.position import before_first_lead, likely_count, payoff
from cardsolve.piquet._open.search import SearchMemory, exact_value, new_search_memory
from cardsolve.piquet._open.stakes import Stakes, point_stakes
from cardsolve.piquet._open.tablebase import Tablebase, tablebase
from cardsolve.piquet._rules.forms import ELDER, ELDERS_SHARE, YOUNGER

# The exchange.

_PLANS = len(PLANS)
_EXCHANGE_SHAPE = 1 + EXCHANGE_BUCKETS * _PLANS, 1 + ELDERS_SHARE * EXCHANGE_BUCKETS * _PLANS
_UNREACHED = 1e-3


@kernel
def _play_plans(
    table: Tablebase,
    stakes: Stakes,
    memory: SearchMemory,
    exchange: Exchange,
    rng: Rng,
    discards: Ints,
    buckets: Ints,
    values: NDArray[np.int16],
) -> None:
    """For each deal, fill in both buckets and Elder's points ahead by both plans."""
    for deal in range(len(values)):
        first, second, talon = random_deal(rng)
        blanche = blanche_points(first), blanche_points(second)
        buckets[deal, 0], buckets[deal, 1] = exchange_bucket(first), exchange_bucket(second)
        for took in range(ELDERS_SHARE + 1):
            for plan in range(_PLANS):
                discards[took, plan] = discard_for(exchange, plan, second if took else first, took)

        for plan in range(_PLANS):
            thrown = discards[0, plan]
            took = size(thrown)
            elder = (first ^ thrown) | from_talon(talon, 0, took)
            for reply in range(_PLANS):
                his = discards[took, reply]
                same_plan = same_reply = 0  # The first plans that throw the same cards.
                while discards[0, same_plan] != thrown:
                    same_plan += 1
                while discards[took, same_reply] != his:
                    same_reply += 1
                if same_plan < plan or same_reply < reply:
                    values[deal, plan, reply] = values[deal, same_plan, same_reply]
                    continue
                younger = (second ^ his) | from_talon(talon, took, size(his))
                called, answered = declarations_in(elder), declarations_in(younger)
                count = count_declarations(blanche, called, answered)
                at = before_first_lead(elder, younger, count)
                values[deal, plan, reply] = (
                    exact_value(table, stakes, memory, at, 0)
                    if at.pique > 0
                    else payoff(stakes, likely_count(table, at))
                )


def exchange_payoffs(
    exchange: Exchange, deals: int, seeds: tuple[int, ...]
) -> scipy.sparse.csr_array:
    """Elder's points ahead, summed over random deals, by both players' sequences."""
    buckets, values = np.zeros((deals, 2), np.int64), np.zeros((deals, _PLANS, _PLANS), np.int16)
    discards = np.zeros((ELDERS_SHARE + 1, _PLANS), np.int64)
    memory, rng = new_search_memory(), new_rng(*seeds)
    _play_plans(tablebase(), point_stakes(), memory, exchange, rng, discards, buckets, values)
    plans = np.arange(_PLANS)
    took = np.array([cards_taken(plan, 0) for plan in range(_PLANS)])[:, None]
    rows = 1 + buckets[:, 0, None, None] * _PLANS + plans[:, None]
    columns = 1 + ((took - 1) * EXCHANGE_BUCKETS + buckets[:, 1, None, None]) * _PLANS + plans
    places = tuple(np.broadcast_to(each, values.shape).ravel() for each in (rows, columns))
    return scipy.sparse.csr_array((values.ravel().astype(np.int64), places), _EXCHANGE_SHAPE)


def exchange_game(payoffs: scipy.sparse.csr_array) -> SequenceForm:
    """The exchange with these payoffs. Each bucket is one information set."""
    first, second = (
        Treeplex(
            np.zeros(rows // _PLANS, np.uint32), np.arange(1, rows + 1, _PLANS, dtype=np.uint32)
        )
        for rows in _EXCHANGE_SHAPE
    )
    return SequenceForm((first, second), payoffs)


def exchange_mix(game: SequenceForm, policy: NDArray[np.float64]) -> NDArray[np.float32]:
    """A solved policy as `Exchange.mix`.

    CFR says nothing useful about a number that Elder never takes. There Younger gets his best plan
    against an Elder who takes it with any hand. A bucket that no deal reached gets the first plan.
    """
    mix = policy.reshape(ELDERS_SHARE + 1, EXCHANGE_BUCKETS, _PLANS).copy()
    took = np.array([cards_taken(plan, 0) for plan in range(_PLANS)])
    against_any = -game.payoffs.sum(axis=0)[1:].reshape(ELDERS_SHARE, EXCHANGE_BUCKETS, _PLANS)
    for count in range(1, ELDERS_SHARE + 1):
        if mix[0][:, took == count].sum(axis=1).max() < 1 - _UNREACHED:
            mix[count] = np.eye(_PLANS)[against_any[count - 1].argmax(axis=1)]
    met = np.concatenate([np.diff(game.payoffs.indptr)[1:], against_any.ravel()])
    mix[~met.reshape(mix.shape).any(axis=2)] = np.eye(_PLANS)[0]
    return mix.astype(np.float32)


# The declarations.

_STRATEGIES = 7  # Number 0 never sinks, and number 2 * class + option sinks there.
_SEQUENCES = 1 + SINKING_BUCKETS * HISTORIES * len(OPTIONS)
# The luck of a sample must not pass for a reason to sink. So the summed gain of a sinking is
# charged 5 points times the root of the deals that met it, which is of the order of its standard
# error, and a capot for where the deals are few.
_CHARGE_BY_ROOT, _LEAST_CHARGE = 5.0, 40.0
_RARE = 0.02  # A smaller probability is rounded to 0.


@helper
def _declare_by(world: World, strategies: Pair, declarations: Ints) -> Pair:
    """Fill in the declarations that two strategies make, and return each seat's last sequence."""
    rows = (0, 0)
    for kind in range(3):
        for seat in range(2):
            info_set = info_set_in(world, declarations, seat, kind)
            sinks_in = (strategies[seat] - 1) // 2
            option = strategies[seat] - 2 * kind if kind == sinks_in else ALL
            declaration = option_declaration(kind, option, world.hands[seat], info_set.best)
            if info_set.is_beaten:
                declaration = info_set.best
            put_declaration(declarations, seat, kind, declaration)
            if not 0 <= sinks_in < kind:  # After a sinking he has no more choices.
                row = 1 + (info_set.bucket * HISTORIES + info_set.history) * len(OPTIONS) + option
                rows = (row, rows[YOUNGER]) if seat == ELDER else (rows[ELDER], row)
    return rows


@kernel
def _play_strategies(
    table: Tablebase,
    stakes: Stakes,
    exchange: Exchange,
    habits: Habits,
    workspace: Workspace,
    rng: Rng,
    picks: Ints,
    entries: Ints,
) -> None:
    """Fill `entries`, by deal and pair of strategies, with both sequences and Elder's payoff.

    `picks` is working memory: by pair of strategies and class, the cards declared.
    """
    made = workspace.declarations
    for deal in range(len(entries)):
        world = random_world(exchange, rng)
        state = rng[0]
        for both in range(_STRATEGIES * _STRATEGIES):
            rows = _declare_by(world, (both // _STRATEGIES, both % _STRATEGIES), made)
            entries[deal, both, 0], entries[deal, both, 1] = rows
            for kind in range(3):
                picks[both, kind] = made[ELDER, kind, CARDS] | made[YOUNGER, kind, CARDS]
            same = 0  # The first pair of strategies that declares the same cards.
            while (
                picks[same, 0] != picks[both, 0]
                or picks[same, 1] != picks[both, 1]
                or picks[same, 2] != picks[both, 2]
            ):
                same += 1
            if same < both:
                entries[deal, both, 2] = entries[deal, same, 2]
            else:
                rng[0] = state  # The same luck in play.
                count = roll_out(table, stakes, habits, world, workspace, rng)
                entries[deal, both, 2] = payoff(stakes, count)


def sinking_payoffs(
    exchange: Exchange, habits: Habits, deals: int, seeds: tuple[int, ...]
) -> scipy.sparse.csr_array:
    """Elder's gains, summed over random deals, by both players' sequences.

    The empty sequence ends no deal, so row 0 and column 0 are free. They count the deals that met
    each sequence of the other player.
    """
    entries = np.zeros((deals, _STRATEGIES * _STRATEGIES, 3), np.int64)
    picks = np.zeros((_STRATEGIES * _STRATEGIES, 3), np.int64)
    workspace = new_workspace()
    rng = new_rng(*seeds)
    _play_strategies(tablebase(), point_stakes(), exchange, habits, workspace, rng, picks, entries)
    entries[..., 2] -= entries[:, :1, 2]
    parts = [entries.reshape(-1, 3)]
    for seat in ELDER, YOUNGER:
        met = np.unique(np.arange(deals)[:, None] * _SEQUENCES + entries[..., seat]) % _SEQUENCES
        cells = np.zeros((len(met), 3), np.int64)
        cells[:, seat], cells[:, 2] = met, met > 0
        parts.append(cells)
    rows, columns, values = np.concatenate(parts).T
    return scipy.sparse.csr_array((values, (rows, columns)), (_SEQUENCES, _SEQUENCES))


def deals_met(sums: scipy.sparse.csr_array) -> Ints:
    """By seat, bucket and history: the deals in which he could sink there."""
    counts = np.stack([sums[:, [0]].toarray().ravel(), sums[[0]].toarray().ravel()])
    return np.asarray(counts[:, 1:].reshape(never_sinking().shape)[..., -1], np.int64)


def sinking_game(sums: scipy.sparse.csr_array, deals: int, charged: bool = True) -> SequenceForm:
    """The declarations, in points a deal. If `charged`, a sinking pays for its sampling error."""
    met = deals_met(sums)[..., None]
    pays = charged & (met > 0) & (np.arange(len(OPTIONS)) != ALL)
    costs = np.where(pays, _LEAST_CHARGE + _CHARGE_BY_ROOT * np.sqrt(met), 0.0)
    first, second = (scipy.sparse.csr_array(each.reshape(1, -1)) for each in costs)
    blocks = [[None, second], [-first.T, sums[1:, 1:]]]
    payoffs = scipy.sparse.csr_array(scipy.sparse.bmat(blocks, dtype=np.float64) / deals)

    sets = np.arange(SINKING_BUCKETS * HISTORIES)
    histories = sets % HISTORIES
    starts = np.arange(1, _SEQUENCES + 1, len(OPTIONS), dtype=np.uint32)
    above = sets - histories + (histories - 1) // len(OBSERVATIONS)
    parents = np.where(histories, starts[np.maximum(above, 0)] + ALL, 0).astype(np.uint32)
    # Younger does not choose at history 0, so his first choices follow the empty sequence.
    youngers = parents.copy()
    youngers[histories <= len(OBSERVATIONS)] = 0
    trees = Treeplex(parents, starts), Treeplex(youngers, starts)
    return SequenceForm(trees, payoffs)


def sinking_table(sums: scipy.sparse.csr_array, policy: NDArray[np.float64]) -> SinkingTable:
    """A solved policy as `Habits.sinking`. Where no deal came, everything is declared."""
    table = policy.reshape(never_sinking().shape).copy()
    table[table < _RARE] = 0
    table[deals_met(sums) == 0] = np.eye(len(OPTIONS))[ALL]
    return np.asarray(table / table.sum(axis=-1, keepdims=True), np.float32)

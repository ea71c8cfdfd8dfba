"""Tables and studies of Put and Truco, on packs that solve at once."""

import collections
import itertools
from dataclasses import replace

import pytest

import cardsolve
from cardsolve import InputError, truc
from cardsolve.truc._rules.notation import read_position

PUT = replace(truc.PUT, ranks=3, copies=2, target=2)
PAULISTA = replace(truc.PAULISTA, ranks=4, copies=2, target=4)


@pytest.fixture(scope="module")
def put():
    return truc.solution_at((0, 0), rules=PUT)


@pytest.fixture(scope="module")
def truco():
    return truc.solution_at((0, 0), rules=PAULISTA, vira="K")


@pytest.fixture(scope="module")
def on_eleven():
    return truc.solution_at((1, 3), rules=PAULISTA, vira="K")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("put", {"put"}),
        ("truco", {"truco", "seis", "AC", "down-2"}),
        ("on_eleven", {"accept", "concede", "down-2"}),
    ],
)
def test_a_table_is_the_advice_in_the_games_own_words(request, name, words):
    solution = request.getfixturevalue(name)
    rows = solution.table(min_reach=0).to_pylist()
    assert words <= {row["action"] for row in rows}
    assert not {"raise", "reste", "propose", "down", "last"} & {row["action"] for row in rows}
    assert {row.get("vira") for row in rows} == {solution.rules.vira}
    by_position = itertools.groupby(rows, lambda row: (row["hand"], row["history"]))
    positions = [list(own) for _, own in by_position]
    assert len(positions) == len({(row["hand"], row["history"]) for row in rows})
    for own in positions[:: 1 + len(positions) // 150]:
        hand, history, dealt = (own[0][column] for column in ("hand", "history", "dealt"))
        position = read_position(dealt, history, solution.rules, solution.score)
        assert (" ".join(position.hand), " ".join(position.history)) == (hand, history)
        assert {row["action"] for row in own} <= {*position.situation.actions(position.hand)}
        assert sum(row["probability"] for row in own) == pytest.approx(1)
        if own[0]["reach"] > 1e-3:
            advice = solution.advise(hand, history, resolve=False)
            assert own[0]["reach"] == pytest.approx(advice.reach, abs=1e-3)
            for row in own:
                assert row["probability"] == pytest.approx(
                    advice.probabilities[row["action"]], abs=0.01
                )
                assert row["value"] == pytest.approx(advice.values[row["action"]], abs=1e-3)


def test_a_bluff_is_a_bet_that_the_explanation_calls_weak(truco):
    bets = [row for row in truco.table(0).to_pylist() if row["action"] in PAULISTA.bets]
    hidden = [row for row in bets if "down" in row["history"]]
    assert {row["bluff"] for row in hidden} == {True, False}
    for row in bets[:: len(bets) // 60] + hidden[:: len(hidden) // 60]:
        strength = truco.explain(row["hand"], row["history"], resolve=False).strength
        assert row["bluff"] == (strength <= 0.5 + 1e-9), row
    counted = collections.Counter()
    for row in bets:
        counted[row["seat"], row["trick"]] += row["reach"] * row["probability"]
    for each in truc.betting(truco):
        assert each.bets == pytest.approx(counted[each.seat, each.trick], abs=1e-5)
        assert each.bluffs <= each.bets <= each.turns + 1e-6


def test_a_table_has_every_vira_unless_one_is_named(tmp_path):
    truc.write_table(tmp_path / "all.csv", [(3, 3)], rules=PAULISTA)
    truc.write_table(tmp_path / "one.parquet", [(3, 3)], rules=PAULISTA, vira="2")
    every, one = (
        cardsolve.load(tmp_path / name).to_pylist() for name in ("all.csv", "one.parquet")
    )
    assert {row["vira"] for row in every} == {"3", "2", "A", "K"}
    assert "3C" in {row["action"] for row in one}
    in_order = sorted(one, key=lambda row: row["seat"] == "dealer")
    assert [row for row in every if row["vira"] == "2"] == in_order


def test_put_is_graded_and_exploited_as_the_general_solver_finds(put):
    def trusting(view):
        return "concede" if "concede" in view.actions else view.hand[0]

    class Trusting:
        def action_probabilities(self, state):
            return {trusting(state.round.view()): 1.0}

    graded = truc.grade(trusting, put)
    general = cardsolve.grade(truc.as_game((0, 0), rules=PUT), Trusting())
    assert graded.exploitability == pytest.approx(general.exploitability, abs=1e-6)
    assert "put" in {leak.better for leak in graded.costliest}
    found = truc.exploit(put, trusting, seat="dealer", adapts=False)
    assert found.value == pytest.approx(graded.upper, abs=1e-5)
    assert truc.grade(put.table(0)).exploitability < 1e-4


@pytest.mark.parametrize("name", ["put", "truco", "on_eleven"])
def test_the_cheat_sheet_and_the_report_serve_the_family(request, tmp_path, name):
    solution = request.getfixturevalue(name)
    sheet = truc.cheat_sheet(solution)
    assert {len(cells) for cells in sheet.cells.values()} == {len(sheet.columns)}
    assert max(sheet.cost.values()) < 0.05
    assert (("dealer", "?play") in sheet.columns) == (name == "on_eleven")
    truc.report(solution, tmp_path / "report.html")
    for text in str(sheet), (tmp_path / "report.html").read_text("utf-8"):
        assert f"{solution.rules.name}: the first trick" in text
        assert "mon reste" not in text.partition("<script")[0]


def test_what_cannot_be_right_for_a_relative_says_so(put, truco, tmp_path):
    refusals = {
        "Habits are for Le Truc alone": lambda: truc.Bot(habits="never bluffs")(
            truc.View.of("3 3 2", rules=PUT)
        ),
        "habits are for Le Truc alone": lambda: truc.exploit(put, "never bluffs", seat="dealer"),
        "Rules of thumb are for Le Truc alone": lambda: truc.rules_of_thumb(put),
        "bundle is for Le Truc alone": lambda: truc.write_bundle(tmp_path / "bot", rules=truc.PUT),
        "file is for Le Truc alone": lambda: truc.write_policy(tmp_path / "a.zip", rules=truc.PUT),
        "A grade cannot be exact": lambda: truc.grade(lambda _: None, truco),
        "An exploit cannot be exact": lambda: truc.exploit(truco, lambda _: None, seat="dealer"),
    }
    for message, call in refusals.items():
        with pytest.raises(InputError, match=message):
            call()
    assert not [*tmp_path.iterdir()]

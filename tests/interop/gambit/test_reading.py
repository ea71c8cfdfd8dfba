import json
import random
import re
from fractions import Fraction
from pathlib import Path

import pytest

import cardsolve
from cardsolve import CardsolveError, FileError, InputError

ROOT = Path(__file__).parents[3]
REFERENCE = ROOT.parent / "shared/reference/gambit"
BLUFF = (ROOT / "examples/bluff.efg").read_text()
# A toll of 0.5 at an inner node, labels that are blank, repeated or hold quotes, and a sum of 10.
AWKWARD = r"""EFG 2 D "A \"toll\" { game" { "" "" }
c "" 7 "" { "" 0.333333 "" 0.333333 "" .333333 } 0
p "" 1 4 "say \"a\"" { "go" "go" } 9 "toll" { -0.5 1/2 }
t "" 1 "" { 4 6 } t "" 2 "" { 7e0,3 }
p "" 2 4 "same" { "" "" } 0
t "" 1 t "" 2 "" { 7, 3.0 }
p "" 2 5 "same" { "x" } 9
t "" 1
"""
LISTED = 'NFG 1 R "" { "A" "B" } { 2 3 } "A comment"\n3 -3 -2 2\n-1 1 1 -1\n9/2 -9/2 4.5 -4.5\n'
NUMBERED = """NFG 1 R "" { "A" "B" }
{ { "up" "down" } { "l" "" "l" } }
{ { "" 3, -3 } { "" -2, 2 } { "" -1, 1 } { "" 1, -1 } }
1 2 3 4 1 0
"""
# As GTLib2 writes: its outcomes count from 0, and a bare 0 still means none.
FROM_ZERO = """EFG 2 R "" { "A" "B" }
p "" 1 1 "" { "u" "d" } 0
p "" 2 1 "" { "l" "r" } 0
t "" 0 "" { 3, -3 }
t "" 1 "" { -1, 1 }
p "" 2 1 "" { "l" "r" } 0
t "" 2 "" { -2, 2 }
t "" 3 "" { 1, -1 }
"""


@pytest.fixture
def solved(tmp_path):
    def solve(text, encoding="utf-8", **options):
        (tmp_path / "game.efg").write_bytes(text.encode(encoding))
        return cardsolve.solve(tmp_path / "game.efg", algorithm="lp", **options)

    return solve


@pytest.mark.skipif(
    not REFERENCE.exists(), reason="Gambit's examples are GPL, and not in the project"
)
def test_gambits_own_examples():
    values = json.loads((REFERENCE / "values.json").read_text())["values"]
    assert values.keys() == {path.name for path in REFERENCE.glob("*.?fg")}
    refusals = {"refuse: three players": "has 3 players", "refuse: general sum": "general-sum"}
    for name, value in values.items():
        if value in refusals:
            with pytest.raises(InputError, match=refusals[value]):
                cardsolve.solve(REFERENCE / name)
            continue
        exact, near = (cardsolve.solve(REFERENCE / name, algorithm=a) for a in ("lp", "dcfr"))
        assert exact.value == pytest.approx(float(Fraction(value)), abs=1e-9), name
        assert near.converged and near.lower - 1e-9 <= exact.value <= near.upper + 1e-9, name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " "])
def test_a_bluff(solved, encoding, line_end):
    solution = solved(BLUFF.replace("\n", line_end).replace("loser", "perdé"), encoding)
    assert solution.value == pytest.approx(-1 / 4)
    assert solution.policy()[0]["perdé"] == pytest.approx({"bet": 1 / 6, "check": 5 / 6})


def test_inner_outcomes_and_awkward_labels(solved):
    solution = solved(AWKWARD)
    assert solution.value == pytest.approx((6.5 + 4 + 3.5) / 3)
    assert solution.policy() == (
        {'say "a"': {"go (1)": 0, "go (2)": 1}},
        {"same (set 4)": {"1": 1, "2": 0}, "same (set 5)": {"x": 1}},
    )
    table = solution.table().to_pydict()
    assert table["name"] == ["go", "go", "1", "2", "x"]
    assert table["value"] == pytest.approx([3.5, 6.5, 6, 3, 6.5])  # Each player's own.


@pytest.mark.parametrize(
    ("text", "columns"), [(LISTED, ["1", "2", "3"]), (NUMBERED, ["l (1)", "2", "l (3)"])]
)
def test_both_forms_of_a_strategic_game(solved, text, columns):
    solution = solved(text)
    assert solution.value == pytest.approx(1 / 7)
    expected = dict(zip(columns, [2 / 7, 5 / 7, 0], strict=True))
    assert solution.policy()[1] == {"column": pytest.approx(expected)}


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (BLUFF, BLUFF, "", "line 1: expected EFG or NFG.*found the end of the file"),
        (BLUFF, "EFG 2", "EFG 3", "line 1: expected the format's version, 2"),
        (BLUFF, '"Caller"', '"Caller" "Third"', "line 1: the game has 3 players"),
        (BLUFF, "3/4", "2/3", "line 4: the probabilities of a chance move sum to 0.91"),
        (BLUFF, "3/4", "3/0", "line 4: expected its probability.*'3/0'"),
        (BLUFF, "{ 3, -3 }", "{ 3 }", "line 7: expected the second player's payoff"),
        (BLUFF, "{ 3, -3 }", "{ 1e999999999 0 }", "line 7: expected the first player's payoff"),
        (BLUFF, "{ -3, 3 }", "{ -3, 4 }", "line 12: .*general-sum.* 1 here, and to 0 on line 7"),
        (
            BLUFF,
            'p "" 2 1 0',
            'p "" 2 2 0',
            "line 11: information set 2 of player 2 is used before",
        ),
        (BLUFF, 'p "" 2 1 0', 'p "" 3 1 0', "line 11: the players are 1 and 2, not 3"),
        (
            BLUFF,
            "2 1 0",
            '2 1 "" { "call" } 0',
            "line 11: .*differs from its description on line 6",
        ),
        (BLUFF, '4 "loss"', '2 "loss"', "line 14: outcome 2 differs from .* line 8"),
        (BLUFF, 'p "" 2 1 0', 'p "" 1 1 0', "line 11: the game has imperfect recall.*line 5"),
        (BLUFF, '{ "call" "fold" }', "{ }", "line 6: an information set needs an action"),
        (BLUFF, 't "" 4 "loss" { -1, 1 }', "", "line 13: expected a node.*the end of the file"),
        (BLUFF, "{ -1, 1 }", '{ -1, 1 }\nt "" 2', "line 15: expected the end of the file"),
        (BLUFF, '"loss" { -1', '"loss { -1', "line 14: .*a quote that is never closed"),
        (LISTED, " 4.5 -4.5", "", "line 4: expected the first player's payoff"),
        (LISTED, "{ 2 3 }", "{ 2 2 }", "line 4: expected the end of the file after 2 by 2"),
        (LISTED, "{ 2 3 }", "{ 0 3 }", "line 1: each player needs a strategy"),
        (LISTED, "{ 2 3 }", "{ 99999 99999 }", "line 1: the game's tree is too large"),
        (NUMBERED, "1 0\n", "1 5\n", "line 4: there is no outcome 5"),
    ],
    ids=range(22),
)
def test_a_fault_is_given_with_its_line(solved, text, old, new, message):
    with pytest.raises(InputError, match=message):
        solved(text.replace(old, new))


def test_an_outcome_numbered_zero_pays_what_it_lists(solved):
    assert solved(FROM_ZERO).value == pytest.approx(1 / 7)
    assert solved(re.sub(r't "" \d', 't "" 0', FROM_ZERO)).value == pytest.approx(1 / 7)
    with_a_toll = FROM_ZERO.replace('"d" } 0', '"d" } 0 "toll" { -1 1 }')
    assert solved(with_a_toll).value == pytest.approx(1 / 7 - 1)


@pytest.mark.parametrize("name", ["game.gbt", "GAME.GBT", "game.xml", "renamed.efg"])
def test_a_workbook_is_to_be_exported(name, tmp_path):
    (tmp_path / name).write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n<gambit:document version="0.1">\n'
        f"<game><efgfile>\n{BLUFF}</efgfile></game></gambit:document>"
    )
    with pytest.raises(InputError, match=r"a Gambit workbook.*export it as \.efg or \.nfg"):
        cardsolve.solve(tmp_path / name)


def test_the_limits(solved, monkeypatch):
    assert solved(BLUFF, max_nodes=11).converged
    with pytest.raises(InputError, match=r"line 14: .*more than 10 nodes"):
        solved(BLUFF, max_nodes=10)
    with pytest.raises(InputError, match="too long"):
        solved('EFG 2 R "" { "" "" }' + 'c "" 1 "" { "" 1 } 0\n' * 10_001 + 't "" 0')
    monkeypatch.setattr("cardsolve._interop.games.MOST_BYTES", 100)
    with pytest.raises(FileError, match="over the limit of 100 bytes"):
        solved(BLUFF)
    with pytest.raises(FileError, match=r"cannot read missing\.efg"):
        cardsolve.solve("missing.efg")


def test_a_mangled_file_is_solved_or_refused_in_one_line(solved):
    rng, outcomes = random.Random(0), set()
    strays = [*'{}",\\\0\n', "0", "-1", "1/0", "9" * 30, "1e308", "nan", "p", "c", "t", '""', "٣"]
    for _ in range(400):
        words = rng.choice([BLUFF, AWKWARD, LISTED, NUMBERED]).split(" ")
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(words))
            words[at : at + rng.randint(0, 2)] = rng.choices(strays + words, k=rng.randint(0, 2))
        try:
            outcomes.add(solved(" ".join(words)).converged)
        except CardsolveError as error:
            assert ", line " in str(error) and "\n" not in str(error), error
            outcomes.add("refused")
    assert outcomes == {True, "refused"}

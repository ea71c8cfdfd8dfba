"""Score sheets, with the players' names and a line for each deal."""

import random
import re

import pytest

from cardsolve import piquet

SHEET = "Deal  Ann  Bob\n1  24  7\n2  10  33\n3  15  15\n"
PRINTED = """\
Deal 1: Ann 24, Bob 7.
Deal 2: Ann 10, Bob 33.
Deal 3: Ann 15, Bob 15.
Totals: Ann 49, Bob 55. Deals left: 3.
"""


@pytest.fixture
def score(tmp_path, cli):
    def run(text, *flags):
        (tmp_path / "sheet.txt").write_text(text, "utf-8")
        return cli("piquet", "score", tmp_path / "sheet.txt", *flags)

    return run


@pytest.mark.parametrize(
    "text",
    [
        SHEET,
        PRINTED,
        "Ann Bob\n24 7\n10 33\n15 15",
        "Ann v Bob\n24-7\n10-33\n15-15\n-----\n49-55",
        "Deal;Ann;Bob\n1;24;7\n2;10;33\n3;15;15\nTotal;49;55",
        "| Deal | Ann | Bob |\n|---|---|---|\n| 1 | 24 | 7 |\n| 2 | 10 | 33 |\n| 3 | 15 | 15 |",
        "Ann 24, Bob 7\nBob 33, Ann 10\nAnn 15, Bob 15",
        "players: Ann, Bob\nElder 24, Younger 7\nElder 33, Younger 10\nElder 15, Younger 15",
        "running totals\nAnn Bob\n24 7\n34 40\n49 55",
        "#,Ann,Bob\n1,24,7\n2,10,33\n3,15,15",
        "Round,Ann,Bob\n1,24.0,7.0\n2,10.0,33.0\n3,15.0,15.0\nTotal,49.0,55.0",
        "Hand #;Ann;Bob\n1;24,0;7 # close, too\n# tea, cake\n2;10;33\n3;15;15",
        "Ann,Bob,Deal\n24,7,1\n10,33,2\n15,15,3\n,,4\n,,5\n49,55,Total",
        "Ann Bob Hand\n24 7 1\n10 33 2\n15 15 3",
        "```\n|Deal|Ann|Bob|\n|1|24|7|\n|2|10|33|\n|3|15|15|\n|**Total**|49|55|\n```",
        "Manche,Ann,Bob\n1,24,7\n2,10,33\n3,15,15",
        "Round 1: Ann 24, Bob 7\nRound 2: Ann 10, Bob 33\nRound 3: Ann 15, Bob 15",
        "players: Ann, Bob\nDeal,Elder,Younger\n1,24,7\n2,33,10\n3,15,15",
    ],
)
def test_each_layout_gives_the_same_partie(score, text):
    assert score(text) == (0, PRINTED, "")


@pytest.mark.parametrize(
    "text",
    [
        "Deal,Ann,Bob\n1,52,\n2,,60\n",
        "Ann\tBob\n52\t\n\t60\n",
        "Ann,Bob\n1,52,\n2,,60\n",
        "players: Ann, Bob\n1;52;\n2;;60\n",
        "| # | Ann | Bob |\n|---|---|---|\n| 1 | 52 | - |\n| 2 | | 60 |\n",
    ],
)
def test_a_blank_cell_is_no_points(score, text):
    assert score(text).out.endswith("Totals: Ann 52, Bob 60. Deals left: 4.\n")


@pytest.mark.parametrize(
    ("text", "column"),
    [
        (
            'Deal,Ann,Bob,Remarks\n1,24,7,"two\nlines"\n2,10,33\n3,15,15,\nTotal,49,55,ok',
            "'Remarks'",
        ),
        ("Deal Ann Bob Notes\n1 24 7 very close\n2 10 33\n3 15 15", "'Notes'"),
        ("Deal,Ann,Bob,Difference\n1,24,7,17\n2,10,33,-23\n3,15,15,0", "'Difference'"),
        ("players: Ann, Bob\nTable,Ann,Bob\n4,24,7\n4,10,33\n4,15,15", "'Table'"),
        (",Ann,Bob\n0,24,7\n1,10,33\n2,15,15", "1"),
    ],
)
def test_another_column_is_named_and_skipped(score, text, column):
    status, out, err = score(text)
    assert (status, out) == (0, PRINTED) and err.endswith(f"the column {column} is skipped.\n")


@pytest.mark.parametrize("name", ["نیک\u200cبخت", "राम", "Zoë"])
@pytest.mark.parametrize("layout", ["Deal,{},Bob\n1,24,7", "{} 24, Bob 7", "{}  Bob\n24 7"])
def test_a_name_may_be_in_any_script(score, layout, name):
    assert score(layout.format(name)).out.startswith(f"Deal 1: {name} 24, Bob 7.")


def test_a_sheet_is_the_record_of_its_counts(score):
    for seed in range(10):
        rng = random.Random(seed)
        rows = [(rng.randrange(7, 90), rng.randrange(7, 90)) for _ in range(6)]
        totals = [sum(column) for column in zip(*rows, strict=True)]
        gap = rng.choice([" ", "\t", ", ", " - ", " | "])
        sheet = "".join(f"{ann}{gap}{bob}\n" for ann, bob in rows)
        found = score("Ann Bob\n{}total {} {}".format(sheet, *totals), "--json").json
        counts = (f"deal {n + 1}\ncount: {row[n % 2]}-{row[~n % 2]}" for n, row in enumerate(rows))
        assert found == score("\n".join(counts), "--json").json | {"players": ["Ann", "Bob"]}
        assert found["payment"] == piquet.settle(*totals)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SHEET + "Total 49 56", "line 5: the deals above add up to 49 and 55"),
        (SHEET + "5 20 20", "line 5: deal 4 comes next on the sheet, not deal 5"),
        (SHEET + "4 20", "line 5: number every deal or none, and give both players' points"),
        (SHEET.replace("24", "2x4"), "line 2: '1 2x4 7' is not two names or a deal"),
        ("Ann Bob\n2x4 7\n10 33", "line 2: '2x4 7' is not two names or a deal"),
        (SHEET.replace("33", "3O"), "line 3: '2 10 3O' is not understood: a score sheet has"),
        ("Deal,Ann,Bob,Table\n1,24,7,4", "line 1: 'Ann', 'Bob', 'Table' all have figures"),
        ("Deal,Ann,Bob\n1,24,7\n2,#N/A,33", "line 3: .* must be a whole number, not '#N/A'"),
        ("Deal;Ann;Bob\n1;24,5;7", "line 2: .* must be a whole number, not '24,5'"),
        ("Deal,Ann,Bob\n1,24,7\n2,,\n3,10,33", "line 4: deal 2 comes next"),
        ("Deal,Ann,Bob\n,points,marks\n1,24,7", "line 2: .* one row of headings"),
        ("Deal Ann Bob\n1    52\n2        60", "line 2: .* may be the deal's number"),
        ("Deal,Ann,Bob\n1,52", "line 2: .* may be the deal's number"),
        ("Ann Bob\n1 24\n2 10", "line 3: the two counts of a deal make at least 13"),
        ("Ann Bob\n24 7\n34 40\n49 55", "line 2: both columns only rise, so they may be running"),
        ("Ann 24, Bob 7\nAnne 10, Bob 33", "line 2: 'Anne' is not one of the players"),
        ("24 7\n10 33", "line 1: it is not known whose these points are"),
    ],
)
def test_a_fault_is_named_with_its_line(score, text, message):
    status, out, err = score(text)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert re.search(message, err)


def test_what_is_guessed_is_said(score):
    outcome = score("Ann Bob\n24 7\n10 33\n34 40")
    assert "Deals left: 4" in outcome.out and "read as the totals" in outcome.err

    deal = "deal 4\nelder: AKQ87.K97.J8.Q7"
    outcome = score(SHEET + deal)
    assert "Deal 4: Bob is Elder" in outcome.out and "taken to be Elder in deal 1" in outcome.err
    outcome = score(f"Ann deals first\n{SHEET}{deal}")
    assert "Deal 4: Ann is Elder" in outcome.out and not outcome.err

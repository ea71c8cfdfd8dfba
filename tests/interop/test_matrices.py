from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import cardsolve
from cardsolve import InputError

PLAIN = [[3, -1, 4], [-2, 1, 4]]
FRAME = pd.DataFrame(PLAIN, ["up", "down"], ["l", "m", "r"])
NUMBERED, LABELLED = ([0, 1], [0, 1, 2]), (["up", "down"], ["l", "m", "r"])


def check(game, labels, value=1 / 7):
    solution = cardsolve.solve(game, algorithm="lp")
    assert solution.value == pytest.approx(value)
    assert solution.policy() == (
        {"row": pytest.approx(dict(zip(labels[0], [3 / 7, 4 / 7], strict=True)))},
        {"column": pytest.approx(dict(zip(labels[1], [2 / 7, 5 / 7, 0], strict=True)))},
    )


@pytest.mark.parametrize(
    ("game", "labels"),
    [
        (PLAIN, NUMBERED),
        (np.array(PLAIN, np.int8), NUMBERED),
        (np.asfortranarray(PLAIN, np.float32), NUMBERED),
        (tuple(tuple(map(Fraction, row)) for row in PLAIN), NUMBERED),
        (scipy.sparse.csr_array(PLAIN), NUMBERED),
        (pd.DataFrame(PLAIN, [10, 20]).convert_dtypes(), ([10, 20], [0, 1, 2])),
        (FRAME, LABELLED),
        (
            pd.DataFrame(PLAIN, ["a", "a"], [1, "1", 2.5]),
            (["a (1)", "a (2)"], ["1 (1)", "1 (2)", "2.5"]),
        ),
    ],
)
def test_a_matrix_in_python(game, labels):
    check(game, labels)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("3,-1,4\n-2,1,4", NUMBERED),
        ("\ufeff3.0; -1; 8/2;\r\n\r\n-2,0; 1; 4;\r\n;;;\r\n", NUMBERED),
        ("3\t\N{MINUS SIGN}1\t4e0\r-2\t+1\t4\r", NUMBERED),
        (FRAME.to_csv(), LABELLED),
        (FRAME.rename_axis("mine").to_csv(sep=";"), LABELLED),
        ('"l","m","r"\n"up",3,-1,4\n"down",-2,1,4\n', LABELLED),
        ("Payoffs,,,\n" + FRAME.to_csv(), LABELLED),
        (FRAME.to_csv(index=False), (NUMBERED[0], LABELLED[1])),
        (FRAME.to_csv(header=False), (LABELLED[0], NUMBERED[1])),
        (pd.DataFrame(PLAIN).to_csv(), (["0", "1"], ["0", "1", "2"])),
        ("3 -1  4\n-2 1 4\n", NUMBERED),
        ("300%,-100 %,400%\n-2,1,4\n", NUMBERED),
        ("sep=;\nPayoffs, in francs\n3,0;-1;4\n-2;1,0;4\n", NUMBERED),
        ("Exported,2024\n```\n" + FRAME.to_csv() + "```\n", LABELLED),
        ("| | l | m | r |\n|---|---|---|---|\n|up|3|-1|4|\n|down|-2|1|4|\n", LABELLED),
        ("l,m,r,\n3,-1,4,up\n-2,1,4,down\n", LABELLED),
        (FRAME.assign(Notes=["two\nlines", ""]).to_csv(), LABELLED),
        ("strategy,l,m,r\n7,3,-1,4\n2,-2,1,4\n", (["7", "2"], LABELLED[1])),
        (",l,m,r,Sum\nup,3,-1,4,6\ndown,-2,1,4,3\nTotal,1,0,8,9\n", LABELLED),
    ],
    ids=range(19),
)
def test_a_matrix_in_a_file(text, labels, tmp_path):
    (tmp_path / "game.csv").write_bytes(text.encode())
    check(str(tmp_path / "game.csv"), labels)


@pytest.fixture
def value_of(tmp_path):
    def solve(text):
        (tmp_path / "game.csv").write_text(text, "utf-8")
        return cardsolve.solve(tmp_path / "game.csv", algorithm="lp").value

    return solve


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("bid,low,mid,high\n1,5,4,6\n2,6,5,4\n3,4,6,5\n", 5),
        (",l,r\nl,60%,95%\nr,90%,70%\n", 87 / 110),
        ("0,1\n1,0\n", 1 / 2),
        ("1,2,3\n4,5,6\n7,8,9\n", 7),
        (",l,r\nmin,1,2\nmid,3,1\nmax,0,-7\n", 5 / 3),
    ],
)
def test_a_matrix_that_is_easily_misread(value_of, text, value):
    assert value_of(text) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "first", "as_labels", "value", "with_them"),
    [
        ("0,1\n-3,-1\n-1,-2\n", "0", "-3,-1\n-1,-2\n", -5 / 3, 0),
        ("0,3,2\n1,2,3\n", "0", "3,2\n2,3\n", 5 / 2, 1),
        ("bid,l,r\n10,30,20\n20,20,30\n", "10", ",l,r\n10,30,20\n20,20,30\n", 25, 20),
        ("bid,10,20\nl,3,2\nr,2,3\n", "10", ",10,20\nl,3,2\nr,2,3\n", 5 / 2, 10),
    ],
)
def test_numbers_that_may_be_labels_are_refused_until_that_is_said(
    value_of, text, first, as_labels, value, with_them
):
    with pytest.raises(
        InputError, match=f"If labels, .*; if payoffs, write the first as {first}.0"
    ):
        value_of(text)
    assert value_of(as_labels) == pytest.approx(value)
    assert value_of(text.replace(first, f"{first}.0", 1)) == pytest.approx(with_them)


def test_whatever_is_skipped_is_named(value_of, caplog):
    value_of("Monday\n,l,r,Notes\nup,3,-1,good\ndown,-2,1,\nTotal,1,0,\n")
    assert [message.partition(", ")[2] for message in caplog.messages] == [
        "line 1: 'Monday' is not understood, so it is skipped as a title.",
        "line 2: the column 'Notes' is skipped.",
        "line 5: 'Total' is the sum of the others, so it is skipped.",
    ]


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ([], "this one is empty"),
        ([1, 2], "one or more rows"),
        ([[1, 2], [3]], "row 1 has 1 payoffs, and row 0 has 2"),
        ([[1, "2"]], "row 0, column 1 must be one number"),
        (np.zeros((2, 2, 2)), "row 0, column 0 must be one number, the row player's"),
        (np.ma.masked_equal(PLAIN, 1), "row 1, column 1"),
        (FRAME.replace(1, np.nan), "row 'down', column 'm' must be one number"),
        ("", "is empty"),
        ("1,2\n3\n", "line 2: it has 1 cells, and line 1 has 2"),
        ("1,2\n3,\n", "line 2: .*not an empty cell"),
        ("1,x,2\n3,4,5\n", "line 1: .*not 'x'"),
        (",-1,4\n-2,1,4\n3,0,1\n", "line 1: the first cell is empty, but '-1 4' do not look like"),
        ("1,2x\n3,4\n", "line 1: .*not '2x'"),
        ("up,2x\ndown,3\n", "line 1: .*not '2x'"),
        ("up,n/a,#DIV/0!\ndown,1,2\n", "line 1: .*not 'n/a'"),
        ("1,1e999\n3,4\n", "line 1: .*within 1e\\+200 of zero"),
        ('"3,3","0,5"\n"5,0","1,1"', "line 1: '3,3' could be a decimal, thousands or both"),
        ("1.000;2\n3;4\n", "line 1: '1.000' could be thousands or a decimal; write 1000 or"),
        (",l,r\nup,1,2\ndown,3,1\nTotal,4,4\n", "line 4: 'Total' may sum up the others"),
        (",l,r,row min\nup,1,2,1\ndown,3,0,0\n", "line 1: 'row min' may sum up the others"),
        ("a,1\n2,3\n", "line 1: .*not 'a'; if it heads labels that are numbers, leave it empty"),
        ("1,250\t2\n3\t4\n", "line 1: '1,250' could be thousands"),
        ("a,b\n", "has no payoffs"),
    ],
)
def test_a_faulty_matrix_is_refused(game, message, tmp_path):
    if isinstance(game, str):
        (tmp_path / "game.csv").write_text(game)
    with pytest.raises(InputError, match=message):
        cardsolve.solve(tmp_path / "game.csv" if isinstance(game, str) else game)


def test_the_shortcut_agrees_with_a_walk_of_the_same_game(tmp_path):
    payoffs = np.random.default_rng(0).normal(size=(7, 5))
    cardsolve.write_efg(payoffs, tmp_path / "matrix.efg")
    direct, walked = (cardsolve.solve(game).table() for game in (payoffs, tmp_path / "matrix.efg"))
    for column in "probability", "reach", "value":
        assert direct[column].to_pylist() == pytest.approx(walked[column].to_pylist(), abs=1e-12)
    with pytest.raises(InputError, match="more than 42 nodes"):
        cardsolve.solve(payoffs, max_nodes=42)

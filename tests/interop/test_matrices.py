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
    ],
    ids=range(10),
)
def test_a_matrix_in_a_file(text, labels, tmp_path):
    (tmp_path / "game.csv").write_bytes(text.encode())
    check(str(tmp_path / "game.csv"), labels)


def test_a_row_that_may_be_labels_gets_a_notice(tmp_path, caplog):
    pd.DataFrame(PLAIN).to_csv(tmp_path / "game.csv", index=False)
    assert len(cardsolve.solve(tmp_path / "game.csv").policy()[0]["row"]) == 3
    assert "line 1: '0 1 2' is read as payoffs" in caplog.text


def test_a_spreadsheets_totals_get_a_notice(tmp_path, caplog):
    (tmp_path / "game.csv").write_text(",l,r,Sum\nup,3,-1,2\ndown,-2,1,-1\nTotal,1,0,1\n")
    cardsolve.solve(tmp_path / "game.csv")
    assert "line 4: 'Total' is read as an action" in caplog.text
    assert "line 1: 'Sum' is read as an action" in caplog.text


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
        ("50%,20%\n1,2\n", "line 1: .*not '50%'"),
        ("a,1\n2,3\n", "line 1: .*not 'a'"),
        ("1,250\t2\n3\t4\n", "line 1: '1,250' could be thousands"),
        ("1 2\n3 4\n", "line 1: .*not '1 2'"),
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

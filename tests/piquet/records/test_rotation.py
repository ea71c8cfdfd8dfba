"""The sheets of a chouette and of Piquet à écrire."""

from pathlib import Path

import pytest

from cardsolve import InputError, piquet

SAMPLES = Path(__file__).parents[2] / "samples"
CAVENDISH = [(164, 114), (224, 92), (75, 301), (103, 144), (130, 104)]


@pytest.fixture
def read(tmp_path):
    def run(*lines):
        (tmp_path / "a.txt").write_text("\n".join(lines), "utf-8")
        return piquet.read_sheet(tmp_path / "a.txt")

    return run


def test_cavendishs_chouette_gives_his_sheet():
    sheet = piquet.read_sheet(SAMPLES / "piquet-chouette-v1.txt")
    assert sheet == piquet.Sheet("chouette", ["A", "B", "C"], CAVENDISH)
    assert [("".join(row.players), row.worth, row.balances) for row in sheet.rows] == [
        ("AB", 150, (30, -15, -15)),
        ("AC", 416, (114, -57, -57)),
        ("AB", -476, (18, -9, -9)),
        ("BC", -141, (32, -37, 5)),
        ("CA", 126, (19, -50, 31)),
    ]
    assert sheet.next_players == ("C", "B")
    assert piquet.Sheet.from_json(sheet.to_json()) == sheet


@pytest.mark.parametrize(
    ("totals", "tens"), [((125, 100), 12), ((126, 100), 13), ((100, 125), -12)]
)
def test_units_of_one_to_five_are_rounded_down(totals, tens):
    assert piquet.Sheet("chouette", [*"ABC"], [totals]).balances["A"] == 2 * tens


def test_after_a_drawn_partie_the_same_two_play_again():
    sheet = piquet.Sheet("chouette", [*"ABC"]).after(120, 120)
    assert (sheet.next_players, {*sheet.balances.values()}) == (("A", "B"), {0})


def test_a_ecrire_each_plays_two_deals_running():
    sheet = piquet.read_sheet(SAMPLES / "piquet-ecrire-v1.txt")
    assert [row.players for row in sheet.rows] == [
        ("Ann", "Bob"),
        ("Bob", "Cy"),
        ("Cy", "Di"),
        ("Di", "Ann"),
        ("Ann", "Bob"),
    ]
    assert sheet.balances == {"Ann": 17 + 5, "Bob": -17 - 23, "Cy": 23, "Di": -5}


def test_a_blank_cell_is_no_points(read):
    sheet = read("game: a ecrire", "players: U, V and W", "1,52,", "2,,60")
    assert sheet.results == ((52, 0), (0, 60))


def test_results_may_be_written_in_several_ways(read):
    lines = (
        "Tuesday",
        "Game: Chouette",
        "Players: A, B and C",
        "1. 164 114",
        "Partie 2: c 92, a 224",
    )
    assert read(*lines, "-----", "| 75 | 301 |").results == tuple(CAVENDISH[:3])
    many = read("game: a ecrire", "players: A B C", *(f"{n}. 20-10" for n in range(1, 13)))
    assert len(many.rows) == 12


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["game: chouette", "164-114"], "must name its players"),
        (["game: chouette", "players: A, B"], "line 2: a chouette has three players, not 2"),
        (["game: à écrire", "players: " + ",".join("ABCDEFGH")], "three to seven players, not 8"),
        (["game: chouette", "players: A, B, a"], "named twice"),
        (["game: chouette", "players: A, B, C", "A 164, C 114"], "A and B play next, not A and C"),
        (["game: chouette", "players: Ann, B, C", "An 164, B 114"], "did you mean 'Ann'"),
        (["game: chouette", "players: A, B, C", "2. 164-114"], "result 1 comes next"),
        (["game: chouette", "players: A, B, C", "164"], "line 3: '164' is not a result"),
        (["game: a ecrire", "players: A, B, C", "300-10"], "a count must be"),
        (["game: chouette", "version: 2", "players: A, B, C"], "version 1"),
        (["game: au cent", "players: A, B"], "au cent, not of a chouette or Piquet à écrire"),
    ],
)
def test_a_fault_is_named(read, lines, message):
    with pytest.raises(InputError, match=message):
        read(*lines)


@pytest.mark.parametrize(
    "name", ["P1", "Player 1", "Ann B", "<i>Ann<i>", "Jean-Luc", "O'Neil", "نیک\u200cبخت", "राम"]
)
def test_a_result_may_use_any_name_that_the_players_line_gives(tmp_path, name):
    lines = "game: chouette", f"players: {name}, Bob, Cy", f"Bob 114, {name} 164"
    (tmp_path / "a.txt").write_text("\n".join(lines), "utf-8")
    assert piquet.read_sheet(tmp_path / "a.txt").balances == {name: 30, "Bob": -15, "Cy": -15}

"""What people type, and what they are told."""

import importlib.metadata
import json
from pathlib import Path

import pytest

import cardsolve
from cardsolve import InputError, truc
from cardsolve.truc._rules.notation import words
from cardsolve.truc._rules.record import read_record

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("7♠A♦9♣", "7 A 9"),
        ("7s, ad, 10h", "7 A T"),
        ("7 ♠ A ♥️", "7 A"),
        ("R D V", "K Q J"),
        ("rdv", "K Q J"),
        ("7DV", "7 Q J"),
        ("7D 8D AD", "7 8 A"),
        ("RD DD VD", "K Q J"),
        ("KD", "K"),
        ("DD DS", "Q Q"),
        ("Kd MON RESTE call 7c fold", "K reste accept 7 concede"),
        ("\uff17\u200b A", "7 A"),
    ],
)
def test_le_truc_ignores_suits_and_knows_french(text, cards):
    assert words(text, "hand", truc.Rules()) == tuple(cards.split())


@pytest.mark.parametrize("text", ["7DA", "7D", "7D A", "7DAD9D", "KD9"])
def test_a_d_that_could_be_either_is_named(text):
    with pytest.raises(InputError, match="ambiguous: D may be diamonds or a dame"):
        truc.advise(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "title", ["Tuesday: 3 games\nscore;non-dealer;dealer;history\n", "2024-03-05\n"]
)
def test_a_le_truc_record_reads_the_same_however_it_was_saved(tmp_path, encoding, title):
    def read(path):
        rules, rounds = read_record(path, truc.Rules())
        return rules, [each[1:] for each in rounds]

    text = (SAMPLES / "truc-record-v1.txt").read_text("utf-8").replace("|", ";")
    (tmp_path / "a.txt").write_bytes(f"{title}\n;;;\n{text}".replace("\n", "\r\n").encode(encoding))
    assert read(tmp_path / "a.txt") == read(SAMPLES / "truc-record-v1.txt")


@pytest.mark.parametrize("first", ["targt: 5", "0-0 7 A 9 K", "O-O | 7 A 9 | ? | A"])
def test_a_faulty_first_line_does_not_pass_for_a_title(tmp_path, first):
    (tmp_path / "a.txt").write_text(f"{first}\n0-0 | 7 A 9 | ? | A concede\n")
    with pytest.raises(InputError, match="line 1: "):
        read_record(tmp_path / "a.txt", truc.Rules())


@pytest.mark.parametrize(
    ("arguments", "nearest"),
    [
        ("picket discard", "piquet"),
        ("piquet discrad", "discard"),
        ("truc advise --hnad 7A9", "--hand"),
        ("piquet discard --elder-tok 3", "--elder-took"),
        ("solve leduk_poker", "leduc_poker"),
        ("truc match --against randon --ranks 2 --target 1", "did you mean 'random'"),
    ],
)
def test_a_misspelling_suggests_the_nearest(cli, arguments, nearest, monkeypatch):
    if "poker" in arguments:
        pytest.importorskip("pyspiel")
    monkeypatch.setenv("NO_COLOR", "1")
    outcome = cli(*arguments.split())
    assert outcome.status == 2
    assert nearest in outcome.err


@pytest.mark.parametrize(
    ("arguments", "flag"),
    [
        ("truc advise --hand 7A9 --hand 789", "--hand"),
        ("truc advise --hand=7A9 --me 1 --me=1", "--me"),
        ("truc odds --ranks 2 --ranks 3", "--ranks"),
        ("piquet voleur match --seed 1 --deals 2 --seed 2", "--seed"),
    ],
)
def test_an_option_of_one_value_is_refused_if_given_twice(cli, arguments, flag):
    message = f"{flag} takes one value, and is given 2 times"
    assert cli(*arguments.split()) == (2, "", f"error: {message}\n")
    assert json.loads(cli(*arguments.split(), "--json").out) == {"error": message}
    assert cli(*arguments.split(), "--help").status == 0


def test_a_switch_or_a_list_may_be_given_twice(cli):
    flags = "--dry-run", "--dry-run", "--score", "0-0", "--score", "1-1"
    assert cli("prepare", *flags, "--json").json["rounds"] == 2


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def f(view:\n", "SyntaxError"),
        ("def f(view):\n    return view.hnd\n", "line 2: AttributeError"),
    ],
)
def test_a_fault_in_a_users_function_is_one_message(cli, tmp_path, code, message):
    (tmp_path / "mine.py").write_text(code)
    outcome = cli("truc", "grade", "--points", "--ranks", 2, "--function", f"{tmp_path}/mine.py:f")
    assert outcome.status == 2
    assert message in outcome.err.splitlines()[-1]


@pytest.mark.parametrize("name", ["x" * 5000 + ".csv", ".", "nowhere/a.csv"])
def test_an_impossible_path_is_one_message(cli, name):
    for arguments in (
        ["piquet", "score", name],
        ["piquet", "report", "--out", name],
        ["truc", "play", "--record", name],
    ):
        outcome = cli(*arguments)
        assert (outcome.status, outcome.err.count("\n")) == (2, 1)


def test_a_users_text_cannot_drive_the_terminal(cli, tmp_path):
    trick = "\x1b]0;[bold]x\x07"
    (tmp_path / "a.txt").write_text(f"elder: {trick}")
    outcomes = [
        cli("piquet", "score", tmp_path / "a.txt"),
        cli("piquet", "score", trick),
        cli("piquet", "table", "--out", tmp_path / f"{trick}.csv"),
        cli("truc", "advise", "--hand", trick),
    ]
    for outcome in outcomes:
        assert "\x1b" not in outcome.out + outcome.err
        assert "\\x1b" in (outcome.out + outcome.err).lower()


def test_a_users_text_stays_text_in_html(tmp_path):
    solution = truc.solve_points(rules=truc.Rules(2, 4))
    solution.unit = "<script>alert(1)</script>"
    truc.report(solution, tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "&lt;script&gt;alert" in page
    assert "<script>alert" not in page


def test_a_terminal_without_unicode(python):
    advise = "piquet", "advise", SAMPLES / "piquet-seat-v1.txt", "--effort", 0.02
    assert "\\xb1" in python("-m", "cardsolve", *advise, PYTHONIOENCODING="ascii").out


@pytest.mark.parametrize("command", ["", "truc", "truc advise", "piquet voleur", "piquet score"])
def test_help_gives_a_flag_no_value(cli, command):
    shown = cli(*command.split(), "--help").out
    assert "--help" in shown and "bool" not in shown.lower()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("truc advise --hand 7A", "has 2 cards"),
        ("truc advise", "Missing option '--hand'"),
        ("truc advise --hand 7A9 --me many", "Invalid value for '--me'"),
        ("truc advize", "No such command"),
        ("--colour", "No such option"),
        ("piquet score missing.txt", "cannot read missing.txt"),
        ("solve liars_dice(numdice=0)", "OpenSpiel cannot play liars_dice"),
        ("solve goofspiel(num_cards=-1)", "OpenSpiel cannot"),
    ],
)
def test_with_json_an_error_is_an_object_too(cli, arguments, message):
    if arguments.startswith("solve"):
        pytest.importorskip("pyspiel")
    outcome = cli(*arguments.split(), "--json")
    assert (outcome.status, bool(outcome.err)) == (2, True)
    assert message in json.loads(outcome.out)["error"]


def test_the_version(cli):
    assert cardsolve.__version__ == importlib.metadata.version("cardsolve")
    assert cli("--version") == (0, f"cardsolve {cardsolve.__version__}\n", "")

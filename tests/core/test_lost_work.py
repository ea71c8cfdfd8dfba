"""Nothing that a user has made is destroyed, left half done or left lying about."""

import itertools
import os
import re
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import cardsolve
from cardsolve import piquet, truc
from cardsolve._core import cache
from cardsolve._core.filesystem import replacing, write_text
from cardsolve._formats.archive import read_archive
from cardsolve._play.saved_games import new_record

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX links, modes and signals")

BLUFF = Path(__file__).parents[2] / "examples" / "bluff.efg"
TOY = "--ranks 2 --copies 3 --target 2"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


WITH_TWO_PATHS = [
    "truc sheet --base mine --out {}",
    "truc report --base mine --out {}",
    "truc exploit --seat dealer --function mine:f --out {}",
    "truc solve --all --values mine --out {}",
    "truc solve --checkpoint mine --out {}",
    "truc play --policy mine --record {}",
    "solve kuhn_poker --checkpoint mine --out {}",
    "piquet report --blueprint mine --out {}",
    "piquet table --blueprint mine --out {}",
]
OTHER_NAMES = ["mine", "./sub/../mine", "soft", "hard", "linked/mine"]


@pytest.mark.parametrize(("command", "other"), [*zip(WITH_TWO_PATHS, itertools.cycle(OTHER_NAMES))])
def test_two_paths_that_name_one_file_are_refused(cli, empty_cache, command, other):
    Path("mine").write_text("my work")
    Path("sub").mkdir()
    Path("soft").symlink_to("mine")
    Path("hard").hardlink_to("mine")
    Path("linked").symlink_to(".")
    outcome = cli(*command.format(other).split())
    assert (outcome.status, "name the same file" in outcome.err) == (2, True)
    assert Path("mine").read_text() == "my work"
    assert not empty_cache.exists()


def test_two_files_that_do_not_exist_yet_are_told_apart(cli):
    Path("soft").symlink_to("new")
    assert "same file" in cli(*f"truc solve --all {TOY} --values new --out soft".split()).err
    assert cli(*f"truc solve --all {TOY} --values new --out other".split()).status == 0


def test_every_option_that_names_a_file_is_guarded():
    import typer.main

    from cardsolve._cli import guards, program

    def commands(group):
        for command in group.commands.values():
            yield from commands(command) if hasattr(command, "commands") else [command]

    named = {
        name
        for command in commands(typer.main.get_command(program()))
        for name, kind in command.callback.__wrapped__.__annotations__.items()
        if "Path" in str(kind)
    }
    named -= {"games", "folder"}  # Folders, which `serve` and `write_bundle` check.
    assert named == {*guards._READ, *guards._WRITTEN} - {"function", "name"}  # Those are text.


def test_two_sittings_in_one_folder_get_a_record_each():
    with new_record(None, "truc") as first, new_record(None, "truc") as second:
        assert (first.name, second.name) == ("truc-1.txt", "truc-2.txt")
        write_text(second, "played")
    assert [path.name for path in Path().iterdir()] == ["truc-2.txt"]


def until_a_prompt(game):
    shown = b""
    while b"quit): " not in shown:
        shown += (more := game.stdout.read1())
        assert more, shown
    return shown.decode()


@pytest.mark.slow
def test_of_two_games_on_one_record_the_second_to_move_is_refused(cli, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda _: "quit")
    cli("piquet", "play", "--seed", 3, "--against", "rules", "--record", "g.txt")
    command = [sys.executable, "-u", "-m", "cardsolve", "piquet", "play", "--resume", "g.txt"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as first, subprocess.Popen(command, **pipes) as second:
        card = re.search(r"holding (\w\w) (\w\w)", until_a_prompt(first))
        until_a_prompt(second)
        first.communicate(f"{card[1]}\n".encode())
        saved = Path("g.txt").read_text()
        _, error = second.communicate(f"{card[2]}\n".encode())
    assert (first.returncode, second.returncode) == (0, 2) and b"changed elsewhere" in error
    assert Path("g.txt").read_text() == saved


def killed_at_the_second_prompt(arguments, answer):
    command = [sys.executable, "-u", "-m", "cardsolve", *arguments.split()]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as game:
        typed = answer(until_a_prompt(game))
        game.stdin.write(f"{typed}\n".encode())
        game.stdin.flush()
        until_a_prompt(game)
        game.send_signal(signal.SIGKILL)
    return typed


@pytest.mark.slow
def test_a_killed_partie_keeps_every_step():
    typed = killed_at_the_second_prompt(
        "piquet play --seed 3", lambda shown: re.search(r"holding (\w\w)", shown)[1]
    )
    (deal,) = piquet.read_deals("piquet-1.txt")
    assert (deal.discards[0], len(deal.discards), deal.seat) == ((typed,), 2, 0)


def test_a_killed_round_of_le_truc_keeps_every_step():
    killed_at_the_second_prompt(f"truc play --seed 3 {TOY}", lambda shown: "propose")
    assert [verdict.action for verdict in truc.review("truc-1.txt")] == ["propose"]


def endless_solve(ignored, **streams):
    """Start one with a checkpoint, and with one signal ignored."""
    flags = "--points --ranks 3 --exploitability 0 --iterations 1000000000 --checkpoint kept.zip"
    shell = f'trap "" {ignored}; exec "$0" -m cardsolve truc solve {flags}'
    return subprocess.Popen(["sh", "-c", shell, sys.executable], **streams)


def iterations_kept():
    return read_archive("kept.zip")[0]["course"]["done"]


@pytest.mark.parametrize(
    ("ignored", "sent"),
    [
        ("USR1", "HUP TERM HUP"),
        pytest.param("USR1", "TERM", marks=pytest.mark.slow),
        pytest.param("INT", "TERM", marks=pytest.mark.slow),
    ],
)
def test_a_scheduler_or_a_hangup_stops_a_solve_as_ctrl_c_does(ignored, sent):
    with endless_solve(ignored, stderr=subprocess.PIPE, text=True) as solve:
        assert any("iterations" in line for line in solve.stderr)
        for name in sent.split():
            solve.send_signal(getattr(signal, f"SIG{name}"))
        assert "Traceback" not in solve.stderr.read()
    assert solve.returncode == 130 and iterations_kept() >= 24


@pytest.mark.slow
def test_a_solve_whose_terminal_is_closed_writes_its_checkpoint():
    screen, terminal = os.openpty()
    with endless_solve("USR1", stdout=terminal, stderr=terminal) as solve:
        os.close(terminal)
        shown = b""
        while b"exploitab" not in shown:
            shown += os.read(screen, 4096)
        os.close(screen)
        solve.send_signal(signal.SIGHUP)
    assert iterations_kept() >= 24


def test_ctrl_c_while_a_checkpoint_is_written_waits_for_it(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        truc.solve_points(rules=truc.Rules(2, 4), iterations=3, checkpoint="kept.zip")
    assert iterations_kept() == 3


def test_under_nohup_a_hangup_stays_ignored(python):
    program = """import signal
from cardsolve._cli.startup import stop_as_for_ctrl_c
signal.signal(signal.SIGHUP, signal.SIG_IGN)
stop_as_for_ctrl_c()
signal.raise_signal(signal.SIGHUP)
print("going on")"""
    assert python("-c", program).out == "going on\n"


@pytest.mark.parametrize("flag", ["--out", "--export", "--plot", "--checkpoint"])
def test_a_file_that_cannot_be_written_is_refused_before_the_solve(cli, monkeypatch, flag):
    monkeypatch.setattr(cardsolve, "solve", None)
    suffix = ".svg" if flag == "--plot" else ".csv"
    (mine := Path(f"mine{suffix}")).write_text("my work")
    mine.chmod(0o444)
    Path(f"link{suffix}").symlink_to("gone/file")
    assert "it is read-only" in cli("solve", BLUFF, flag, mine).err
    assert "there is no folder" in cli("solve", BLUFF, flag, f"link{suffix}").err
    with pytest.raises(cardsolve.FileError, match="read-only"):
        write_text(mine, "new")
    assert mine.read_text() == "my work"


def kept_in(outcome):
    return cardsolve.load(re.search("The result is kept in (.*), which", outcome.err)[1])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize(
    "command",
    [
        "solve {} --algorithm lp --export full.csv",
        "solve {} --algorithm lp --plot full.svg --json",
        "solve {} --algorithm lp --export full.csv --out mine.zip",
        "truc solve --points --ranks 2 --out full.zip",
        "truc table --points --ranks 2 --out full.csv",
    ],
)
def test_a_result_is_kept_when_its_file_fails_after_the_solve(cli, empty_cache, command):
    for name in "full.csv", "full.svg", "full.zip":
        Path(name).symlink_to("/dev/full")
    outcome = cli(*(word.format(BLUFF) for word in command.split()))
    assert outcome.status == 2 and "No space left" in outcome.err
    assert kept_in(outcome).converged
    assert ("kept in mine.zip" in outcome.err) == ("mine.zip" in command)


@pytest.mark.parametrize(("fault", "status"), [(RuntimeError, 2), (KeyboardInterrupt, 130)])
def test_a_result_is_kept_after_any_fault_even_without_a_cache(cli, monkeypatch, fault, status):
    def plot(*_):
        raise fault

    Path("cache").touch()
    monkeypatch.setenv("CARDSOLVE_CACHE", "cache")
    monkeypatch.setattr("tempfile.tempdir", str(Path.cwd()))
    monkeypatch.setattr(cardsolve, "plot_convergence", plot)
    outcome = cli("solve", BLUFF, "--algorithm", "lp", "--plot", "plot.svg")
    assert outcome.status == status and kept_in(outcome).converged


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_writing_over_a_file_keeps_its_permissions(mode):
    Path("real").touch()
    Path("real").chmod(mode)
    Path("link").symlink_to("real")
    with replacing("link") as stream:
        assert stat.S_IMODE(os.fstat(stream.fileno()).st_mode) == mode  # Never more open, even now.
        stream.write(b"new")
    assert (Path("real").read_text(), stat.S_IMODE(Path("real").stat().st_mode)) == ("new", mode)
    assert Path("link").is_symlink()


def test_a_killed_writers_temporary_file_is_cleared_up_and_a_living_ones_is_not():
    program = """import os, signal
from cardsolve._core.filesystem import replacing
with replacing("table.csv"):
    os.kill(os.getpid(), signal.SIGKILL)"""
    subprocess.run([sys.executable, "-c", program])
    (dead,) = Path().glob(".*.part")
    Path(".download.part").touch()
    with replacing("slow.csv") as slow:
        assert not dead.exists()
        write_text("quick.csv", "quick")
        slow.write(b"slow")
    assert {path.name for path in Path().iterdir()} == {".download.part", "quick.csv", "slow.csv"}


def test_the_cache_spares_what_it_did_not_write_whatever_its_name(cli, empty_cache, monkeypatch):
    names = [
        "truc-2024-8x4-my-values.json",
        "truc-2024-8x4-my-values.json.lock",
        "checkpoint-1-0123456789abcdef.zip",
        "piquet-tablebase-7.bin",
        "truc-2-2x3-2e-06-to-2-rounds/notes.txt",
    ]
    for name in names:
        (empty_cache / name).parent.mkdir(parents=True, exist_ok=True)
        (empty_cache / name).write_text("mine")
    monkeypatch.setenv("CARDSOLVE_CACHE_MB", "0")
    assert cli(*f"truc solve --all {TOY} --out game.zip".split()).status == 0
    found = cli("cache", "--clear", "--json").json
    assert (found["freed"] > 0, found["entries"], found["others"]) == (True, 0, len(names))
    assert [(empty_cache / name).read_text() for name in names] == ["mine"] * len(names)


def test_an_entry_from_an_earlier_release_is_taken_over_when_it_is_used(empty_cache):
    empty_cache.mkdir()
    (empty_cache / "entry").write_text("unmarked")
    assert not cache.entries()
    assert cache.fetch(empty_cache / "entry", Path.read_text) == "unmarked"
    assert cache.clear() == len("unmarked")

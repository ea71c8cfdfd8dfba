"""Nothing that a user has made is destroyed, left half done or left lying about."""

import os
import re
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from cardsolve import piquet, truc
from cardsolve._cli.saved_game import new_record
from cardsolve._core import cache
from cardsolve._core.files import replacing, write_text

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX links, modes and signals")

TOY = "--ranks 2 --copies 3 --target 2"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


@pytest.mark.parametrize("other", ["mine", "./sub/../mine", "soft", "hard", "linked/mine"])
@pytest.mark.parametrize(
    "command",
    [
        "truc sheet --base mine --out {}",
        "truc report --base mine --out {}",
        "truc exploit --seat dealer --function mine:f --out {}",
        "truc solve --all --values mine --out {}",
        "truc solve --checkpoint mine --out {}",
        "truc play --policy mine --record {}",
        "solve kuhn_poker --checkpoint mine --out {}",
        "piquet report --blueprint mine --out {}",
        "piquet table --blueprint mine --out {}",
    ],
)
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

    from cardsolve._cli import app, guards

    def commands(group):
        for command in group.commands.values():
            yield from commands(command) if hasattr(command, "commands") else [command]

    named = {
        name
        for command in commands(typer.main.get_command(app))
        for name, kind in command.callback.__wrapped__.__annotations__.items()
        if "Path" in str(kind)
    }
    named.remove("games")  # A folder, which `serve` checks.
    assert named == {*guards._READ, *guards._WRITTEN} - {"function", "name"}  # Those are text.


def test_two_sittings_in_one_folder_get_a_record_each():
    with new_record(None, "truc") as first, new_record(None, "truc") as second:
        assert (first.name, second.name) == ("truc-1.txt", "truc-2.txt")
        write_text(second, "played")
    assert [path.name for path in Path().iterdir()] == ["truc-2.txt"]


def killed_at_the_second_prompt(arguments, answer):
    command = [sys.executable, "-u", "-m", "cardsolve", *arguments.split()]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as game:
        shown = b""
        for prompts in 1, 2:
            while shown.count(b"quit): ") < prompts:
                shown += (more := game.stdout.read1())
                assert more, shown
            if prompts == 1:
                typed = answer(shown.decode())
                game.stdin.write(f"{typed}\n".encode())
                game.stdin.flush()
        game.send_signal(signal.SIGKILL)
    return typed


def test_a_killed_partie_keeps_every_step():
    typed = killed_at_the_second_prompt(
        "piquet play --seed 3", lambda shown: re.search(r"holding (\w\w)", shown)[1]
    )
    (deal,) = piquet.read_deals("piquet-1.txt")
    assert (deal.discards[0], len(deal.discards), deal.seat) == ((typed,), 2, 0)


def test_a_killed_round_of_le_truc_keeps_every_step():
    killed_at_the_second_prompt(f"truc play --seed 3 {TOY}", lambda shown: "propose")
    assert [verdict.action for verdict in truc.review("truc-1.txt")] == ["propose"]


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


def test_a_killed_writers_draft_is_cleared_up_and_a_living_ones_is_not():
    program = """import os, signal
from cardsolve._core.files import replacing
with replacing("table.csv"):
    os.kill(os.getpid(), signal.SIGKILL)"""
    subprocess.run([sys.executable, "-c", program])
    (dead,) = Path().glob(".*.part")
    Path(".download.part").touch()
    with replacing("slow.csv") as slow:
        assert not dead.exists()
        write_text("quick.csv", "quick")
        slow.write(b"slow")
    assert sorted(path.name for path in Path().iterdir()) == [
        ".download.part",
        "quick.csv",
        "slow.csv",
    ]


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

"""A bundle: writing it, playing from it in Python and in Node, and its example page."""

import functools
import http.server
import json
import re
import shutil
import subprocess
import threading
import zlib
from pathlib import Path

import numpy as np
import pytest

import cardsolve
from cardsolve import FileError, InputError, truc
from cardsolve._formats.archive import read_archive, write_archive
from cardsolve.truc._game import bundle
from cardsolve.truc._game.game_policy import StoredPolicy, scores_of
from cardsolve.truc._rules.rules import SEATS, SWITCHES
from cardsolve.truc._tree.graph import index_of

ROOT = Path(__file__).parents[3]
WHOLE_GAME, SAMPLE = ROOT / "tests/samples/truc-game-v1.zip", ROOT / "tests/samples/truc-bundle-v1"
TOY = truc.Rules(ranks=4, copies=2, target=2)

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node on the path")


def node(*arguments):
    done = subprocess.run(["node", *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def checked_in_node(folder):
    return json.loads(node(ROOT / "examples/check_bundle.mjs", folder))


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def random_policy(path, rules):
    """Random weights show any wrong offset, and their runs of zeros bring in the fallback."""
    rng = np.random.default_rng(0)

    def weights(size):
        return rng.integers(256, size=size, dtype=np.uint8) * (np.arange(size) % 101 < 67)

    arrays = {
        f"{score[0]}-{score[1]}/{seat}": weights(size)
        for score in scores_of(rules)
        for seat, size in zip(SEATS, index_of(rules, score).sizes, strict=True)
    }
    write_archive(path, StoredPolicy(rules, 0, 1, None).header(), arrays, level=0)
    return truc.GamePolicy(path)


@pytest.fixture
def bot(tmp_path):
    truc.write_bundle(tmp_path / "bot", policy=truc.GamePolicy(WHOLE_GAME))
    return tmp_path / "bot"


def test_the_command_solves_what_a_whole_game_file_holds(cli, tmp_path):
    flags, folder = ("--ranks", 4, "--copies", 2, "--target", 2), tmp_path / "site/bot"
    written = cli("truc", "bundle", *flags, "--out", folder, "--json").json
    whole = truc.write_policy(tmp_path / "game.zip", rules=TOY)
    assert (written["lower"], written["upper"]) == (whole.lower, whole.upper)
    assert written["bytes"] == sum(map(len, contents(folder).values()))
    arrays = read_archive(tmp_path / "game.zip")[1]
    expected = arrays["1-0/non-dealer"].tobytes() + arrays["1-0/dealer"].tobytes()
    assert zlib.decompress((folder / "1-0.bin").read_bytes()) == expected

    copied = cli("truc", "bundle", "--policy", tmp_path / "game.zip", "--out", tmp_path / "copy")
    assert "exploitable by" in copied.out
    assert contents(tmp_path / "copy") == contents(folder)


def test_a_bundle_of_version_1_answers_as_its_cases_and_its_whole_game_file_do():
    policy, whole = truc.GamePolicy(SAMPLE), cardsolve.load(WHOLE_GAME)
    assert (policy.rules, policy.exploitability) == (whole.rules, whole.exploitability)
    rounds = json.loads((SAMPLE / "cases.json").read_text())["rounds"]
    assert len(rounds) > 10
    for turn in (turn for case in rounds for turn in case["turns"]):
        view = truc.View.of(**turn["view"], rules=policy.rules)
        assert policy.probabilities(view) == whole.probabilities(view)
        assert [*policy.probabilities(view).values()] == pytest.approx(turn["mix"], abs=1e-6)


def test_a_policy_is_copied_only_for_the_same_game(tmp_path):
    whole = truc.GamePolicy(WHOLE_GAME)
    with pytest.raises(InputError, match="the policy is for"):
        truc.write_bundle(tmp_path, policy=whole, rules=TOY)
    sixes = truc.Rules(ranks=4, copies=2, target=3, sixes=True)
    assert truc.write_bundle(tmp_path, policy=whole, rules=sixes).rules == sixes


@pytest.mark.parametrize("name", ["policy.json", "cases.json", "truc.mjs", "0-0.bin"])
def test_a_users_file_is_refused_before_solving(tmp_path, empty_cache, name):
    (tmp_path / name).write_text('{"mine": true}')
    with pytest.raises(FileError, match=f"{name}.* name another folder"):
        truc.write_bundle(tmp_path, rules=TOY)
    with pytest.raises(FileError, match="cannot make the folder"):
        truc.write_bundle(tmp_path / name, rules=TOY)
    assert not empty_cache.exists()
    assert contents(tmp_path) == {name: b'{"mine": true}'}


def test_an_earlier_bundle_is_replaced_and_other_files_stay(bot, tmp_path):
    mine = {"index.html": b"page", "7-7.bin": b"data"}
    for name, data in mine.items():
        (bot / name).write_bytes(data)
    smaller = random_policy(tmp_path / "game.zip", TOY)
    truc.write_bundle(tmp_path / "fresh", policy=smaller)
    truc.write_bundle(bot, policy=smaller)
    assert contents(bot) == contents(tmp_path / "fresh") | mine
    truc.write_bundle(bot, policy=truc.GamePolicy(bot))
    assert contents(bot) == contents(tmp_path / "fresh") | mine


def test_a_half_written_bundle_is_finished_without_solving_again(bot, tmp_path, monkeypatch):
    def stopping(path, replacing=bundle.replacing):
        if path.name == "1-0.bin":
            raise KeyboardInterrupt
        return replacing(path)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(bundle, "replacing", stopping)
        truc.write_bundle(bot, rules=truc.Rules(ranks=3, copies=2, target=2))
    policy = truc.GamePolicy(bot)
    view = truc.View.of("7 8 A", me=1, rules=policy.rules)
    with pytest.raises(FileError, match="from another bundle"):
        policy.probabilities(view)
    monkeypatch.setattr("cardsolve.truc._game.game_policy._solve_and_pack", None)
    assert truc.write_bundle(bot, rules=policy.rules).probabilities(view)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("0-0.bin", lambda data: data[:-1], "0-0.bin does not match policy.json: it is cut short"),
        ("0-0.bin", lambda data: data[:500] + bytes(9) + data[509:], "damaged"),
        ("policy.json", lambda data: data[:90], "policy.json is damaged"),
        ("policy.json", lambda data: data.replace(b"2-2.bin", b""), "lacks '2-2.bin'"),
        ("policy.json", lambda data: data.replace(b'"ranks": 4', b'"ranks": 3'), "damaged"),
        ("policy.json", lambda data: data.replace(b'on": 1', b'on": 2'), "format version 2"),
    ],
)
def test_python_refuses_a_bad_file(tmp_path, name, change, message):
    folder = shutil.copytree(SAMPLE, tmp_path / "bot")
    (folder / name).write_bytes(change((folder / name).read_bytes()))
    with pytest.raises(FileError, match=message):
        policy = truc.GamePolicy(folder)
        policy.probabilities(truc.View.of("7 8 A", rules=policy.rules))


@needs_node
def test_node_passes_the_cases_of_a_new_bundle_and_of_version_1(bot):
    assert min(checked_in_node(bot).values()) > 0
    shutil.copytree(SAMPLE, bot, dirs_exist_ok=True)
    assert checked_in_node(bot)["mixes"] > 50


@needs_node
@pytest.mark.parametrize("switches", [(), *((name,) for name in SWITCHES), SWITCHES], ids="+".join)
def test_node_agrees_with_python_under_each_house_rule(tmp_path, monkeypatch, switches):
    # Doubling first changes the tree where a third raise may or may not stake the game.
    target = 7 if "doubling" in switches else 5
    rules = truc.Rules(ranks=3, copies=3, target=target, **dict.fromkeys(switches, True))
    monkeypatch.setattr(bundle, "_LEAST_ROUNDS", 200)
    truc.write_bundle(tmp_path, policy=random_policy(tmp_path / "game.zip", rules))
    checked = checked_in_node(tmp_path)
    assert checked["mixes"] > 1000 and checked["redeals"] > 5 and checked["illegal"] > 50


@needs_node
def test_the_manuals_program_plays_a_game(bot, monkeypatch):
    program = re.search("```js\n(.*?)```", (ROOT / "docs/bundle.md").read_text("utf-8"), re.S)[1]
    monkeypatch.chdir(bot.parent)
    Path("app.mjs").write_text(f'import {{ readFile as fetch }} from "node:fs/promises";{program}')
    assert "reste" in node("app.mjs")


@needs_node
def test_the_reader_refuses_bad_input_and_bad_files():
    node(Path(__file__).with_name("reader.test.mjs"))


class Host(http.server.SimpleHTTPRequestHandler):
    """A static host that answers a missing file with a page, as one for single-page apps does."""

    def send_error(self, *_):
        self.path = "/play_truc.html"
        self.do_GET()

    def end_headers(self):
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def site(bot):
    shutil.copy(ROOT / "examples/play_truc.html", bot.parent)
    handler = functools.partial(Host, directory=bot.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_example_page_plays_a_game_to_its_end_on_a_phone(browser, site, bot):
    page = browser.new_page(viewport={"width": 360, "height": 640}, reduced_motion="reduce")
    page.add_init_script("let seed = 7; Math.random = () => (seed = seed * 48271 % 65537) / 65537")
    errors, fetched = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: fetched.append(request.url.removeprefix(f"{site}/bot/")))

    (bot / "0-0.bin").rename(bot / "away")
    page.goto(f"{site}/play_truc.html")
    page.get_by_text("cannot read 0-0.bin: a web page came instead").wait_for()
    assert fetched[1:] == ["truc.mjs", "policy.json", "0-0.bin"]
    (bot / "away").rename(bot / "0-0.bin")

    choice, clicked = page.locator("button:enabled").first, []
    while (label := choice.inner_text()) != "New game":
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert len(clicked) < 60, page.inner_text("#message")
        clicked.append(label)
        choice.click()
    _, yours, _, bots, _ = page.inner_text("#score").split()
    assert max(int(yours), int(bots)) >= 3 and "Next round" in clicked
    verdict = "You win the game" if int(yours) > int(bots) else "The bot wins the game"
    assert verdict in page.inner_text("#message")
    assert not errors

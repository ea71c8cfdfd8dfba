"""Playing in the terminal: starting, stopping, resuming and undoing, in every game."""

import re
import shutil
from pathlib import Path

import pytest

from cardsolve import piquet, truc
from cardsolve.truc._play.prefetch import Prefetcher

SAMPLES = Path(__file__).parents[1] / "samples"
SMALL = "--ranks", 4, "--copies", 2, "--target", 3
NEW = {
    "truc": ("--seed", 5, "--rubber", "--against", "casual", "--seat", "dealer", *SMALL),
    "piquet": ("--seed", 5, "--against", "rules", "--seat", "younger", "--deals-left", 2),
    "normand": ("--seed", 5, "--against", "rules", "--seat", "dealer", "--score", "70-70-70"),
    "voleur": ("--seed", 5, "--against", "rules", "--seat", "second", "--score", "70-70"),
}


@pytest.fixture
def play(cli, monkeypatch, capsys, tmp_path):
    """Play with the first legal action, but type the words of `at` at those prompts.

    A function in place of a word is called there.
    """
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Prefetcher, "expect", lambda *_: None)

    def run(game, *flags, at=()):
        shown, prompts = [], []

        def reply(prompt):
            shown.append(capsys.readouterr().out)
            prompts.append(prompt)
            word = dict(at).get(len(prompts))
            if word := word() if callable(word) else word:
                return word
            if " cards (or" in prompt:
                return re.findall(r"holding (\w\w)", "".join(shown))[-1]
            return re.match(r"Choose (\w+)", prompt)[1]

        monkeypatch.setattr("builtins.input", reply)
        group = ("piquet", game) if game in ("normand", "voleur") else (game,)
        outcome = cli(*group, "play", *flags)
        run.prompts = prompts
        return outcome._replace(out="".join(shown) + outcome.out)

    return run


@pytest.mark.parametrize("game", NEW)
def test_a_game_that_is_stopped_at_every_turn_equals_one_that_is_not(play, game):
    play(game, *NEW[game], "--record", "whole.txt")
    turns = len(play.prompts)
    assert (
        "--resume parts.txt" in play(game, *NEW[game], "--record", "parts.txt", at={1: "quit"}).out
    )
    for _ in range(min(turns - 1, 20)):  # That is well into the second deal.
        assert play(game, "--resume", "parts.txt", at={2: "quit"}).status == 0
    assert play(game, "--resume", "parts.txt").status == 0
    assert turns > 5 and Path("parts.txt").read_text() == Path("whole.txt").read_text()
    assert sorted(path.name for path in Path().iterdir()) == ["parts.txt", "whole.txt"]
    assert "is over" in play(game, "--resume", "parts.txt").err


@pytest.mark.parametrize("game", NEW)
def test_undo_and_help_leave_no_trace(play, game):
    play(game, *NEW[game], "--record", "plain.txt")
    words = {1: "undo", 2: "help"} | dict.fromkeys([*range(5, 60, 4), 6], "undo")
    out = play(game, *NEW[game], "--record", "undone.txt", at=words).out
    assert "no decision to take back" in out and "is taken back" in out and "quit  stops" in out
    assert Path("undone.txt").read_text() == Path("plain.txt").read_text()


@pytest.mark.parametrize("game", NEW)
def test_at_a_terminal_a_forced_action_needs_no_prompt(play, game, monkeypatch):
    flags = (*NEW[game], "--me", 2, "--opponent", 2) if game == "truc" else NEW[game]
    play(game, *flags, "--record", "piped.txt")
    forced = [prompt for prompt in play.prompts if re.match(r"Choose \w+ \(or", prompt)]
    turns = len(play.prompts)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True, raising=False)
    play(game, *flags, "--record", "typed.txt")
    assert len(play.prompts) == turns - len(forced) < turns
    assert Path("typed.txt").read_text() == Path("piped.txt").read_text()


@pytest.mark.parametrize("game", NEW)
def test_a_stored_game_resumes_and_a_record_with_notes_is_left_alone(play, game):
    shutil.copy(SAMPLES / f"{game}-stopped-v1.txt", "stopped.txt")
    text = Path("stopped.txt").read_text()
    Path("noted.txt").write_text(f"# My notes\n{text}")
    Path("bare.txt").write_text(text.partition("# play:")[0])
    for name in "stopped.txt", "noted.txt", "bare.txt":
        flags = ("--against", "random") if name == "bare.txt" else ()
        assert play(game, "--resume", name, *flags, at={3: "quit"}).status == 0
    assert Path("noted.txt").read_text() == f"# My notes\n{text}"
    assert text != Path("stopped.txt").read_text() == Path(f"{game}-1.txt").read_text()


@pytest.mark.parametrize(
    ("stored", "resumed"), [('"solution"', '"bot"'), ('"random", "casual"', '"casual"')]
)
def test_a_game_stored_against_a_spelling_that_is_gone_resumes(play, stored, resumed):
    text = (SAMPLES / "truc-stopped-v1.txt").read_text()
    Path("old.txt").write_text(text.replace('"casual"', stored))
    assert play("truc", "--resume", "old.txt", at={3: "quit"}).status == 0
    assert any(f'"against": [{resumed}]' in path.read_text() for path in Path().glob("*.txt"))


@pytest.mark.parametrize("game", NEW)
@pytest.mark.parametrize("line_end", ["\r", "\r\n"])
def test_a_record_keeps_its_seed_and_opponent_under_any_line_ends(play, game, line_end):
    text = (SAMPLES / f"{game}-stopped-v1.txt").read_text()
    Path("plain.txt").write_text(text)
    Path("other.txt").write_text(text, newline=line_end)
    for name in "plain.txt", "other.txt":
        play(game, "--resume", name, at={3: "quit"})
    assert Path("other.txt").read_text() == Path("plain.txt").read_text() != text


@pytest.mark.parametrize("game", NEW)
def test_a_game_that_is_resumed_twice_at_once_keeps_the_one_that_is_ahead(play, game):
    for name in "ahead.txt", "both.txt":
        shutil.copy(SAMPLES / f"{game}-stopped-v1.txt", name)
    play(game, "--resume", "ahead.txt", at={4: "quit"})
    ahead = Path("ahead.txt").read_text()

    def overtake():
        Path("both.txt").write_text(ahead)

    outcome = play(game, "--resume", "both.txt", at={1: overtake})
    assert outcome.status == 2 and "has been changed elsewhere" in outcome.err
    assert Path("both.txt").read_text() == ahead


def test_a_read_only_record_goes_on_in_a_new_file(play):
    text = Path(shutil.copy(SAMPLES / "piquet-stopped-v1.txt", "old.txt")).read_text()
    Path("old.txt").chmod(0o444)
    assert "--resume piquet-1.txt" in play("piquet", "--resume", "old.txt", at={2: "quit"}).out
    assert Path("old.txt").read_text() == text != Path("piquet-1.txt").read_text()


@pytest.mark.parametrize(("game", "flag"), [("truc", "--policy"), ("piquet", "--blueprint")])
def test_a_resumed_game_keeps_its_opponents_file(play, monkeypatch, game, flag):
    sample = "truc-game-v1.zip" if game == "truc" else "piquet-blueprint-v1.zip"
    mine = Path(shutil.copy(SAMPLES / sample, "mine.zip")).absolute()
    flags = ["--against", "rules"]
    if game == "truc":
        rules = truc.GamePolicy(mine).rules
        flags = ["--ranks", rules.ranks, "--copies", rules.copies, "--target", rules.target]
    assert play(game, *flags, flag, "mine.zip", "--record", "a.txt", at={1: "quit"}).status == 0
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")

    def resume(*flags):
        return play(game, "--resume", "../a.txt", *flags, at={1: "quit"})

    assert resume().status == 0
    mine.rename("moved.zip")
    assert f"mine.zip, which is not there; give it with {flag}" in resume().err
    assert resume(flag, "moved.zip").status == 0
    Path("moved.zip").write_text("spoilt")
    assert "moved.zip is damaged" in resume().err


def test_a_seeded_rubber_repeats_and_its_record_can_be_reviewed(play, cli):
    for _ in range(2):
        out = play(
            "truc", "--rubber", "--seed", 5, *SMALL, at={1: "banana", 2: "hint", 3: "propose"}
        ).out
    for text in "'banana' is not legal", "How often", "says refuse", "the rubber.", "truc-2.txt":
        assert text in out
    assert Path("truc-1.txt").read_text() == Path("truc-2.txt").read_text()
    losses = [d["loss"] for d in cli("truc", "review", "truc-1.txt", "--json").json["decisions"]]
    assert losses == sorted(losses, reverse=True)
    assert losses[0] > 0
    assert "never overwritten" in play("truc", "--record", "truc-1.txt").err


def test_quitting_keeps_the_finished_rounds(play):
    assert play("truc", "--seed", 1, "--record", "r", *SMALL, at={1: "fold", 2: "quit"}).status == 0
    (verdict,) = truc.review("r")
    assert (verdict.action, verdict.probability) == ("concede", 0)


def test_a_redeal_is_saved_with_both_hands_and_resumed(play):
    Path("old.txt").write_text("target: 3\nranks: 4\ncopies: 2\n0-0 | 7 7 8 | *A K K | propose")
    flags = "--resume", "old.txt", "--against", "never-bluff", "--record", "a.txt"
    play("truc", *flags, at={1: "agree", 2: "quit"})
    saved = Path("a.txt").read_text()
    assert re.search(r"0-0 \| 7 7 8 > . . . \| \*A K K > . . . \| propose agree", saved)
    assert "--resume a.txt" in play("truc", "--resume", "a.txt", at={1: "quit"}).out
    assert Path("a.txt").read_text() == saved


@pytest.mark.parametrize("heading", ["game: au cent\ndeal 2\nscore: 10-20", "deal 7\nscore: 90-90"])
def test_a_resumed_record_keeps_the_number_of_its_first_deal(play, heading):
    hands = "elder: AKQ87.K97.J8.Q7\nyounger: J9.QJT8.QT97.KJ\ntalon: TS AH AD 9C KD AC TC 8C"
    Path("old.txt").write_text(f"{heading}\n{hands}")
    play("piquet", "--resume", "old.txt", "--against", "rules", "--record", "a.txt", at={1: "quit"})
    assert heading.removeprefix("game: au cent") in Path("a.txt").read_text()


def test_piquet_starts_from_a_chosen_seat_score_and_deal(play):
    flags = "--seat", "younger", "--me", 70, "--opponent", 82, "--deals-left", 1
    flags += "--against", "rules", "--seed", 5  # Some deals leave the totals level, and two follow.
    out = play("piquet", *flags, "--deal", "AS KS QS | AH | 7C 8C", "--record", "a.txt").out
    (deal,) = piquet.read_deals("a.txt")
    assert deal.standing == (82, 70, 1) and deal.talon[:2] == ("7C", "8C")
    assert {"AS", "KS", "QS"} <= {*deal.dealt[1]} and "AH" in deal.dealt[0]
    assert f"Totals: you {70 + deal.count.younger}, the bot {82 + deal.count.elder}." in out
    assert "review a.txt --player A" in out


def test_truc_starts_from_a_chosen_seat_score_and_deal(play):
    flags = "--seat", "dealer", "--me", 2, "--opponent", 1, "--deal", "7 7 8 | K K A", *SMALL
    out = play("truc", *flags, "--seed", 5, "--record", "a.txt").out
    assert "You have 2 and your opponent 1." in out
    assert "\n1-2 | A K K | *7 7 8 |" in Path("a.txt").read_text()
    found = truc.review("a.txt")
    assert {each.round for each in found if each.score == (1, 2)} == {1}
    assert sum(found.phases.values()) == pytest.approx(found.loss)


@pytest.mark.parametrize(
    ("game", "flags", "text", "message"),
    [
        ("truc", ["--deal", "7 7 7 | 7 7"], "", "has 5 of 7, and the pack has 4"),
        ("truc", ["--deal", "7 8 A K"], "", "4 cards for your hand"),
        ("truc", ["--against", "casuel"], "", "did you mean 'casual'"),
        ("truc", ["--against", "casual", "--against", "strong"], "", "takes one name"),
        ("truc", ["--me", 12], "", "me"),
        ("truc", ["--me", 1], "0-0 | 7 A 9 | K K Q | A", "give no --me"),
        ("truc", [], "0-0 | 7 A 9 | ? | A", "line 1: a game can be resumed only if"),
        ("truc", [], "0-0 | 7 A 9 | K K Q | A\n0-1 | 7 A 9 | K K Q |", "line 2: the round before"),
        ("truc", [], "0-0 | 7 A 9 | K K Q | concede\n5-1 | 7 A 9 | K K Q |", "make the score 1-0"),
        ("truc", [], '0-0 | 7 A 9 | K K Q | A\n# play: {"seed": []}', "is damaged"),
        ("truc", [], "0-0 | 7 A 9 | K K Q | A\n# play: {", "is damaged"),
        ("piquet", ["--deal", "AS | AS"], "", "has 2 of AS"),
        ("piquet", ["--deal", "AS | KS | QS | JS"], "", "has 4 parts"),
        ("piquet", ["--me", 5], "", "opponent"),
        ("piquet", ["--against", "nobody"], "", "beginner"),
        ("piquet", [], "elder: AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C", "every hand"),
        ("normand", ["--deal", "| | | S 87"], "", "grouped by suit"),
        ("voleur", ["--deal", "AS | | | | KS"], "", "your hand | Second's | Third's | Dealer's"),
    ],
)
def test_a_game_that_cannot_start_gets_one_message_and_no_file(play, game, flags, text, message):
    if text:
        Path("old.txt").write_text(text)
        flags = [*flags, "--resume", "old.txt"]
    outcome = play(game, *flags)
    assert (outcome.status, outcome.out) == (2, "") and message in outcome.err
    assert [path.name for path in Path().iterdir()] == (["old.txt"] if text else [])

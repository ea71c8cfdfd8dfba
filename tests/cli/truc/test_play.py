import re
from pathlib import Path

import pytest

from cardsolve import InputError, truc

SMALL = "--ranks", 4, "--copies", 2, "--target", 3
RECORD = Path(__file__).parents[2] / "samples" / "truc-record-v1.txt"


def typing(monkeypatch, *first):
    """Type these words, and then always the first legal action."""
    waiting = list(first)

    def answer(prompt):
        return waiting.pop(0) if waiting else re.match(r"Choose (\w+)", prompt)[1]

    monkeypatch.setattr("builtins.input", answer)


def test_a_seeded_rubber_repeats_and_its_record_can_be_reviewed(cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for _ in range(2):
        typing(monkeypatch, "banana", "hint", "propose")
        outcome = cli("truc", "play", "--rubber", "--seed", 5, *SMALL)
    for text in "'banana' is not legal", "How often", "says refuse", "the rubber.", "truc-2.txt":
        assert text in outcome.out
    assert Path("truc-1.txt").read_text() == Path("truc-2.txt").read_text()
    losses = [d["loss"] for d in cli("truc", "review", "truc-1.txt", "--json").json["decisions"]]
    assert losses == sorted(losses, reverse=True)
    assert losses[0] > 0
    assert "never overwritten" in cli("truc", "play", "--record", "truc-1.txt").err


def test_quitting_keeps_the_finished_rounds(cli, monkeypatch, tmp_path):
    typing(monkeypatch, "fold", "quit")
    assert cli("truc", "play", "--seed", 1, "--record", tmp_path / "r", *SMALL).status == 0
    (verdict,) = truc.review(tmp_path / "r")
    assert (verdict.action, verdict.probability) == ("concede", 0)


def test_a_typed_record_is_judged_from_one_seat(cli, tmp_path):
    worst, *rest = verdicts = truc.review(RECORD)
    values = truc.advise("7 7 8", "raise", rules=truc.Rules(4, 2, 3)).values
    assert (worst.line, worst.action, worst.best) == (7, "concede", "accept")
    assert worst.loss == pytest.approx(values["accept"] - values["concede"])
    assert {(v.hand, v.action) for v in rest} == {
        ("A K K", "propose"),
        ("7 8 K", "K"),
        ("7 8", "7"),
    }
    assert f"{worst.loss:.2%}" in cli("truc", "review", RECORD).out
    (tmp_path / "windows").write_bytes(RECORD.read_text().replace("\n", "\r\n").encode("utf-16"))
    assert truc.review(tmp_path / "windows") == verdicts


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("0-0 | 7 A 9 | K", "a round is written as"),
        ("12-0 | 7 A 9 | ? | 7", "legal scores"),
        ("0-0 | 7 A 9 | ? | K", "the non-dealer plays 'K', which his hand does not hold"),
        ("0-0 | 7 7 7 | 7 7 | 7", "has 5 of '7'"),
        ("0-0 | 7 A | ? | 7", "must have all its 3 cards"),
        ("0-0 | 7 A 9 | ? | 7 accept", "word 2"),
        ("version: 2", "reads records of version 1"),
    ],
)
def test_a_bad_record_is_refused_by_line(line, message, tmp_path):
    (tmp_path / "record").write_text(f"# Mine\n{line}\n")
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        truc.review(tmp_path / "record")


def test_the_analysis_commands_give_the_librarys_figures(cli, tmp_path):
    base = truc.solution_at((0, 0), rules=truc.Rules(4, 2, 3))
    why = cli("truc", "advise", "--hand", "7 A K", "--why", *SMALL, "--json").json["why"]
    assert why == vars(truc.explain(base, "7 A K"))

    base.save(tmp_path / "base.zip")
    (tmp_path / "mine.py").write_text("def first(view):\n    return view.actions[0]\n")
    given = "--function", f"{tmp_path / 'mine.py'}:first", "--base", tmp_path / "base.zip", "--json"
    assert (
        cli("truc", "grade", *given).json["lower"] == truc.grade(lambda v: v.actions[0], base).lower
    )
    found = cli("truc", "exploit", "--seat", "dealer", "--best-response", *given).json
    assert found["gain"] > 0.01
    assert cli("truc", "sheet", *SMALL).out == f"{truc.cheat_sheet(base)}\n"
    assert cli("truc", "match", "--against", "random", *SMALL, "--json").json["lower"] > 0.5

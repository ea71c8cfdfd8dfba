from pathlib import Path

import pytest

from cardsolve import InputError, truc

RECORD = Path(__file__).parents[2] / "samples" / "truc-record-v1.txt"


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

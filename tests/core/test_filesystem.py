import pytest

from cardsolve import FileError
from cardsolve._core.filesystem import decoded, replacing


def test_a_failed_write_leaves_the_old_file_whole(tmp_path):
    (saved := tmp_path / "saved").write_bytes(before := b"the old file")
    with pytest.raises(FileError, match="No space left"), replacing(saved) as stream:
        stream.write(b"half")
        raise OSError(28, "No space left on device")
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("3,\N{MINUS SIGN}1\n", "utf-8"),
        ("€\n3,-1,1e9\n", "utf-8"),
        ("elder: A♠ K♠ Q♠ 8♠ 7♠ K♥", "utf-8-sig"),
        ("elder: A♠ K♠ Q♠ 8♠ 7♠ K♥", "utf-16"),
        ("Zoë\n5\n", "cp1252"),
        ("Zoë\n5\n", "utf-16-le"),
        ("1,2\n" * 50_000 + "é", "cp1252"),
        ("", "utf-8"),
    ],
    ids=range(8),
)
def test_text_that_is_unlike_prose_is_decoded(text, encoding):
    assert decoded("a.txt", text.encode(encoding)) == text


def test_bytes_in_no_known_encoding_are_refused():
    with pytest.raises(FileError, match=r"a\.txt is not text in UTF-8, UTF-16 or Windows-1252"):
        decoded("a.txt", "\N{IDEOGRAPHIC COMMA}".encode("shift_jis"))

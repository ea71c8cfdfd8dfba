import pytest


@pytest.fixture
def record(tmp_path):
    """Write some lines to a file, and give its path."""

    def write(*lines, encoding="utf-8"):
        (tmp_path / "record.txt").write_bytes("\n".join(lines).encode(encoding))
        return tmp_path / "record.txt"

    return write

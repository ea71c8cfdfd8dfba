"""Show a result the same way in a command, in `print` and in a notebook.

A result describes itself once, as a list of blocks. They are laid out here as text or as HTML.
"""

import html
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

Kind = TypeVar("Kind", bound=type)

_WIDTH = 80


class Prose(NamedTuple):
    """A paragraph, which is wrapped."""

    text: str

    def as_text(self) -> str:
        return textwrap.fill(self.text, _WIDTH, break_on_hyphens=False)

    def as_html(self) -> str:
        return f"<p>{html.escape(self.text)}</p>"


class Lines(NamedTuple):
    """Lines that are kept as they are."""

    lines: Sequence[str]

    def as_text(self) -> str:
        return "\n".join(self.lines)

    def as_html(self) -> str:
        return f"<pre>{html.escape(self.as_text())}</pre>"


class Table(NamedTuple):
    """Columns that are never cut or wrapped: the first to the left, and the rest to the right."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    gap: int = 2

    def as_text(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        aligned = (
            [line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])] for line in lines
        )
        return "\n".join((" " * self.gap).join(cells).rstrip() for cells in aligned)

    def as_html(self) -> str:
        body = "".join(_html_row("td", row) for row in self.rows)
        return f"<table><thead>{_html_row('th', self.header)}</thead><tbody>{body}</tbody></table>"


def _html_row(tag: str, cells: Sequence[str]) -> str:
    sides = ["left", *["right"] * (len(cells) - 1)]
    marked = (
        f'<{tag} style="text-align: {side}">{html.escape(cell)}</{tag}>'
        for side, cell in zip(sides, cells, strict=True)
    )
    return f"<tr>{''.join(marked)}</tr>"


Block = Prose | Lines | Table


def is_printable(text: str) -> bool:
    """Whether text has no control characters, but for the joiners that Persian needs."""
    return text.replace("\u200c", "").replace("\u200d", "").isprintable()


def printable(text: object) -> str:
    """Text with its control characters spelt out, so that no input can drive the terminal."""
    return "".join(char if is_printable(char) else repr(char)[1:-1] for char in str(text))


def distinct(labels: Sequence[str], numbers: Sequence[object] | None = None) -> tuple[str, ...]:
    """Make labels fit to be keys: a blank or repeated one gets its number, by default from 1."""
    counts = Counter(labels)
    if len(counts) == len(labels) and "" not in counts:
        return tuple(labels)
    taken = {label for label, count in counts.items() if label and count == 1}
    keys = []
    for label, number in zip(labels, numbers or range(1, len(labels) + 1), strict=True):
        key = label
        if not label or counts[label] > 1:
            key = f"{label} ({number})" if label else f"{number}"
            while key in taken:
                key += "'"
            taken.add(key)
        keys.append(key)
    return tuple(keys)


def facts(pairs: Iterable[tuple[str, str]]) -> Lines:
    """Two aligned columns: labels, and the text of each."""
    listed = list(pairs)
    width = max(len(label) for label, _ in listed)
    return Lines([f"{label:{width}}  {text}" for label, text in listed])


def shown(kind: Kind) -> Kind:
    """A class decorator that adds `__str__` and `_repr_html_`, both laid out from `_blocks()`."""

    def as_text(self: Any) -> str:
        """The result as its command prints it."""
        return "\n\n".join(block.as_text() for block in self._blocks())

    def as_html(self: Any) -> str:
        """The same for a notebook."""
        return "\n".join(block.as_html() for block in self._blocks())

    for name, method in ("__str__", as_text), ("_repr_html_", as_html):
        method.__name__ = name
        setattr(kind, name, method)
    return kind

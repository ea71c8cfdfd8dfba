"""Make and save matplotlib figures. That library is an extra, so it is imported only on use."""

from typing import TYPE_CHECKING

from cardsolve._core.errors import missing_extra
from cardsolve._core.filesystem import FilePath, output_format, replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FORMATS = ".png", ".svg", ".pdf"


def new_figure(inches: tuple[float, float] = (6.4, 4.2), path: FilePath | None = None) -> "Figure":
    """An empty figure. It is refused if it could not be drawn, or be saved under `path`."""
    if path is not None:
        output_format(path, _FORMATS)
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise missing_extra("matplotlib", "plot") from error
    return Figure(inches, layout="constrained")


def save_figure(figure: "Figure", path: FilePath | None) -> None:
    """Write a figure in the format that its path names, if there is a path."""
    if path is not None:
        suffix = output_format(path, _FORMATS)
        with replacing(path) as stream:
            figure.savefig(stream, format=suffix[1:], dpi=130)


def literal(text: object) -> str:
    """A user's text, such that matplotlib takes none of it for mathematics."""
    return str(text).replace("$", r"\$")

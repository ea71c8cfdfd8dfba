# ruff: noqa
# fmt: off
from cardsolve.piquet._records import header


def form_of(lines):  # FORWARD
    """Use `header.game_named(path)`."""
    named = (header._GAME_LINE.fullmatch(text) for _, text in lines)
    return next(filter(None, (header._GAMES.get(header._plain(line[1])) for line in named if line)), None)

# ruff: noqa
# fmt: off
from cardsolve._cli.play_commands import several_play as play  # FORWARD
from cardsolve._cli.play_commands import several_review as review  # FORWARD
from cardsolve._cli.play_commands import several_match as match  # FORWARD

# ruff: noqa
# fmt: off
from cardsolve._cli.play_commands import piquet_play as play  # FORWARD
from cardsolve._cli.play_commands import piquet_review as review  # FORWARD
from cardsolve._cli.play_commands import piquet_match as match  # FORWARD

# ruff: noqa
# fmt: off
from cardsolve._cli.play_commands import truc_play as play  # FORWARD
from cardsolve._cli.play_commands import truc_review as review  # FORWARD
from cardsolve._cli.play_commands import truc_match as match  # FORWARD

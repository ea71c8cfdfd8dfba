# ruff: noqa
# fmt: off
from cardsolve._formats.notation import Text  # FORWARD
from cardsolve._formats.notation import MOST_RECORD_BYTES  # FORWARD
from cardsolve._formats.notation import DASH  # FORWARD
from cardsolve._formats.notation import SUIT_SYMBOLS  # FORWARD
from cardsolve._formats.notation import normalized  # FORWARD
from cardsolve._formats.notation import plain  # FORWARD
from cardsolve._formats.notation import parse_score  # FORWARD
from cardsolve._formats.notation import record_text  # FORWARD
from cardsolve._formats.notation import record_lines  # FORWARD
from cardsolve._formats.notation import lines_of  # FORWARD
from cardsolve._formats.notation import without_title  # FORWARD
from cardsolve._formats.notation import notice  # FORWARD
from cardsolve._formats.notation import name_title  # FORWARD
from cardsolve._formats.notation import at_line  # FORWARD

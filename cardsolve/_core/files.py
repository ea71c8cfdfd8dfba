# ruff: noqa
# fmt: off
from cardsolve._core.filesystem import FilePath  # FORWARD
from cardsolve._core.filesystem import checked_path  # FORWARD
from cardsolve._core.filesystem import same_file  # FORWARD
from cardsolve._core.filesystem import why_unwritable  # FORWARD
from cardsolve._core.filesystem import check_writable  # FORWARD
from cardsolve._core.filesystem import replacing  # FORWARD
from cardsolve._core.filesystem import decoded  # FORWARD
from cardsolve._core.filesystem import read_start  # FORWARD
from cardsolve._core.filesystem import write_text  # FORWARD
from cardsolve._formats.archive import Header  # FORWARD
from cardsolve._formats.archive import Arrays  # FORWARD
from cardsolve._formats.archive import MOST_UNPACKED_BYTES  # FORWARD
from cardsolve._formats.archive import write_archive  # FORWARD
from cardsolve._formats.archive import parse_json  # FORWARD
from cardsolve._formats.archive import read_archive  # FORWARD
from cardsolve._formats.archive import array_layouts  # FORWARD
from cardsolve._formats.archive import checking_contents  # FORWARD

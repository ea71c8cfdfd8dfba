# ruff: noqa
# fmt: off
from cardsolve._cfr.simd import Pointer as Cursor  # FORWARD
from cardsolve._cfr.simd import Vector as Lanes  # FORWARD
from cardsolve._cfr.simd import pointer as cursor  # FORWARD
from cardsolve._cfr.simd import zero  # FORWARD
from cardsolve._cfr.simd import same_address as same  # FORWARD
from cardsolve._cfr.simd import prefetch  # FORWARD
from cardsolve._cfr.simd import atomic_increment as count_up  # FORWARD
from cardsolve._cfr.simd import atomic_load as count_of  # FORWARD
from cardsolve._cfr.simd import any_positive  # FORWARD
from cardsolve._cfr.simd import maximum  # FORWARD
from cardsolve._cfr.simd import if_positive  # FORWARD
from cardsolve._cfr.simd import aligned_zeros as zero_rows  # FORWARD

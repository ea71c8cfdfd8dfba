# ruff: noqa
# fmt: off
from cardsolve.truc._play.prefetch import Prefetcher as SolvingAhead  # FORWARD
from cardsolve.truc._play.prefetch import likely_scores  # FORWARD

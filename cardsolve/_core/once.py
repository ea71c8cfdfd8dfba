# ruff: noqa
# fmt: off
from cardsolve._core.memo import lock_for  # FORWARD
from cardsolve._core.memo import memoise as remember  # FORWARD
from cardsolve._core.memo import weak_method as weakly  # FORWARD
from cardsolve._core.memo import Memoised as Remembered  # FORWARD

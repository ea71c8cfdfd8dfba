# ruff: noqa
# fmt: off
from cardsolve.truc._play.review import rules_of_record  # FORWARD

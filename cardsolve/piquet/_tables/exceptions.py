# ruff: noqa
# fmt: off
from cardsolve.piquet._blueprint.tables import exceptions_text as in_words  # FORWARD

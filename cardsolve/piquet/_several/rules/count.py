# ruff: noqa
# fmt: off
from cardsolve.piquet._rules.counts import for_the_cards  # FORWARD
from cardsolve.piquet._rules.counts import lead_of  # FORWARD
from cardsolve.piquet._rules.counts import spoken  # FORWARD
from cardsolve.piquet._rules.counts import totals_text  # FORWARD
from cardsolve.piquet._rules.forms import SEVERAL_BONUS_AT as BONUS_AT  # FORWARD
from cardsolve.piquet._rules.forms import SEVERAL_PIQUE as PIQUE_POINTS  # FORWARD
from cardsolve.piquet._rules.forms import SEVERAL_REPIQUE as REPIQUE_POINTS  # FORWARD
from cardsolve.piquet._rules.several import Count  # FORWARD

from cardsolve.piquet._rules import actions as _actions, counts as _counts, forms as _forms, tricks as _tricks


def count(form, blanche, picks, played, standing=None):  # FORWARD
    return Count._of(form, *_counts.count(form, blanche, picks, played, standing))

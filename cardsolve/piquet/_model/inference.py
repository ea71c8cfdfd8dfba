# ruff: noqa
# fmt: off
from cardsolve.piquet._masks import card_matrix as holding_each  # FORWARD
from cardsolve.piquet._blueprint.beliefs import Range as Hands  # FORWARD
from cardsolve.piquet._blueprint.beliefs import blanche_of  # FORWARD
from cardsolve.piquet._blueprint.beliefs import declarations_heard as claims_heard  # FORWARD
from cardsolve.piquet._blueprint.beliefs import position_of  # FORWARD
from cardsolve.piquet._blueprint.beliefs import knowledge_of as evidence_of  # FORWARD
from cardsolve.piquet._blueprint.beliefs import opponents_knowledge as evidence_against  # FORWARD
from cardsolve.piquet._blueprint.beliefs import seen_by_the_other  # FORWARD
from cardsolve.piquet._blueprint.beliefs import RuleHints as Signs  # FORWARD
from cardsolve.piquet._blueprint.beliefs import rule_hints as signs_of  # FORWARD
from cardsolve.piquet._blueprint.beliefs import range_from_calls as fitting_the_calls  # FORWARD
from cardsolve.piquet._blueprint.beliefs import opposing_range as believed  # FORWARD
from cardsolve.piquet._blueprint.beliefs import consistent_range as hands_that_fit  # FORWARD
from cardsolve.piquet._blueprint.beliefs import holding_chances as whereabouts  # FORWARD

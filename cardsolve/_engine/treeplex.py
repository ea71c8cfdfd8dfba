# ruff: noqa
# fmt: off
from cardsolve._cfr.treeplex import Learner  # FORWARD
from cardsolve._cfr.treeplex import sequences_at as rows_of  # FORWARD
from cardsolve._cfr.treeplex import regret_matching as mixture  # FORWARD
from cardsolve._cfr.treeplex import probability  # FORWARD
from cardsolve._cfr.treeplex import infoset_value as expectation  # FORWARD
from cardsolve._cfr.treeplex import infoset_best_value as highest  # FORWARD
from cardsolve._cfr.treeplex import update_regrets as update  # FORWARD
from cardsolve._cfr.treeplex import sweep_plan as realise  # FORWARD
from cardsolve._cfr.treeplex import add_to_average as accumulate  # FORWARD
from cardsolve._cfr.treeplex import sweep_regrets as learn  # FORWARD
from cardsolve._cfr.treeplex import sweep_values as follow  # FORWARD
from cardsolve._cfr.treeplex import sweep_best_response as respond  # FORWARD

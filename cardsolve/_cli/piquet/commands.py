# ruff: noqa
# fmt: off
from cardsolve._cli.options import Effort  # FORWARD
from cardsolve._cli.piquet_options import load_blueprint as loaded  # FORWARD
from cardsolve._cli.piquet_options import BlancheShown  # FORWARD
from cardsolve._cli.piquet_options import BlueprintFile  # FORWARD
from cardsolve._cli.piquet_options import DealsLeft  # FORWARD
from cardsolve._cli.piquet_options import MustDiscard  # FORWARD
from cardsolve._cli.piquet_options import NoSmallCards  # FORWARD
from cardsolve._cli.piquet_options import RecordFile  # FORWARD
from cardsolve._cli.piquet_options import Target  # FORWARD
from cardsolve._cli.piquet_options import RuleFlags
def rules_of(must_discard, blanche_shown, target, no_small_cards):  # FORWARD
    return RuleFlags(target, no_small_cards, blanche_shown, must_discard).rules()

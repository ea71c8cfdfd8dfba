# ruff: noqa
# fmt: off
from cardsolve.piquet._blueprint.abstraction import EXCHANGE_TRAITS  # FORWARD
from cardsolve.piquet._blueprint.abstraction import EXCHANGE_BUCKETS  # FORWARD
from cardsolve.piquet._blueprint.abstraction import EXCHANGE_BUCKET_NAMES  # FORWARD
from cardsolve.piquet._blueprint.abstraction import KEEPS  # FORWARD
from cardsolve.piquet._blueprint.abstraction import KEEP_POINT  # FORWARD
from cardsolve.piquet._blueprint.abstraction import KEEP_BOTH  # FORWARD
from cardsolve.piquet._blueprint.abstraction import KEEP_SETS  # FORWARD
from cardsolve.piquet._blueprint.abstraction import KEEP_SECOND_SUIT  # FORWARD
from cardsolve.piquet._blueprint.abstraction import KEEP_TOPS  # FORWARD
from cardsolve.piquet._blueprint.abstraction import KEEP_GUARDS  # FORWARD
from cardsolve.piquet._blueprint.abstraction import KEEP_RUNS  # FORWARD
from cardsolve.piquet._blueprint.abstraction import PLANS  # FORWARD
from cardsolve.piquet._blueprint.abstraction import SPLITS  # FORWARD
from cardsolve.piquet._blueprint.abstraction import LONGEST_SUIT_FEATURES as LONGEST_SUIT_TERMS  # FORWARD
from cardsolve.piquet._blueprint.abstraction import RANK_FEATURES as RANK_TERMS  # FORWARD
from cardsolve.piquet._blueprint.abstraction import HONOUR_FEATURES as HONOUR_TERMS  # FORWARD
from cardsolve.piquet._blueprint.abstraction import FEATURES as TERMS  # FORWARD
from cardsolve.piquet._blueprint.abstraction import ACTIVE_FEATURES as TERMS_IN_A_HAND  # FORWARD
from cardsolve.piquet._blueprint.abstraction import Exchange  # FORWARD
from cardsolve.piquet._blueprint.abstraction import SINKING_TRAITS  # FORWARD
from cardsolve.piquet._blueprint.abstraction import SINKING_BUCKETS  # FORWARD
from cardsolve.piquet._blueprint.abstraction import SINKING_BUCKET_NAMES  # FORWARD
from cardsolve.piquet._blueprint.abstraction import OPTIONS  # FORWARD
from cardsolve.piquet._blueprint.abstraction import ALL  # FORWARD
from cardsolve.piquet._blueprint.abstraction import LESS  # FORWARD
from cardsolve.piquet._blueprint.abstraction import NONE  # FORWARD
from cardsolve.piquet._blueprint.abstraction import OBSERVATIONS as NOTES  # FORWARD
from cardsolve.piquet._blueprint.abstraction import SAW_NO_CALL as NOTED_NO_CALL  # FORWARD
from cardsolve.piquet._blueprint.abstraction import SAW_GOOD as NOTED_GOOD  # FORWARD
from cardsolve.piquet._blueprint.abstraction import SAW_BIG as NOTED_BIG  # FORWARD
from cardsolve.piquet._blueprint.abstraction import SAW_EQUAL as NOTED_EQUAL  # FORWARD
from cardsolve.piquet._blueprint.abstraction import SAW_NOT_GOOD as NOTED_NOT_GOOD  # FORWARD
from cardsolve.piquet._blueprint.abstraction import HISTORIES as SINKING_NODES  # FORWARD
from cardsolve.piquet._blueprint.abstraction import SinkingTable  # FORWARD
from cardsolve.piquet._blueprint.abstraction import Habits  # FORWARD
from cardsolve.piquet._blueprint.abstraction import never_sinking  # FORWARD
from cardsolve.piquet._blueprint.abstraction import observations_in as notes_to  # FORWARD

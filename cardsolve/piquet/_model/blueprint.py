# ruff: noqa
# fmt: off
from cardsolve.piquet._blueprint.blueprint import FORMAT  # FORWARD
from cardsolve.piquet._blueprint.blueprint import FORMAT_VERSION  # FORWARD
from cardsolve.piquet._blueprint.blueprint import SHIPPED  # FORWARD
from cardsolve.piquet._blueprint.blueprint import Bounds  # FORWARD
from cardsolve.piquet._blueprint.blueprint import Blueprint  # FORWARD
from cardsolve.piquet._blueprint.blueprint import read_blueprint  # FORWARD
from cardsolve.piquet._blueprint.blueprint import blueprint  # FORWARD
from cardsolve.piquet._blueprint.blueprint import checked_blueprint as chosen  # FORWARD

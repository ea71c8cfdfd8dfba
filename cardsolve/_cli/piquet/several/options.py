# ruff: noqa
# fmt: off
from cardsolve._cli.piquet_options import BlancheShown  # FORWARD
from cardsolve._cli.piquet_options import SeveralRecordFile as RecordFile  # FORWARD
from cardsolve._cli.piquet_options import Totals
Score, _, Opponents = Totals.__annotations__.values()
def form_of(context):  # FORWARD
    from cardsolve.piquet._several.rules.form import form_named
    return form_named(context.parent.command.name)
def standing_from(form, seat, score, me, opponents):  # FORWARD
    return Totals(score, me, opponents).standing(form.name, seat)

# ruff: noqa
# fmt: off
from cardsolve.piquet._records.record import LETTERS  # FORWARD
from cardsolve.piquet._records.record import MOST_POINTS  # FORWARD
from cardsolve.piquet._records.record import Record  # FORWARD
from cardsolve.piquet._records.record import Recorded  # FORWARD
from cardsolve.piquet._records.record import game_at  # FORWARD
from cardsolve.piquet._records.several import read_deals  # FORWARD
from cardsolve.piquet._records.several import read_view  # FORWARD
from cardsolve.piquet._records.several import write_deals  # FORWARD


def read_record(path, form=None, blanche_shown=False):  # FORWARD
    from cardsolve.piquet._records import record, several

    return record.read_record(path, several.forms_for(form), blanche_shown)


def last_view(record):  # FORWARD
    return record.last_view()


def whole_deals(record):  # FORWARD
    return record.whole_deals()

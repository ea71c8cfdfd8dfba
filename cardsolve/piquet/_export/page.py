"""The HTML page on a Piquet blueprint."""

from cardsolve._formats.templating import render
from cardsolve.piquet._crib.crib import DIRECTIONS, crib
from cardsolve.piquet._export import charts
from cardsolve.piquet._model.abstraction import EXCHANGE_TRAITS
from cardsolve.piquet._model.blueprint import Blueprint


def report_page(blueprint: Blueprint) -> str:
    """The whole report."""
    return render(
        __package__,
        "piquet.html",
        title="Piquet: the solved exchange and declarations",
        charts=charts,
        bounds=blueprint.bounds,
        deals=int(blueprint._counts["scores"].sum()),
        scores=charts.score_shares(blueprint),
        traits=EXCHANGE_TRAITS,
        classes=charts.hand_classes(blueprint),
        directions=DIRECTIONS,
        crib=crib()._lists(),
        sinkings=blueprint.table("exceptions").to_pylist(),
        rubicons=charts.rubicon_chances(blueprint),
        wins=charts.last_deal_wins(blueprint),
        payments=charts.last_deal_payments(blueprint),
    )

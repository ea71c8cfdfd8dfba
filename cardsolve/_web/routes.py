"""The routes under /api, which are public and keep no state.

To add one, write its body in `bodies.py`, and give it a row here and in `docs/api.md`.
"""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, get_type_hints

from fastapi import APIRouter, Request, Response

from cardsolve._answers import Error
from cardsolve._web import bodies
from cardsolve._web.dispatch import QueueName, respond


class Route(NamedTuple):
    """One row of the table.

    Attributes:
        path: Its part after the game's name.
        body: The request. Its `result` method gives the answer, and is annotated with its schema.
        description: For the OpenAPI schema.
        queue: The queue that it always goes to. Without one it is first tried on a thread.
        cached: Whether the same body always gets the same answer, which can then be kept.
        method: A GET has no body, and is answered as if every field had its default.
        name: In the schema's operation id and summary, if that is not the path.
    """

    path: str
    body: type[bodies.Body]
    description: str
    queue: QueueName | None = None
    cached: bool = False
    method: str = "POST"
    name: str = ""

    @property
    def answer(self) -> Any:
        return get_type_hints(self.body.result)["return"]


_TRUC = (
    Route(
        "advise",
        bodies.TrucAdvise,
        "How often to take each action, and the chance of the game after it.",
        cached=True,
    ),
    Route(
        "odds",
        bodies.TrucOddsAsked,
        "The chance of winning from every score, by the usual rules.",
        cached=True,
        method="GET",
        name="usual_odds",
    ),
    Route("odds", bodies.TrucOddsAsked, "The same, by any rules.", cached=True),
    Route("move", bodies.TrucMove, "A bot's action."),
    Route(
        "actions",
        bodies.TrucActions,
        "The legal actions. A player may also concede at any turn but the answer to a proposal.",
    ),
    Route("deal", bodies.TrucDeal, "The first state of a round."),
    Route(
        "next",
        bodies.TrucNext,
        "The state after an action. When the round is over, `points` has its stake added.",
        name="next_state",
    ),
    Route(
        "review",
        bodies.TrucRecord,
        "Each decision in a record, by the win chance that it lost.",
        queue="long",
        cached=True,
    ),
)
_PIQUET = (
    Route(
        "discard",
        bodies.PiquetDiscard,
        "The best few discards from a hand.",
        queue="piquet",
        cached=True,
    ),
    Route(
        "advise",
        bodies.PiquetAdvise,
        "Advice on the next step of a deal.",
        queue="piquet",
        cached=True,
    ),
    Route("move", bodies.PiquetMove, "A bot's action.", queue="piquet"),
    Route("actions", bodies.PiquetActions, "The legal actions."),
    Route("deal", bodies.PiquetDeal, "The first state of a deal."),
    Route(
        "next",
        bodies.PiquetNext,
        "The state after an action. `points` has Elder's count so far, and Younger's.",
        name="next_state",
    ),
    Route(
        "score",
        bodies.PiquetScore,
        "The count of each deal in a record, and what its partie pays; or a chouette's sheet.",
    ),
    Route(
        "review",
        bodies.PiquetRecord,
        "Each decision in a record, with the advised action and what was lost.",
        queue="long",
        cached=True,
    ),
)
# Each game's name in a path, its tag in the schema, and its routes.
_GAMES = ("truc", "Le Truc", _TRUC), ("piquet", "Piquet", _PIQUET)

_ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Error, "description": "The request is at fault."},
    503: {"model": Error, "description": "Too many solves are waiting, or the machine is full."},
}


def _endpoint(route: Route) -> Callable[..., Awaitable[Response]]:
    async def post(request: Request, body: Any) -> Response:
        queue, quick = route.queue or body.queue(), route.queue is None
        return await respond(request, body.result, queue, quick=quick, cached=route.cached)

    async def get(request: Request) -> Response:
        return await post(request, route.body())

    post.__annotations__["body"] = route.body  # FastAPI parses the body as its annotation says.
    return get if route.method == "GET" else post


def _router() -> APIRouter:
    router = APIRouter(prefix="/api", responses=_ERRORS)
    for game, tag, routes in _GAMES:
        for route in routes:
            router.add_api_route(
                f"/{game}/{route.path}",
                _endpoint(route),
                methods=[route.method],
                name=route.name or route.path,
                description=route.description,
                tags=[tag],
                response_model=route.answer,
            )
    return router


router = _router()

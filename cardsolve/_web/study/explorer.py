"""One step of Le Truc's explorer."""

from typing import Any

from fastapi import APIRouter, Request, Response

from cardsolve import truc
from cardsolve._answers import scenes, truc as answers
from cardsolve._web.bodies import TrucPosition, Words
from cardsolve._web.dispatch import respond

router = APIRouter(prefix="/study/truc")


class Step(TrucPosition):
    """A position as either seat sees it. The round may be over."""

    seat: Words

    def scene(self) -> dict[str, Any]:
        """The table alone, which needs no solve."""
        return scenes.of_round(self.view(self.seat))

    def result(self) -> dict[str, Any]:
        view = self.view(self.seat)
        advice = answers.of_advice(truc.advise(view), truc.explain(view)) if view.to_act else None
        found = truc.explore(view)
        # Lists keep their order, where JavaScript would put the keys 7, 8 and 9 first.
        hands = [(hand, [*mix.items()], found.reach[hand]) for hand, mix in found.mixes.items()]
        return {
            "advice": advice,
            "actions": [*found.actions.items()],
            "range": [*found.opponent.items()],
            "hands": hands,
        }


@router.post("/scene")
async def scene(request: Request, step: Step) -> Response:
    """What is on the table."""
    return await respond(request, step.scene)


@router.post("/explore")
async def explore(request: Request, step: Step) -> Response:
    """What each hand does next, and the advice if it is the user's turn."""
    return await respond(request, step.result, step.queue(), cached=True)

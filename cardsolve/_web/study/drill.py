"""Positions to practise on, drawn as often as they arise when the bot plays itself.

A turn is drawn by its number first, and then a game is played up to it. If the game ends sooner, or
the turn has no choice, both are drawn again. So a long game gives more of the positions, as it does
at the table. The page gets each answer's cost from the API.
"""

import random
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import Field

from cardsolve import piquet, truc
from cardsolve._answers import scenes
from cardsolve._web.bodies import Body, Seed, any_seed
from cardsolve._web.dispatch import respond

router = APIRouter(prefix="/study/drill")

_MOST_TRUC_TURNS = 18  # A bet and its answer before each of six cards. The bot proposes no redeal.
_PIQUET_CARDS = 24


def truc_position(rng: random.Random, score: tuple[int, int]) -> truc.View:
    """A turn with a choice, for either seat, in a round at a score."""
    bot = truc.Bot(seed=rng.getrandbits(63))
    while True:
        state, turn = truc.Round.shuffled(rng, score), rng.randrange(_MOST_TRUC_TURNS)
        while not state.over and len(state.history) < turn:
            state = state.after(bot(state.view()))
        if len(state.actions()) > 1:
            return state.view()


def piquet_position(rng: random.Random, cards: bool) -> piquet.Deal:
    """A deal for points, at a card that has a choice or else at either seat's discard."""
    bot = piquet.Bot(seed=rng.getrandbits(63), effort=0.25, method="averaging")
    phase, turns = ("play", _PIQUET_CARDS) if cards else ("exchange", 2)
    while True:
        deal, turn = piquet.Deal.shuffled(rng), rng.randrange(turns)
        while deal.phase != phase or len(deal.played if cards else deal.discards) < turn:
            deal = deal.after(bot(deal.view()))
        if len(deal.actions()) > 1:
            return deal


class Draw(Body):
    """Which position. `score` is for Le Truc, and has the non-dealer's points first."""

    score: list[int] = Field([0, 0])
    seed: Seed | None = None

    def of_truc(self) -> dict[str, Any]:
        score: Any = self.score
        return scenes.of_round(truc_position(random.Random(any_seed(self.seed)), score))

    def of_piquet(self, cards: bool) -> dict[str, Any]:
        deal = piquet_position(random.Random(any_seed(self.seed)), cards)
        return scenes.of_deal(deal, deal.seat)


@router.post("/truc")
async def le_truc(request: Request, draw: Draw) -> Response:
    """A position of Le Truc."""
    return await respond(request, draw.of_truc)


@router.post("/discards")
async def discards(request: Request, draw: Draw) -> Response:
    """A hand of Piquet to discard from."""
    return await respond(request, partial(draw.of_piquet, cards=False), "piquet", quick=False)


@router.post("/cards")
async def cards(request: Request, draw: Draw) -> Response:
    """A card of Piquet to play."""
    return await respond(request, partial(draw.of_piquet, cards=True), "piquet", quick=False)

"""Positions to practise on, drawn as often as they arise when the bot plays itself.

A turn is drawn by its number first, and then a game is played up to it. If the game ends sooner, or
the turn has no choice, both are drawn again. So a long game gives more of the positions, as it does
at the table.
"""

import random
from typing import Literal

from fastapi import APIRouter, Request, Response

from cardsolve import piquet, truc
from cardsolve._answers.scenes import ANYBODY, Line, piquet as piquet_scenes, truc as truc_scenes
from cardsolve._core.progress import about_to_block
from cardsolve._web.bodies import Seed, any_seed
from cardsolve._web.dispatch import respond
from cardsolve._web.study.forms import PIQUET, GameForm

router = APIRouter(prefix="/study")

_MOST_TRUC_TURNS = 18  # A bet and its answer before each of six cards. The bot proposes no redeal.
_PIQUET_TURNS = {"exchange": 2, "play": 24}


def truc_position(rng: random.Random, score: tuple[int, int], rules: truc.Rules) -> truc.View:
    """A turn with a choice, for either seat, in a round at a score."""
    bot = truc.Bot(seed=rng.getrandbits(63))
    while True:
        state, turn = truc.Round.shuffled(rng, score, rules), rng.randrange(_MOST_TRUC_TURNS)
        while not state.over and len(state.history) < turn:
            state = state.after(bot(state.view()))
        if len(state.actions()) > 1:
            return state.view()


def piquet_position(rng: random.Random, phase: str) -> piquet.Deal:
    """A deal for points, at a turn with a choice in the exchange or in the play."""
    bot = piquet.Bot(seed=rng.getrandbits(63), effort=0.25, method="averaging")
    while True:
        deal, turn = piquet.Deal.shuffled(rng), rng.randrange(_PIQUET_TURNS[phase])
        while deal.phase != phase or len(deal.played if phase == "play" else deal.discards) < turn:
            deal = deal.after(bot(deal.view()))
        if len(deal.actions()) > 1:
            return deal


class Draw(GameForm):
    """Which position: of Le Truc's family at a score, or of Piquet in a phase."""

    first: int = 0  # The non-dealer's points.
    second: int = 0
    phase: Literal["exchange", "play"] = "exchange"
    seed: Seed | None = None

    def result(self) -> Line:
        rng = random.Random(any_seed(self.seed))
        if self.game == PIQUET:
            about_to_block("solving")  # Numba stays out of the server's own process.
            return piquet_scenes.of_position(piquet_position(rng, self.phase))
        view = truc_position(rng, (self.first, self.second), self.truc_rules())
        return Line(self.game, ANYBODY, [truc_scenes.of_round(view, "The round")])


@router.post("/drill")
async def drill(request: Request, draw: Draw) -> Response:
    """A line that ends at a position to answer."""
    return await respond(request, draw.result, draw.queue())

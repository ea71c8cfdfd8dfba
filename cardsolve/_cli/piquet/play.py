"""`cardsolve piquet play` and `match`."""

import random
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import cardsolve
from cardsolve._cli import options
from cardsolve._cli.output import print_json, printable, progress_bars
from cardsolve._cli.piquet.commands import BlueprintFile, Effort, MustDiscard, loaded
from cardsolve._cli.piquet.output import print_items, settlement
from cardsolve._cli.sitting import Quit, ask, new_record

if TYPE_CHECKING:
    from cardsolve import piquet

_PLAYERS = "bot, averaging, points, honest, rules or random."


class _Table:
    """A partie between the user, who is player 0, and a bot."""

    def __init__(self, blueprint: "piquet.Blueprint", seed: int, hints: bool, record: Path) -> None:
        self._blueprint, self._hints, self._record = blueprint, hints, record
        self._bot = cardsolve.piquet.Bot(blueprint, seed, effort=1)
        self.deals: list[piquet.Deal] = []

    def _ask(self, view: "piquet.View") -> str:
        from cardsolve.piquet._records.news import whose_turn
        from cardsolve.piquet._rules.declarations import CLASSES
        from cardsolve.piquet._rules.rules import EXCHANGE
        from cardsolve.piquet._rules.view import read_action, sizes_for

        actions = view.actions
        if len(actions) == 1 and view.phase != "play":
            return actions[0]
        print(whose_turn(view))
        choices = ", ".join(actions)
        if view.phase == EXCHANGE:
            choices = f"{sizes_for(view)[0]} to {sizes_for(view)[-1]} cards"
        elif view.phase in CLASSES:
            choices = f"all ({actions[0]}), some cards or nothing"

        def hint() -> None:
            print(cardsolve.piquet.advise(view, blueprint=self._blueprint))

        return ask(choices, lambda typed: read_action(view, typed), hint, self._hints)

    def play(self, deal: "piquet.Deal", seat: int) -> "piquet.Deal":
        """Play a deal to its end, with the user in `seat`. The record is saved at every step."""
        from cardsolve.piquet._records.news import news

        self.deals.append(deal)
        cardsolve.piquet.write_deals(self._record, self.deals)
        while not deal.over:
            before = deal.view(seat)
            if deal.seat == seat:
                action = self._ask(before)
            else:
                with progress_bars():
                    action = self._bot(deal.view())
            deal = self.deals[-1] = deal.after(action)
            cardsolve.piquet.write_deals(self._record, self.deals)
            for line in news(before, deal.view(seat)):
                print(line)
        return deal


def _play_partie(table: _Table, partie: "piquet.Partie", rng: random.Random) -> None:
    while not partie.over:
        print(f"\nDeal {partie.deals + 1}. You are {('Elder', 'Younger')[partie.elder]}.")
        deal = table.play(partie.deal(rng), seat=partie.elder)
        print()
        print_items(tuple(item for item in deal.count.items if item.part != "play"))
        partie = partie.after(deal)
        print(f"With the play: Elder {deal.count.elder}, Younger {deal.count.younger}.")
        print(settlement(partie, ("you", "the bot")))


def play(
    hints: options.Hints = False,
    seed: options.AnySeed = None,
    record: Annotated[
        Path | None, Option(help="A new file for the record.", show_default="piquet-1.txt, ...")
    ] = None,
    must_discard: MustDiscard = False,
    blueprint: BlueprintFile = None,
) -> None:
    """Play a partie against the bot. The record is saved after every step."""
    rng, solved = random.Random(seed), loaded(blueprint)
    with new_record(record, "piquet") as path:
        table = _Table(solved, rng.getrandbits(63), hints, path)
        try:
            _play_partie(table, cardsolve.piquet.Partie(cardsolve.piquet.Rules(must_discard)), rng)
        except Quit:
            print()
        finally:
            if table.deals:
                print(f"To see the count again: cardsolve piquet score {printable(path)}")


def match(
    against: Annotated[str, Option(help=_PLAYERS)] = "rules",
    player: Annotated[str, Option(help=f"Who is measured: {_PLAYERS}")] = "bot",
    pairs: Annotated[int, Option(help="How many shuffles; each is played from both sides.")] = 500,
    parties: Annotated[bool, Option("--parties", help="Play parties, not single deals.")] = False,
    must_discard: MustDiscard = False,
    blueprint: BlueprintFile = None,
    effort: Effort = 0.25,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Measure one player against another over mirrored deals."""
    solved, rules = loaded(blueprint), cardsolve.piquet.Rules(must_discard)
    first, second = (
        cardsolve.piquet.player(name, blueprint=solved, seed=seed, effort=effort)
        for name in (player, against)
    )
    with progress_bars():
        found = cardsolve.piquet.match(
            first, second, pairs=pairs, parties=parties, seed=seed, rules=rules, threads=threads
        )
    if as_json:
        print_json(found._asdict())
    else:
        print(found._sentence(player, against))

"""A sound call of every public function and method, and the odd values to spoil each with."""

import dataclasses
import fractions
import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
from piquet_oracle import ending, random_deal

import cardsolve
from cardsolve import Chance, Decision, End, piquet, truc
from cardsolve.piquet import several

SAMPLES = Path(__file__).parent / "samples"
TOY = truc.Rules(2, 3, 2)
HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
OTHER = "JS 9S QH JH TH 8H QD TD 9D AC KC JC"
EXPONENTS = {"alpha": 2, "beta": 0.5, "gamma": 2}
TALON = "TS AH AD 9C KD 7D TC 8C"


def odd_values():
    """New ones each time, since a call may use up or change what it is given."""
    numbers = [-1, 0, 1, 2, True, 0.5, -0.0, 10**30, 1e300, float("nan"), float("inf"), 1j]
    numpy = [np.int64(1), np.uint8(2), np.float32(0.5), np.True_, np.str_("7"), np.array(1)]
    arrays = [np.array([]), np.array([0, 1]), np.array([[0.5, 1], [1, 0]]), np.array(["7", "8"])]
    texts = ["", " ", "no", "7", "AS", "0-0", "\0", "\ud800", "a\nb", "x" * 5000, b"7", Path("a/b")]
    empty = [None, (), [], {}, set(), iter([]), pd.DataFrame()]
    nested = [[None], [[]], (0, 0), [0, 0, 1], ("7", "8"), (None, None), ([], []), {"7": 1}, {0, 1}]
    strays = [object(), int, truc.Rules, piquet.Rules(), truc.Rules(2, 3, 1), fractions.Fraction(1)]
    functions = [lambda _: None, lambda _: 7, lambda _: [[]], lambda _: np.array([1, 2])]
    return numbers + numpy + arrays + texts + empty + nested + strays + functions


class Coin:
    """Chance tosses a coin, and player 0 guesses. Each argument is one part of one turn."""

    def __init__(self, outcomes=(("h", 0.5), ("t", 0.5)), player=0, information="", **parts):
        self.chance = Chance(outcomes)
        self.decision = Decision(player, information, parts.get("actions", ["h", "t"]))
        self.end = parts.get("end", End(parts.get("payoff", 1)))

    def start(self):
        return 0

    def turn(self, state):
        return (self.chance, self.decision, self.end)[state]

    def after(self, state, move):
        return state + 1


def solve_and_write(**parts):
    cardsolve.write_efg(Coin(**parts), "coin.efg")
    cardsolve.solve(Coin(**parts), iterations=2).save("coin.zip")
    return cardsolve.load("coin.zip")


def solve_with_hands(hands, weights, is_open, chances, array):
    game = Coin({"h": chances, "t": 0.5}, actions={"h": True, "t": is_open}, end=End(1, array))
    game.hands, game.weights = hands, weights
    cardsolve.write_efg(game, "coin.efg")
    cardsolve.solve(game, iterations=2).save("coin.zip")
    return cardsolve.load("coin.zip")


def stored_calls(*states):
    """For each state, a call of `from_json`, and one with each field of its JSON as an argument."""
    calls = {}
    for state in states:
        read, name = type(state).from_json, f"{type(state).__name__}.from_json"
        calls[name] = read, {"text": state.to_json()}
        calls[f"{name}'s fields"] = (
            lambda read=read, **fields: read(fields),
            json.loads(state.to_json()),
        )
    return calls


def general_calls():
    solved, limits = cardsolve.solve(Coin()), {"max_nodes": 100}
    stop = {"exploitability": 0.1, "iterations": 2, "seconds": 9, "checkpoint": None}
    stop |= {"lock": {"": {"h": 1}}, "callback": None, "threads": 1} | EXPONENTS
    answering = {"game": Coin(), "policy": solved, "player": 0} | limits
    kuhn = cardsolve.solve("kuhn_poker", iterations=2)
    plotting = {"solutions": [solved], "path": None, "by": "seconds"}
    parts = {"outcomes": {"h": 1}, "player": 0, "information": "", "actions": "ht", "payoff": 1}
    by_hands = {"hands": ([1, 2], [1]), "weights": [[1], [2]], "is_open": [True, False]}
    by_hands |= {"chances": [[0.5], [0.5]], "array": [[1], [-1]]}
    drawing = {"information": "", "path": None, "player": 0}
    return {
        "a game with hands": (solve_with_hands, by_hands),
        "GameSolution.plot": (solve_with_hands(**by_hands).plot, drawing),
        "load": (cardsolve.load, {"path": SAMPLES / "kuhn-v1.zip"}),
        "solve": (cardsolve.solve, {"game": Coin(), "algorithm": "dcfr"} | stop | limits),
        "solve by lp": (cardsolve.solve, {"game": Coin(), "algorithm": "lp", "iterations": 99}),
        "grade": (cardsolve.grade, {"game": Coin(), "policy": solved.policy()} | limits),
        "best_response": (cardsolve.best_response, answering),
        "plot_convergence": (cardsolve.plot_convergence, plotting),
        "GameSolution.export": (solved.export, {"path": "a.csv"}),
        "GameSolution.to_openspiel": (kuhn.to_openspiel, {"game": "kuhn_poker"}),
        "a matrix": (
            lambda cell, row: cardsolve.solve([[1, cell], row], iterations=2),
            {"cell": 0, "row": [0, 1]},
        ),
        "write_efg": (cardsolve.write_efg, {"game": Coin(), "path": "a.efg"} | limits),
        "Solution.save": (solved.save, {"path": "a.zip"}),
        "GameSolution.save": (solved.save, {"path": "a.zip"}),
        "a game's turns": (solve_and_write, parts),
        "a game's end": (solve_and_write, {"end": End(1)}),
    }


def truc_calls():
    solution, rng, rules = truc.solution_at((0, 0), rules=TOY), random.Random(0), {"rules": TOY}
    hands, position = (("7", "7", "8"), ("7", "8", "8")), {"hand": "7 7 8", "history": ""}
    resolving = {"resolve": True, "against": "any"}
    start, score = truc.Round.of(hands, (0, 0), TOY), {"score": (0, 0)}
    view, whole = start.view(), truc.write_policy("whole.zip", rules=TOY)
    of_a_round = rules | {"vira": None}
    stop = {"exploitability": 0.1, "algorithm": "dcfr", "iterations": 2, "seconds": 9}
    solving = of_a_round | stop | {"threads": 1, "checkpoint": None, "callback": None} | EXPONENTS
    spread = {"threads": 1, "executor": None}
    Path("record.txt").write_text("0-0 | 7 7 8 | ? | 7 concede")

    def every_player(**fields):
        players = truc.Bot(), truc.Bot(whole), *map(truc.player, ["random", "never-bluff"])
        return [player(truc.View(**fields)) for player in players]

    return {
        "Advice.sample": (solution.advise("7 7 8").sample, {"rng": rng}),
        "Bot": (
            truc.Bot,
            {"policy": solution, "seed": 0, "level": "casual", "habits": "never bluffs"}
            | {"resolve": True},
        ),
        "Bot.__call__": (truc.Bot(), {"view": view}),
        "Bot.probabilities": (truc.Bot().probabilities, {"view": view}),
        "Game": (lambda **f: truc.Game(**f).deal(rng), rules | {"points": (0, 1), "dealer": 0}),
        "Game.after": (truc.Game(TOY).after, {"played": start.after("concede")}),
        "Game.deal": (truc.Game(TOY).deal, {"rng": rng}),
        "Game.player": (truc.Game(TOY).player, {"seat": 0}),
        "GamePolicy": (truc.GamePolicy, {"path": "whole.zip"}),
        "GamePolicy.probabilities": (whole.probabilities, {"view": view}),
        "Round.of": (truc.Round.of, {"hands": hands} | score | of_a_round),
        "Round.after": (start.after, {"action": "7"}),
        "Round.hand": (start.hand, {"seat": 0}),
        "Round.shuffled": (truc.Round.shuffled, {"rng": rng} | score | rules),
        "Round.view": (start.view, {"seat": 0}),
        **stored_calls(start, view, truc.Game(), truc.Rubber()),
        "player": (truc.player, {"name": "bot", "policy": solution, "seed": 0, "resolve": True}),
        "Round.redeal": (start.after("propose").after("agree").redeal, {"hands": hands}),
        "Rubber": (lambda **f: truc.Rubber(**f).next_game(), rules | {"games": (0, 1)}),
        "Rubber.after": (truc.Rubber(TOY).after, {"played": truc.Game(TOY, (2, 0))}),
        "Rules": (truc.Rules, vars(TOY)),
        "Rules of Truco": (truc.Rules, vars(truc.PAULISTA) | {"vira": "7"}),
        "View.of in Truco": (
            truc.View.of,
            {"hand": "zap 3 4", "history": "3 5 down-4 down", "seat": 0}
            | {"rules": truc.PAULISTA, "vira": "7"},
        ),
        "Solution.advise": (solution.advise, position | resolving),
        "Solution.advise_many": (
            solution.advise_many,
            {"positions": [("7 7 8", "")], "resolve": True},
        ),
        "Solution.export": (solution.export, {"path": "a.csv", "min_reach": 0.1}),
        "Solution.save": (solution.save, {"path": "a.zip"}),
        "Solution.table": (solution.table, {"min_reach": 0.1}),
        "View": (every_player, view._asdict()),
        "View.of": (truc.View.of, position | {"seat": None, "me": 1, "opponent": 1} | of_a_round),
        "explore": (truc.explore, {"view": view}),
        "explore a view": (lambda **f: truc.explore(truc.View(**f)), view._asdict()),
        "View.board": (lambda **f: truc.View(**f).board, view._asdict()),
        "advise": (truc.advise, position | {"me": 1, "opponent": 1} | of_a_round | resolving),
        "as_game": (truc.as_game, score | of_a_round | {"redeal": False}),
        "betting": (truc.betting, {"solution": solution}),
        "cheat_sheet": (truc.cheat_sheet, {"solution": solution}),
        "explain": (
            truc.explain,
            position | {"me": 0, "opponent": 0} | of_a_round | resolving,
        ),
        "Solution.explain": (solution.explain, position | resolving),
        "exploit": (
            truc.exploit,
            {"base": solution, "lock": "never bets", "seat": "dealer"}
            | {"adapts": False, "exploitability": 0.1, "max_risk": 0.5, "changes": 0},
        ),
        "figures": (truc.figures, {"solution": solution}),
        "grade": (truc.grade, {"policy": lambda _: None, "base": solution, "costliest": 1}),
        "match": (
            truc.match,
            {"first": "random", "second": "bot", "pairs": 2, "seed": 0} | rules,
        ),
        "odds": (truc.odds, rules),
        "openspiel_game": (truc.openspiel_game, score | of_a_round | {"redeal": False}),
        "report": (truc.report, {"solution": solution, "path": "a.html"}),
        "review": (truc.review, {"path": "record.txt", "resolve": True} | rules),
        "rules_of_thumb": (truc.rules_of_thumb, {"solution": solution, "rules": "never bluffs"}),
        "solution_at": (truc.solution_at, score | of_a_round),
        "solve": (truc.solve, score | solving),
        "solve_all": (truc.solve_all, rules | spread | {"values": None, "exploitability": 0.1}),
        "solve_points": (truc.solve_points, solving),
        "sweep": (truc.sweep, {"options": [TOY]} | spread),
        "win_chance": (truc.win_chance, score | rules),
        "write_bundle": (truc.write_bundle, {"folder": "bot", "policy": whole} | rules | spread),
        "write_table": (
            truc.write_table,
            {"path": "a.csv", "scores": [(0, 0), (0, 1)], "min_reach": 0.1} | of_a_round,
        ),
        "write_policy": (truc.write_policy, {"path": "a.zip"} | rules | spread),
    }


def fields_of(view):
    return {field.name: getattr(view, field.name) for field in dataclasses.fields(view)}


def piquet_calls():
    rng, rules, shipped = random.Random(0), {"rules": piquet.Rules()}, piquet.blueprint()
    deal, standing = ending(0, 2), {"standing": (10, 20, 3)}
    effort = {"blueprint": shipped, "effort": 0.001, "seed": 0}
    position = {"leader": "AS 7H", "other": "KS 8H", "leader_tricks": 10, "counted": 28}
    turn = {"hand": HAND, "seat": "younger", "elder_took": 5}
    exchange = turn | {"compare": "7S", "keep": "AS"}
    own = {"me": 10, "opponent": 20, "deals_left": 1}
    record = {"path": SAMPLES / "piquet-partie-v1.txt"}

    sheet = piquet.read_sheet(SAMPLES / "piquet-chouette-v1.txt")
    ranges = {"elder": {"AS 7H": 1, "AS 7D": 2}, "younger": "8H 8D"}
    solved = piquet.solve_ending(**ranges, elder_tricks=10)

    def every_player(**fields):
        return [piquet.player(name)(piquet.View(**fields)) for name in ("bot", "rules", "random")]

    return {
        "Blueprint.export": (shipped.export, {"path": "a.csv", "part": "declarations"}),
        "Blueprint.save": (shipped.save, {"path": "a.zip"}),
        "Blueprint.table": (shipped.table, {"part": "declarations"}),
        "Bot": (piquet.Bot, effort | {"method": "search", "level": "casual"}),
        "Bot.__call__": (piquet.Bot(), {"view": deal.view()}),
        "Count.points": (deal.count.points, {"seat": 0, "part": "play"}),
        "Crib.discard": (piquet.crib().discard, turn),
        "Deal.after": (deal.after, {"action": deal.view().actions[0]}),
        "Advice.sample": (piquet.advise(deal.view()).sample, {"rng": rng}),
        "Bot.probabilities": (piquet.Bot().probabilities, {"view": deal.view()}),
        "DiscardAdvice.sample": (piquet.advise_discard(HAND, effort=0.001).sample, {"rng": rng}),
        **stored_calls(deal, deal.view(), piquet.Partie(), sheet),
        "Deal.hand": (deal.hand, {"seat": 0}),
        "Deal.of": (
            piquet.Deal.of,
            {"elder": HAND, "younger": OTHER, "talon": TALON} | rules | standing,
        ),
        "Deal.shuffled": (piquet.Deal.shuffled, {"rng": rng} | rules | standing),
        "Deal.view": (deal.view, {"seat": 0}),
        "Ending.advise": (solved.advise, {"hand": "8H 8D", "played": "AS"}),
        "Ending.table": (solved.table, {"least": 0.1}),
        "Partie": (
            lambda **f: piquet.Partie(**f).deal(rng),
            rules | {"totals": (1, 2), "deals": 1, "finished": ()},
        ),
        "Partie.after": (piquet.Partie().after, {"played": random_deal(0)}),
        "Partie.player": (piquet.Partie().player, {"seat": 0}),
        "Partie.deal": (piquet.Partie().deal, {"rng": rng}),
        "Rules": (piquet.Rules, vars(piquet.Rules(True, True, 100, False))),
        "Sheet": (lambda **f: piquet.Sheet(**f).rows, fields_of(sheet)),
        "Sheet.after": (sheet.after, {"first": 120, "second": 90}),
        "read_sheet": (piquet.read_sheet, {"path": SAMPLES / "piquet-chouette-v1.txt"}),
        "View": (every_player, fields_of(deal.view())),
        "View when declaring": (every_player, fields_of(random_deal(1, 8).view())),
        "advise": (
            piquet.advise,
            {"position": deal.view(), "threads": 1, "method": "search", "target": None}
            | own
            | effort,
        ),
        "advise_discard": (
            piquet.advise_discard,
            exchange
            | {"opponent_blanche": False, "opponent_shows": None, "threads": 1, "standing": None}
            | own
            | rules
            | effort,
        ),
        "figures": (piquet.figures, {"blueprint": shipped}),
        "look_up": (piquet.look_up, turn | {"blueprint": shipped}),
        "match": (
            piquet.match,
            {"first": "rules", "second": "random", "pairs": 2, "parties": False}
            | {"seed": 0, "threads": 1}
            | rules,
        ),
        "open_hand": (piquet.open_hand, position),
        "open_hand_value": (piquet.open_hand_value, position),
        "openspiel_game": (piquet.openspiel_game, rules),
        "player": (piquet.player, {"name": "rules"} | effort),
        "read_deals": (piquet.read_deals, record),
        "read_view": (piquet.read_view, record),
        "report": (piquet.report, {"path": "a.html", "blueprint": shipped}),
        "review": (
            piquet.review,
            {"path": SAMPLES / "piquet-seat-v1.txt", "player": "elder", "threads": 1} | effort,
        ),
        "score_deal": (piquet.score_deal, {"elder": HAND, "younger": OTHER, "tricks": ["AS JS"]}),
        "settle": (piquet.settle, {"first": 100, "second": 120}),
        "solve": (piquet.solve, {"effort": 0.001, "seed": 0, "threads": 1, "executor": None}),
        "solve_ending": (
            piquet.solve_ending,
            ranges
            | {"leader": "elder", "elder_tricks": 10, "counted": 28}
            | {"totals": (90, 80), "exploitability": 0.01},
        ),
        "write_deals": (piquet.write_deals, {"path": "a.txt", "deals": [deal]}),
    }


def several_deal(form, cards_left):
    """A deal of random play, with so many cards left to play."""
    deal, player = several.Game(form).deal(random.Random(0)), several.player("random", seed=0)
    while len(deal.played) < sum(map(len, deal.dealt)) - cards_left:
        deal = deal.after(player(deal.view()))
    return deal


def several_calls():
    rng, form, rules = random.Random(0), {"form": "normand"}, {"rules": several.Rules()}
    deal, game = several_deal("normand", 4), several.Game("normand")
    effort, standing = {"effort": 0.001, "seed": 0}, {"standing": (10, 20, 30)}
    several.write_deals("deal.txt", [deal])
    Path("seat.txt").write_text((SAMPLES.parents[1] / "examples/normand-seat.txt").read_text())

    def every_player(**fields):
        players = (several.player(name, **effort) for name in ("bot", "rules", "random"))
        return [player(several.View(**fields)) for player in players]

    return {
        "Advice.sample": (several.advise(deal.view()).sample, {"rng": rng}),
        "Bot": (several.Bot, effort | {"level": "casual"}),
        "Bot.__call__": (several.Bot(), {"view": deal.view()}),
        "Bot.probabilities": (several.Bot().probabilities, {"view": deal.view()}),
        "Deal.after": (deal.after, {"action": deal.actions()[0]}),
        "Deal.hand": (deal.hand, {"seat": 0}),
        "Deal.of": (
            several.Deal.of,
            form | {"hands": deal.dealt, "talon": deal.talon} | rules | standing,
        ),
        "Deal.shuffled": (several.Deal.shuffled, form | {"rng": rng} | rules | standing),
        "Deal.view": (deal.view, {"seat": 0}),
        "Game": (
            lambda **f: several.Game(**f).deal(rng),
            form | rules | {"totals": (1, 2, 3), "deals": 1},
        ),
        "Game.after": (game.after, {"played": several_deal("normand", 0)}),
        "Game.deal": (game.deal, {"rng": rng}),
        "Game.player": (game.player, {"seat": 0}),
        **stored_calls(deal, deal.view(), game),
        "Rules": (several.Rules, {"blanche_shown": True}),
        "View": (every_player, fields_of(deal.view())),
        "advise": (several.advise, {"view": deal.view(), "threads": 1} | effort),
        "match": (
            several.match,
            form
            | {"first": "rules", "second": "random", "deals": 2, "seed": 0, "threads": 1}
            | rules,
        ),
        "openspiel_game": (several.openspiel_game, form | rules),
        "player": (several.player, {"name": "rules"} | effort),
        "read_deals": (several.read_deals, {"path": "deal.txt"} | form),
        "read_view": (several.read_view, {"path": "seat.txt"} | form),
        "review": (
            several.review,
            {"path": "seat.txt", "player": None, "threads": 1} | form | effort,
        ),
        "write_deals": (several.write_deals, {"path": "a.txt", "deals": [deal]}),
    }


def scorer_calls(module):
    """Of `piquet.normand` or `piquet.voleur`."""
    deal = several_deal(module.__name__.rpartition(".")[2], 0)
    arguments = {"hands": deal.dealt, "played": deal.dealt[0][0], "blanche": ()}
    return {"score_deal": (module.score_deal, arguments)}

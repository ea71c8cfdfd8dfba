"""The exchange's table can be followed, and a hand can be looked up in it."""

import random
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cardsolve
from cardsolve import piquet
from cardsolve.piquet._blueprint import exchange_table
from cardsolve.piquet._blueprint.abstraction import PLANS, SINKING_TRAITS
from cardsolve.piquet._blueprint.exchange_table import (
    checked_examples,
    every_row,
    plan_discard,
)
from cardsolve.piquet._crib.crib import follow
from cardsolve.piquet._rules.pack import PACK, cards_in, mask_of

ROOT = Path(__file__).parents[3]
SMALL = ROOT / "tests/samples/piquet-blueprint-v1.zip"
HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
TRAITS = ["point", "run", "set", "aces", "spare"]


@pytest.fixture(scope="module")
def table():
    return piquet.blueprint().table().to_pandas()


def turn(row):
    return {"seat": row.seat, "elder_took": row.elder_took or None}


@pytest.mark.parametrize(
    "path", [None, pytest.param(SMALL, marks=pytest.mark.slow)], ids=["shipped", "another"]
)
def test_rows_are_distinct_and_looking_up_an_example_finds_its_row(path, monkeypatch):
    monkeypatch.setattr(exchange_table, "_POOL", 2)  # Only the shipped examples are ready-made.
    blueprint = cardsolve.load(path) if path else piquet.blueprint()
    table = blueprint.table().to_pandas()
    assert table.seat[0] == "elder"
    assert not table.duplicated(["elder_took", *TRAITS, "keep", "take"]).any()
    for row in table.sample(60, random_state=0).itertuples():
        found = piquet.look_up(row.example, **turn(row), blueprint=blueprint)
        assert found.traits == {trait: getattr(row, trait) for trait in TRAITS}
        assert found.share == row.share and len(row.discard.split()) <= row.take
        plans = [(p.keep, p.probability, " ".join(p.discard), p.doubtful) for p in found.plans]
        assert (row.keep, row.probability, row.discard, row.doubtful) in plans


def test_plans_keep_what_they_name_and_add_up_to_the_blueprint():
    exchange, rng = piquet.blueprint()._exchange, random.Random(0)
    for took in [*range(6)] * 15:
        hand = rng.sample(PACK, 12)
        found = piquet.look_up(hand, min(took, 1), elder_took=took or None)
        lines = piquet.crib()._lines(took)
        while not lines[-1].extra:
            lines.pop()
        first, _ = follow(lines, hand, took)
        by_table, by_blueprint = pd.Series(dtype=float), pd.Series(dtype=float)
        for plan in found.plans:
            kept = {*hand} - {*plan.discard}
            assert len(kept) == 12 - plan.take
            # What a plan names is thrown only if there was no room for it beside the first lines.
            assert kept >= {*plan.named} or len({*plan.named, *first}) > len(kept)
            assert plan.keep != "crib" or plan.discard == found.crib
            by_table[str(plan.solved)] = by_table.get(str(plan.solved), 0) + plan.probability
        for number in range(len(PLANS)):
            bucket, thrown = plan_discard(exchange, number, mask_of(hand), took)
            name, chance = str(cards_in(thrown)), exchange.mix[took, bucket, number]
            by_blueprint[name] = by_blueprint.get(name, 0) + chance
        assert by_table.sub(by_blueprint, fill_value=0).abs().max() < 0.03


def test_the_working_accounts_for_every_card_kept():
    rng = random.Random(1)
    for took in [*range(6)] * 15:
        hand = rng.sample(PACK, 12)
        found = piquet.look_up(hand, min(took, 1), elder_took=took or None)
        kept = set()
        for cards, total in re.findall(r"(.*): keep, which makes (\d+)", "\n".join(found.working)):
            kept |= {*cards.split()}
            assert len(kept) == int(total)
        assert kept == {*hand} - {*found.crib}
        assert found.working[-1] == f"Throw {' '.join(found.crib) or 'nothing'}."


@pytest.mark.slow
def test_the_shipped_examples_are_current_and_agree_with_the_advice(table):
    shipped, another = piquet.blueprint()._exchange, cardsolve.load(SMALL)._exchange
    rows = every_row(shipped)
    assert [*checked_examples(shipped, rows)] == rows, "write the examples again"
    assert not checked_examples(another, every_row(another))
    usual = table[table.elder_took.isin([0, 5]) & ~table.doubtful].sample(30, random_state=0)
    losses = [
        piquet.advise_discard(
            row.example, **turn(row), compare=row.discard, effort=0.3, seed=2
        ).compared.loss
        for row in usual.itertuples()
    ]
    assert np.mean(losses) < 0.3 and max(losses) < 2


@pytest.mark.parametrize("hand", ["AKQJT98.AK.AK.A", "AS 8S AH 9H AD KD TD 8D 7D AC 9C 7C"])
def test_a_plan_takes_fewer_cards_rather_than_break_a_quatorze_of_aces(hand):
    found = piquet.look_up(hand)
    assert "point and sets" in [plan.keep for plan in found.plans]
    assert not [card for plan in found.plans for card in plan.discard if card[0] == "A"]


def test_a_doubtful_plan_is_marked(table):
    row = next(table[table.doubtful].itertuples())
    printed = str(piquet.look_up(row.example, **turn(row)))
    assert f"{row.keep} (doubtful)" in printed and "piquet discard" in printed
    assert "doubtful" not in str(piquet.look_up(HAND))


def test_the_command_prints_the_look_up(cli):
    found = piquet.look_up(HAND)
    assert cli("piquet", "lookup", "--hand", HAND).out == f"{found}\n"
    flags = "--seat", "younger", "--elder-took", 3, "--blueprint", SMALL, "--json"
    answer = cli("piquet", "lookup", "--hand", HAND, *flags).json
    found = piquet.look_up(HAND, "younger", elder_took=3, blueprint=cardsolve.load(SMALL))
    assert answer["traits"] == dict(zip(TRAITS, ["5", "3", "none", "0-1", "4+"], strict=True))
    assert [plan["solved"] for plan in answer["plans"]] == [[*plan.solved] for plan in found.plans]
    assert answer["crib"] == [*found.crib]


def test_the_exceptions_are_all_that_the_declarations_say(cli, tmp_path):
    whole = piquet.blueprint().table("declarations").to_pylist()
    rows = cli("piquet", "exceptions", "--json").json["exceptions"]
    assert len(rows) == 21 and all(row in rows for row in whole if row["action"] != "all")
    path = tmp_path / "a.json"
    assert cli("piquet", "table", "--part", "exceptions", "--out", path).status == 0
    assert pd.read_json(path).deals.tolist() == sorted((row["deals"] for row in rows), reverse=True)
    printed = [line for line in cli("piquet", "exceptions").out.splitlines() if "%" in line]
    assert len(printed) == 21
    assert printed[0].split()[:5] == [rows[0][trait] for trait in SINKING_TRAITS]


def test_a_blueprint_that_never_sinks_has_no_exception(cli, tmp_path):
    honest = cardsolve.load(SMALL)
    honest._habits.sinking[:] = 1, 0, 0
    honest.save(tmp_path / "honest.zip")
    assert "no exception" in cli("piquet", "exceptions", "--blueprint", tmp_path / "honest.zip").out
    for suffix in "csv", "json", "parquet":
        assert honest.export(tmp_path / f"none.{suffix}", "exceptions") == 0

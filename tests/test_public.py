"""The public names, attributes, flags and default values are pinned in samples/public.txt.

A line may change or go only where CHANGELOG.md says so, though a parameter may gain a default. To
add lines, run this file.
"""

import ast
import dataclasses
import inspect
import textwrap
from pathlib import Path

import pytest
import typer.main
from public_names import MODULES

import cardsolve
from cardsolve import piquet, truc
from cardsolve._cli import app
from cardsolve.piquet import several
from cardsolve.truc._game.scores import ScoreTable

SAMPLES = Path(__file__).parent / "samples"
MADE_BY_USERS = {truc.Bot, truc.GamePolicy, truc.Rules, truc.Game, truc.Rubber}
MADE_BY_USERS |= {piquet.Bot, piquet.Rules, piquet.Partie, piquet.Deal, piquet.Sheet}
MADE_BY_USERS |= {several.Bot, several.Rules, several.Game, several.Deal}


def parameters(name, function):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        where = "keyword" if each.kind is each.KEYWORD_ONLY else place
        need = "required" if each.default is each.empty else "optional"
        yield f"{name}({each.name}: {where}, {need})"
        if need == "optional":
            yield f"{name}({each.name} = {each.default!r})"


def attributes(name, kind):
    """What `__init__` sets, read from its source, so that no class needs an example made."""
    for base in kind.__mro__:
        start = vars(base).get("__init__")
        if inspect.isfunction(start) and start.__code__.co_filename.endswith(".py"):
            for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(start)))):
                is_set = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
                if is_set and node.attr[0] != "_":
                    yield f"{name}.{node.attr}"


def members(name, kind):
    own = [base for base in kind.__mro__ if base.__module__.startswith("cardsolve")]
    fields = getattr(kind, "_fields", ())
    if dataclasses.is_dataclass(kind):
        fields = [field.name for field in dataclasses.fields(kind)]
    yield from (f"{name}.{field}: {at}" for at, field in enumerate(fields) if field[0] != "_")
    for member in {key for base in own for key in vars(base) if key[0] != "_"} - {*fields}:
        yield f"{name}.{member}"
        if inspect.isroutine(getattr(kind, member)) and not hasattr(
            getattr(kind, member), "attrname"
        ):
            yield from parameters(f"{name}.{member}", getattr(kind, member))
    yield from attributes(name, kind)
    if kind in MADE_BY_USERS:
        yield from parameters(name, kind)


def flags(name, command):
    yield name
    for each in command.params:
        yield f"{name} {each.opts[0]}{' (required)' * each.required}"
        if not each.required:
            yield f"{name} {each.opts[0]} = {each.default!r}"
    for word, inner in getattr(command, "commands", {}).items():
        yield from flags(f"{name} {word}", inner)


def surface():
    lines = [*flags("$ cardsolve", typer.main.get_command(app))]
    for module in MODULES:
        for word in module.__all__:
            name, value = f"{module.__name__}.{word}", getattr(module, word)
            lines.append(name)
            if inspect.isclass(value):
                lines += members(name, value)
            elif callable(value):
                lines += parameters(name, value)
    return sorted(lines)


def test_the_public_surface_is_as_pinned():
    pinned, found = {*(SAMPLES / "public.txt").read_text().splitlines()}, {*surface()}
    relaxed = {line.replace(", optional)", ", required)") for line in found}
    assert not pinned - found - relaxed, "these were released, and must keep working"
    assert not found - pinned, "pin these, or make them private"


def test_the_pin_covers_defaults_and_the_attributes_of_instances():
    assert {
        "cardsolve.truc.Solution.value",
        "cardsolve.truc.GamePolicy.lower",
        "cardsolve.truc.solve_points(exploitability = 0.001)",
        "cardsolve.truc.Rules(target = 12)",
        "$ cardsolve truc match --games = 1000",
    } <= {*surface()}


def test_the_blueprint_of_version_1_opens():
    blueprint = cardsolve.load(SAMPLES / "piquet-blueprint-v1.zip")
    assert blueprint.bounds["exchange"].deals == 3000
    assert blueprint.table().slice(0, 1).to_pylist()[0]["seat"] == "elder"
    hand = "AS KS QS JS TS AH AD 7H 8H 7D 8C 7C"
    best = piquet.advise_discard(hand, blueprint=blueprint, effort=0.1).best
    assert best == ("8H", "7H", "7D", "8C", "7C")


def test_piquet_records_of_version_1_open():
    view = piquet.read_view(SAMPLES / "piquet-seat-v1.txt")
    assert (view.took, view.seen, len(view.hand)) == ((4, 3), ("KD",), 10)
    deals = piquet.read_deals(SAMPLES / "piquet-partie-v1.txt")
    assert [(deal.count.elder, deal.count.younger) for deal in deals] == [
        (26, 24),
        (24, 24),
        (79, 2),
        (12, 32),
        (36, 11),
        (19, 8),
    ]


def test_values_of_version_1_open():
    table = ScoreTable.read(SAMPLES / "truc-values-v1.json")
    assert table.entries[1, 1].value == pytest.approx(0.439463)


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet"])
def test_a_stored_policy_table_opens(suffix):
    solution = truc.solve_points(rules=truc.Rules(2, 3))
    assert truc.grade(SAMPLES / f"truc-table.{suffix}", solution).exploitability < 2e-3


if __name__ == "__main__":
    path = SAMPLES / "public.txt"
    path.write_text(
        "".join(f"{line}\n" for line in sorted({*path.read_text().splitlines(), *surface()}))
    )

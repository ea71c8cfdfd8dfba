"""`cardsolve truc bundle`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import cardsolve
from cardsolve._cli import options
from cardsolve._cli.output import print_json, progress_bars
from cardsolve._cli.truc_options import if_given
from cardsolve._core.display import printable

if TYPE_CHECKING:
    from cardsolve import truc


def bundle(
    *,
    rules: "truc.Rules",
    # Not named `out`, which `guards.py` would check as a file.
    folder: Annotated[Path, Option("--out", help="The folder to write. Other files there stay.")],
    policy: Annotated[
        Path | None,
        Option(help="Copy this policy, from truc solve --all --out, and solve nothing."),
    ] = None,
    threads: options.Threads = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Solve on this Dask cluster.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Write the whole game's policy for an app, with a reader in JavaScript. Resumes if stopped."""
    from cardsolve.truc._game.bundle import file_names

    given = None if policy is None else cardsolve.truc.GamePolicy(policy)
    with progress_bars(), options.executor_for(scheduler) as executor:
        written = cardsolve.truc.write_bundle(
            folder, rules=if_given(rules), policy=given, threads=threads, executor=executor
        )
    size = sum((folder / name).stat().st_size for name in file_names(written.rules))
    _print_policy(written, folder, size, as_json)


def _print_policy(policy: "truc.GamePolicy", path: Path, size: int, as_json: bool) -> None:
    if as_json:
        figures = {name: getattr(policy, name) for name in ("lower", "upper", "exploitability")}
        print_json(figures | {"unit": "win chance", "path": str(path), "bytes": size})
        return
    print(f"Wrote the whole game's policy to {printable(path)}: {size / 1e6:.1f} MB.")
    print(f"As stored, it is exploitable by {policy.exploitability:.4%} of a game.")

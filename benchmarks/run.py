"""Run the benchmarks, on an otherwise idle machine.

    python benchmarks/run.py [PART ...]

It needs the `dev` extra, and git for the parts `commit` and `waits`. It writes
benchmarks/results/results.json and convergence.png, and prints each ratio beside its target.
"""

import argparse
import json
import os
import platform
import tempfile
from importlib.metadata import version
from pathlib import Path

import against_commit
import against_peers
import coach
import dependable
import long_lines
import piquet_books
import piquet_cent
import piquet_exploited
import piquet_hidden
import piquet_several
import piquet_solved
import piquet_speed
import piquet_strength
import piquet_tables
import public_trees
import queries
import truc_bundle
import truc_family
import truc_speed
import truc_table
import web
from harness import RESULTS
from plots import draw

PARTS = {
    "games": against_peers.standard_games,
    "large-game": against_peers.large_game,
    "small-pack": against_peers.small_pack,
    "public-leduc": public_trees.leduc,
    "public-river": public_trees.river,
    "round": truc_speed.one_round,
    "iteration": truc_speed.one_iteration,
    "queries": queries.queries,
    "slips": queries.slips,
    "advised-game": queries.advised_game,
    "waits": against_commit.waits,
    "scores": truc_speed.all_scores,
    "family": truc_family.speed,
    "published": truc_family.published,
    "truco-findings": truc_family.findings,
    "table": truc_table.all_scores,
    "bundle": truc_bundle.real_game,
    "commit": against_commit.beside_a_commit,
    "first-run": dependable.first_runs,
    "growth": dependable.growth,
    "long-lines": long_lines.growth,
    "ctrl-c": dependable.interrupts,
    "web": web.speed,
    "web-memory": web.memory,
    "truc-levels": coach.truc_levels,
    "piquet-speed": piquet_speed.speed,
    "piquet-waits": piquet_speed.card_waits,
    "piquet-cards": piquet_strength.card_play,
    "piquet-search": piquet_hidden.search,
    "piquet-rules": piquet_hidden.against_rules,
    "piquet-last-deals": piquet_hidden.last_deals,
    "piquet-winners": piquet_hidden.winners,
    "piquet-errors": piquet_hidden.errors,
    "piquet-endings": piquet_exploited.endings,
    "piquet-response": piquet_exploited.local_response,
    "piquet-exchange": piquet_solved.exchange,
    "piquet-crib": piquet_tables.crib,
    "piquet-examples": piquet_tables.examples,
    "piquet-sinking": piquet_solved.sinking,
    "piquet-last-sinking": piquet_solved.last_deal_sinking,
    "piquet-bot": piquet_strength.whole_bot,
    "piquet-partie": piquet_strength.partie,
    "piquet-levels": coach.piquet_levels,
    "piquet-review": coach.piquet_review,
    "piquet-chances": coach.piquet_chances,
    "piquet-books": piquet_books.books,
    "piquet-cent": piquet_cent.for_the_game,
    "several-speed": piquet_several.speed,
    "several-bots": piquet_several.strength,
}


def main() -> None:
    """Run the parts asked for, keeping the latest results of the others."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parts = parser.parse_args().parts or list(PARTS)
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no part is named {unknown.pop()!r}; choose from {', '.join(PARTS)}")

    RESULTS.mkdir(exist_ok=True)
    path = RESULTS / "results.json"
    results = json.loads(path.read_text()) if path.exists() else {}
    results["machine"] = {
        "processor": platform.machine(),
        "cores": os.cpu_count(),
        "python": platform.python_version(),
        "numba": version("numba"),
    }
    for part in parts:
        print(f"\n== {part}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["CARDSOLVE_CACHE"] = str(Path(scratch) / "cache")
            results[part] = PARTS[part](Path(scratch))
        path.write_text(json.dumps(results, indent=1))
    if curves := results.get("games", {}) | results.get("small-pack", {}):
        draw(curves, RESULTS / "convergence.png")


if __name__ == "__main__":
    main()

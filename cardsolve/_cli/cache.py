"""`cardsolve cache`."""

from typing import Annotated

from typer import Option

from cardsolve._cli import options
from cardsolve._cli.output import print_json
from cardsolve._core import cache as store
from cardsolve._core.display import printable


def cache(
    clear: Annotated[bool, Option("--clear", help="Remove all that is not in use.")] = False,
    as_json: options.Json = False,
) -> None:
    """Show the cache folder and its size, or clear it."""
    cap = store.cap()
    freed = store.clear() if clear else 0
    sizes = [entry.size for entry in store.entries()]
    others = len(store.other_files())
    if as_json:
        found = {"entries": len(sizes), "bytes": sum(sizes), "cap": cap, "freed": freed}
        print_json({"path": str(store.folder())} | found | {"others": others})
        return
    print(f"Folder  {printable(store.folder())}")
    print(f"Size    {sum(sizes) / 1e6:,.1f} MB in {len(sizes)} entries")
    print(f"Cap     {cap / 1e6:,.0f} MB (set by CARDSOLVE_CACHE_MB)")
    if others:
        print(f"Others  {others}, which cardsolve has not marked as its own and never removes")
    if clear:
        print(f"Freed   {freed / 1e6:,.1f} MB")

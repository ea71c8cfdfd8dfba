"""How a command takes several options as one argument."""

import inspect

from cardsolve._cli.options import Search, with_flat_options


def test_a_group_is_spread_in_place_and_a_suppliers_options_come_last():
    calls = []

    def command(*, rules, hand: str, search: Search, as_json: bool = False):
        calls.append((rules, hand, search, as_json))

    def rules(ranks: int = 13):
        return f"{ranks} ranks"

    flat = with_flat_options(command, {"rules": rules, "form": lambda unused: None})
    names = ["hand", "effort", "seed", "threads", "as_json", "ranks"]
    assert list(inspect.signature(flat).parameters) == names
    flat(hand="7 A 9", effort=0.5, seed=3, threads=None, as_json=True, ranks=10)
    assert calls == [("10 ranks", "7 A 9", Search(0.5, 3), True)]

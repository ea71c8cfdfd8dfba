"""The solved exchange and declarations, and all that is inferred from them about an opponent.

`abstraction` says what was solved, and `blueprint` holds the result. `exchange` and `declarations`
apply it to real cards. `likelihood` and `beliefs` turn it into a range for the opponent, `rollouts`
plays deals out by it, and `equity` values a score by its self-play. `exchange_table` and `tables`
print it for people.
"""

from cardsolve._old_pickles import finder

__getattr__ = finder(__name__)  # Old pickles name a module that had this name.

"""The states of play. They are defined beside the two-hand ones, since one engine runs both."""

from cardsolve.piquet._rules.several import Count, Deal, Game, Rules, View

__all__ = ["Count", "Deal", "Game", "Rules", "View"]

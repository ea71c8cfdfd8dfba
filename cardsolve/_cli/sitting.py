"""The loop that plays every game in the terminal."""

import sys
from collections.abc import Callable

from cardsolve._cli.output import progress_bars
from cardsolve._core.display import Prose, printable
from cardsolve._core.errors import InputError
from cardsolve._sitting.table import Question, State, Table

_UNDO, _QUIT = "undo", "quit"
_COMMANDS = """\
hint  shows the advice.
undo  takes back your last decision, and all that followed it.
quit  stops. The game is saved, and --resume goes on with it."""


def _typed(question: Question) -> str:
    try:
        return input(f"Choose {question.choices} (or hint, undo, help, quit): ").strip()
    except EOFError:
        return _QUIT


def _ask(question: Question, hinting: bool) -> str:
    """Prompt until the reply is an action, undo or quit."""
    # A script has a line for every turn, so only a person is spared a forced one.
    if question.only and (question.formality or sys.stdin.isatty()):
        return question.only
    print(question.position)
    typed = "hint" if hinting else ""
    while True:
        word = typed.lower()
        if word in (_UNDO, _QUIT, "exit"):
            return _UNDO if word == _UNDO else _QUIT
        if word in ("hint", "?"):
            with progress_bars():
                hint = question.hint()
            print(hint)
        elif word == "help":
            print(Prose(question.help).as_text(), _COMMANDS, sep="\n")
        elif typed:
            try:
                return question.read(typed)
            except InputError as error:
                print(f"{printable(error)}.")
        typed = _typed(question)


def _undo(table: Table[State], states: list[State]) -> None:
    """Go back to the last turn at which the user had a choice."""
    for at in reversed(range(len(states) - 1)):
        question = table.question(states[at])
        if question and not question.only:
            del states[at + 1 :]
            print("Your last decision is taken back.")
            print(table.greeting(states[-1]))
            return
    print("You have made no decision to take back.")


def sit(table: Table[State], states: list[State], save: Callable[[str], None], hints: bool) -> bool:
    """Play on from the last of some states, saving each step. Return whether the game ended."""
    print(table.greeting(states[-1]))
    while True:
        save(table.text(state := states[-1]))
        if table.is_over(state):
            return True
        if question := table.question(state):
            action = _ask(question, hints)
        else:
            with progress_bars():
                action = table.answer(state)
        if action == _QUIT:
            print()
            return False
        if action == _UNDO:
            _undo(table, states)
            continue
        states.append(table.after(state, action))
        for line in table.news(state, states[-1]):
            print(line)

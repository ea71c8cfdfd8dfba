"""What every command checks before it starts, and how every command reports a failure."""

import itertools
import sys
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from typer.core import TyperCommand, TyperGroup

from cardsolve._answers import Error
from cardsolve._cli.output import print_json
from cardsolve._core.display import printable
from cardsolve._core.errors import CardsolveError, InputError
from cardsolve._core.memory import explaining_resource_errors

# The parameters that name a file to read, and a file to write, in any command.
_READ = "name", "file", "table", "base", "policy", "blueprint", "function", "resume"
_WRITTEN = "out", "values", "checkpoint", "record", "export", "plot"
_BAD_INPUT = 2


class _File(NamedTuple):
    flag: str
    path: Path
    written: bool


def _files(given: dict[str, Any]) -> list[_File]:
    files = []
    for name in *_READ, *_WRITTEN:
        if (path := given.get(name)) is not None:
            if name == "function":  # Its value is FILE.py:NAME.
                path = path.rpartition(":")[0]
            flag = "the game" if name == "name" else f"--{name}"
            files.append(_File(flag, Path(path), name in _WRITTEN))
    return files


def _check_files(given: dict[str, Any]) -> None:
    """Refuse a file to write that cannot be written, or that another option names too."""
    files = _files(given)
    if not any(file.written for file in files):
        return
    from cardsolve._core.filesystem import check_writable, same_file

    for file in files:
        if file.written:
            check_writable(file.path)
    for first, second in itertools.combinations(files, 2):
        if second.written and same_file(first.path, second.path):
            raise InputError(
                f"{first.flag} and {second.flag} name the same file, {second.path}, so "
                "one would destroy the other; name a different file"
            )


def _check_repeats(typed: list[Any]) -> None:
    """Refuse an option that takes one value and is typed twice. Typer would keep just the last."""
    for option, times in Counter(typed).items():
        if times > 1 and not (option.multiple or option.is_flag):
            raise InputError(f"{option.opts[0]} takes one value, and is given {times} times")


def _flags_without_types(parameters: list[Any]) -> list[Any]:
    """Some versions of Typer put <bool> after a flag in help, as if it took a value."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


class Command(TyperCommand):
    """A command that checks its options and its files before it does any work."""

    def get_params(self, ctx: Any) -> list[Any]:
        return _flags_without_types(super().get_params(ctx))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        left_over = super().parse_args(ctx, args.copy())  # Parsing empties the list.
        _, _, typed = self.make_parser(ctx).parse_args(args)
        _check_repeats(typed)
        return left_over

    def invoke(self, ctx: Any) -> Any:
        _check_files(ctx.params)
        return super().invoke(ctx)


class Group(TyperGroup):
    """The commands of one game."""

    def get_params(self, ctx: Any) -> list[Any]:
        return _flags_without_types(super().get_params(ctx))


class Program(Group):
    """The whole program. With --json, any failure is also printed as an object."""

    _as_json = False

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        self._as_json = "--json" in args
        try:
            return super().parse_args(ctx, args)
        except Exception as error:
            self._print_usage_error(error)
            raise

    def invoke(self, ctx: Any) -> Any:
        try:
            with explaining_resource_errors():
                return super().invoke(ctx)
        except BrokenPipeError:  # The reader, such as `head`, has stopped. Typer ends quietly.
            raise
        except (CardsolveError, OSError, MemoryError) as error:
            cause = "there is not enough memory" if isinstance(error, MemoryError) else str(error)
            if self._as_json:
                print_json(Error(cause))
            print(f"error: {printable(cause)}", file=sys.stderr)
            sys.exit(_BAD_INPUT)
        except Exception as error:
            self._print_usage_error(error)
            raise

    def _print_usage_error(self, error: Exception) -> None:
        """Print one of Typer's own errors as JSON. Typer goes on to print it as text.

        They are known by a method, since their class differs between Typer's versions.
        """
        if self._as_json and hasattr(error, "format_message"):
            print_json(Error(error.format_message()))

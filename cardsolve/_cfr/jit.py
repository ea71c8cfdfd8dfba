"""The decorators that compile code with Numba, and the notice that explains the wait.

A *kernel* is called from Python, and cached on disk. A *helper* is called only from compiled code.
"""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from cardsolve._cfr.kernel_cache import digest_of, forgive_damage
from cardsolve._core import progress
from cardsolve._core.errors import CardsolveError

Function = TypeVar("Function", bound=Callable[..., Any])

# No kernel allocates. Without reference counts, threads that share an array never contend for it.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_TESTED_NUMBAS = {(0, minor) for minor in range(61, 69)}  # For `_helper_compiler`.

_log = logging.getLogger("cardsolve")
_functions: dict[int, Any] = {}  # By id: every kernel and helper that has been imported.


def _helper_compiler() -> type:
    """A compiler that leaves a helper as unoptimised LLVM code, which shortens a first run.

    Numba optimises each function, and makes machine code for it, together with all that it calls. A
    helper that is ten calls deep goes through that ten times. But helpers are never called from
    Python, so it is enough to do the work once, in the kernel.

    This leans on parts of Numba that are not public, so it is used only with the versions that it
    has been tested on. Any other compiles in the usual way, to the same results.
    """
    from numba.core import codegen, compiler

    class UnfinishedLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
        def _optimize_functions(self, _module: Any) -> None:
            """The kernel will do it."""

        def finalize(self) -> None:
            for library in dict.fromkeys(self._linking_libraries):
                self._final_module.link_in(library._get_module_for_linking(), preserve=True)
            self._finalized = True

    class HelperCompiler(compiler.Compiler):  # type: ignore[misc]
        def compile_extra(self, function: Any) -> Any:
            context = self.state.targetctx  # This compilation's own copy.
            self.state.library = UnfinishedLibrary(context.codegen(), function.__qualname__)
            # The entry point is only used as a key. Any builtin will do, if no other has it.
            context.get_executable = lambda *_: [].clear
            return super().compile_extra(function)

    return HelperCompiler


_HELPER_OPTIONS: dict[str, Any] = dict(_OPTIONS)
if numba.version_info.short in _TESTED_NUMBAS:
    _HELPER_OPTIONS["pipeline_class"] = _helper_compiler()


def kernel(function: Function) -> Function:
    """Compile `function` on first use, free of the GIL, and cache the code where possible.

    There is no fast-math, so a kernel gives the same bits on every processor. A kernel must not
    be recursive: Numba's cache would crash the second process that used it.
    """
    if numba.config.DISABLE_JIT:
        return cast(Function, _refuse_to_interpret)
    # Numba files cached code by qualified name, so a digest in the name makes it notice an edit to
    # any function or constant that the kernel takes from another file.
    function.__qualname__ += "_" + digest_of(Path(function.__code__.co_filename))
    try:
        compiled = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    except RuntimeError:  # No folder can be written, so each process compiles for itself.
        compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    forgive_damage(compiled)
    _functions[id(function)] = function
    return cast(Function, compiled)


def _refuse_to_interpret(*_: object) -> None:
    raise CardsolveError("cardsolve's kernels run only when compiled; unset NUMBA_DISABLE_JIT")


def inlined(function: Function) -> Function:
    """Compile a short helper once, and have LLVM inline it at every call."""
    _functions[id(function)] = function
    return cast(Function, register_jitable(forceinline=True, **_HELPER_OPTIONS)(function))


def helper(function: Function) -> Function:
    """Compile a larger helper, which kernels call."""
    _functions[id(function)] = function
    return cast(Function, register_jitable(forceinline=False, **_HELPER_OPTIONS)(function))


def as_helper(compiled: Function) -> Function:
    """A kernel's code, for another kernel to call. That compiles sooner than calling the kernel."""
    return cast(Function, helper(getattr(compiled, "py_func", compiled)))


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the wait when a kernel is missing from Numba's cache, and shows its progress.

    It hears the host program's compilations too, so it assumes nothing of what is compiled.
    """

    def __init__(self) -> None:
        self._begun: set[int] = set()
        self._kernel: int | None = None  # Its helpers compile within it. Numba does one at a time.

    def on_start(self, started: Any) -> None:
        if (function := _compiled_in(started)) not in _functions:
            return
        if not self._begun:
            _log.info("Compiling the solver for this kind of task. Later runs skip this.")
        self._begun.add(function)
        self._kernel = self._kernel or function
        # There is no fraction: which kernels a task needs is known only as it calls them.
        progress.report_compiling(0.0, f"function {len(self._begun)}")

    def on_end(self, ended: Any) -> None:
        if _compiled_in(ended) == self._kernel:
            self._kernel = None
            progress.report_compiling(1.0, "")


def _compiled_in(compilation: Any) -> int:
    """The id of the Python function that one of Numba's events is about."""
    return id(getattr(compilation.data.get("dispatcher"), "py_func", None))


event.register("numba:compile", _CompileNotice())

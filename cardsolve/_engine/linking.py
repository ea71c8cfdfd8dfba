"""Compile a helper only as far as its kernels need, which shortens a first run.

Numba optimises each function, and makes machine code for it, together with all that it calls. A
helper that is ten calls deep goes through that ten times. But helpers are never called from Python,
so it is enough to keep each as unoptimised LLVM code, and to do the work once, in the kernel.

This leans on parts of Numba that are not public. So it is used only from the oldest version that
it has been tested with to the newest. Any other compiles in the usual way, to the same results.
"""

from typing import Any

import numba

_TESTED = {(0, minor) for minor in range(61, 69)}


def _helper_compiler() -> type:
    """Numba's compiler, stopped short. Only this function may touch Numba's private parts."""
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


def helper_options() -> dict[str, Any]:
    """What to add to the options of a function that only compiled code calls."""
    return {"pipeline_class": _helper_compiler()} if numba.version_info.short in _TESTED else {}

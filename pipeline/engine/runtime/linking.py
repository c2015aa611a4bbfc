"""Compiles the functions that a kernel calls only as far as they must be, to be linked into it.

Left to itself, Numba optimises each function with all that it calls, and makes machine code of it. So a
function that lies five calls deep is optimised six times, and five lots of its machine code are never run.
Here that is done once, for the kernel that Python calls, which halves the wait.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

from pipeline.engine.runtime.kernel import NOT_INLINED


class CalleeCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _CalleeLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.is_inlined = function not in NOT_INLINED
        return super().compile_extra(function)


class _CalleeLibrary(JITCodeLibrary):  # type: ignore[misc]
    is_inlined: bool

    def add_ir_module(self, module: Any) -> None:
        """With Numba's own option to inline, a callee is compiled twice: for callers with it, and not."""
        for function in module.functions:
            if self.is_inlined and not function.is_declaration:
                function.attributes.add("alwaysinline")
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> Any:
        """Numba asks for this only to tell machine code of its Python objects, and a callee has neither."""
        return SimpleNamespace(set_env=lambda name, environment: None)

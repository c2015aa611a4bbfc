"""Compiles the functions that a kernel calls only to unoptimised LLVM IR, ready to be linked into it.

By default, Numba optimises each function together with everything that it calls, and generates machine code
for it. So a function five calls deep is optimised six times, and five copies of its machine code never run.
Here both steps happen once, for the kernel that Python calls, which halves the compile time.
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
        """Mark inlined functions in the IR. Numba's own inlining option would compile a callee twice."""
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
        """Return a stub. Numba uses this to link machine code to Python objects, and a callee has neither."""
        return SimpleNamespace(set_env=lambda name, environment: None)

"""Runs kernels, either compiled by Numba or interpreted by Python, and allocates their buffers.

The modules, in reading order:

- `kernel`: the decorators that mark a function as a kernel.
- `backend`: the three ways to run a kernel.
- `allocators`: the buffers for each backend.
- `cancellation`: stops a kernel after a time limit or Ctrl-C.
- `cache`: the folder that holds compiled code.
- `notices`: tells the user about the wait for compiling.
- `compiler`: compiles, caches and calls kernels. It relies on `linking`, `spans` and `wide_type`, which
  extend Numba. Only these four import Numba.
"""

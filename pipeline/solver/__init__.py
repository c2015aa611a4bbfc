"""Turns puzzles into rows. Other layers import only the names that `__init__.pyi` lists.

There are three entry points. Each sends a `Request` to a `Solver`, and `columns/` turns the result into rows.

plan.py            a job: `make_plan` chooses one of the `methods/`, and the `Plan` builds its solver
puzzle_lists.py    any list of puzzles, which `batches.py` groups so that they share tables
single_puzzle.py   one puzzle: `solve` and `difficulty`. `hints.py` has `hint`

Names are imported on first use, so that `solve` does not wait for Arrow, nor a report for the kernels.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

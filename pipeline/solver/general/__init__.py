"""Drives the kernels of `engine.general`, which solve hands under any rules but do not count solutions.

solver.py    `GeneralSolver`, the interface that the rest of the solver uses
queries.py   one function for each question that the kernels can answer
retries.py   runs a kernel until it succeeds, growing its buffers and retrying as necessary
costs.py     time and size estimates, and the choice of algorithm and table depth
"""

"""The solver: kernels that count and list cores, and the Python that drives them.

docs/architecture.md explains how the modules fit together.
"""

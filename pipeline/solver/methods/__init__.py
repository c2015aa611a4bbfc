"""The methods of computing a job, one per module.

`base.py` has their interface, and `plan.METHODS` lists them. docs/architecture.md says when each is used, and
how much faster it is than the alternative. CONTRIBUTING.md says how to add one.
"""

"""The kernels that solve and count: arrays in, arrays out.

The parts, in reading order:

- `runtime`: runs a kernel compiled or interpreted, and allocates its buffers.
- `tables`: exact arithmetic, and tables of the values that each small multiset of cards can make.
- `search`: counts and lists the solutions of one hand at a time, using those tables.
- `by_value`: counts the solutions of all hands of a size at once.
- `general`: solves games that have no cores, such as those with house operations or negative numbers.
- `output`, `text`: the verdicts and counts that solvers return, and solutions as postfix tokens and as text.

docs/game.md defines core, idle group and leftover. Throughout the engine, `n, d` and `m, e` are the numerator
and denominator of a value, and `first` and `end` bound a half-open range.
"""

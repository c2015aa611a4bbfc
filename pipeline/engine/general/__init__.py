"""The general solver, for games without cores: see `Rules.cause_of_no_cores`.

Its main method is a forward search, by dynamic programming over the subsets of a hand. Each subset has a
*table* of every value that its cards make. A table is filled from each split of the subset in two, and then
with whatever `!`, `√` and a sign make of those values, until nothing is new. With roots and factorials, the
table of {4} is 4, 2 and 24, and that of {4 4} has 26 = 24+2.

A value keeps its best *derivation*: an operation and its operand values. So the expression 4!+√4 can be
reconstructed from the 26 afterwards.

Large subsets have too many values for tables. A backward search from the target avoids those tables, and
solves the largest hands. First misses and bare verdicts use it too, and need no derivations.

The modules, in reading order:

- `store`: the tables and the derivations.
- `puzzles`: the kernels' inputs, and iteration over subsets and splits.
- `forward_search`: the kernel that fills the tables.
- `reconstruction`: turns derivations into postfix tokens.
- `bitsets`: proves cheaply that a large subset makes most small whole numbers.
- `backward_search`: decides one target. `inverses` computes the values that it requires, `matches` looks them
  up, and `house_operations` extends it to the house rules.
- `verdicts`: the kernels that only ask which whole numbers a hand makes.
"""

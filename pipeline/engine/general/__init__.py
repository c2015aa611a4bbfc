"""The general solver, for games without cores: those with house operations, or with negative numbers.

It goes forward. Each part of a hand has a *table* of every value that its cards make. A table is filled from
each way to split the part in two, and then with whatever `!`, `√` and a sign make of those values, until
nothing is new. With roots and factorials, the table of {4} is 4, 2 and 24, and that of {4 4} has 26 = 24+2.

A value remembers its best *way*: the operation, and the values that it took. So the expression 4!+√4 can be
read back from the 26 afterwards. `hands` has what is asked, `store` the tables, and `combining` the kernel.

A `first_miss` and bare `verdicts` need no ways, and no tables for large parts. `windows` shows most of what
those make, and `needs` decides the rest by `undoing` operations, with `house_needs` for the house's. Needs
also solve `large_hands`, where they have ways, and `meetings` makes a solution of those.
"""

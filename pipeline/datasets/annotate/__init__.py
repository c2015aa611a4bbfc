"""`annotate`: the census's columns, and verdicts on answers, added to a user's own table.

`layout` finds the puzzles among the table's `cells`, and the `annotator` solves them, in `windows` of many
rows, and marks `repeats`. `frame` is the function for Python.
"""

"""`annotate`: the census's columns, and verdicts on answers, added to a user's own table.

`layout` finds the puzzles among the table's `cells` or in its `prompts`, each under its `row_rules`. The
`annotator` solves them, in `windows` of many rows, and notes `repeats`. Answers go through `spreading` if
they come in lists, then `marking`, and into the `summary`. `frame` is the function for Python.
"""

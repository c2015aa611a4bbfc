"""`annotate`: adds the census's columns, and verdicts on answers, to a user's table.

`layout` reads each row's puzzle, using `fields` and `row_rules`. `annotator` solves the puzzles in large
`windows` of rows and flags `duplicates`. `answers` judges the answers, and `summary` aggregates the verdicts.
`frame` is the Python API.
"""

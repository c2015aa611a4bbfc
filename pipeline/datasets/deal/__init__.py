"""`deal`: puzzles drawn at random, for a dataset or a worksheet.

`sources` reads which puzzles may be drawn, `from_run` or `from_game` draws them in the random `order` of a
seed, and `output` writes them with any `wording` that they need. `frame` is the function for Python.
"""

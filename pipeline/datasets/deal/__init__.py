"""`deal`: draws puzzles at random, for a dataset or a worksheet.

`sources` decides which puzzles may be drawn, and `exclusions` removes those in the user's tables. `from_run`
or `from_game` draws them, using the seeded `randomness`. `output` writes them, with prompts or as a worksheet
from `presentation`. `frame` is the Python API.
"""

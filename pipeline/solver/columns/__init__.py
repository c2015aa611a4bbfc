"""Computes the columns that `game/columns.py` declares. `rows.CALCULATORS` has an entry for each."""

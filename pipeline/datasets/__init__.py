"""Tools for building datasets: `deal` draws puzzles, and `annotate` adds columns to a table of them."""

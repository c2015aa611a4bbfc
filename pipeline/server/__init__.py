"""The `serve` command: an HTTP API, and rooms where players race to solve a hand. See docs/server.md.

Solving, parsing and judging are all left to lower layers. The main process does library look-ups, judges
answers and runs the rooms. Anything that may be slow runs in a worker process.
"""

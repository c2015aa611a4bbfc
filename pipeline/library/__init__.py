"""Answers for apps and datasets: exports of a run, lookups, dealt puzzles and annotated tables."""

"""Rates how hard a hand is for people. docs/difficulty.md explains the model."""

from pipeline.rating.easiest import compared_solutions, easiest_first
from pipeline.rating.model import LEVELS, Rating, rate

__all__ = ["LEVELS", "Rating", "compared_solutions", "easiest_first", "rate"]

"""Computes the statistics for the reports. Nothing here depends on a language or on markup.

Start at size_stats.py, which reads the rows of one size once and feeds them to the other modules.
"""

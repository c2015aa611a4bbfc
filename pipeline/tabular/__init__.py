"""Reads and writes users' table files: CSV, TSV, JSON, JSON Lines, xlsx and Parquet."""

"""The run folder: its manifest, its shards and their columns. No other package knows the layout."""

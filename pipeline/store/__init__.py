"""The run folder: its manifest, its shards and their columns. Only this package knows its layout."""

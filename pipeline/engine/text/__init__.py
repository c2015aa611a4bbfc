"""The two forms of a solution: `postfix` defines its compact tokens, and `writer` turns those into text."""

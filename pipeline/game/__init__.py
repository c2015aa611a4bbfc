"""The game itself: cards, rules, expressions and a reference solver. Plain Python, no I/O."""

# Every six-card hand, for 24.
cards: 1-13
sizes: 6

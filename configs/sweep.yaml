# Every four-card hand, for each target from 1 to 100. Is 24 special?
cards: 1-13
sizes: 4
targets: 1-100   # a row for each hand and target

# Every hand of four to seven cards, for each target from 1 to 1,000. Why 24?
cards: 1-13
sizes: 4-7
targets: 1-1000
solutions: 0   # counts only, as there are 77 million rows

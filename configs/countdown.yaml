# The numbers round of Countdown: six tiles, and every target from 100 to 999.
cards: {1-10: 2, 25: 1, 50: 1, 75: 1, 100: 1}   # a deck: cards, and the copies of each
sizes: 6
targets: 100-999
rules:
  fractions: false
  negatives: false
  use_all: false

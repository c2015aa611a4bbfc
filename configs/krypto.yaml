# Krypto: five cards make a sixth, in whole numbers.
# Every hand of 1 to 25 is included, however rare it is in a Krypto deck.
cards: 1-25
sizes: 5
targets: 1-25
rules: {fractions: false, negatives: false}
count_distinct: false

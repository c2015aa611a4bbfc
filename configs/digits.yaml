# The first number that each set of four different digits cannot make.
# Project Euler 93 asks which set gets furthest.
cards: {1-9: 1}    # one copy of each
sizes: 4
first_miss: true   # adds the smallest positive whole number that each hand cannot make

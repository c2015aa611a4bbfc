# Which four different digits make the longest run of numbers 1, 2, 3 and so on? Project Euler 93 asks that.
cards: {1-9: 1}    # one copy of each
sizes: 4
first_miss: true   # adds the least number that a hand cannot make, whatever the targets are

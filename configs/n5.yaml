# Every five-card hand, for 24. This main job explains every config key.
# Only cards and sizes are required. The other keys are shown with their defaults.

cards: 1-13            # a range, a list such as [A, 2-10, J, Q, K], or a deck such as {1-13: 4}
sizes: 5               # cards in a hand: a number, a range or a list
targets: 24            # the numbers to make: a number, a range or a list

rules:
  operators: "+-*/"    # keep the quotes
  fractions: true      # false: every step is a whole number
  negatives: true      # false: no step is below zero
  use_all: true        # false: any part of the hand will do
  # The house rules are signs, powers, factorials, roots, joins and faces: see `census24 run --help`.

solutions: 1           # how many to store per row: 0, a number, or all
# count_distinct: true # false: do not count solutions, which allows 12 cards
count_paths: false     # true: count the ways in which a brute-force search reaches the target
difficulty: false      # true: add a difficulty score and a level
# nearest: false       # true: add the nearest whole number that each hand makes
# first_miss: false    # true: add the smallest positive whole number that each hand cannot make

lang: en               # the language of the reports: en or zh
workers: auto          # one for each core, or fewer if memory is short

# name: n5             # by default, this file's name
# output: data/n5      # by default data/<name>, relative to the working directory
# reports: reports/n5  # by default reports/<name>
# exports: []          # answer libraries to write: see the example app

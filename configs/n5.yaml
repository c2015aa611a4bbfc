# The main job: every five-card hand, for 24. Run it with
#     python -m pipeline run configs/n5.yaml
# Only cards and sizes are required. The other keys are shown with their defaults.

cards: 1-13            # a range, a list such as [A, 2-10, J, Q, K], or a deck such as {1-13: 4}
sizes: 5               # cards in a hand: a number, a range or a list
targets: 24            # likewise

rules:
  operators: "+-*/"    # keep the quotes
  fractions: true      # false: every step is a whole number
  negatives: true      # false: no step is below zero
  use_all: true        # false: any part of the hand will do
  # House rules are signs, powers, factorials, roots, joins and faces: see docs/game.md.

solutions: 1           # stored for each row: 0, a number, or all
# count_distinct: true # false: solvability only, which reaches 12 cards
count_paths: false     # true: add the raw count of the classic recursive solver
difficulty: false      # true: add a score and a level
# nearest: false       # true: add the nearest whole number that each hand makes
# first_miss: false    # true: add the least number above 0 that each hand cannot make

lang: en               # of the reports: en or zh
workers: auto          # one for each core, or fewer if memory is short

# name: n5             # the file's name
# output: data/n5      # data/<name>, from the working directory
# reports: reports/n5  # reports/<name>
# exports: []          # answer libraries to write: see configs/app.yaml

# The classic game: four cards for 24, with all solutions and difficulty levels.
# The example n5 explains every key.
cards: A-K          # the same as 1-13; a range has as many copies of each card as a hand can hold
sizes: 4
solutions: all      # adds the column `solutions`: one answer for each distinct solution
count_paths: true   # adds `n_paths`
difficulty: true    # adds `difficulty` and `level`

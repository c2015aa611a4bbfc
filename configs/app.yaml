# A puzzle app's own game, and the files that it ships. `run` writes whichever are missing or out of date.
cards: 1-10
sizes: 4
rules:
  fractions: false
solutions: all
difficulty: true      # for levels, and for packs in order
lang: zh              # of the library's messages and of the reports

exports:              # each takes any flag of `export` as a key
  - to: app/answers.lua           # every hand, with the checker, the solver and hints
  - to: app/answers.sqlite
  - to: app/hard.js               # a level pack
    level: [hard, expert]
    data_only: true

# Answer libraries for a puzzle app, in Lua, SQLite and JavaScript.
# `run` writes any file under `exports` that is missing or out of date.
cards: 1-10
sizes: 4
rules:
  fractions: false
solutions: all
difficulty: true      # rate each hand from easy to expert
lang: zh              # the language of messages and reports: zh or en

exports:              # each entry takes the flags of `census24 export` as keys
  - to: app/answers.lua           # every hand, with the checker, the solver and hints
    easiest_first: true           # so that the first solution is the one to show a player
  - to: app/answers.sqlite
    easiest_first: true
  - to: app/hard.js               # a level pack: only the harder hands, and no checker or solver
    level: [hard, expert]
    data_only: true
    easiest_first: true

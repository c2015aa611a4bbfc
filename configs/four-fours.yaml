# Four fours: make each number from 1 to 100 with exactly four 4s.
cards: {4: 4}
sizes: 4
targets: 1-100
rules: {powers: true, factorials: true, roots: true, joins: true}
nearest: true

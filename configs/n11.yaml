# Every eleven-card hand, for 24. Add --dry-run to see how long it will take on your machine.
# If it is stopped, the same command carries on.
cards: 1-13
sizes: 11

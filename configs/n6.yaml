# Every six-card hand, for 24. Keys that are left out take the defaults in configs/n5.yaml.
cards: 1-13
sizes: 6

# Make 10 from the four digits of a ticket or a number plate.
cards: 0-9     # 0 is a card like any other; `deals` counts the 10,000 orders of the digits
sizes: 4
targets: 10

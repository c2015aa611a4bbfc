# Every ten-card hand, for 24.
# Add --dry-run to estimate the time on your machine. To resume, run the same command again.
cards: 1-13
sizes: 10

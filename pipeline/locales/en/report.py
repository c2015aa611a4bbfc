"""The English text of the reports."""

REPORT = {
    # The summary, and labels that the page shares with it
    "job": "Cards: {cards}. Hand {n_sizes|size|sizes}: {sizes}. {n_targets|Target|Targets}: {targets}.",
    "total_distinct": "The census finds {count|# distinct solution|# distinct solutions} in all.",
    "solvability": "Solvability",
    "deals_note": (
        "The share of hands counts each hand once. The share of deals weights each hand by the number of "
        "ways to deal it."
    ),
    "table_capped": "The table shows the first {shown} of the {count} targets. summary.json has them all.",
    "size": "Hands of {cards}",
    "title_with_size": "{title} ({cards})",
    "n_cards": "Cards",
    "target": "Target",
    "hand": "Hand",
    "hands": "Hands",
    "rows": "Count",
    "share": "Share",
    "solvable": "Solvable",
    "unsolvable": "Unsolvable",
    "of_hands": "Of hands",
    "of_deals": "Of deals",
    "needs_fractions": "Needs fractions",
    "one_solution": "One solution",
    "n_distinct": "Distinct solutions",
    "n_paths": "Paths",
    "solution": "A solution",
    "distribution": "Distribution of distinct solutions",
    "most_solutions": "Most solutions",
    "count": "{count|There is only one|There are # in all}.",
    "count_none": "There are none.",
    "capped": "There are {count} in all, of which {shown|# is|# are} shown.",
    # Small words and punctuation
    "hand_kind": "hands",
    "hand_unit": "hand",
    "puzzle_kind": "puzzles",
    "puzzle_unit": "puzzle",
    "space": " ",
    "comma": ", ",
    "separator": "; ",
    "card_separator": " ",
    "and": "{names} and {last}",
    "and_others": "{names} and {count} others",
    "or": " or ",
    "cards": "{count|# card|# cards}",
    "the_hand": "{hand}",
    # The page header
    "census": "An exact census",
    "headline": "Making {targets} from {cards}",
    "headline_many": "Making {count} targets from {cards}",
    "lead": "Of {whole} {kind}, exactly {part|# is|# are} solvable.",
    "lead_all": "{whole|There is only one {unit}, and it|There are # {kind}, and every one} is solvable.",
    "lead_none": "{whole|There is only one {unit}, and it is not|There are # {kind}, and none is} solvable.",
    "bounds": "“Unsolvable” means that there is no solution within the game's limits: {bounds}.",
    "bound_powers": "a power must be rational, with a numerator and denominator of at most 1,000,000",
    "bound_factorials": "factorials apply only to 0–9",
    "bound_roots": "a square root must be rational",
    "tile_of_hands": "Share of {kind} solvable",
    "tile_of_deals": "Share of deals solvable",
    "findings": "What the census shows",
    "nav_findings": "Findings",
    "nav_rules": "Rules",
    # Charts
    "share_solvable": "Share solvable",
    "mean_solutions": "Mean distinct solutions",
    "is_solvable": "{value} solvable",
    "on_average": "{value} solutions on average",
    "ask_solvable": "How many {kind} are solvable?",
    "counted": "Weighting",
    "deals_help": (
        "{of_hands} of {kind} are solvable. The share of deals is higher, at {of_deals}, because the hands "
        "that are dealt more often tend to be easier."
    ),
    "deals_hurt": (
        "{of_hands} of {kind} are solvable. The share of deals is lower, at {of_deals}, because the hands "
        "that are dealt more often tend to be harder."
    ),
    "deals_same": "{of_hands} of {kind} are solvable, and the share of deals is the same.",
    "ask_sizes": "Do more cards help?",
    "cards_in_hand": "Cards in the hand",
    "sizes_change": "With {few}, {first} of {kind} are solvable. With {many}, {last} are.",
    "sizes_sure": "In this census, every {unit} with at least {cards} is solvable.",
    "choose_size": "Choose the number of cards",
    "with_cards": "With {cards}",
    "measure_changes": (
        "The measure depends on the number of cards. With {by_share}, the rankings use the share solvable. "
        "With {by_mean}, nearly every {unit} is solvable, so they use the mean number of solutions."
    ),
    "ranked_by_mean": "Nearly every {unit} is solvable, so this chart compares the mean number of solutions.",
    "ask_targets": "Which targets are easiest?",
    "easiest_target": "The easiest {names|target is|targets are} {names}, {names|at|tied at} {value}.",
    "hardest_target": "The hardest {names|is|are} {names}, {names|at|tied at} {value}.",
    "easiest": "Easiest",
    "hardest": "Hardest",
    "tied_targets": "{count} more",
    "targets_flagged": (
        "The chart labels the easiest and the hardest target, or the lowest of those that tie."
    ),
    "targets_pooled": "Each small dot is the average of up to {step} neighbouring targets.",
    "ask_24": "Is 24 special?",
    "by_share": "the share of hands that make it",
    "by_mean": "the mean number of solutions",
    "24_best": "Yes. Measured by {measure}, it is the easiest target.",
    "24_tied": "No. Measured by {measure}, it is one of {count} targets that tie for easiest.",
    "24_peak": "Somewhat. Measured by {measure}, it is easier than its neighbours, but not the easiest.",
    "24_plain": "No, not when measured by {measure}.",
    "24_rank": "It is ranked {rank} out of {targets}, at {value}.",
    "24_rank_tied": "It shares rank {rank} out of {targets}, at {value}.",
    "24_neighbours": "The figure for its {count|neighbour|neighbours} ({near}) is {value}.",
    "24_last": "Every larger target is harder.",
    "24_made_less_often": (
        "Measured by the share solvable instead, the easiest {names|target is|targets are} {names}, "
        "{names|at|tied at} {value}."
    ),
    "ask_targets_made": "Which hands make the most targets?",
    "ask_targets_made_by_one": "How many targets does the hand make?",
    "targets_made": "Number of targets made",
    "made": "Targets",
    "best_hands": "Best",
    "worst_hands": "Worst",
    "tied_hands": "{count|# more hand|# more hands}",
    "targets_of": "{part} of the {whole} targets",
    "targets_of_all": "every target",
    "targets_of_none": "none of the targets",
    "made_all": "Of the {hands} hands, {count} ({share}) {count|makes|make} every target.",
    "made_most": (
        "No hand makes every target. The {count|best hand is|# best hands, such as} {hand}, "
        "{count|which makes|each make} {made}."
    ),
    "made_fewest": (
        "The {count|worst hand is|# worst hands, such as} {hand}, {count|which makes|each make} {made}."
    ),
    "made_by_only_hand": "The hand {hand} makes {made}.",
    "made_by_each_hand": "The hands are tied: each makes {made}.",
    "made_note": "Among hands that tie, the table lists those with the lowest cards first.",
    "ask_counts": "How many solutions are there?",
    "share_of_rows": "Share of {kind}",
    "counts": "Among solvable {kind}, the median number of solutions is {median}, and the maximum is {most}.",
    "counts_one": "Of all {kind}, {count} ({share}) {count|has|have} exactly one solution.",
    "counts_none": "The orange column shows the unsolvable {kind}.",
    "counts_tail": "The grey column combines all counts of {low} or more.",
    "counts_without_none": "The chart leaves out the {count} unsolvable {kind}.",
    "ask_cards": "Which cards help, and which hurt?",
    "card_held": "Card in the hand",
    "best_card": "The best {names|card|cards} to hold {names|is|are} {names}, {names|at|tied at} {value}.",
    "worst_card": "The worst {names|is|are} {names}, {names|at|tied at} {value}.",
    "cards_note": "Each column covers the hands that contain that card.",
    "cards_below": "Orange columns are below that.",
    "overall": "The overall figure is {value}.",
    "cards_banded": "Cards are grouped into ranges of {width}, and each range is treated as one card.",
    "ask_pairs": "Which pairs go well together?",
    "one_card": "One card",
    "other_card": "Another card",
    "best_pair": "The best {names|pair is|pairs are} {names}, {names|at|tied at} {value}.",
    "worst_pair": "The worst {names|is|are} {names}, {names|at|tied at} {value}.",
    "pairs_note": "Each cell covers the hands that contain both cards.",
    "pairs_diagonal": "The diagonal shows two of a kind.",
    "pairs_of_bands": (
        "Each cell covers the hands that contain a card from each of its two ranges. On the diagonal, both "
        "cards come from the same range."
    ),
    "pairs_colours": "Darker cells are easier.",
    "pairs_blank": "A blank cell is a pair that cannot be dealt.",
    "ask_misses": "How far off are the unsolvable {kind}?",
    "distance": "Distance from the target",
    "share_of_unsolvable": "Share of unsolvable {kind}",
    "misses_by_one": "Of the {whole} unsolvable {kind}, {part} ({share}) {part|is|are} off by just 1.",
    "misses_by_one_all": "{whole|The only|Every} unsolvable {unit} is off by just 1.",
    "misses_by_one_none": "{whole|The only|Every} unsolvable {unit} is off by more than 1.",
    "misses_furthest": (
        "The largest distance is {distance}: the closest that the hand {hand} gets to {target} is {nearest}."
    ),
    "misses_note": (
        "The distance is measured from the target to the nearest whole number that the hand can make."
    ),
    "ask_furthest": "What is the first number that a hand cannot make?",
    "furthest_note": "A hand's first miss is the smallest positive whole number that it cannot make.",
    "ask_first_miss": "Which target does a hand miss first?",
    "first_miss": "First miss",
    "share_of_hands": "Share of hands",
    "columns_pooled": "Each column combines up to {step} neighbouring values.",
    "first_miss_only": "The first miss of the hand {hand} is {target}.",
    "first_miss_same": "The first miss of every hand is {target}.",
    "first_miss_highest": "The highest first miss is {target}, for {count|the hand|# hands, such as} {hand}.",
    "first_miss_common": (
        "The most common first {names|miss is|misses are} {names}, {names|for|each for} {share} of hands."
    ),
    "first_miss_common_range": (
        "The most common {names|range|ranges} of first misses {names|is|are} {names}, {names|for|each for} "
        "{share} of hands."
    ),
    "first_miss_never": (
        "{count|One hand makes|Another # hands make} every target, and so {count|has|have} no first miss."
    ),
    "first_miss_note": "Here a hand's first miss is the lowest target in this census that it cannot make.",
    # The index of several runs
    "site_headline": "{count|# census|# censuses, side by side}",
    "the_runs": "The runs",
    "nav_index": "All runs",
    "the_games": "The games",
    "game_name": "Game",
    "game_of_target": "{n_targets|Target|Targets} {targets}; cards {cards}",
    "hand_size": "Size",
    "rows_of_game": "All {kind}",
    "solvable_of_hands": "Hands solvable",
    "solvable_of_deals": "Deals solvable",
    "mean_of_game": "Mean solutions",
    "game_is": "Runs with the same cards, targets and rules count as one game. Each size links to its run.",
    "over_all_targets": "A puzzle is a hand with a target, so shares and means cover all the targets.",
    "mean_note": "The mean counts distinct solutions, and includes unsolvable {kind}.",
    "dash_note": "A dash means that solutions were not counted.",
    "quoted": "“{name}”",
    "ask_games": "Which game is easiest with {cards}?",
    "easiest_game": "The easiest {names|game is|games are} {names}, {names|at|tied at} {value}.",
    "hardest_game": "The hardest {names|is|are} {names}, {names|at|tied at} {value}.",
    "game_shares": "In {name}, the share solvable is {first} with {few} and {last} with {many}.",
    "ask_growth": "How fast does the number of solutions grow?",
    "game_means": (
        "In {name}, the mean is {first} with {few} and {last} with {many}, a factor of {growth} per card."
    ),
    "powers_of_ten": (
        "The scale is logarithmic. A size is left out if it has no solutions, or they were not counted."
    ),
    "ask_rules": "What does a rule change?",
    "no_longer": "without the rule “{rule}”",
    "compared": "“{name}” compared with “{base}”, for hands of {cards}",
    "gained": "Out of {rows|# {unit}|# {kind}}, {count|# becomes|# become} solvable.",
    "lost": "Out of {rows|# {unit}|# {kind}}, {count|# becomes|# become} unsolvable.",
    "unchanged": "The change makes no difference to which {kind} are solvable.",
    "gained_examples": "Now solvable",
    "lost_examples": "Solvable only before the change",
    "some_examples": "{title}, for example",
    "site_footer": "Made by census24. Each run has its own page, with charts and a game.",
    # Lists
    "every_target": "Target by target",
    "nearest_is": "nearest: {nearest}",
    "notable": "Notable {kind}",
    "notable_of": "Notable {kind} with {cards}",
    "more": "{count} more",
    "list_some": "There are {count} in all. This is a random sample of {shown}.",
    "most_note": "Ranked by the number of distinct solutions.",
    "most_tied": "The list leaves out {count|# more {unit}|# more {kind}} with {solutions}.",
    "hardest_by_model": (
        "Ranked by difficulty score. When making 24 from four cards, the score is roughly the number of "
        "seconds that a player needs."
    ),
    # Playing and looking up
    "play": "Play",
    "level": "Level",
    "deal": "Deal",
    "your_answer": "Your answer or steps",
    "results": "Results of your steps",
    "finish_step": "Calculate this step",
    "check": "Check",
    "hint": "Hint",
    "reveal": "Show a solution",
    "erase": "Erase",
    "explore": "Look up a hand",
    "your_cards": "Cards",
    "look_up": "Look up",
    "another": "Random hand",
    "no_script": "The game and the look-up need JavaScript.",
    "no_sample": "This page includes every hand in the census.",
    "sample": "This census is too large to include in full, so the page holds a sample.",
    "sample_hands": "It has {shown} of the {count} hands, drawn at random.",
    "sample_targets": "It has {shown} of the {count} targets.",
    "sample_charts": "The charts and totals cover the whole census.",
    "levels_by_model": (
        "Levels come from a model of people's solving times, calibrated for making 24 from four cards."
    ),
    "levels_by_count": (
        "This run has no difficulty scores, so the level depends on the number of solutions ({levels})."
    ),
    "level_is": "{level}: {meaning}",
    "levels_by_operators": (
        "This run has no difficulty scores or solution counts, so the level depends on what the stored "
        "solution uses ({levels})."
    ),
    "levels_by_fractions": (
        "This run has no difficulty scores, solution counts or solutions, so the level depends on the "
        "numbers that a solution needs ({levels})."
    ),
    "uses_only": "only {symbols}",
    "uses_nothing": "no operator",
    "uses_whole_numbers": "whole numbers only",
    "uses_fractions": "fractions",
    # The rules, in the page footer
    "the_rules": "The rules",
    "game": (
        "Combine the cards with the allowed operators and brackets to make the target exactly. The cards may "
        "be used in any order."
    ),
    "no_division_by_zero": "Division by zero is not allowed.",
    "without_signs": "A minus sign can only subtract one number from another.",
    "without_joins": "Cards cannot be joined to form a longer number.",
    "without_faces": "A is 1, J is 11, Q is 12 and K is 13.",
    "with_signs": "A minus sign may also stand alone, as in −(2 − 5) = 3.",
    "with_powers": "A power, a^b, must be rational, with a numerator and denominator of at most 1,000,000.",
    "with_factorials": "A factorial, a!, can be taken of a whole number from 0 to 9.",
    "with_roots": "A square root, √a or sqrt(a), must be rational, so √2 is not allowed.",
    "with_joins": "One-digit cards can be written side by side as one number, but results cannot.",
    "with_faces": "A is 1, and J, Q and K are each worth {worth}.",
    "negative_cards": "A negative card is written with its sign, as in (−6).",
    "uncounted": "Why solutions are not counted",
    "uncounted_note": (
        "Distinct solutions are not defined for a game with {cause}, so this census does not count them. The "
        "search is still exact and exhaustive, so every “unsolvable” is proven."
    ),
    "cause_house": "operations beyond basic arithmetic",
    "cause_subtraction": "subtraction but no addition",
    "cause_division": "division but no multiplication",
    "cause_negative": "negative cards or targets",
    "deck_unlimited": "{cards} (unlimited copies)",
    "deck_copies": "{cards} ({count|# copy|# copies}{n_cards|| of each})",
    "puzzle_is": "A puzzle is a hand together with a target.",
    "distinct": "What “distinct” means",
    "distinct_same": (
        "Two answers count as the same solution if they differ only in the order or grouping of {nodes}, or "
        "in parts that have no effect on the result. An answer without such parts is called a core, and the "
        "census counts cores."
    ),
    "sum": "a sum",
    "product": "a product",
    "example_same": "These are one solution, because both have the core {core}.",
    "example_different": "These are two solutions, because no other algebra is applied.",
    "footer": "Made by census24 from the run",
}

SCRIPTS = {
    "any": "Any",
    "easy": "Easy",
    "medium": "Medium",
    "hard": "Hard",
    "expert": "Expert",
    "ways": "{count|# solution|# solutions}",
    "more_solutions": "{count|# more solution|# more solutions}",
    "is_solvable_hand": "Solvable",
    "not_stored": "This run stores no solutions.",
    "some_stored": "This page has {shown} of the {count} solutions.",
    "absent": "Not on this page",
    "other_size": "The hands in this census have {sizes|# card|# cards}, but this one has {count}.",
    "other_target": "{target} is not among the targets on this page: {targets}.",
    "other_deck": "This hand cannot be dealt from the cards of this census: {deck}.",
    "not_sampled": "This hand is not in the sample.",
    "solved_here": "This result was computed in your browser, under the same rules.",
    "too_many_to_solve": "This page can solve hands of up to six cards. To solve this one, run:",
    "not_solved_by_rules": "This page cannot search under these house rules. To solve this hand, run:",
    "was_split": "Read as {hand}. If you meant different cards, put spaces between them.",
    "bad_cards": "Type whole numbers or A, J, Q and K, separated by spaces, such as {hand}.",
    "bad_target": "Type a whole number as the target, such as {target}.",
    "too_many_cards": "A hand can have at most {limit} cards.",
    "too_large": "Cards and targets can be at most {limit}, ignoring any minus sign.",
    "no_negative_cards": "These rules allow no negative numbers, so a card must be 0 or more.",
    "nearest": "The nearest number that it can make is {nearest}.",
    "none_near": "It cannot make any whole number within {distance} of the target.",
    "its_first_miss": "Its first miss is {target}.",
    "lowest_miss": "The lowest one that it misses is {target}.",
    "reach": "This hand makes {made} of the {count} targets on this page.",
    "makes": "It makes {targets}",
    "misses": "It misses {targets}",
    "chart_keys": "Chart. Use the arrow keys to step through its values.",
    "never_dealt": "cannot be dealt",
}

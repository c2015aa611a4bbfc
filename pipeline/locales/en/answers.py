"""The English text of the responses to a player's answer or steps."""

CHECKER = {
    "ok": "Correct: that makes {0}.",
    "too_long": "The text is too long: keep it to {0} characters.",
    "empty": "There is no expression: write one with the cards and the operators.",
    "unknown": '"{0}" is not part of an expression: write only numbers, operators and brackets.',
    "no_number": 'A number is missing before "{0}": add one.',
    "no_operator": 'An operator is missing before "{0}": add one.',
    "unfinished": "The expression stops short: end it with a number or a closing bracket.",
    "brackets": "The brackets do not match: close each one with a bracket of its own kind.",
    "bad_fraction": r"A fraction is incomplete: write it as \frac{a}{b}.",
    "operator": '"{0}" is not allowed: use only {1}',
    "sign": '"{0}" cannot be a sign: put it between two numbers.',
    "not_a_card": "{0} is not one of the cards: use {1}.",
    "overused": "{0} is used too often: the cards are {1}.",
    "unused": "Use every card: the answer leaves out {0}.",
    "division_by_zero": "A step divides by zero: divide by something else.",
    "fraction": "A step makes {0}: every step must be a whole number.",
    "negative": "A step makes {0}: no step may be below zero.",
    "wrong_value": "That makes {0}: it must make {1}.",
    "wrong_claim": (
        'The expression makes {0}, but another side of "=" does not: correct that side or remove it.'
    ),
    "no_power": (
        "{0} to the power {1} is not allowed: a power must be a whole number or a fraction, "
        "with no part over a million. 0 takes only exponents above 0, and a negative number only whole ones."
    ),
    "no_factorial": "{0} has no factorial here: take it only of a whole number from 0 to 9.",
    "no_root": "The square root of {0} is not allowed: it must be a whole number or a fraction.",
    "unmarked": r"The answer is not marked: put it between <answer> and </answer>, or in \boxed{}.",
    "in_step": "Step {0} is wrong. {1}",
    "lone_number": "A number alone is not a step: combine it with another.",
    "no_result": 'It has no result: add "= {0}".',
    "not_on_table": "There is no {0} on the table: use {1}.",
    "too_few_on_table": "{0} is used too often: the numbers on the table are {1}.",
    "left_on_table": "The steps leave {0} on the table: go on until one number is left.",
    "wrong_result": 'It makes {0}: write that after "=".',
    "chain": 'The sides of "=" are not equal: end the step at {0}, and start each step afresh.',
    "no_solution": "Correct: these cards cannot make {0}.",
    "has_solution": "There is a solution: these cards can make {0}.",
}

HINTS = {
    "next": "On the table: {left}. Next: {step}",
    "done": "That makes {target}, so the answer is complete.",
    "dead_end": "{left} cannot make {target}: take back a step.",
    "unsolvable": "{left} cannot make {target}.",
}

PLAY = {
    "make": "Make {target}",
    "nothing_to_deal": (
        "No hand of this size on the page makes a puzzle that can be played, so there is none to deal."
    ),
    "so_far": "So far so good: the arithmetic is right. Go on with {left}.",
    "cards_left": "That makes {target}, but every card must be used. Go on with {left}.",
    "searching": "Searching…",
    "next_step": "Try this next: ",
    "use_step": "Write it in",
    "dead_end": "What is left, {left}, cannot make {target}: take back a step.",
    "already_made": "Your steps already make the target: erase what follows them.",
    "too_many_to_hint": "Too many numbers are left for this page to search. One solution starts with {step}.",
    "no_hint_by_rules": "This page cannot search under these house rules. One solution starts with {step}.",
}

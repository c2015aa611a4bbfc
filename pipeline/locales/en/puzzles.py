"""The English text of the rules, prompts and worksheets."""

RULES = {
    "rules": "Rules: {rules}.",
    "separator": "; ",
    "operators": "operators {operators}",
    "fractions": "fractions allowed",
    "no_fractions": "whole-number steps only",
    "negatives": "negative steps allowed",
    "no_negatives": "no negative steps",
    "use_all": "every card is used",
    "no_use_all": "any part of the hand may be used",
    "signs": "a minus sign may stand alone",
    "powers": "powers allowed",
    "factorials": "factorials allowed",
    "roots": "square roots allowed",
    "joins": "one-digit cards may be joined",
    "faces": "J, Q and K are worth {worth}",
}

DEALING = {
    # The rules as instructions, for a prompt and for a worksheet
    "use_all": "Use every number exactly once, in any order.",
    "no_use_all": "Use each number at most once, in any order. You may leave some out.",
    "operators": "You may use {operators} and brackets.",
    "fractions": "A step may give a fraction.",
    "no_fractions": "Every step must give a whole number.",
    "negatives": "A step may go below zero.",
    "no_negatives": "No step may go below zero.",
    "signs": "A minus sign may stand on its own, as in {minus}(2{minus}5) = 3.",
    "powers": "You may use powers, as in 2^3 = 8, up to a million.",
    "factorials": "You may use the factorial of 0 to 9, as in 3! = 6.",
    "roots": "You may use square roots that come out exactly, as in √9 = 3.",
    "joins": "You may put one-digit numbers from the puzzle side by side: 1 and 2 make 12.",
    # A prompt
    "prompt": "Make {target} from the numbers {cards}. {rules} {form}",
    "form": (
        "Give your final answer as one expression between <answer> and </answer>. "
        'If it cannot be done, write "no solution" there.'
    ),
    "comma": ", ",
    "space": " ",
    # A worksheet
    "title": "Make the number",
    "title_of_one": "Make {target}",
    "name": "Name",
    "sheet": "Sheet {seed}",
    "date": "Date",
    "task": "Make the number in the circle from the numbers on the cards.",
    "may_be_unsolvable": "If it cannot be done, write “no solution”.",
    "key": "Answers",
    "key_note": "Many puzzles have other right answers too.",
    "no_solution": "no solution",
}

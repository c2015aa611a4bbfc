"""Validates an answer that is written in steps, such as "1+3=4, 2+4=6, 4×6=24".

An ambiguous step can leave different numbers on the table, depending on how it is interpreted. So the table
state from every legal interpretation is carried forward to the next step.
"""

from collections.abc import Iterator
from itertools import product

from pipeline.checker import spelling
from pipeline.checker.evaluation import evaluate_under_rules, find_operator_error, try_evaluate
from pipeline.checker.extraction import find_calculation, is_calculation
from pipeline.checker.lexer import Lexeme, is_number, normalize, tokenize
from pipeline.checker.messages import AnswerError, truncate
from pipeline.checker.parser import Tokens, split_sides, to_postfix
from pipeline.checker.spelling import CLOSE_BRACKETS, MAX_INTERPRETATIONS, OPEN_BRACKETS, SPACE, STOP, WORD
from pipeline.checker.table_state import TableState, interpretations
from pipeline.game.rules import Rules


def split_steps(lexemes: list[Lexeme]) -> list[list[Lexeme]]:
    """Split a text into its calculations, dropping bullets, notes and the prose between them."""
    clauses: list[list[Lexeme]] = [[]]
    kept = list(_strip_notes(lexemes))
    for index, lexeme in enumerate(kept):
        if lexeme.token == STOP or lexeme.raw in spelling.STEP_SEPARATORS:
            clauses.append([])
        elif _ends_with_result(clauses[-1]) and _starts_calculation(kept, index):
            clauses.append([lexeme])
        elif clauses[-1] or lexeme.token != SPACE:
            clauses[-1].append(lexeme)
    steps = [_strip_bullet(clause) for clause in clauses if is_calculation(clause) or _is_equation(clause)]
    return _strip_list_brackets([find_calculation(step) or step for step in steps])


def _strip_list_brackets(steps: list[list[Lexeme]]) -> list[list[Lexeme]]:
    """Remove the square brackets that enclose the whole list of steps, if there are any."""
    if len(steps) < 2 or _bracket_balance(steps[0]) != 1 or _bracket_balance(steps[-1]) != -1:
        return steps
    first, *others, last = steps
    start = [token for token, _ in first].index("[")
    end = max(index for index, lexeme in enumerate(last) if lexeme.token == "]")
    return [first[start + 1 :], *others, last[:end]]


def _bracket_balance(step: list[Lexeme]) -> int:
    return sum((token == "[") - (token == "]") for token, _ in step)


def _strip_notes(lexemes: list[Lexeme]) -> Iterator[Lexeme]:
    """Replace each remark in brackets with a space, and drop the rest of a line from a word like "left"."""
    depth = None  # the bracket depth inside a note, or None outside one
    for index, lexeme in enumerate(lexemes):
        opens_note = lexeme.token in OPEN_BRACKETS and _is_bracketed_note(lexemes, index)
        if depth is None and (opens_note or lexeme.raw in spelling.NOTE_STARTS):
            depth = 0 if opens_note else len(lexemes)  # too deep for any bracket to close
        if depth is None or lexeme.raw == "\n":
            depth = None
            yield lexeme
        else:
            depth += (lexeme.token in OPEN_BRACKETS) - (lexeme.token in CLOSE_BRACKETS)
            if depth == 0:  # the note's bracket has closed
                depth = None
                yield Lexeme(SPACE, " ")


def _is_bracketed_note(lexemes: list[Lexeme], index: int) -> bool:
    """Return whether the bracket at `index` opens a note.

    A note starts with "(" and a word, or only lists numbers at the end of a step, as in 9-5=4 {4,6}.
    """
    rest = [*lexemes[index + 1 :], Lexeme(STOP, "."), Lexeme(STOP, ".")]
    if lexemes[index].token == "(" and rest[0].token == WORD:
        return True
    before = [token for token, raw in lexemes[max(index - 2, 0) : index] if raw != " "]
    end = next(
        i for i, (token, raw) in enumerate(rest) if not (is_number(token) or raw in spelling.NOTE_PUNCTUATION)
    )
    after = next(token for token, raw in rest[end + 1 :] if raw != " ")
    follows_number = bool(before) and is_number(before[-1])
    continues = after in (*spelling.CALCULATION_TOKENS, "=", *CLOSE_BRACKETS)
    return follows_number and rest[end].token in CLOSE_BRACKETS and not continues


def _ends_with_result(clause: list[Lexeme]) -> bool:
    """Return whether a clause is an equation that ends with a number and a space."""
    if not clause or clause[-1].token != SPACE:
        return False
    return is_number(next(token for token, _ in reversed(clause) if token != SPACE)) and _is_equation(clause)


def _starts_calculation(lexemes: list[Lexeme], index: int) -> bool:
    """Return whether the lexeme after a result and a space starts the next step, as in 1+3=4 2+4=6.

    A root or a bracket does so only after a plain space, as in 1+3=4 (2+4)*4=24, and not if the bracket is a
    last factor, as in 4*(2+4) = 4 (6) = 24.
    """
    token, follows_space = lexemes[index].token, lexemes[index - 1].raw == " "
    if token != "(" or not follows_space:
        return is_number(token) or (follows_space and token in spelling.ROOT_TOKENS)
    ahead = [token for token, raw in lexemes[index:] if raw != " "]
    after = ahead[ahead.index(")") + 1 :] if ")" in ahead else []
    return bool(after) and (after[0] in spelling.CALCULATION_TOKENS or is_number(after[0]))


def _is_equation(clause: list[Lexeme]) -> bool:
    return any(token == "=" for token, _ in clause)


def _strip_bullet(clause: list[Lexeme]) -> list[Lexeme]:
    tokens = [token for token, _ in clause[:5]]
    shape = "".join("n" if is_number(token) else " " if token == SPACE else token[0] for token in tokens)
    bullet = next((each for each in spelling.BULLETS if shape.startswith(each)), "")
    return clause[len(bullet.rstrip("n")) :]


def apply_steps(steps: list[list[Lexeme]], hand: TableState, rules: Rules) -> list[TableState]:
    """Return every table state that the steps can leave. An `AnswerError` records the step that failed."""
    tables = [hand]
    for number, step in enumerate(steps, 1):
        try:
            tables = _apply_step(split_sides(step, rules), number, tables, rules)
        except AnswerError as error:
            error.step = number
            raise
    return tables


def _left_sides(left: Tokens, step_number: int) -> list[Tokens]:
    """Return the readings of a left side. In the first step, the (1) of (1)13+11 is a bullet or a factor."""
    may_be_bullet = left[:3] == ["(", str(step_number), ")"] and len(left) > 3
    if may_be_bullet and (is_number(left[3]) or left[3] in ("(", *spelling.ROOT_TOKENS)):
        return [left[3:], left]
    return [left]


def _apply_step(sides: list[Tokens], number: int, tables: list[TableState], rules: Rules) -> list[TableState]:
    if len(sides) > 1 and len(sides[0]) == 1 < len(sides[1]):  # the result comes first, as in 4 = 1+3
        sides = [sides[1], sides[0], *sides[2:]]
    after: dict[str, TableState] = {}
    errors = []
    limit = MAX_INTERPRETATIONS // len(tables)
    for table, written in product(tables, _left_sides(sides[0], number)):
        for left in interpretations(written, table, rules, in_step=True, limit=limit):
            try:
                reached = _apply_interpretation(left, sides[1:], table, rules)
                after.setdefault(str([reached.numbers, reached.joinable]), reached)
            except AnswerError as error:
                errors.append(error)
    if not after:  # the player more likely meant an interpretation whose numbers are on the table
        raise next((error for error in errors if not error.key.endswith("_on_table")), errors[0])
    return list(after.values())[:MAX_INTERPRETATIONS]


def _apply_interpretation(left: Tokens, claims: list[Tokens], table: TableState, rules: Rules) -> TableState:
    side = to_postfix(left)
    if error := find_operator_error(side, rules):
        raise error
    if isinstance(rest := table.take(side), str):
        key = "too_few_on_table" if rest in table.numbers else "not_on_table"
        raise AnswerError(key, truncate(rest), " ".join(table.numbers))
    value = evaluate_under_rules(side, rules)
    if not claims:
        raise AnswerError("no_result", value)
    reached = TableState([*rest.numbers, str(value)], rest.joinable, (*rest.history, side))
    for claim in claims:
        if try_evaluate(to_postfix(claim)) != value:
            is_chain = (len(claims) > 1 and claim[0] == str(value)) or _is_next_step(claim, reached)
            raise AnswerError("chain", value) if is_chain else AnswerError("wrong_result", value)
    return reached


def _is_next_step(claim: Tokens, table: TableState) -> bool:
    """Return whether a side combines the latest result with other numbers on the table, as in 3*7=21+3."""
    uses_result = table.numbers[-1] in claim and sum(map(is_number, claim)) > 1
    return uses_result and isinstance(table.take(claim), TableState)


def replay_steps(text: str, hand: TableState, rules: Rules) -> list[TableState]:
    """Parse the text of the steps that a player has taken so far, and apply them with `apply_steps`."""
    if len(text) > spelling.MAX_ANSWER:
        raise AnswerError("too_long", spelling.MAX_ANSWER)
    lexemes = tokenize(normalize(text))
    steps = split_steps(lexemes)
    if not steps and any(token != SPACE for token, _ in lexemes):
        raise AnswerError("empty")
    return apply_steps(steps, hand, rules)

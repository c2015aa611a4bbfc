"""Follows an answer that is written in steps, such as "1+3=4, 2+4=6, 4×6=24".

A step that can be read in several ways may leave different tables. So every table that some legal reading
leaves is kept for the next step.
"""

from collections.abc import Iterator

from pipeline.checker import spelling
from pipeline.checker.atoms import Atom, atoms_of, folded, is_number
from pipeline.checker.finding import calculates, calculation_in
from pipeline.checker.messages import Fault, clipped
from pipeline.checker.reading import Tokens, postfix, sides_of
from pipeline.checker.spelling import CLOSING, MOST_READINGS, OPENERS, SPACE, STOP, WORD
from pipeline.checker.tables import Tabletop, readings
from pipeline.checker.valuing import legal_value, operator_fault, worth
from pipeline.game.rules import Rules


def steps_in(working: list[Atom]) -> list[list[Atom]]:
    """The calculations in a text, without the numbering, the notes and the prose between them."""
    clauses: list[list[Atom]] = [[]]
    for atom in _without_notes(working):
        if atom.token == STOP or atom.written in spelling.STEP_ENDS:
            clauses.append([])
        elif _starts_afresh(clauses[-1], atom):
            clauses.append([atom])
        elif clauses[-1] or atom.token != SPACE:
            clauses[-1].append(atom)
    steps = [_without_bullet(clause) for clause in clauses if calculates(clause) or _is_equation(clause)]
    return _out_of_their_list([calculation_in(step) or step for step in steps])


def _out_of_their_list(steps: list[list[Atom]]) -> list[list[Atom]]:
    """Without the square brackets that may stand around them all."""
    if len(steps) < 2 or _depth_after(steps[0]) != 1 or _depth_after(steps[-1]) != -1:
        return steps
    first, *others, last = steps
    opens = [token for token, _ in first].index("[")
    closes = max(at for at, atom in enumerate(last) if atom.token == "]")
    return [first[opens + 1 :], *others, last[:closes]]


def _depth_after(step: list[Atom]) -> int:
    return sum((token == "[") - (token == "]") for token, _ in step)


def _without_notes(working: list[Atom]) -> Iterator[Atom]:
    """A note is a remark in brackets, or the rest of a line from a word such as "left"."""
    depth = None  # of the brackets within a note
    for at, atom in enumerate(working):
        opens_a_remark = atom.token in OPENERS and _is_a_remark(working, at)
        if depth is None and (opens_a_remark or atom.written in spelling.NOTE_STARTS):
            depth = 0 if opens_a_remark else len(working)
        if depth is None or atom.written == "\n":
            depth = None
            yield atom
        else:
            depth += (atom.token in OPENERS) - (atom.token in CLOSING)
            if depth == 0:  # the remark's bracket has closed
                depth = None


def _is_a_remark(working: list[Atom], at: int) -> bool:
    """Whether a bracket starts with a word, or just lists numbers at the end of a step, as in 9-5=4 {4,6}."""
    rest = [*working[at + 1 :], Atom(STOP, "."), Atom(STOP, ".")]
    if working[at].token == "(" and rest[0].token == WORD:
        return True
    before = [token for token, written in working[max(at - 2, 0) : at] if written != " "]
    end = next(
        i
        for i, (token, written) in enumerate(rest)
        if not (is_number(token) or written in spelling.AMONG_NUMBERS)
    )
    after = next(token for token, written in rest[end + 1 :] if written != " ")
    follows_a_number = bool(before) and is_number(before[-1])
    return (
        follows_a_number
        and rest[end].token in CLOSING
        and after not in (*spelling.CALCULATING, "=", *CLOSING)
    )


def _starts_afresh(clause: list[Atom], atom: Atom) -> bool:
    """Whether only a space parts a step from the result before it, as in 1+3=4 2+4=6."""
    after_a_gap = len(clause) > 2 and clause[-1].token == SPACE and is_number(clause[-2].token)
    return after_a_gap and is_number(atom.written) and _is_equation(clause)


def _is_equation(clause: list[Atom]) -> bool:
    return any(token == "=" for token, _ in clause)


def _without_bullet(clause: list[Atom]) -> list[Atom]:
    shape = "".join(
        "n" if is_number(token) else " " if token == SPACE else token[0] for token, _ in clause[:5]
    )
    return clause[
        next((len(bullet.rstrip("n")) for bullet in spelling.BULLETS if shape.startswith(bullet)), 0) :
    ]


def tables_after(steps: list[list[Atom]], hand: Tabletop, rules: Rules) -> list[Tabletop]:
    """The tables that some steps can leave. A fault says which step it is in."""
    tables = [hand]
    for number, step in enumerate(steps, 1):
        try:
            tables = _tables_after_step(sides_of(step, rules), tables, rules)
        except Fault as fault:
            fault.step = number
            raise
    return tables


def _tables_after_step(sides: list[Tokens], tables: list[Tabletop], rules: Rules) -> list[Tabletop]:
    if len(sides) > 1 and len(sides[0]) == 1 < len(sides[1]):  # written the other way round, as 4 = 1+3
        sides = [sides[1], sides[0], *sides[2:]]
    after: dict[str, Tabletop] = {}
    faults = []
    for table in tables:
        for left in readings(sides[0], table, in_step=True, most=MOST_READINGS // len(tables)):
            try:
                reached = _table_after(left, sides[1:], table, rules)
                after.setdefault(str([reached.numbers, reached.joinable]), reached)
            except Fault as fault:
                faults.append(fault)
    if not after:  # a reading whose numbers are on the table is more likely to be the one that was meant
        raise next((fault for fault in faults if fault.finding != "not_on_table"), faults[0])
    return list(after.values())[:MOST_READINGS]


def _table_after(left: Tokens, claims: list[Tokens], table: Tabletop, rules: Rules) -> Tabletop:
    side = postfix(left)
    if fault := operator_fault(side, rules):
        raise fault
    if isinstance(rest := table.without(side), str):
        raise Fault("not_on_table", clipped(rest), " ".join(table.numbers))
    value = legal_value(side, rules)
    if not claims:
        raise Fault("no_result", value)
    for claim in claims:
        if worth(postfix(claim)) != value:
            is_chain = len(claims) > 1 and claim[0] == str(value)
            raise Fault("chain", value) if is_chain else Fault("wrong_result", value)
    return Tabletop([*rest.numbers, str(value)], rest.joinable, (*rest.made_by, side))


def tables_left_by(text: str, hand: Tabletop, rules: Rules) -> list[Tabletop]:
    """As `tables_after`, for the text of the steps that a player has taken so far."""
    if len(text) > spelling.MAX_ANSWER:
        raise Fault("too_long", spelling.MAX_ANSWER)
    working = atoms_of(folded(text))
    steps = steps_in(working)
    if not steps and any(token != SPACE for token, _ in working):
        raise Fault("empty")
    return tables_after(steps, hand, rules)

r"""Extracts the answer from a reply, which may be a whole conversation.

The search narrows in stages: to the last turn, to its last answer tag, and to the text after the last label,
such as "Answer:" or that key of a JSON object. If that text is not pure arithmetic, the answer is the last
`\boxed{}`, or else one line.
Extraction never looks at the cards or computes a value, so a reply gains nothing by listing guesses.
"""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pipeline.checker import spelling
from pipeline.checker.json_replies import answer_fields, closing_brace, split_at_last_object
from pipeline.checker.lexer import Lexeme, is_number, normalize, tokenize
from pipeline.checker.messages import AnswerError
from pipeline.checker.spelling import BOX, CLOSE_TAG, MAX_ANSWER, OPEN_TAG, SPACE, STARS, STOP, WORD

Lexemes = list[Lexeme]

_BARE_ARITHMETIC = re.compile(r"[0-9+\-*/()= ]*")
_DIGIT = re.compile("[0-9]")
_END_MARKER = re.compile("|".join([*map(re.escape, spelling.END_MARKERS), r"<\|[^<>|]*\|>"]))
_BOXED_RESULT = re.compile(r"=\\boxed\{[0-9]+\}")
_PUNCTUATION_OR_CHINESE = re.compile(r"[:,.;。\u4e00-\u9fff]")


def reply_text(reply: object) -> str:
    """Return the reply if it is a string. For chat messages, return the last assistant message's text."""
    if isinstance(reply, str):
        return reply
    messages = [each for each in _as_mappings(reply) if each.get("role", "assistant") == "assistant"]
    content = messages[-1].get("content") if messages else None
    if isinstance(content, str):
        return content
    parts = (part.get("text") for part in _as_mappings(content))
    return "\n".join(part for part in parts if isinstance(part, str))


def _as_mappings(value: object) -> list[Mapping[str, object]]:
    is_list = isinstance(value, list | tuple) or getattr(value, "ndim", None) == 1  # a NumPy array
    items = value if is_list and isinstance(value, Iterable) else [value]
    return [item for item in items if isinstance(item, Mapping)]


class ExtractedAnswer(NamedTuple):
    """The answer that was extracted from a reply.

    Attributes:
        candidates: The texts to try as a single expression. A reply of several lines of pure arithmetic has
            two: all the lines together, and then the one line that the others lead up to. Any other reply
            has at most one.
        step_lexemes: The text to search for steps, or None if it is too long or says "no solution".
        claims_no_solution: Whether the reply says that the puzzle has no solution.
    """

    candidates: list[Lexemes]
    step_lexemes: Lexemes | None
    claims_no_solution: bool = False


def extract_answer(reply: str, strict: bool = False) -> ExtractedAnswer:
    """Extract the answer from a reply. If `strict`, it must be in a closed answer tag or in a box."""
    if len(reply) > spelling.MAX_TEXT:
        raise AnswerError("too_long", spelling.MAX_TEXT)
    if not strict and len(reply) <= MAX_ANSWER and _BARE_ARITHMETIC.fullmatch(reply):  # the usual case
        bare = tokenize(reply.strip())
        return ExtractedAnswer([bare], bare)
    part, is_tagged = _final_part(normalize(reply))
    if strict and not is_tagged:
        if BOX not in part:
            raise AnswerError("unmarked")
        return _answer_in_last_box(part)
    part = _unwrap_object(part)
    labelled = _after_last(part, spelling.LABELS).strip(" \n")
    whole = tokenize(labelled) if len(labelled) <= MAX_ANSWER else None
    if whole is not None and _is_arithmetic(whole):
        line = _choose_line(part) if "\n" in labelled else []
        return ExtractedAnswer([whole, line] if line else [whole], whole)
    if _has_boxed_answer(part):
        return _answer_in_last_box(part)
    final_line = tokenize(labelled[-MAX_ANSWER:].rpartition("\n")[2])
    first_line = tokenize(labelled[:MAX_ANSWER].partition("\n")[0])
    has_label = any(label in part for label in spelling.STRONG_LABELS)
    ends_with_claim = _claims_no_solution(final_line) and not (has_label and is_calculation(first_line))
    if whole is None and not _is_arithmetic(final_line):
        whole = []  # long prose is not an answer that is too long
    if ends_with_claim or _claims_no_solution(whole or []):
        return ExtractedAnswer([] if whole is None else [whole], None, claims_no_solution=True)
    answer = _choose_line(part) or whole
    return ExtractedAnswer([] if answer is None else [answer], whole and _strip_remarks(whole))


def _answer_in_last_box(text: str) -> ExtractedAnswer:
    box = _strip_remarks(_last_box(text))
    return ExtractedAnswer([box], box[1:-1] if box[-1].token == "}" else box, _claims_no_solution(box))


def _claims_no_solution(line: Lexemes) -> bool:
    text = "".join(raw for _, raw in line)
    words = "".join(raw for token, raw in line if token not in spelling.DECORATION_TOKENS or raw == "\n")
    says_no = any(each in spelling.NO_WORDS for each in words.split("\n"))
    has_claim = says_no or any(phrase in text for phrase in spelling.NO_SOLUTION)
    is_hedged = any(phrase in text for phrase in spelling.HEDGES)
    return has_claim and not is_hedged and not is_calculation(line)


def _after_last(text: str, markers: Iterable[str]) -> str:
    """Return the text after the last occurrence of any marker, or the whole text if none occurs."""
    flat = text.replace("\n", " ")
    ends = [flat.rfind(marker) + len(marker) for marker in markers if marker in flat]
    return text[max(ends) :] if ends else text


def _final_part(text: str) -> tuple[str, bool]:
    """Return the content of the last answer tag, or else the last turn, and whether it was in a closed tag.

    Each end marker in the result is replaced with a line break.
    """
    is_tagged = False
    text = _after_last(text, spelling.TURN_STARTS).strip(" \n") or text
    if OPEN_TAG in text:
        before, _, rest = text.rpartition(OPEN_TAG)
        if CLOSE_TAG not in rest and OPEN_TAG in before and not _DIGIT.search(rest):
            # The last tag is only a mention, as in "I put it in <answer> tags".
            rest = before.rpartition(OPEN_TAG)[2]
        content = rest.partition(CLOSE_TAG)[0]
        _, think_tag, final = rest[len(content) :].rpartition(spelling.THINK_CLOSE_TAG)
        if think_tag and (BOX in final or not _has_number(tokenize(content[:MAX_ANSWER]))):
            text = final  # the tag was part of the model's reasoning
        else:
            text, is_tagged = content, CLOSE_TAG in rest
    return _END_MARKER.sub("\n", text), is_tagged


def _unwrap_object(text: str) -> str:
    """Replace the last JSON object with a label and its answer. If no field is the answer, drop its braces.

    Among several fields, one such as "answer": "24" or "answer": "yes" is only a result, and is passed over.
    """
    if not (pieces := split_at_last_object(text)):
        return text
    before, members, after = pieces
    for value in answer_fields(members):
        start = tokenize(value[:MAX_ANSWER])
        if "," not in members or is_calculation(start) or _claims_no_solution(start):
            return f"{before} answer: {value}\n{after}"
    return f"{before} {members} {after}"


def _has_number(lexemes: Lexemes) -> bool:
    return any(is_number(token) for token, _ in lexemes)


def _strip_remarks(line: Lexemes) -> Lexemes:
    """Drop the remarks in brackets that come before or after all the other numbers, as in 4*6 (Pat)."""
    kept: Lexemes = []
    opening = None  # the index in `kept` of the latest bracket, until it is closed
    for index, lexeme in enumerate(line):
        kept.append(lexeme)
        if lexeme.token in ("(", "["):
            opening = len(kept) - 1
        elif lexeme.token in (")", "]") and opening is not None:
            before, inside = kept[:opening], kept[opening + 1 : -1]
            if _is_remark(inside, before) and not (_has_number(before) and _has_number(line[index:])):
                del kept[opening:]
            opening = None
    return kept


def _is_remark(inside: Lexemes, before: Lexemes) -> bool:
    """Return whether brackets hold words that follow a result, or that neither calculate nor claim."""
    if all(token != WORD for token, _ in inside):
        return False
    if is_calculation(before) and any(token == "=" for token, _ in before):
        return True
    has_operator = any(
        (token in spelling.CALCULATION_TOKENS and raw != ":") or raw in spelling.OPERATOR_WORDS
        for token, raw in inside
    )
    return not (has_operator and _has_number(inside)) and not _claims_no_solution(inside)


def _is_arithmetic(lexemes: Lexemes) -> bool:
    """Return whether the lexemes have no words, and no number after a full stop."""
    tokens = [token for token, _ in lexemes]
    ending = tokens[tokens.index(STOP) :] if STOP in tokens else []
    return WORD not in tokens and not any(map(is_number, ending))


def _has_boxed_answer(text: str) -> bool:
    r"""Return whether the text has a box, and the last one is not just a result, as in 4*6 = \boxed{24}."""
    before, box, after = text.rpartition(BOX)
    return bool(box) and not _BOXED_RESULT.match(before.rstrip(" \n")[-1:] + box + after)


def _last_box(text: str) -> Lexemes:
    """Return the last box, from its opening brace to the matching brace or else the end of the text."""
    rest = "{" + text.rpartition(BOX)[2][:MAX_ANSWER]
    if closing := closing_brace(rest, 0):
        rest = rest[: closing + 1]
    if len(rest) > MAX_ANSWER:
        raise AnswerError("too_long", MAX_ANSWER)
    return tokenize(rest)


def _choose_line(part: str) -> Lexemes:
    """Return the calculation on the last line that has numbers, or on the first such line after a label.

    The one with more numbers wins, since the other is then a step or a check. A tie goes to the last line,
    unless the first calculation is on the same line as the label.
    """
    text = _after_last(part, spelling.LABELS)
    if not _DIGIT.search(text):  # the label started a remark, as in "This solution is neat."
        text = _after_last(part, spelling.STRONG_LABELS)
    # Mark where a long text is cut, so that a truncated line is not taken for a calculation.
    cut = spelling.UNPRINTABLE if len(text) > MAX_ANSWER else ""
    last = find_calculation(_numeric_lines(cut + text[-MAX_ANSWER:])[-1])
    if len(text) == len(part):  # there is no label
        return last
    first = find_calculation(_numeric_lines(text[:MAX_ANSWER] + cut)[0])
    if _max_numbers(first) == _max_numbers(last):
        return first if _DIGIT.search(text.partition("\n")[0]) else last
    return max(first, last, key=_max_numbers)


def _numeric_lines(text: str) -> list[Lexemes]:
    """Return the lines that have numbers, or one empty line. Join a calculation that spans lines."""
    lines: list[Lexemes] = []
    previous: Lexemes = []
    for line in map(_strip_remarks, map(tokenize, text.split("\n"))):
        if not (nonblank := [lexeme for lexeme in line if lexeme.token != SPACE]):
            continue
        if previous and _continues(previous[-1], nonblank[0]):
            lines[-1] += [Lexeme(SPACE, " "), *line]
        elif any(is_number(raw) for _, raw in line) or (_is_arithmetic(line) and _max_numbers(line) > 1):
            lines.append(line)
        else:
            nonblank = []
        previous = nonblank
    return lines or [[]]


def _continues(end: Lexeme, start: Lexeme) -> bool:
    """Return whether a line that ends with `end` continues on a next line that starts with `start`."""
    is_unfinished = end.token in spelling.TRAILING_CONTINUATIONS and end.raw != ":"
    return is_unfinished or start.token in spelling.LEADING_CONTINUATIONS


def find_calculation(line: Lexemes) -> Lexemes:
    """Return the calculation in a line, or an empty list if there is none.

    A line of pure arithmetic is returned whole. A sentence must contain exactly one calculation, which must
    have a result or end its clause.
    """
    if _is_arithmetic(line):
        return line
    breaks = [index for index, lexeme in enumerate(line) if lexeme.token in (WORD, STOP) or lexeme.raw == ":"]
    spans = zip([0, *(index + 1 for index in breaks)], [*breaks, len(line)], strict=True)
    found = [(start, end) for start, end in spans if is_calculation(line[start:end])]
    if len(found) != 1:
        return []
    [(start, end)] = found
    introduced = start == 0 or _can_precede_calculation(line[start - 1].raw, line[start].token == SPACE)
    finished = all(token in (STOP, SPACE, STARS) for token, _ in line[end:]) or line[end].raw == ","
    has_result = any(token == "=" for token, _ in line[start:end])
    return line[start:end] if introduced and (finished or has_result) else []


def _can_precede_calculation(prose: str, spaced: bool) -> bool:
    """Return whether a calculation can start after `prose`. After `f(` or `<`, it is only a fragment."""
    if prose in spelling.OPERATOR_WORDS:
        return False
    return bool(_PUNCTUATION_OR_CHINESE.match(prose)) or (spaced and "a" <= prose[0] <= "z")


def is_calculation(lexemes: Lexemes) -> bool:
    return _max_numbers(lexemes) > 1 and any(token in spelling.CALCULATION_TOKENS for token, _ in lexemes)


def _max_numbers(lexemes: Lexemes) -> int:
    """Return the largest count of numbers on any one side of "="."""
    largest = count = 0
    for token, _ in lexemes:
        count = 0 if token == "=" else count + is_number(token)
        largest = max(largest, count)
    return largest

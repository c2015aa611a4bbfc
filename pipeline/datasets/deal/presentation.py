"""Presents puzzles with their instructions: as chat prompts for a model, or as a printable worksheet."""

import json
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from jinja2 import PackageLoader

from pipeline.checker.expressions import solution_steps
from pipeline.game.puzzle import Puzzle
from pipeline.game.rules import Rules, irrelevant_rules
from pipeline.library.easiest import easiest_solutions
from pipeline.locales import CATALOGUES
from pipeline.report.rendering import ENVIRONMENT

MESSAGES_TYPE = pa.list_(pa.struct({"role": pa.string(), "content": pa.string()}))

PRINTED_SYMBOLS = str.maketrans("-*/", "−×÷")

MAX_WORKSHEET_PUZZLES = 10_000

PUZZLES_PER_PAGE = 12
"""The number of puzzles that fit on a worksheet's first page, in two columns."""

MAX_HALF_LINE_WIDTH = 25
"""The widest puzzle that fits in half a line, where a number's width is its digits plus two."""


def rule_sentences(rules: Rules, lang: str, printed: bool = False) -> dict[str, str]:
    """Return a sentence for each rule that affects the game, keyed as in the locale's catalogue.

    >>> [*rule_sentences(Rules("+-", negatives=False), "en", printed=True).values()][1:]
    ['You may use + − and brackets.', 'No step may go below zero.']
    """
    keys = ["use_all" if rules.use_all else "no_use_all", "operators", *rules.house_operations]
    for name in ("fractions", "negatives"):
        if name not in irrelevant_rules(rules):
            keys.append(name if getattr(rules, name) else f"no_{name}")
    if rules.signs:
        keys.append("signs")
    symbols = PRINTED_SYMBOLS if printed else {}
    details = {"operators": " ".join(rules.operators).translate(symbols), "minus": "-".translate(symbols)}
    return {key: CATALOGUES[lang].DEALING[key].format(**details) for key in keys}


def build_prompts(puzzles: pa.Table, rules: Rules, lang: str) -> pa.Array:
    """Return a one-message chat for each puzzle. The wording does not reveal whether it is solvable."""
    words = CATALOGUES[lang].DEALING
    shared = {"rules": words["space"].join(rule_sentences(rules, lang).values()), "form": words["form"]}
    texts = (
        words["prompt"].format(cards=words["comma"].join(map(str, cards)), target=target, **shared)
        for cards, target in zip(puzzles["nums"].to_pylist(), puzzles["target"].to_pylist(), strict=True)
    )
    return pa.array([[{"role": "user", "content": text}] for text in texts], MESSAGES_TYPE)


def build_completions(puzzles: pa.Table, rules: Rules, lang: str) -> pa.Array:
    """Return the assistant's message for each puzzle: the steps, then the answer in an `<answer>` tag."""
    turns = []
    for row in puzzles.select(["nums", "target", "solution"]).to_pylist():
        solution = row["solution"]
        steps = solution_steps(solution, Puzzle.read(row["nums"], row["target"], rules)) if solution else []
        answer = solution or CATALOGUES[lang].DEALING["no_solution"]
        turns.append([{"role": "assistant", "content": "\n".join([*steps, f"<answer>{answer}</answer>"])}])
    return pa.array(turns, MESSAGES_TYPE)


@dataclass(frozen=True)
class Worksheet:
    rules: Rules
    lang: str
    title: str | None
    seed: int

    def html(self, puzzles: pa.Table, may_be_unsolvable: bool) -> str:
        """Render the page. It includes an answer key if the puzzles have a `solution` column."""
        rows, catalogue = puzzles.to_pylist(), CATALOGUES[self.lang]
        has_key = "solution" in puzzles.column_names
        if has_key:
            self._use_easiest_solutions([row for row in rows if row["solution"]])
        words, targets = catalogue.DEALING, {row["target"] for row in rows}
        default_title = words["title"]
        if len(targets) == 1:
            default_title = words["title_of_one"].format(target=_with_printed_symbols(*targets))
        puzzle_numbers = [[*row["nums"], row["target"]] for row in rows]
        sentences = rule_sentences(self.rules, self.lang, printed=True)
        can_need_negatives = self.rules.can_need_negatives(signed=min(map(min, puzzle_numbers)) < 0)
        if not (can_need_negatives or self.rules.house_operations or self.rules.signs):
            sentences.pop("negatives", None)  # no puzzle needs negatives, and children may not know them
        instructions = [words["task"], *sentences.values()]
        if may_be_unsolvable:
            instructions.append(words["may_be_unsolvable"])
        widest = max(sum(max(len(str(number)), 2) + 2 for number in numbers) for numbers in puzzle_numbers)
        environment = ENVIRONMENT.overlay(loader=PackageLoader(__package__))
        return environment.get_template("worksheet.html.jinja").render(
            printed=_with_printed_symbols,
            html_lang=catalogue.HTML_LANG,
            words=words,
            title=self.title or default_title,
            sentences=instructions,
            puzzles=rows,
            columns=2 if widest <= MAX_HALF_LINE_WIDTH else 1,
            widest=widest,
            lines=max(2, *(len(row["nums"]) - 1 for row in rows)),  # one for each step
            has_key=has_key,
            rules=json.dumps(self.rules.to_config()),
            seed=self.seed,
        )

    def _use_easiest_solutions(self, rows: list[dict[str, Any]]) -> None:
        puzzles = [Puzzle.read(row["nums"], row["target"], self.rules) for row in rows]
        easiest = easiest_solutions(puzzles, [[row["solution"]] for row in rows], limit=1)
        for row, [solution] in zip(rows, easiest, strict=True):
            row["solution"] = solution


def _with_printed_symbols(numbers: int | str) -> str:
    return str(numbers).translate(PRINTED_SYMBOLS)

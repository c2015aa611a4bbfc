"""Tells a solver what to do with a puzzle: a model by a prompt, and a child by a worksheet."""

import json
from dataclasses import dataclass

import pyarrow as pa
from jinja2 import Environment, PackageLoader, StrictUndefined

from pipeline.checker.expressions import steps_of
from pipeline.game.puzzle import Puzzle
from pipeline.game.rules import Rules, moot_rules
from pipeline.locales import CATALOGUES
from pipeline.report.words import solution_text

MESSAGES = pa.list_(pa.struct({"role": pa.string(), "content": pa.string()}))

PRINTED_SYMBOLS = str.maketrans("-*/", "−×÷")

MOST_PUZZLES = 10_000

PAGEFUL = 12
"""The puzzles that fit on the first page, if two fit side by side."""

HALF_LINE = 25
"""A card takes the room of its digits and about two more. This much room is half of a line."""


def rule_sentences(rules: Rules, lang: str, printed: bool = False) -> dict[str, str]:
    """A sentence for each rule that matters in a game, by its key in the catalogue.

    >>> [*rule_sentences(Rules("+-", negatives=False), "en", printed=True).values()][1:]
    ['You may use + − and brackets.', 'No step may go below zero.']
    """
    keys = ["use_all" if rules.use_all else "no_use_all", "operators", *rules.house_operations]
    for name in ("fractions", "negatives"):
        if name not in moot_rules(rules):
            keys.append(name if getattr(rules, name) else f"no_{name}")
    if rules.signs:
        keys.append("signs")
    symbols = PRINTED_SYMBOLS if printed else {}
    details = {"operators": " ".join(rules.operators).translate(symbols), "minus": "-".translate(symbols)}
    return {key: CATALOGUES[lang].DEALING[key].format(**details) for key in keys}


def prompts_for(puzzles: pa.Table, rules: Rules, lang: str) -> pa.Array:
    """A chat of one message for each puzzle. Its words are the same whether or not there is a solution."""
    words = CATALOGUES[lang].DEALING
    shared = {"rules": words["space"].join(rule_sentences(rules, lang).values()), "form": words["form"]}
    texts = (
        words["prompt"].format(cards=words["comma"].join(map(str, cards)), target=target, **shared)
        for cards, target in zip(puzzles["nums"].to_pylist(), puzzles["target"].to_pylist(), strict=True)
    )
    return pa.array([[{"role": "user", "content": text}] for text in texts], MESSAGES)


def completions_for(puzzles: pa.Table, rules: Rules, lang: str) -> pa.Array:
    """The assistant's turn for each puzzle: the steps, and then the answer in its tag."""
    turns = []
    for row in puzzles.select(["nums", "target", "solution"]).to_pylist():
        solution = row["solution"]
        steps = steps_of(solution, Puzzle.read(row["nums"], row["target"], rules)) if solution else []
        answer = solution or CATALOGUES[lang].DEALING["no_solution"]
        turns.append([{"role": "assistant", "content": "\n".join([*steps, f"<answer>{answer}</answer>"])}])
    return pa.array(turns, MESSAGES)


@dataclass(frozen=True)
class Worksheet:
    rules: Rules
    lang: str
    title: str | None
    seed: int

    def html(self, puzzles: pa.Table, may_be_unsolvable: bool) -> str:
        """The page. It has a key if the puzzles have the column `solution`."""
        rows, catalogue = puzzles.to_pylist(), CATALOGUES[self.lang]
        words, targets = catalogue.DEALING, {row["target"] for row in rows}
        usual = (
            words["title_of_one"].format(target=_printed(*targets)) if len(targets) == 1 else words["title"]
        )
        puzzle_numbers = [[*row["nums"], row["target"]] for row in rows]
        sentences = rule_sentences(self.rules, self.lang, printed=True)
        if min(map(min, puzzle_numbers)) >= 0 and not (self.rules.house_operations or self.rules.signs):
            sentences.pop("negatives", None)  # no puzzle needs them, and a young child has not met them
        widest = max(sum(max(len(str(number)), 2) + 2 for number in each) for each in puzzle_numbers)
        environment = Environment(
            loader=PackageLoader(__package__),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        environment.filters.update(printed=_printed, solution_text=solution_text)
        return environment.get_template("worksheet.html.jinja").render(
            html_lang=catalogue.HTML_LANG,
            words=words,
            title=self.title or usual,
            sentences=[words["task"], *sentences.values(), *[words["may_be_unsolvable"]] * may_be_unsolvable],
            puzzles=rows,
            columns=2 if widest <= HALF_LINE else 1,
            lines=max(2, *(len(row["nums"]) - 1 for row in rows)),  # one for each step
            has_key="solution" in puzzles.column_names,
            rules=json.dumps(self.rules.written()),
            seed=self.seed,
        )


def _printed(number: int) -> str:
    return str(number).translate(PRINTED_SYMBOLS)

"""Solve your own table of puzzles, and write a copy with the results added.

With --answer-column it also marks answers, such as a model's replies. Every
row and column is kept. A row that cannot be read or solved gets a message in
the column `error`.

examples:
  census24 annotate puzzles.csv --to annotated.csv --difficulty
  census24 annotate replies.jsonl --to marked.csv --answer-column reply --group-by model
  census24 annotate hands.txt --to hands.xlsx --no-header --cards-column 2 --target-last
"""

import argparse
import logging
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from pipeline.cli.arguments import CommandParser
from pipeline.cli.options import add_columns, add_language, add_rules, add_timeout, given_rules, given_timeout
from pipeline.datasets.annotate.annotator import SIZE_COLUMN, AnnotateOptions, annotate_file
from pipeline.datasets.annotate.answers import ANSWER_LIST_MODES
from pipeline.datasets.annotate.layout import CARD_NAMES, HAND_NAMES, TableLayout, as_names
from pipeline.datasets.annotate.summary import METRICS, SummaryGroup
from pipeline.errors import InputError, quoted
from pipeline.game.columns import OPTIONS, ColumnSelection
from pipeline.startup import pandas_hidden
from pipeline.store.files import make_folder, write_file
from pipeline.store.paths import resolve_destination
from pipeline.tabular.cells import escape_surrogates, json_text
from pipeline.tabular.table import TableFile

log = logging.getLogger(__name__)

TOTAL_LABELS = {"solvable": "Solvable", "duplicate": "Duplicates", "answer_ok": "Correct answers"}

MAX_LOGGED_GROUPS = 50
LOGGED_K_VALUES = (1, 2, 4, 8, 16, 32, 64)

DIFFERENCE_MESSAGES = {
    "signs": "A lone minus sign made %s wrong. The rewards allow it, and so does --signs.",
    "strict": "The verdict on %s would change with --strict. The rewards also need a tag or a box.",
    "solvable": 'In %s, "no solution" was right. The rewards accept that only if there is a column solvable.',
}


def add_arguments(parser: CommandParser) -> None:
    parser.add("file", type=Path, help="a .csv, .tsv, .json, .jsonl, .xlsx or .parquet file")
    parser.add(
        "--to",
        metavar="FILE",
        type=Path,
        required=True,
        help="the file to write or replace, in any of those formats",
    )
    add_timeout(parser, "give up on a row after this long")
    table = parser.group("the table")
    table.add(
        "--cards-column",
        metavar="NAME",
        action="append",
        help="the column with the cards, or a,b,c,d for one card per column, or a nested field such as "
        "metadata.numbers "
        f"(default: one of {', '.join(CARD_NAMES + HAND_NAMES)})",
    )
    table.add("--target-column", metavar="NAME", help="the column with the target (default: target)")
    table.add(
        "--cards-pattern",
        metavar="REGEX",
        help="find the puzzle in a prompt, with groups named cards and target",
    )
    table.add("--target", help="the target for rows without one (default: 24, if there is no target column)")
    table.add_flag("--target-last", "the last number of each hand is its target")
    table.add_flag("--digits", "each digit of a hand is a card, so 3388 is 3 3 8 8")
    table.add_flag("--no-header", "the first row is data, and the columns are named 1, 2, 3 and so on")
    table.add("--sheet", metavar="NAME", help="the Excel sheet to read (default: the one with the cards)")
    table.add("--records", metavar="PATH", help="the dotted path to the table inside a JSON file")
    table.add(
        "--encoding", type=str.lower, default="utf-8", help="the encoding of a text file (default: utf-8)"
    )
    answers = parser.group("answers")
    answers.add("--answer-column", metavar="NAME", help="the column with answers to mark")
    answers.add_flag("--strict", r"accept an answer only in an <answer> tag or \boxed{}")
    answers.add(
        "--answer-lists",
        type=str.lower,
        choices=ANSWER_LIST_MODES,
        help="read a list as the steps of one answer, or each item as an answer",
    )
    answers.add(
        "--group-by",
        metavar="COLUMN,...",
        action="append",
        help="report accuracy for each value of these columns (default: n_cards)",
    )
    answers.add(
        "--summary", metavar="FILE", type=Path, help="also write the accuracy figures to this JSON file"
    )
    added = parser.group("columns to add")
    add_columns(added)
    add_language(added, "the language of the column answer_message (default: en)")
    add_rules(parser)


def main(args: argparse.Namespace) -> int:
    layout, summary = TableLayout.from_settings(vars(args)), _summary_file(args)
    columns = ColumnSelection.of(**{option: getattr(args, option) for option in OPTIONS})
    rules, timeout, group_by = given_rules(args), given_timeout(args), as_names(args.group_by)
    options = AnnotateOptions(layout, rules, columns, args.lang, timeout, args.strict, group_by)
    has_header = not args.no_header
    source = TableFile(
        args.file,
        layout.card_names,
        args.encoding,
        has_header,
        args.sheet,
        layout.last_position,
        args.records,
    )
    with nullcontext() if args.file.suffix.lower() == ".parquet" else pandas_hidden():
        totals = annotate_file(source, args.to, options)

    tallies = {"Rows": totals.rows}
    true_cells = totals.true_cells
    tallies |= {label: true_cells[name] for name, label in TOTAL_LABELS.items() if name in true_cells}
    tallies["Errors"] = totals.errors
    log.info("Wrote %s. %s", args.to, " ".join(f"{label}: {count:,}." for label, count in tallies.items()))
    for cause, count in (+totals.differences).items():
        log.info(DIFFERENCE_MESSAGES[cause], f"{count:,} {'reply' if count == 1 else 'replies'}")
    _log_groups(totals.groups, by_size=not args.group_by)
    if totals.reasons:
        log.info("Reasons: %s.", ", ".join(f"{reason} {n:,}" for reason, n in totals.reasons.most_common()))
    if summary:
        make_folder(summary.parent)
        lines = ",\n".join(escape_surrogates(json_text(group)) for group in totals.groups)
        write_file(summary, f"[\n{lines}\n]\n".encode())
    if totals.first_error:
        log.warning("The first error is in row %d: %s.", *totals.first_error)
    return 0


def _summary_file(args: argparse.Namespace) -> Path | None:
    if args.summary is None:
        return None
    if args.summary.suffix.lower() != ".json" or args.summary.resolve() == args.to.resolve():
        raise InputError(f"--summary is {str(args.summary)!r}: give a separate file whose name ends in .json")
    return resolve_destination(args.summary, args.file, field="summary")


def _log_groups(groups: Sequence[SummaryGroup], by_size: bool) -> None:
    for group in groups[:MAX_LOGGED_GROUPS]:
        values = [f"{name} {quoted(value)}" for name, value in group.items() if name not in METRICS]
        correct, answers, pass_at = group["correct"], group["answers"], group["pass_at"]
        line = f"{correct:,} of {answers:,} correct ({correct / answers:.1%})."
        if len(pass_at) > 1:
            ks = [k for k in pass_at if int(k) in LOGGED_K_VALUES or int(k) == len(pass_at)]
            rates = ", ".join(f"pass@{k} {pass_at[k]:.1%}" for k in ks)
            line += f" Puzzles: {group['puzzles']:,}, with {rates}."
        log.info("%s: %s", f"Size {group[SIZE_COLUMN]}" if by_size else ", ".join(values), line)
    if len(groups) > MAX_LOGGED_GROUPS:
        others = len(groups) - MAX_LOGGED_GROUPS
        log.info("There are %s more groups, which --summary writes too.", f"{others:,}")

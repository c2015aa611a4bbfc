"""Exports a finished game to Excel. Unlike CSV, a workbook can mark a name such as =1+1 as text."""

import io
from collections.abc import Iterator, Mapping
from typing import Any

from xlsxwriter import Workbook

from pipeline.locales import CATALOGUES

COLUMN_WIDTH = 18


def build_workbook(record: Mapping[str, Any], lang: str) -> bytes:
    """Return an .xlsx file for a record in the form that `GameRecord.to_json` returns."""
    labels, file = CATALOGUES[lang].VERSUS, io.BytesIO()
    sheets = {"by_player": _rows_by_player(record, labels), "by_answer": _rows_by_answer(record, labels)}
    with Workbook(file, {"in_memory": True}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(labels[title])
            for row_index, row in enumerate(rows):
                for column, cell in enumerate(row):
                    (sheet.write_string if isinstance(cell, str) else sheet.write)(row_index, column, cell)
            sheet.set_column(0, sheet.dim_colmax, COLUMN_WIDTH)
            sheet.freeze_panes(1, 1)
    return file.getvalue()


def _puzzle_text(round_record: Mapping[str, Any]) -> str:
    return f"{' '.join(map(str, round_record['cards']))} → {round_record['target']}"


def _rows_by_player(record: Mapping[str, Any], labels: Mapping[str, str]) -> Iterator[list[Any]]:
    """Yield a header and a row per player. A round's cell has the seconds to solve, or else the outcome."""
    yield [labels["name"], labels["points"], *map(_puzzle_text, record["rounds"])]
    columns = [
        {
            effort["id"]: effort["seconds"] if effort["outcome"] == "solved" else labels[effort["outcome"]]
            for effort in round_record["efforts"]
        }
        for round_record in record["rounds"]
    ]
    for player in record["players"]:
        yield [player["name"], player["score"], *(column.get(player["id"]) for column in columns)]


def _rows_by_answer(record: Mapping[str, Any], labels: Mapping[str, str]) -> Iterator[list[Any]]:
    headings = ("name", "round_number", "puzzle", "outcome", "seconds_taken", "wrong_answers", "last_answer")
    yield [labels[heading] for heading in headings]
    names = {player["id"]: player["name"] for player in record["players"]}
    for number, round_record in enumerate(record["rounds"], 1):
        for effort in round_record["efforts"]:
            details = (effort[key] for key in ("seconds", "wrong_answers", "answer"))
            yield [
                names[effort["id"]],
                number,
                _puzzle_text(round_record),
                labels[effort["outcome"]],
                *details,
            ]

"""A finished game as an Excel workbook. Unlike a CSV file, it can say that a name such as =1+1 is text."""

import io
from collections.abc import Iterator, Mapping
from typing import Any

from xlsxwriter import Workbook

from pipeline.locales import CATALOGUES

COLUMN_WIDTH = 18


def workbook_of(record: Mapping[str, Any], lang: str) -> bytes:
    """It is given what `GameRecord.written` gives."""
    words, file = CATALOGUES[lang].VERSUS, io.BytesIO()
    sheets = {"by_player": _rows_by_player(record, words), "by_answer": _rows_by_answer(record, words)}
    with Workbook(file, {"in_memory": True}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(words[title])
            for place, row in enumerate(rows):
                for column, cell in enumerate(row):
                    (sheet.write_string if isinstance(cell, str) else sheet.write)(place, column, cell)
            sheet.set_column(0, sheet.dim_colmax, COLUMN_WIDTH)
            sheet.freeze_panes(1, 1)
    return file.getvalue()


def _puzzle_text(played: Mapping[str, Any]) -> str:
    return f"{' '.join(map(str, played['cards']))} → {played['target']}"


def _rows_by_player(record: Mapping[str, Any], words: Mapping[str, str]) -> Iterator[list[Any]]:
    """A column for each round, with the seconds that a right answer took, or else what happened."""
    yield [words["name"], words["points"], *map(_puzzle_text, record["rounds"])]
    columns = [
        {
            effort["id"]: effort["seconds"] if effort["outcome"] == "solved" else words[effort["outcome"]]
            for effort in played["efforts"]
        }
        for played in record["rounds"]
    ]
    for player in record["players"]:
        yield [player["name"], player["score"], *(column.get(player["id"]) for column in columns)]


def _rows_by_answer(record: Mapping[str, Any], words: Mapping[str, str]) -> Iterator[list[Any]]:
    heads = ("name", "round_number", "puzzle", "outcome", "seconds_taken", "wrong_answers", "last_answer")
    yield [words[head] for head in heads]
    names = {player["id"]: player["name"] for player in record["players"]}
    for number, played in enumerate(record["rounds"], 1):
        for effort in played["efforts"]:
            details = (effort[key] for key in ("seconds", "wrong_answers", "answer"))
            yield [names[effort["id"]], number, _puzzle_text(played), words[effort["outcome"]], *details]

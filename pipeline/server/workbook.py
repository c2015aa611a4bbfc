"""Writes the record of a game as an Excel workbook. Unlike CSV, that keeps a name like =1+1 as text."""

import io
from collections.abc import Iterator, Mapping
from typing import Any

from xlsxwriter import Workbook

from pipeline.locales import CATALOGUES

COLUMN_WIDTH = 18


def build_workbook(record: Mapping[str, Any], lang: str) -> bytes:
    """Convert the result of `GameRecord.finish` to the content of an .xlsx file."""
    labels, file = CATALOGUES[lang].VERSUS, io.BytesIO()
    sheets = {"by_player": _rows_by_player(record, labels), "by_answer": _rows_by_answer(record, labels)}
    with Workbook(file, {"in_memory": True}) as book:
        heading_format = book.add_format({"bold": True, "text_wrap": True, "valign": "top"})
        for title, rows in sheets.items():
            sheet = book.add_worksheet(labels[title])
            for row_index, row in enumerate(rows):
                for column, cell in enumerate(row):
                    write = sheet.write_string if isinstance(cell, str) else sheet.write
                    write(row_index, column, cell, heading_format if row_index == 0 else None)
            sheet.set_column(0, sheet.dim_colmax, COLUMN_WIDTH)
            sheet.freeze_panes(1, 1)
    return file.getvalue()


def _puzzle_text(round_record: Mapping[str, Any]) -> str:
    return f"{' '.join(map(str, round_record['cards']))} → {round_record['target']}"


def _rows_by_player(record: Mapping[str, Any], labels: Mapping[str, str]) -> Iterator[list[Any]]:
    """Yield a header and a row per player. Each round has a column for its outcome and one for seconds."""
    header = [labels[heading] for heading in ("name", "points", "rank", "status")]
    for number, round_record in enumerate(record["rounds"], 1):
        header.append(labels["round_outcome"].format(round=number, puzzle=_puzzle_text(round_record)))
        header.append(labels["round_seconds"].format(round=number))
    yield header
    efforts_by_round = [{effort["id"]: effort for effort in each["efforts"]} for each in record["rounds"]]
    for player in record["players"]:
        row = [player["name"], player["score"], player["rank"], labels[player["status"]]]
        for efforts in efforts_by_round:
            effort = efforts.get(player["id"])
            row += [labels[effort["outcome"]], effort["seconds"]] if effort else [None, None]
        yield row


def _rows_by_answer(record: Mapping[str, Any], labels: Mapping[str, str]) -> Iterator[list[Any]]:
    headings = ("name", "round_number", "puzzle", "outcome", "seconds_taken", "wrong_answers", "last_answer")
    yield [labels[heading] for heading in headings]
    names = {player["id"]: player["name"] for player in record["players"]}
    for number, round_record in enumerate(record["rounds"], 1):
        for effort in round_record["efforts"]:
            details = (effort[key] for key in ("seconds", "wrong_answers", "answer"))
            outcome = labels[effort["outcome"]]
            yield [names[effort["id"]], number, _puzzle_text(round_record), outcome, *details]

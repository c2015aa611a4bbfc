import io
from datetime import UTC, date, datetime, time

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from pipeline.tabular import xlsx_files
from tests.tables import column, json_lines, parquet


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def first_row_cells(path):
    """Return the cells of the first data row, by column name."""
    header, row, *_ = openpyxl.load_workbook(path).active.rows
    return {name.value: cell for name, cell in zip(header, row, strict=True)}


def test_sheet_with_title_blank_rows_and_unnamed_column(annotate):
    rows = [
        ["Puzzles"],
        [],
        [None, " Cards ", "Target"],
        [None, "8 8 3 3", 24.0],
        [],
        [None, "1,1", "3", "hm"],
    ]
    result = annotate("a.XLSX", workbook(notes=[["Read me"]], week=rows, empty=[]))
    assert [(row["hand"], row["n_distinct"], row[""]) for row in result] == [
        ("3 3 8 8", 1, None),
        ("1 1", 0, "hm"),
    ]


def test_a_sheet_with_no_header(annotate):
    content = workbook(only=[[6, 4, 24], [1, 2, 3, 6]])
    result = annotate("a.xlsx", content, "--no-header", "--cards-column", "1,2,3,4", "--target-last")
    assert [(row["hand"], row["solvable"]) for row in result] == [("4 6", True), ("1 2 3", True)]


def test_ambiguous_sheet_must_be_named(annotate):
    content = workbook(train=[["nums"], ["4 6"]], test=[["nums"], ["3 8"]])
    assert "['train', 'test'] are all candidates: name one with --sheet" in annotate(
        "a.xlsx", content, status=2
    )
    assert "the sheets are ['train', 'test']" in annotate("a.xlsx", content, "--sheet", "dev", status=2)
    assert column(annotate("a.xlsx", content, "--sheet", "Test"), "hand") == ["3 8"]
    assert "leave out --sheet" in annotate("a.csv", "nums\n1\n", "--sheet", "test", status=2)


def test_cells_keep_their_types(annotate):
    original = {
        "nums": "12 6",
        "id": "007",
        "n": 7,
        "x": 0.5,
        "ok": True,
        "at": datetime(2024, 1, 2, 3),
        "t": time(4),
    }
    content = workbook(only=[[*original, "day"], [*original.values(), date(2024, 1, 2)]])
    cells = first_row_cells(annotate("a.xlsx", content, "--target", 2, to="b.xlsx"))
    assert [(cells[name].value, type(cells[name].value)) for name in original] == [
        (v, type(v)) for v in original.values()
    ]
    assert (cells["solution"].value, cells["solvable"].value, cells["error"].value) == ("12/6", True, None)
    [row] = pq.read_table(annotate("a.xlsx", content, to="b.parquet")).to_pylist()
    assert row.items() >= (original | {"day": date(2024, 1, 2)}).items()


def test_text_stays_text(annotate):
    texts = ["=1+1", "{=1+1}", "#N/A", "mailto:a", "1e3", " a\r\nb\x07 ", "_x0041_", "<r>a</r>"]
    original = {"nums": "4 6"} | {f"={index}": text for index, text in enumerate(texts)}
    path = annotate("a.jsonl", json_lines(original), to="b.xlsx")
    assert {first_row_cells(path)[name].data_type for name in original} == {"s"}
    assert annotate("c.xlsx", path.read_bytes())[0].items() >= original.items()


def test_values_that_excel_cannot_store_exactly_become_text(annotate):
    values = [
        2**60,
        [1, 2],
        float("inf"),
        date(1816, 3, 29),
        datetime(2024, 1, 2, tzinfo=UTC),
        time(0, 0, 0, 1),
    ]
    content = parquet(
        pa.table({"nums": ["4 6"]} | {str(index): [value] for index, value in enumerate(values)})
    )
    cells = first_row_cells(annotate("a.parquet", content, to="b.xlsx"))
    assert [cells[str(index)].value for index in range(len(values))] == list(map(str, values))


def test_formula_reads_as_its_cached_result_or_its_text(annotate):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["nums", "4 6", "3 8"])
        sheet.write_column(0, 1, ["target", 10])
        sheet.write_formula(2, 1, "=B2+1", None, 11)
    assert column(annotate("a.xlsx", file.getvalue()), "solution") == ["4+6", "3+8"]
    assert annotate("a.xlsx", workbook(only=[["nums", "reply"], ["4 6", "=4*6"]]))[0]["reply"] == "=4*6"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"nums": "4 6", "reply": "x" * 32_768}], "in row 1, 'reply' is longer"),
        ([{"nums": "1"}] * 3, "2 rows"),
    ],
)
def test_data_past_excel_limits_is_rejected_not_truncated(annotate, tmp_path, monkeypatch, rows, message):
    monkeypatch.setattr(xlsx_files, "MAX_SHEET_ROWS", 3)
    assert message in annotate("a.jsonl", json_lines(*rows), to="b.xlsx", status=2)
    assert [path.name for path in tmp_path.iterdir()] == ["a.jsonl"]


def test_several_unnamed_columns_get_names_if_the_format_needs_them(annotate):
    content = workbook(only=[["cards", None, "Column 2", None], ["4 6", "a", "b", "c", "d"]])
    expected = {"unnamed_column_2": "a", "Column 2": "b", "column_4": "c", "column_5": "d"}
    assert annotate("a.xlsx", content)[0].items() >= expected.items()
    assert (
        pq.read_table(annotate("a.xlsx", content, to="b.parquet")).to_pylist()[0].items() >= expected.items()
    )
    assert annotate("a.xlsx", content, to="b.csv").read_text("utf-8-sig").startswith("cards,,Column 2,,,hand")

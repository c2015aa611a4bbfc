"""Lists of steps and of answers, objects keyed by hand, prompts, and cells that a spreadsheet has changed."""

import io
import json
from datetime import date

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

import pipeline
from tests.tables import column, json_lines, parquet

LISTS = [
    {"nums": "5 6 9", "a": ["9-5=4", "4*6=24"]},
    {"nums": "1 2 3 4", "a": ["1+2+3+4", "(1+3)*(2+4)"]},
    {"nums": "1 1", "a": []},
]
FILES = {
    "a.jsonl": json_lines(*LISTS),
    "a.csv": pd.DataFrame(LISTS).to_csv(index=False),
    "a.parquet": parquet(pa.Table.from_pylist(LISTS)),
}
PATTERN = r"Using \[(?P<cards>.*?)\], make (?P<target>\d+)"


@pytest.mark.parametrize("name", FILES)
def test_answer_lists_flag_chooses_between_steps_and_separate_answers(annotate, name):
    def annotated(*flags, **options):
        return annotate(name, FILES[name], "--answer-column", "a", *flags, **options)

    assert (
        "--answer-lists steps" in annotated()[0]["error"] and "--answer-lists each" in annotated()[1]["error"]
    )
    assert column(annotated("--answer-lists", "steps"), "answer_ok") == [True, False, False]
    each = pq.read_table(annotated("--answer-lists", "each", to="out.parquet")).to_pydict()
    assert each["a"][:4] == LISTS[0]["a"] + LISTS[1]["a"] and each["answer_index"] == [1, 2, 1, 2, None]
    assert each["answer_ok"] == [False, False, False, True, None]


def test_each_mode_explodes_a_nested_list_but_not_a_chat():
    chat = [{"role": "user", "content": "?"}, {"role": "assistant", "content": "4*6"}]
    frame = pd.DataFrame({"nums": "4 6", "m": [{"a": ["4+6", chat], "b": 1}, {"a": chat}]}, index=[7, 8])
    annotated = pipeline.annotate(frame, answer_column="m.a", answer_lists="each")
    assert annotated.answer_ok.to_list() == [False, True, True] and list(annotated.index) == [7, 7, 8]
    assert (annotated.m.iloc[0], list(annotated.answer_index)) == ({"a": "4+6", "b": 1}, [1, 2, 1])


@pytest.mark.parametrize("indent", [None, 2])
def test_an_object_is_a_table_of_keys_and_values_unless_it_is_a_row(annotate, indent):
    text = json.dumps({"2 3 4": ["2*3*4"], "4 6": ["4+6"]}, indent=indent)
    assert "--cards-column" in annotate("a.json", text, status=2)
    rows = annotate("a.json", text, "--cards-column", "key", "--answer-column", "value")
    assert [(row["key"], row["answer_ok"]) for row in rows] == [("2 3 4", True), ("4 6", False)]
    assert column(annotate("a.json", json.dumps({"nums": [4, 6]}, indent=indent)), "solution") == ["4*6"]


def test_cards_are_extracted_from_a_prompt(annotate):
    prompts = [
        "Using [5, 6 and 9], make 24",
        [
            {"role": "system", "content": "Using [1], make 1"},
            {"role": "user", "content": "Using [4, 6], make 10"},
        ],
        "Using [1], make 1. Using [2], make 2",
        "Make tea",
    ]
    text = json_lines(*({"prompt": each} for each in prompts))
    assert "--cards-pattern" in annotate("a.jsonl", text, status=2)
    assert "--cards-pattern" in annotate("a.jsonl", text, "--cards-column", "prompt")[0]["error"]
    rows = annotate("a.jsonl", text, "--cards-pattern", PATTERN)
    assert column(rows, "solution") == ["6*(9-5)", "4+6", None, None]
    assert "2 different puzzles" in rows[2]["error"] and "does not match" in rows[3]["error"]
    for bad in ("(", r"\d+"):
        assert "(?P<cards>" in annotate("a.jsonl", text, "--cards-pattern", bad, status=2)


def workbook(fill):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:C1", "Puzzles")
        sheet.write_row(1, 0, ["nums", "target", "a"])
        sheet.write_column(2, 0, ["4 6", "12 6", "4 6"])
        fill(sheet, book.add_format({"num_format": "d-mmm"}))
    return file.getvalue()


def test_uncalculated_formula_as_target_is_an_error(annotate):
    def fill(sheet, _):
        sheet.write_formula("B3", "=4*6")
        sheet.write_formula("B4", "=1+1", value=2)
        sheet.write("B5", 0)

    rows = annotate("a.xlsx", workbook(fill))
    assert "'=4*6', which was never calculated" in rows[0]["error"]
    assert column(rows, "solvable") == [None, True, False]


def test_merged_cell_applies_to_all_its_rows(annotate):
    rows = annotate("a.xlsx", workbook(lambda sheet, _: sheet.merge_range("B3:B4", 10)), "--target", 24)
    assert [(row["target"], row["solution"]) for row in rows] == [(10, "4+6"), (10, None), (None, "4*6")]


def test_an_answer_that_became_a_date_or_a_formula_is_not_judged(annotate):
    def fill(sheet, date_format):
        sheet.write_formula("C3", "=4*6", value=24)
        sheet.write_datetime("C4", date(2026, 12, 6), date_format)
        sheet.write_formula("C5", '="4*"&6', value="4*6")

    rows = annotate("a.xlsx", workbook(fill), "--answer-column", "a", "--target", 24)
    assert "formula '=4*6'" in rows[0]["error"] and "date" in rows[1]["error"]
    assert column(rows, "answer_ok") == [None, None, True]


def test_text_that_looks_like_an_escape_is_unchanged(annotate):
    texts = ["img_x1080_a.png", "_x000D_ and x005F_", "a\x01b"]
    original = workbook(lambda sheet, _: sheet.write_column("C3", texts))
    rewritten = annotate("a.xlsx", original, "--target", 24, to="b.xlsx").read_bytes()
    assert column(annotate("c.xlsx", rewritten, "--target", 24), "a") == texts
    book = openpyxl.Workbook()
    for row in (["nums", "a"], ["4 6", texts[0]]):
        book.active.append(row)
    book.save(file := io.BytesIO())
    assert column(annotate("d.xlsx", file.getvalue()), "a") == texts[:1]

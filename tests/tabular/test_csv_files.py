import csv
import os
import threading

import pytest

from tests.commands import command
from tests.tables import column, json_lines

HANDS = ["1 2 3 4", "3 3 8 8", "1 5 5 5"]
NUMBERED = "1\t1 2 3 4\n2\t3 3 8 8\textra\n3\t1 5 5 5\n"


@pytest.mark.parametrize(
    ("name", "text", "flags"),
    [
        ("a.tsv", NUMBERED, ["--cards-column", 2]),
        ("a.tsv", NUMBERED, ["--cards-column", 1]),
        ("a.tsv", NUMBERED, []),
        ("a.txt", "1 2 3 4\n3 3 8 8\n", []),
        ("a.txt", "1 2 3 4\n3 3 8 8\n", ["--cards-column", "1 2 3 4"]),
        ("a.csv", "3,3,8,8\n1,2,3,4\n1,5,5,5\n", ["--cards-column", "1,2,3,4"]),
        ("a.csv", "7,4 6\n8,3 8\n", ["--cards-column", 2]),
    ],
)
def test_data_row_is_not_mistaken_for_the_header(annotate, name, text, flags):
    assert "--no-header" in annotate(name, text, *flags, status=2)


def test_a_header_of_numbers_is_still_a_header(annotate, caplog):
    rows = annotate("a.csv", "Week three\n0,1\n4,6\n", "--cards-column", "0,1")
    assert column(rows, "hand") == ["4 6"]
    assert "Line 2, ['0', '1'], is taken for the header" in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "flags"),
    [
        ("a.tsv", NUMBERED, ["--cards-column", 2]),
        ("a.csv", "1;1,2,3,4\n\n2;3,3,8,8\n3;1,5,5,5", ["--cards-column", 2]),
        ("a.csv", "1,1;2;3;4\n2,3;3;8;8\n3,1;5;5;5", ["--cards-column", 2]),
        ("a.csv", ',"1,2,3,4",a;b\n,"3,3,8,8",c;d\n,"1,5,5,5",e;f', ["--cards-column", 2]),
        ("a.csv", "1 2 3 4;7\n3 3 8 8;8\n1 5 5 5;9", ["--cards-column", 1]),
        ("a.txt", "1,2,3,4\n3,3,8,8\n1,5,5,5\n", []),
        ("a.txt", "1,2,3,4\n3,3,8,8\n1,5,5,5\n", ["--cards-column", "1,2,3,4"]),
        ("a.txt", "1 2 3 4,24\n3 3 8 8,24\n1 5 5 5,24\n", ["--cards-column", 1, "--target-column", 2]),
        ("a.csv", "\ufeff1 2 3 4\r\n3 3 8 8\r\n1 5 5 5\r\n", []),
    ],
)
def test_without_a_header_columns_are_named_by_position(annotate, name, text, flags):
    rows = annotate(name, text, "--no-header", *flags)
    assert (column(rows, "hand"), column(rows, "error")) == (HANDS, [None] * 3)


def test_rows_of_different_lengths_lose_no_cell(annotate):
    rows = annotate("a.tsv", NUMBERED, "--no-header", "--cards-column", 2)
    assert [column(rows, name) for name in "13"] == [["1", "2", "3"], ["", "extra", ""]]


def test_one_of_several_unnamed_columns_is_not_guessed(annotate):
    assert "--cards-column" in annotate("a.tsv", NUMBERED, "--no-header", status=2)


@pytest.mark.parametrize(("lang", "has_mark"), [("zh", True), ("en", False)])
def test_chinese_messages_come_with_a_byte_order_mark(annotate, lang, has_mark):
    path = annotate("a.csv", "nums,reply\n4 6,4*6\n", "--answer-column", "reply", "--lang", lang, to="b.csv")
    assert path.read_bytes().startswith("\ufeffnums".encode()) == has_mark


@pytest.mark.parametrize(("note", "warned"), [("=1+1", True), ("-3*-8", True), ("-1.5", False)])
def test_formula_like_cell_is_kept_with_a_warning(annotate, caplog, note, warned):
    path = annotate("a.jsonl", json_lines({"nums": [4, 6], "note": note}), to="b.csv")
    assert next(csv.DictReader(path.read_text().splitlines()))["note"] == note
    assert (f"{note!r} for a formula" in caplog.text) == warned


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe_is_read_like_a_file(tmp_path):
    os.mkfifo(pipe := tmp_path / "a.csv")
    threading.Thread(target=pipe.write_text, args=["nums\n4 6\n"], daemon=True).start()
    assert command("annotate", pipe, "--to", tmp_path / "b.csv").status == 0
    assert "4*6" in (tmp_path / "b.csv").read_text()

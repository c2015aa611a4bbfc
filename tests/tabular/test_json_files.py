import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pipeline.tabular import json_files, table
from tests.tables import column, json_lines, parquet, strict_json

ROWS = [{"numbers": [1, 2, 3, 4], "target": 24, "note": 'a "]," b'}, {"numbers": [1, 1], "target": 12345}]


@pytest.mark.parametrize("text", [json.dumps(ROWS), f"\n{json.dumps(ROWS, indent=2)}\n", json_lines(*ROWS)])
def test_json_is_read_and_written(annotate, text):
    rows = strict_json(annotate("a.json", text, to="b.json").read_bytes())
    assert column(rows, "solvable") == [True, False]
    assert [row | original for row, original in zip(rows, ROWS, strict=True)] == rows
    assert annotate("a.jsonl", text) == rows


def test_items_may_span_chunk_boundaries(annotate, monkeypatch):
    monkeypatch.setattr(json_files, "CHUNK_SIZE", 2)
    rows = annotate("a.json", json.dumps([*ROWS, 123456789], indent=8))
    assert (column(rows[:2], "target"), rows[2]["unread_line"]) == ([24, 12345], "123456789")


def test_list_keeps_original_text_and_non_object_items(annotate):
    text = '[{"x": 1.10,\r\n "nums": [4, 6], "big": 123456789012345678901234567890\n}, 12345]'
    first, second = annotate("a.json", text, to="b.jsonl").read_text().splitlines()
    assert first.startswith('{"x": 1.10, "nums": [4, 6], "big": 123456789012345678901234567890, "hand"')
    assert (
        json.loads(second).items() >= {"unread_line": "12345", "error": "item 2 is not a JSON object"}.items()
    )


def test_lists_are_rows_if_there_is_no_header(annotate):
    assert "--no-header" in annotate("a.json", "[[6, 4], [1, 2, 3]]", status=2)
    for text in ("[[6, 4], [1, 2, 3]]", "[6, 4]\n[1, 2, 3]"):
        rows = annotate("a.json", text, "--no-header", "--cards-column", "1,2,3")
        assert column(rows, "hand") == ["4 6", "1 2 3"]
    assert "leave out --no-header" in annotate("a.jsonl", json_lines(*ROWS), "--no-header", status=2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"nums": [1]}, {"nums": [1}]', "item 2 of the list"),
        ('[{"nums": [1]}', "item 1 of the list"),
        ('[{"nums": [1]}][{"nums": [2]}]', "has more text after its list"),
        ('{\n"data": [\n{"nums": [1]},\n{"nums": [2]}\n]}', "inside 'data': name the place with --records"),
        ("\n", "no rows"),
        ("[ ]", "no JSON object"),
    ],
)
def test_broken_json_is_refused(annotate, tmp_path, text, message):
    assert message in annotate("a.json", text, status=2)
    assert [path.name for path in tmp_path.iterdir()] == ["a.json"]


def test_output_is_valid_json(annotate):
    special = {"x": [float("nan")], "in": [{"y": [float("-inf"), 0.5]}], "word": ["NaN"], "raw": [b"\xff24"]}
    [row] = annotate("a.parquet", parquet(pa.table({"nums": ["4 6"]} | special)))
    assert [row[name] for name in special] == [None, {"y": [None, 0.5]}, "NaN", "/zI0"]
    [row] = annotate("a.jsonl", r'{"nums": [4, 6], "x": NaN, "word": "\\", "y": "\" NaN"}')
    assert (row["x"], row["y"]) == (None, '" NaN')


@pytest.mark.parametrize(
    ("values", "stored"),
    [
        ([0.5, True], ["0.5", "true"]),
        ([[0.5], [True]], ["[0.5]", "[true]"]),
        ([1, "二"], ["1", '"二"']),
        ([2**53 + 1, 0.5], ["9007199254740993", "0.5"]),
        ([2**63, None], ["9223372036854775808", None]),
        ([{}, None], ["{}", None]),
        (["\ud83d", "a"], ['"\\ud83d"', '"a"']),
        ([None, -(2**63)], [None, -(2**63)]),
        ([1, 0.5], [1, 0.5]),
        ([{"a": []}, {"b": True, "a": [1]}], [{"a": [], "b": None}, {"a": [1], "b": True}]),
    ],
)
def test_parquet_output_never_coerces_values_across_batches(annotate, monkeypatch, values, stored):
    monkeypatch.setattr(table, "BATCH_ROWS", 1)
    path = annotate("a.jsonl", json_lines(*({"nums": "4 6", "x": x} for x in values)), to="b.parquet")
    assert pq.read_table(path)["x"].to_pylist() == stored

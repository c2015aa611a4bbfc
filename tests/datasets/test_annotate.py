import csv
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pipeline import Rules, difficulty, solve
from pipeline.engine.runtime.backend import Backend
from pipeline.game.columns import ColumnSelection
from pipeline.game.puzzle import Puzzle
from pipeline.solver import SolverOptions, compute_rows
from tests.commands import command
from tests.tables import column


def test_annotate_agrees_with_a_run(classic, rows, annotate):
    expected = rows(classic)
    text = "Puzzles\n" + "".join(" ".join(map(str, row["cards"][::-1])) + "\n" for row in expected)
    actual = annotate("a.csv", text, "--difficulty", "--count-paths")
    for name in expected[0].keys() - {"cards", "n_cards", "target", "deals", "solutions"}:
        assert column(actual, name) == column(expected, name)


@pytest.mark.parametrize("rules", [Rules(), Rules(fractions=False, use_all=False)])
def test_shared_tables_agree_with_solve_when_split_into_small_batches(rules):
    options = SolverOptions(backend=Backend.NATIVE, max_shared_entries=1000, max_chunk_rows=4)
    rng, puzzles = random.Random(5), []
    for size, max_card in [(1, 3), (2, 9), (3, 100), (4, 9), (4, 1000), (4, 250_000), (5, 13)] * 8:
        hand = sorted(rng.randint(0, max_card) for _ in range(size))
        puzzles.append(Puzzle(tuple(hand), rng.choice([0, 24, sum(hand), hand[-1] - hand[0]]), rules))
    for puzzle, row in zip(
        puzzles,
        compute_rows(puzzles, ColumnSelection.of(difficulty=True), options=options).to_pylist(),
        strict=True,
    ):
        result = solve(*puzzle)
        assert (row["n_distinct"], row["solution"]) == (
            result.n_distinct,
            result.solution and str(result.solution),
        )
        assert row["difficulty"] == difficulty(*puzzle).score


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'nums,target\n"3,3,8,8",24\n"[1, 1]",3\n'),
        ("a.csv", "\ufeff NUMS ;Target\r\n\r\n8 8 3 3;24.0\r\n;\r\nA a;3"),
        ("a.csv", "Puzzles, week 3\n\nid|cards|target\n1|3, 3, 8, 8|24\n2|['1', '1']|3\n"),
        ("a.CSV", "sep=;\rtarget;numbers;\r24;3,8,3,8;\r3;1,1;\r"),
        ("a.tsv", "Puzzles\nPuzzles\ttarget\n（３，３，８，８）\t24\n1 1\t3\n"),
        ("a.jsonl", '\ufeff{"Nums": [3, "3", 8.0, 8], "target": "24"}\r\n\n{"target": 3, "Nums": "1 1"}'),
    ],
)
def test_common_file_dialects_are_read(annotate, name, text):
    assert [(row["hand"], row["n_distinct"]) for row in annotate(name, text)] == [("3 3 8 8", 1), ("1 1", 0)]


def test_one_column_needs_no_quotes(annotate):
    assert column(annotate("a.csv", "cards\n4,6\n1,2,3,4\n"), "hand") == ["4 6", "1 2 3 4"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Week 3\na,b,c,d\n8,3,8,3\nA,,1,\n"),
        ("a.csv", "A;B;C;D\n8;3;8.0;3\n1;1\n"),
        ("a.jsonl", '{"a": 8, "b": 3, "c": "8", "d": 3}\n{"a": 1, "b": null, "d": 1}'),
    ],
)
@pytest.mark.parametrize("names", [["a,b,c,d"], ["a", "b", "c", "d"], ["a, b", "c", "d", "a"]])
def test_cards_may_be_one_per_column(annotate, name, text, names):
    rows = annotate(name, text, *(f"--cards-column={column_name}" for column_name in names))
    assert column(rows, "hand") == ["3 3 8 8", "1 1"]


def test_column_name_may_contain_a_comma(annotate):
    rows = annotate("a.csv", 'a,b,"a,b"\n1,2,4 6\n', "--cards-column", "a,b")
    assert column(rows, "hand") == ["4 6"]


@pytest.mark.parametrize("text", ["id,Hand\n1,6 4\n", "hand,cards\nleft,6 4\n"])
def test_a_column_named_hand_is_the_second_choice(annotate, text):
    assert column(annotate("a.csv", text), "census_hand") == ["4 6"]


def test_bad_row_gets_an_error_and_null_results(annotate):
    row = annotate("a.csv", "nums\n4 6\nfour six\n")[1]
    assert [name for name, value in row.items() if value is not None] == ["nums", "error"]


def test_default_target_and_rules_are_logged(tmp_path):
    (tmp_path / "a.csv").write_text("nums,goal\n4 6,10\n")
    result = command("annotate", tmp_path / "a.csv", "--to", tmp_path / "b.csv", "--no-use-all")
    assert "No column is named target, so 24 is used. See --target-column" in result.err
    assert (
        "+ − × ÷; fractions allowed; negative steps allowed; any part of the hand may be used" in result.err
    )


def test_duplicates_verdicts_and_negative_or_fractional_cards(annotate):
    text = "set;goal;reply\n4 6;24;Answer: 6x4\n6 4;24;6+4\n4 6;10;\n-3 -8;24;(-3)*(-8)\n0.5 12;24;12/0.5\n"
    flags = ["--cards-column", "set", "--target-column", "goal", "--answer-column", "Reply"]
    rows = annotate("a.csv", text, *flags)
    assert column(rows, "duplicate_of") == [None, 1, None, None, None]
    assert column(rows, "duplicate") == [False, True, False, False, False]
    assert column(rows, "answer_reason") == ["ok", "wrong_value", "syntax", "ok", "ok"]
    assert column(rows, "answer_ok") == [True, False, False, True, True]
    assert column(rows, "n_distinct") == [1, 1, 1, None, 1]


def test_bad_rows_get_errors_and_keep_their_cells(annotate):
    lines = ["4 z,24", ",24", "4 6,", "4,6,24", "4 9999999,24", '"1,000 2",3', "0.5 2,1", "4 6,x", "4 6,24"]
    rows = annotate("a.csv", "\n".join(["nums,target", *lines]), "--no-fractions")
    causes = ["not a number", "empty", "--target", "more cells", "limit", "comma", "fractions", "target: "]
    assert [cause in row["error"] for cause, row in zip(causes, rows, strict=False)] == [True] * 8
    assert column(rows, "solvable") == [None] * 8 + [True]
    assert rows[3][""] == "24"
    assert column(annotate("a.csv", "nums\nz\n"), "solvable") == [None]


def test_locale_dependent_target_is_an_error(annotate):
    rows = annotate("a.csv", "nums;target\n1;1.200\n1;1,200\n1;1 200\n1;0.125\n")
    assert ["thousands mark" in str(row["error"]) for row in rows] == [True, True, True, False]


def test_csv_cells_are_preserved(annotate):
    path = annotate(
        "a.csv", '\ufeffid;nums;solution;id\n007;12 6;"二\n""x""";1e3\n', "--target", 2, to="b.csv"
    )
    with path.open(encoding="utf-8", newline="") as file:
        header, row = csv.reader(file, delimiter=";")
    assert (header[:4], row[:4]) == (
        ["\ufeffid", "nums", "solution", "id"],
        ["007", "12 6", '二\n"x"', "1e3"],
    )
    assert row[header.index("census_solution")] == "12/6 = 2"


def test_json_lines_are_preserved(annotate):
    first = '{"x":1.10,"nums":[4,6],"big":123456789012345678901234567890,"s":"\u2028"'
    text = first + '}\n{"nums": [4,\n{ }\n{"x": "mixed", "nums": {}}\n'
    assert annotate("a.jsonl", text, to="b.jsonl").read_bytes().startswith(first.encode())
    table = pq.read_table(annotate("a.jsonl", text, to="b.parquet"))
    assert table["solvable"].to_pylist() == [True, None, None, None]
    assert table["unread_line"][1].as_py() == '{"nums": [4,'


def test_parquet_keeps_its_types(annotate):
    nums = pa.array([[4, 6], None, [4, None]], pa.large_list(pa.uint8()))
    table = pa.table({"nums": nums, "at": pa.array([1, 2, 3], pa.timestamp("ns"))}, metadata={"by": "me"})
    pq.write_table(table, sink := pa.BufferOutputStream())
    actual = pq.read_table(annotate("a.parquet", bytes(sink.getvalue()), to="b.parquet"))
    assert actual.select([0, 1]).equals(table)
    assert actual.schema.metadata == {b"by": b"me"}
    assert actual["solvable"].to_pylist() == [True, None, None]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "a,b\n1,2\n", "--cards-column"),
        ("a.csv", "nums,cards\n1,2\n", "'nums' and 'cards'"),
        ("a.csv", "nums,a,a\n1,2,3\n", "2 columns are named 'a'"),
        ("a.csv", 'nums\n1\n"2\n3\n', "line 3"),
        ("a.csv", "nums\n1\n".encode("utf-16"), "--encoding"),
        ("a.csv", "", "no rows"),
        ("a.json", "[[1, 2]]", "no JSON object"),
        ("a.parquet", "nums\n1\n", "as Parquet"),
        ("a.xlsx", "", "as a workbook"),
        ("a.xls", "", "no known format"),
        ("out.jsonl", '{"nums": [1]}', "is the input"),
    ],
)
def test_errors_name_the_cause(annotate, tmp_path, name, content, message):
    assert message in annotate(name, content, status=2)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_encoding_flag_reads_gbk(annotate):
    assert annotate("a.csv", "nums,名\n4 6,字\n".encode("gbk"), "--encoding", "GBK")[0]["名"] == "字"


def test_a_comma_that_may_be_a_decimal_mark_gets_a_warning(annotate, caplog):
    assert column(annotate("a.csv", "nums;id\n4,6;1\n1,5 2;2\n"), "hand") == ["4 6", "1 2 5"]
    assert "In row 2, '1,5 2', each comma is taken to separate two cards" in caplog.text

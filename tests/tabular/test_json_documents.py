"""Tables that are somewhere inside a JSON object."""

import json

import pytest

from tests.tables import column

ROWS = [{"cards": [4, 6]}, {"cards": [1, 1]}]
BY_HAND = {"4,6": ["4*6"], "1,1": []}


@pytest.mark.parametrize(
    ("document", "path", "flags"),
    [
        ({"name": "x", "results": ROWS}, "results", []),
        ({"meta": {}, "hands": BY_HAND}, "hands", []),
        ({"meta": {}, "hands": BY_HAND}, "hands", ["--cards-column", "key"]),
        ({"run": {"v1.2": {"rows": ROWS}}}, "run.v1.2.rows", []),
        ({"puzzles": ROWS}, "puzzles", []),
        ({"numbers": ["4 6", "1 1"]}, "numbers", ["--no-header"]),
        ({"data": [[4, 6], [1, 1]]}, "data", ["--no-header", "--cards-column", "1,2"]),
    ],
)
def test_the_error_names_the_path_that_gives_the_rows(annotate, document, path, flags):
    text = json.dumps(document, indent=1)
    assert f"inside '{path}': name the place with --records" in annotate("a.json", text, *flags, status=2)
    assert column(annotate("a.json", text, *flags, "--records", path.upper()), "hand") == ["4 6", "1 1"]


def test_every_candidate_is_named(annotate):
    text = json.dumps({"train": ROWS, "more": {"test": ROWS}, "seeds": [1, 2], "empty": {}})
    assert "inside 'train' or 'more.test'" in annotate("a.json", text, status=2)
    assert "inside 'more.test'" in annotate("a.json", text, "--records", "more", status=2)
    for path in ("tset", "train.cards", "empty", ""):
        assert "choose from ['train', 'more.test']" in annotate("a.json", text, "--records", path, status=2)


@pytest.mark.parametrize("rows", ['[{"cards": "4 6",\n"x": [1.10]}]', '{"4 6" :\n[1.10]}'])
def test_cells_keep_their_text(annotate, rows):
    path = annotate("a.json", f'{{"a": "}}", "rows": {rows}}}', "--records", "rows", to="b.json")
    assert '[1.10], "hand": "4 6"' in path.read_text()


def test_lists_of_objects_under_hands_are_cells_and_not_tables(annotate):
    flags = ["--cards-column", "key", "--answer-column", "value.text"]
    assert column(annotate("a.json", '{"4 6": [{"text": "4*6"}]}', *flags), "answer_ok") == [True]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "cards\n4 6\n", "--records applies only to a JSON file"),
        ("a.json", '{"rows": [{"cards": "4 6"}', "line 1 column 27"),
        ("a.jsonl", '{"rows": []}\n{"rows": []}', "--records needs one JSON object"),
        ("a.json", json.dumps(ROWS), "leave it out"),
    ],
)
def test_a_file_without_such_a_place_is_refused(annotate, name, text, message):
    assert message in annotate(name, text, "--records", "rows", status=2)

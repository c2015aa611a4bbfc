"""Helpers for running the `annotate` command on a file and reading its output."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.commands import command


@pytest.fixture
def annotate(tmp_path):
    """Run `annotate`. Return the rows, the output path if `to` is given, or stderr if `status` is nonzero."""

    def annotate(name, content, *flags, to="out.jsonl", status=0):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        result = command("annotate", tmp_path / name, "--to", tmp_path / to, *flags)
        assert result.status == status, result.err
        if status or to != "out.jsonl":
            return result.err if status else tmp_path / to
        return list(map(strict_json, (tmp_path / to).read_bytes().splitlines()))

    return annotate


def strict_json(text):
    return json.loads(text, parse_constant=lambda constant: pytest.fail(f"{constant} is not JSON"))


def column(rows, name):
    return [row[name] for row in rows]


def json_lines(*rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def parquet(table, **options):
    pq.write_table(table, sink := pa.BufferOutputStream(), **options)
    return bytes(sink.getvalue())

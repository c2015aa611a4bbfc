import pytest

from pipeline import InputError
from pipeline.tabular.formats import open_table
from pipeline.tabular.table import TableFile


@pytest.mark.parametrize(
    ("format", "head", "row"), [("csv", "nums\n", "4 6\n"), ("jsonl", "", '{"nums": "4 6"}\n')]
)
def test_a_file_may_grow_while_it_is_read_but_not_shrink(tmp_path, format, head, row):
    (path := tmp_path / "table").write_text(head + 2 * row)
    with open_table(TableFile(path, ["nums"]), format) as table:
        path.write_text(head + 3 * row)
        assert list(map(len, table.batches())) == [2]
        path.write_text(head + row)
        with pytest.raises(InputError, match="changed while it was read"):
            list(table.batches())

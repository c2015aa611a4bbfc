import pytest

from pipeline.cli import command_parser
from tests.commands import command, subprocess_command


@pytest.mark.parametrize(
    "usage", ["run [config]", "solve cards...", "check answer --cards CARDS", "export run --to FILE"]
)
def test_help_opens_with_one_line_of_usage(usage):
    first, second, *_ = command(usage.split()[0], "--help").out.splitlines()
    assert first.endswith(f" {usage} [options]") and second == ""


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve 1 2 3 4 --taget 10", "the flag '--taget' is unknown: did you mean --target?"),
        ("run --cards 1-3 --SIZE=4", "the flag '--SIZE' is unknown: did you mean --sizes?"),
        ("run --cards 1-3 --sizes 2 --target 36", "did you mean --targets?"),
        ("deal somewhere --no-fractions", "did you mean --no-needs-fractions?"),
        ("verify somewhere --quickly", "see python -m pipeline verify --help"),
        ("check 4*6*1 --cards 4 6 1", "'6 1' is left over: put quotes around a value that has spaces"),
    ],
)
def test_a_typo_is_named_with_its_fix(line, message):
    completed = command(*line.split())
    assert (completed.status, completed.out) == (2, "")
    assert message in completed.err


def test_a_flag_may_have_a_value_that_starts_with_a_minus_sign():
    parser = command_parser("annotate")
    args = parser.parse(["-1.csv", "--to", "-2//x.csv", "--target", "-1/2"])
    assert (str(args.file), str(args.to), args.target) == ("-1.csv", "-2/x.csv", "-1/2")


@pytest.mark.parametrize(
    "words", ["run --cards 1-4 --sizes 3 --workers 2", "annotate in.csv --to out.parquet"]
)
def test_commands_do_not_wait_for_pandas(tmp_path, words):
    (tmp_path / "in.csv").write_text("cards\n3 3 8 8\n")
    completed = subprocess_command(
        "-X", "importtime", "-m", "pipeline", *words.split(), module=None, cwd=tmp_path
    )
    assert completed.status == 0 and "pyarrow.lib" in completed.err and "pandas.core" not in completed.err

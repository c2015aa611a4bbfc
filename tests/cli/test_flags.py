import pytest

from tests.commands import command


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
def test_a_slip_is_named_with_its_fix(line, message):
    said = command(*line.split())
    assert (said.status, said.out) == (2, "")
    assert message in said.err

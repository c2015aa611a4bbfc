"""The sentences of the reports, in both languages, for runs at the edges of what a sentence must handle."""

import re
from functools import cache
from html import unescape

import pytest

from pipeline import Rules, check, run
from pipeline.batch.job import Job
from pipeline.game.rules import OPERATORS
from pipeline.locales import LANGUAGES
from pipeline.report.examples import distinct_examples
from pipeline.report.words import Words
from tests.report.runs import ReportedRun

MISSES = {"nearest": True, "first_miss": True}

EDGE_JOBS = {
    "one_solvable": {"cards": 24, "sizes": 1} | MISSES,
    "one_unsolvable": {"cards": 5, "sizes": 2} | MISSES,
    "two_targets": {"cards": "4, 6", "sizes": 2, "targets": "24-25", "nearest": True},
    "none_solvable": {"cards": "1-3", "sizes": 2, "targets": "23-25"} | MISSES,
    "all_solvable": {"cards": "3-4", "sizes": 4, "targets": "0-1"},
    "two_measures": {"cards": "3-4", "sizes": "2, 4", "targets": "0-1"},
    "product": {"cards": "1-6", "sizes": 3, "rules": {"operators": "*"}},
    "sum": {"cards": "6-10", "sizes": 3, "rules": {"operators": "+-"}},
    "unpaired": {"cards": "1-6", "sizes": 3, "targets": "1-2", "rules": {"operators": "-/"}, "nearest": True},
    "powers": {"cards": {2: 2}, "sizes": 2, "targets": "4-5", "rules": {"powers": True}},
}

SENTENCES = {
    "one_solvable": [
        ("There is only one hand, and it is solvable.", "仅有的 1 组牌有解。"),
        ("The census finds 1 distinct solution in all.", "不同的解共 1 个。"),
        ("Hands of 1 card\n", "## 1 张牌\n"),
        ("Hand size: 1. Target: 24.", "张数：1；目标数：24。"),
    ],
    "one_unsolvable": [
        ("There is only one hand, and it is not solvable.", "仅有的 1 组牌无解。"),
        ("The only unsolvable hand is off by just 1.", "唯一无解的牌组只差 1。"),
        ("The first miss of the hand 5 5 is 2.", "5、5 这组牌第一个算不出的数是 2。"),
    ],
    "two_targets": [
        ("Of 6 puzzles, exactly 1 is solvable.", "全部 6 道题中，恰有 1 道题有解。"),
        ("The figure for its neighbour (25) is 0.00%", "离它最近的目标数是 25，有解率 0.00%。"),
        ("puzzles, 1 (20.00%) is off by just 1.", "无解的 5 道题中，有 1 道题只差 1，占 20.00%。"),
    ],
    "none_solvable": [
        ("There are 18 puzzles, and none is solvable.", "全部 18 道题都无解。"),
        ("Every unsolvable puzzle is off by more than 1.", "无解的题目都差了不止 1。"),
    ],
    "all_solvable": [
        ("There are 10 puzzles, and every one is solvable.", "全部 10 道题都有解。"),
        ("The worst are (3, 3) and (4, 4), tied at 4.2", "最差的有 2 种：(3, 3)、(4, 4)，"),
        ("Unsolvable\n\nThere are none.", "无解\n\n没有这样的题目。"),
    ],
    "two_measures": [
        ("With 2 cards, the rankings use the share solvable.", "2 张牌时按有解比例比较；"),
        ("With 4 cards, nearly every puzzle is solvable, so they use the mean", "4 张牌时几乎都有解，"),
    ],
    "product": [("grouping of a product, or", "只是求积的顺序"), ("the core 3 × 8.", "核心都是 3 × 8。")],
    "sum": [("grouping of a sum, or", "只是求和的顺序"), ("the core 11 + 13.", "核心都是 11 + 13。")],
    "unpaired": [
        ("(Easy: only −; Hard: ÷)", "（简单：只用 −；困难：÷）"),
        ("a game with subtraction but no addition", "有减法而没有加法"),
        ("is 2, for 12 hands, such as 1 1 1.", "坚持最久的有 12 组牌，例如 1、1、1 这组，"),
    ],
    "powers": [("Cards: 2 (2 copies).", "牌：2（2 张）"), ("from 2 2", "用 2、2 这组牌")],
}


@pytest.fixture(scope="module")
def get_report(tmp_path_factory):
    """Return a function from a key of EDGE_JOBS and a language to the run's reports."""

    @cache
    def get(key, lang):
        folder = tmp_path_factory.mktemp(key)
        if lang != "en":
            return get(key, "en").rewrite_reports(folder, lang)
        settings = {"workers": 1, "output": folder / "run", "reports": folder / "reports"}
        outcome = run(Job.parse(settings | EDGE_JOBS[key]))
        return ReportedRun(outcome.output, outcome.reports)

    return get


def data_card(report):
    return (report.output / "README.md").read_text("utf-8")


def prose(report):
    """Return the text of the page, with its notes on levels, and of the summary."""
    page = re.sub(r"<(script|style|svg)\b.*?</\1>|<[^>]*>", " ", report.html, flags=re.DOTALL)
    notes = [size["levelNote"] for size in report.data["sizes"].values()]
    return "\n".join([unescape(page), *notes, report.text("summary.md")]).replace("\N{NO-BREAK SPACE}", " ")


@pytest.mark.parametrize("key", EDGE_JOBS)
def test_the_sentences_suit_the_run(get_report, key):
    for lang, sentences in zip(("en", "zh"), zip(*SENTENCES[key], strict=True), strict=True):
        text = prose(get_report(key, lang))
        assert [sentence for sentence in sentences if sentence not in text] == []
        assert not re.search(r"[{}]|(?<![\d,.–])1 (are|hands|puzzles|cards|solutions|copies|others)\b", text)


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize(("key", "banned"), [("product", "+−÷"), ("sum", "×÷"), ("unpaired", "+×")])
def test_no_text_uses_an_operator_that_the_game_lacks(get_report, key, banned, lang):
    report = get_report(key, lang)
    assert set(banned).isdisjoint(prose(report))
    game = data_card(report).split("## The game")[1].split("## Totals")[0]
    expressions = "".join(re.findall(r"`(.*?)`", game))
    assert set(expressions) & set(OPERATORS) <= set(EDGE_JOBS[key]["rules"]["operators"])


@pytest.mark.parametrize("operators", ["+", "*", "+-", "*/", "+*", "+-*", "+*/", "+-*/"])
def test_every_game_with_cores_has_examples_that_it_allows(operators):
    examples = distinct_examples(Rules(operators))
    assert examples[0].core
    for first, second, _ in examples:
        cards = re.findall(r"\d+", first)
        assert check(first, cards, 24, Rules(operators)) and check(second, cards, 24, Rules(operators))


def test_every_report_states_the_bounds_that_unsolvable_depends_on(get_report):
    bound = "limits: a power must be rational, with a numerator and denominator of at most 1,000,000."
    report = get_report("powers", "en")
    for part in ("<header>.*?</header>", 'class="list unsolvable".*?</section>', 'id="rules".*?</section>'):
        assert bound in re.search(part, report.html, re.DOTALL)[0]
    assert bound in report.text("summary.md") and bound in data_card(report)
    assert "limits" not in prose(get_report("sum", "en"))


def test_there_is_no_note_on_the_measure_if_every_size_has_the_same(get_run):
    assert "The measure depends" not in get_run("mixed").html


def test_a_long_list_of_names_is_shortened():
    say = Words("en", many_targets=False)
    assert [say("worst_card", names=list("12345"[:length]), value="x") for length in (1, 4, 5)] == [
        "The worst is 1, at x.",
        "The worst are 1, 2, 3 and 4, tied at x.",
        "The worst are 1, 2, 3 and 2 others, tied at x.",
    ]

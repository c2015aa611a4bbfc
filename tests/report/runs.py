"""The runs that the reports are tested on."""

import json
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from html import unescape
from pathlib import Path

import duckdb

from pipeline.report import write_reports
from pipeline.store.run_folder import RunFolder

HTML_INJECTION = """</script><img src=x onerror="document.title='hit'"><!-- {say} &amp;"""

COUNTDOWN_TILES = {"1-10": 2, 25: 1, 50: 1, 75: 1, 100: 1}
COUNTDOWN_RULES = {"fractions": False, "negatives": False, "use_all": False}
HOUSE_OPERATIONS = {"powers": True, "factorials": True, "roots": True, "joins": True}

JOBS = {
    "classic": {"cards": "1-13", "sizes": 4, "solutions": "all", "difficulty": True},
    "mixed": {"cards": "1-8", "sizes": "2-4", "targets": "18-30", "count_paths": True},
    "deck": {
        "cards": {"1-5": 2, 25: 1, 100: 1},
        "sizes": 4,
        "targets": "100-260",
        "rules": COUNTDOWN_RULES,
        "lang": "zh",
    },
    "wide": {"cards": "7-9", "sizes": 3, "targets": "0-1200", "solutions": 3},
    "banded": {"cards": "1-120", "sizes": 2},
    "uncounted": {"cards": "1-8", "sizes": 4, "count_distinct": False},
    "bare": {"cards": "1-8", "sizes": 4, "count_distinct": False, "solutions": 0},
    "nothing_to_list": {"cards": 6, "sizes": 4, "count_distinct": False, "solutions": 0},
    "hopeless": {"cards": "1-2", "sizes": 2, "difficulty": True},
    "out_of_reach": {"cards": "1-5", "sizes": 2, "targets": "30-32"},
    "tiles": {"cards": COUNTDOWN_TILES, "sizes": 3, "targets": "100-103", "rules": COUNTDOWN_RULES},
    "six": {"cards": {"3, 6, 25, 50, 75, 100": 1}, "sizes": 6, "targets": 952, "rules": COUNTDOWN_RULES},
    "seven": {"cards": {"1-7": 1}, "sizes": 7, "count_distinct": False},
    "tied": {"cards": {3: 2, 8: 3}, "sizes": 4, "targets": "1-30"},
    "five": {"cards": "1-13", "sizes": 5, "targets": "20, 24"},
    "fours": {"cards": {4: 4}, "sizes": 4, "targets": "1-100", "rules": HOUSE_OPERATIONS, "nearest": True},
    "red": {"cards": "-6..-3, 3-4", "sizes": 3, "targets": "-6..6", "nearest": True},
    "house": {
        "cards": "-2, 0-2, K",
        "sizes": "1-3",
        "targets": "-6..6",
        "rules": HOUSE_OPERATIONS | {"signs": True, "faces": 10},
        "lang": "zh",
    },
    "near": {"cards": "2-6", "sizes": "2, 4", "targets": "1-24", "nearest": True},
    "large_numbers": {
        "cards": "99997-99999",
        "sizes": 2,
        "targets": "99980-99999",
        "rules": {"use_all": False},
        "lang": "zh",
    },
    "digits": {"cards": {"1-9": 1}, "sizes": 4, "first_miss": True},
    "lone": {"cards": 24, "sizes": 1, "name": HTML_INJECTION},
}


@dataclass(frozen=True)
class ReportedRun:
    output: Path
    reports: Path

    def rewrite_reports(self, folder, lang="en"):
        write_reports(RunFolder.open(self.output), folder, lang)
        return ReportedRun(self.output, folder)

    def query(self, sql):
        """Run SQL in DuckDB, where the run's rows are the view `results`."""
        with duckdb.connect(config={"threads": 1}) as connection:
            connection.read_parquet(f"{self.output}/results/*.parquet").create_view("results")
            return connection.execute(sql).fetchall()

    @property
    def url(self):
        return (self.reports / "index.html").as_uri()

    def text(self, name):
        return (self.reports / name).read_text(encoding="utf-8")

    @cached_property
    def summary(self):
        return json.loads(self.text("summary.json"))

    @cached_property
    def html(self):
        return self.text("index.html")

    @cached_property
    def data(self):
        return json.loads(re.search(r'<script id="data"[^>]*>(.*?)</script>', self.html)[1])

    def charts(self):
        return re.findall(r'<figure data-chart="(\w+)"', self.html)

    def figure(self, name, size=None):
        return self._first(rf'<figure data-chart="{name}".*?</figure>', size)

    def listed(self, name, size=None):
        """Return the hand and target of each entry in one of the page's lists."""
        section = self._first(rf'<section class="list {name}".*?</section>', size)
        return [
            (hand, int(target)) for hand, target in re.findall(r'hand="(.*?)" data-target="(-?\d+)', section)
        ]

    def _first(self, pattern, size):
        start = self.html.index(f'<div data-size="{size}"') if size else 0
        return re.search(pattern, self.html[start:], re.DOTALL)[0]


def expected_share(part, whole):
    """Format a percentage to two decimals with exact arithmetic. Only all or none reads as 100 or 0."""
    hundredths = round(Fraction(10_000 * part, whole))
    if hundredths == 0 and part > 0:
        return "<0.01%"
    if hundredths == 10_000 and part < whole:
        return ">99.99%"
    return f"{hundredths // 100}.{hundredths % 100:02}%"


def tooltips(figure):
    """Return the tooltips in a figure's HTML, as a dict from each mark's name to its value."""
    return dict(re.findall(r"<title>([^<]*): ([^<]*)</title>", unescape(figure).replace("<0.01", "&lt;0.01")))

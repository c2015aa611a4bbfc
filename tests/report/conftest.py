from contextlib import ExitStack
from functools import cache

import pytest

from pipeline import run
from pipeline.batch import sharding
from pipeline.batch.job import Job
from tests.report.runs import JOBS, Reported
from tests.report.visiting import LAPTOP


@pytest.fixture(scope="session")
def reported(tmp_path_factory):
    """Gives the finished run of one of JOBS, which is computed once."""

    @cache
    def make(key):
        folder = tmp_path_factory.mktemp(key)
        settings = {"workers": 1, "output": folder / "run", "reports": folder / "reports"} | JOBS[key]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sharding, "MAX_ROWS", 700)  # several shards, and a hand of "wide" in pieces
            outcome = run(Job.parse(settings))
        return Reported(outcome.output, outcome.reports)

    return make


@pytest.fixture(scope="module")
def tabs():
    """The open tabs, by their options. Using a tab again is far quicker than opening another."""
    return {}


@pytest.fixture
def visit(browser, tabs):
    """Opens a page from disk. The test fails if the page logs anything, or asks for any other resource."""
    with ExitStack() as listeners:
        faults, addresses = [], []

        def open_page(reported, first_script="", viewport=LAPTOP, **options):
            key = repr((first_script, options))
            if key not in tabs:
                tabs[key] = browser.new_page(**options)
                tabs[key].add_init_script(first_script)
            page = tabs[key]
            for event, listener in {
                "console": lambda message: faults.append(message.text),
                "pageerror": lambda error: faults.append(error),
                "request": lambda request: request.url in addresses or faults.append(request.url),
            }.items():
                page.on(event, listener)
                listeners.callback(page.remove_listener, event, listener)
            page.set_viewport_size(viewport)
            page.emulate_media(media="null")
            addresses.append(reported.address)
            page.goto(reported.address)
            return page

        yield open_page
    assert faults == []

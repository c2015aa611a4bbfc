from contextlib import ExitStack
from functools import cache

import pytest

from pipeline import run
from pipeline.batch import sharding
from pipeline.batch.job import Job
from tests.report.runs import JOBS, ReportedRun
from tests.report.visiting import LAPTOP


@pytest.fixture(scope="session")
def get_run(tmp_path_factory):
    """Return a function from a key of JOBS to its finished run. Each run is computed once."""

    @cache
    def make(key):
        folder = tmp_path_factory.mktemp(key)
        settings = {"workers": 1, "output": folder / "run", "reports": folder / "reports"} | JOBS[key]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sharding, "MAX_ROWS", 700)  # forces several shards, and splits a hand of "wide"
            outcome = run(Job.parse(settings))
        return ReportedRun(outcome.output, outcome.reports)

    return make


@pytest.fixture(scope="module")
def tabs():
    """The open tabs, keyed by their options. Reusing a tab is much faster than opening another."""
    return {}


@pytest.fixture
def visit(browser, tabs):
    """Return a function that opens a page from disk. Any console output or other request fails the test."""
    with ExitStack() as listeners:
        errors, urls = [], []

        def open_page(get_run, init_script="", viewport=LAPTOP, **options):
            key = repr((init_script, options))
            if key not in tabs:
                tabs[key] = browser.new_page(**options)
                tabs[key].add_init_script(init_script)
            page = tabs[key]
            for event, listener in {
                "console": lambda message: errors.append(message.text),
                "pageerror": lambda error: errors.append(error),
                "request": lambda request: request.url in urls or errors.append(request.url),
            }.items():
                page.on(event, listener)
                listeners.callback(page.remove_listener, event, listener)
            page.set_viewport_size(viewport)
            page.emulate_media(media="null")
            page.evaluate("history.replaceState(null, '')")  # forget the size that an earlier test chose
            urls.append(get_run.url)
            page.goto(get_run.url)
            return page

        yield open_page
    assert errors == []

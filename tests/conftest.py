import gc
import os
import signal

import pytest
from hypothesis import settings

from pipeline.__main__ import GC_THRESHOLD
from pipeline.batch.job import Job
from pipeline.batch.running import run_with_totals
from pipeline.solver import SolverOptions
from tests.commands import program

pytest_plugins = ["tests.compiling", "tests.shared_runs", "tests.tables"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_configure():
    gc.set_threshold(GC_THRESHOLD)  # as in a command, for speed
    # A shell starts a background job with Ctrl-C ignored, which the tests of interrupts would inherit.
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def make_job(tmp_path):
    """A job that writes under the test's own folder, with one worker unless told otherwise."""

    def make(folder="run", **settings):
        folders = {"output": tmp_path / folder, "reports": tmp_path / f"{folder}-reports"}
        return Job.parse({"cards": "1-13", "sizes": 4, "workers": 1, **folders, **settings})

    return make


@pytest.fixture
def make_run(make_job):
    def make(folder="run", options=SolverOptions(), **settings):
        result, _ = run_with_totals(make_job(folder, **settings), options=options)
        return result

    return make


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with sync_playwright() as playwright:
        # Chromium's sandbox refuses to start as root.
        yield playwright.chromium.launch(
            executable_path=chromium, args=offline, chromium_sandbox=os.geteuid() != 0
        )

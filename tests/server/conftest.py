import os
from contextlib import ExitStack

import pytest

from tests.commands import PATIENCE, program
from tests.report.visiting import LAPTOP
from tests.server.serving import INTERPRETED, Client, serving


@pytest.fixture(scope="session")
def server(tmp_path_factory, classic):
    """It has the four-card run as its library, one worker that solves, and room for two requests to wait."""
    flags = ("--queue", 2, "--allow-origin", "https://friend.example")
    with serving(tmp_path_factory.mktemp("server"), classic, *flags) as served:
        yield served


@pytest.fixture(scope="session")
def house_server(tmp_path_factory):
    """It has no library, and plays by house rules."""
    flags = ("--factorials", "--signs", "--faces", 10, "--room-prefix", "h")
    with serving(tmp_path_factory.mktemp("house"), *flags, env=INTERPRETED) as served:
        yield served


@pytest.fixture
def client():
    """Opens connections to rooms, and closes them after the test."""
    with ExitStack() as connections:
        yield lambda *place, **options: connections.enter_context(Client.opened(*place, **options))


@pytest.fixture
def gathered(client):
    """Makes a room, and gives the clients of its players. The first is the host."""

    def gather(server, names=("Ann", "Bo"), **settings):
        players = [client(server).send("create", name=names[0], **settings)]
        code = players[0].until("welcome")["code"]
        for name in names[1:]:
            players.append(client(server, code).send("join", name=name))
            players[-1].until("welcome")
        return players

    return gather


@pytest.fixture(scope="module")
def chromium():
    path = program("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    only_loopback = [
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=only_loopback, chromium_sandbox=os.geteuid() != 0
        )


@pytest.fixture
def visitor(chromium):
    """Opens an address in a browser of its own. The test fails if the page logs anything."""
    pages, faults = [], []

    def visit(address, **options):
        pages.append(page := chromium.new_context(**{"viewport": LAPTOP} | options).new_page())
        page.set_default_timeout(PATIENCE * 1000)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(address)
        return page

    yield visit
    for page in pages:
        page.context.close()
    assert faults == []

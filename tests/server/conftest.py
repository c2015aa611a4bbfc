import os
from contextlib import ExitStack

import pytest

from tests.commands import HANG_SECONDS, program
from tests.report.visiting import LAPTOP
from tests.server.serving import INTERPRETED, Client, serving


@pytest.fixture(scope="session")
def server(tmp_path_factory, classic):
    """A server with the four-card run as its library, one solver worker, and a queue of two."""
    flags = ("--queue", 2, "--allow-origin", "https://friend.example")
    with serving(tmp_path_factory.mktemp("server"), classic, *flags) as served:
        yield served


@pytest.fixture(scope="session")
def house_server(tmp_path_factory):
    """A server with house rules and no library."""
    flags = ("--factorials", "--signs", "--faces", 10, "--room-prefix", "h")
    with serving(tmp_path_factory.mktemp("house"), *flags, env=INTERPRETED) as served:
        yield served


@pytest.fixture
def client():
    """A function that connects to a room. The connections are closed after the test."""
    with ExitStack() as connections:
        yield lambda *args, **options: connections.enter_context(Client.opened(*args, **options))


@pytest.fixture
def make_room(client):
    """A function that creates a room and returns a client for each player, with the host first."""

    def create(server, names=("Ann", "Bo"), **settings):
        players = [client(server).send("create", name=names[0], **settings)]
        code = players[0].until("welcome")["code"]
        for name in names[1:]:
            players.append(client(server, code).send("join", name=name))
            players[-1].until("welcome")
        return players

    return create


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
def open_page(chromium):
    """A function that opens a URL in a new browser context. The test fails if the page logs anything."""
    pages, logged = [], []

    def open_url(url, **options):
        pages.append(page := chromium.new_context(**{"viewport": LAPTOP} | options).new_page())
        page.set_default_timeout(HANG_SECONDS * 1000)
        page.on("console", lambda message: logged.append(message.text))
        page.on("pageerror", lambda error: logged.append(error))
        page.goto(url)
        return page

    yield open_url
    for page in pages:
        page.context.close()
    assert logged == []

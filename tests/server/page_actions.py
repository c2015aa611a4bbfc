"""Playwright helpers for what a player does on the versus page."""


def enter(page, name, button):
    page.fill("#name", name)
    page.click(button)
    page.wait_for_selector("#room")
    return page


def wait_for_hand(page, round_number):
    page.wait_for_selector(f"[data-phase=round] #round-number:text-matches('^\\\\D*{round_number}')")
    return " ".join(page.locator("#playing .card b").all_inner_texts())


def answer(page, text):
    page.fill(".answer", text)
    page.click(".check")


def skip_pause(host):
    """Skip the pause after a round, unless it has already ended."""
    host.wait_for_selector("[data-phase=result] #advance:visible, [data-phase=round]")
    host.evaluate("room.state.phase === 'result' && byId('advance').click()")


def scores(page):
    return dict(zip(*(page.locator(part).all_inner_texts() for part in (".name", ".score")), strict=True))

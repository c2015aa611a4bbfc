"""What a player does on the versus page, in Playwright."""


def enter(page, name, button):
    page.fill("#name", name)
    page.click(button)
    page.wait_for_selector("#room")
    return page


def hand_in(page, round_number):
    page.wait_for_selector(f"[data-phase=round] #round-number:text-matches('^\\\\D*{round_number}')")
    return " ".join(page.locator("#playing .card b").all_inner_texts())


def answer(page, text):
    page.fill(".answer", text)
    page.click(".check")


def go_on(host):
    """Cut the pause after a round short, unless it is over already."""
    host.wait_for_selector("[data-phase=result] #advance:visible, [data-phase=round]")
    host.evaluate("room.state.phase === 'result' && byId('advance').click()")


def scores(page):
    return dict(zip(*(page.locator(part).all_inner_texts() for part in (".name", ".score")), strict=True))

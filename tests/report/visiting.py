"""Playwright helpers that act on the page as a visitor would."""

import pytest

ASCII_SIGNS = str.maketrans("−×÷", "-*/")
LAPTOP = {"width": 1280, "height": 720}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

MISMATCHED_CONTROLS = """[
  [document.querySelector("[name=size]:checked").value,
    document.querySelector("[data-size]:not([hidden])").dataset.size],
  [document.querySelector("#play-size").value, `${document.querySelectorAll(".felt .card").length}`],
  [document.querySelector("[name=level]:checked + span").textContent,
    document.querySelector(".felt .badge").textContent],
].filter(([chosen, shown]) => chosen !== shown && chosen !== "Any")"""
"""JavaScript that lists the controls whose value differs from what the page shows."""

IN_VIEW = """(view) => {
  const { top, bottom } = view.getBoundingClientRect();
  return top >= 0 && top < bottom && bottom <= innerHeight;
}"""


def look_up(page, cards, target=None):
    page.fill("#cards", cards)
    if target is not None:
        page.fill("#target", str(target))
    page.press("#cards", "Enter")
    page.wait_for_selector(".searching", state="detached")
    return page.inner_text("#found")


def play(page, hand, target=24):
    """Deal a specific puzzle of the run instead of a random one."""
    page.evaluate("(puzzle) => play(findPuzzle(...puzzle))", [hand, target])


def dealt_hand(page):
    return " ".join(page.locator(".felt .card b").all_inner_texts())


def used_numbers(page):
    """Return the numbers on the board that are dimmed as used."""
    return " ".join(page.eval_on_selector_all(".felt .used", "(all) => all.map((one) => one.dataset.number)"))


def submit_answer(page, text):
    page.fill(".answer", text)
    page.click(".check")
    return page.text_content(".message")


def tap_sequence(page, labels):
    """Click the cards, results and keys in the space-separated `labels`. Return the answer box's text."""
    for label in labels.split():
        number = f".felt [data-number='{label}']:not(.used)"
        page.click(number if label[-1].isdigit() else f".keys >> text='{label}'")
    return page.input_value(".answer")


def tab_to(page, selector):
    for _ in range(30):
        page.keyboard.press("Tab")
        if page.locator(f"{selector}:focus").count():
            return
    pytest.fail(f"Tab never reaches {selector}")


def enter_while_composing(page, selector, typed, chosen):
    """Type a word with a Chinese input method, and accept it with Enter."""
    page.focus(selector)
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": typed, "selectionStart": 0, "selectionEnd": 0})
    for code in (229, 13):  # browsers differ in which code they send
        key = {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": code}
        keyboard.send("Input.dispatchKeyEvent", key)
    keyboard.send("Input.insertText", {"text": chosen})

"""What a visitor does on the page, in Playwright."""

import pytest

PLAIN = str.maketrans("−×÷", "-*/")
LAPTOP = {"width": 1280, "height": 720}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

DISAGREEMENTS = """[
  [document.querySelector("[name=size]:checked").value,
    document.querySelector("[data-size]:not([hidden])").dataset.size],
  [document.querySelector("#play-size").value, `${document.querySelectorAll(".felt .card").length}`],
  [document.querySelector("[name=level]:checked + span").textContent,
    document.querySelector(".felt .badge").textContent],
].filter(([chosen, shown]) => chosen !== shown && chosen !== "Any")"""
"""JavaScript that lists each choice that differs from what the page shows."""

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
    """Deal a certain puzzle of the run, where the page would draw one at random."""
    page.evaluate("(puzzle) => play(findPuzzle(...puzzle))", [hand, target])


def dealt(page):
    return " ".join(page.locator(".felt .card b").all_inner_texts())


def used(page):
    """The numbers on the felt that are dimmed."""
    return " ".join(page.eval_on_selector_all(".felt .used", "(all) => all.map((one) => one.dataset.number)"))


def answer(page, text):
    page.fill(".answer", text)
    page.click(".check")
    return page.text_content(".message")


def tap_out(page, labels):
    """Click some cards, results and keys, which have spaces between them. It gives the text in the box."""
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
    """Spell a word with a Chinese input method, and accept it with Enter."""
    page.focus(selector)
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": typed, "selectionStart": 0, "selectionEnd": 0})
    for code in (229, 13):  # browsers differ in which of them they give
        key = {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": code}
        keyboard.send("Input.dispatchKeyEvent", key)
    keyboard.send("Input.insertText", {"text": chosen})

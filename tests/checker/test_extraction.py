"""Extracting the answer from a reply."""

import numpy as np
import pytest

from pipeline import check
from pipeline.checker.spelling import MAX_TEXT
from tests.checker.reply_cases import CHATS, REJECTED, RIGHT, TEMPLATES, WRONG

HAND = [1, 2, 3, 4]


def short_id(text):
    return ascii(text[:25] + text[-15:])


@pytest.mark.parametrize("template", TEMPLATES, ids=short_id)
def test_the_answer_is_found_whether_it_is_right_or_wrong(template):
    assert check(template % RIGHT, HAND).reason == "ok"
    assert check(template % WRONG, HAND).reason == "wrong_value"


@pytest.mark.parametrize("reply", REJECTED, ids=short_id)
def test_a_right_expression_that_is_not_the_answer_is_rejected(reply):
    assert not check(reply, HAND)


@pytest.mark.parametrize("template", TEMPLATES, ids=short_id)
def test_at_most_one_of_several_guesses_is_accepted(template):
    for separator in ("\n", "\nor\n", ", ", " or ", " = ", ". ", "<|im_end|>", "\nAnswer: "):
        lists = ([RIGHT if index == right else WRONG for index in range(3)] for right in range(3))
        assert sum(check(template % separator.join(guesses), HAND).ok for guesses in lists) <= 1, separator


@pytest.mark.parametrize("text", ["(1+3)\n(2+4)", "24 = 4\n(1+2+3)", "1*2*\n3*4", "1*2\n*3*4\n= 24"])
def test_an_expression_may_span_several_lines(text):
    assert check(text, HAND)


@pytest.mark.parametrize(("chat", "reason"), CHATS)
def test_the_last_message_of_the_assistant_is_judged(chat, reason):
    assert check(chat, HAND).reason == reason
    if isinstance(chat, list):
        assert check(np.array(chat, object), HAND).reason == reason  # pandas reads a list as an array


@pytest.mark.parametrize(
    "junk", ["<|", "<|a", "=\n", "1\n", "(", " ", r"\boxed{", "answer:", "1+a ", '{"answer":', "(so)"]
)
def test_replies_of_the_maximum_length_get_a_verdict(junk):
    assert not check(junk * (MAX_TEXT // len(junk)), HAND)

"""Figures on the share of hands and of deals that are solvable, and on how that changes with the size."""

from collections.abc import Sequence
from itertools import takewhile

from pipeline.report.figures.charts import BRONZE, GOLD, GREEN, Axes, Mark, bar_chart, line_chart
from pipeline.report.figures.figure import CaptionTable, Figure
from pipeline.report.stats.groups import share_of_deals, share_of_hands, total
from pipeline.report.stats.size_stats import SizeStats
from pipeline.report.words import Words, format_number, format_rate


def hand_and_deal_figure(stats: SizeStats, say: Words) -> Figure | None:
    """Compare the solvable share of hands with that of deals, for a job of one size."""
    hands, deals = share_of_hands(stats.groups), share_of_deals(stats.groups)
    hands_text, deals_text = format_rate(hands), format_rate(deals)
    if stats.has_one_hand or hands.exact in (0, 1) or hands_text == deals_text == ">99.99%":
        return None
    if hands_text == deals_text:
        phrase = "deals_same"
    else:
        phrase = "deals_help" if deals.exact > hands.exact else "deals_hurt"
    marks = [
        Mark(hands.value, say("of_hands"), GREEN, label=hands_text),
        Mark(deals.value, say("of_deals"), BRONZE, label=deals_text),
    ]
    chart = bar_chart(marks, Axes(say("share_solvable"), say("counted")))
    sentence = say(phrase, of_hands=hands_text, of_deals=deals_text)
    return Figure("solvable", [sentence], chart, [say("deals_note")])


def size_figure(all_stats: Sequence[SizeStats], say: Words) -> Figure | None:
    """Plot the solvable shares of hands and of deals against the size, for a job of several sizes."""
    if share_of_hands([group for stats in all_stats for group in stats.groups]).exact in (0, 1):
        return None
    hands = {stats.size: share_of_hands(stats.groups) for stats in all_stats}
    deals = {stats.size: share_of_deals(stats.groups) for stats in all_stats}

    few, many = min(hands), max(hands)
    ends = {"first": format_rate(hands[few]), "last": format_rate(hands[many])}
    sentences = [say("sizes_change", few=say.cards(few), many=say.cards(many), **ends)]
    if always_solvable := list(takewhile(lambda size: hands[size].exact == 1, reversed(hands))):
        sentences.append(say("sizes_sure", cards=say.cards(min(always_solvable))))

    unsolvable = {stats.size: total(stats.groups, "unsolvable") for stats in all_stats}
    rows = [[n, format_number(unsolvable[n]), format_rate(hands[n]), format_rate(deals[n])] for n in hands]
    head = [say(key) for key in ("n_cards", "unsolvable", "solvable_of_hands", "solvable_of_deals")]
    series = {
        say(name): [
            Mark(size, rate.value, colour, f"{say.cards(size)} · {say(name)}: {format_rate(rate)}")
            for size, rate in rates.items()
        ]
        for name, colour, rates in (("of_deals", GOLD, deals), ("of_hands", GREEN, hands))
    }
    chart = line_chart(series, Axes(say("cards_in_hand"), say("share_solvable")))
    return Figure("sizes", sentences, chart, [say("deals_note")], table=CaptionTable(head, rows))

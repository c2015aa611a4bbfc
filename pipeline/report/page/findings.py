"""The page's questions. Each gets a chart and a sentence, or is left out if the data has no answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import takewhile

from markupsafe import Markup

from pipeline.report.markdown import share
from pipeline.report.page import charts
from pipeline.report.page.charts import BRONZE, GOLD, GREEN, Axes, Mark
from pipeline.report.page.html import table, tag
from pipeline.report.page.words import Words
from pipeline.report.summary import Summary, total

Groups = Sequence[Summary]
"""The summary's figures for one size, a group for each target."""

NOTHING = Markup()

NEARLY_ALL = Fraction(97, 100)
MOST_COLUMNS = 120
MOST_DOTS = 1000


def by_hand(groups: Groups) -> str:
    return share(total(groups, "solvable"), total(groups, "hands"))


def by_deal(groups: Groups) -> str:
    return share(total(groups, "solvable_deals"), total(groups, "deals"))


@dataclass(frozen=True)
class Measure:
    """What tells easy from hard: the share solvable or, where nearly all is, the mean count of solutions."""

    key: str

    @classmethod
    def of(cls, groups: Groups) -> "Measure":
        nearly_all = total(groups, "solvable") >= NEARLY_ALL * total(groups, "hands")
        return cls("n_distinct" if nearly_all and "n_distinct" in groups[0] else "solvable")

    @property
    def percent(self) -> bool:
        return self.key == "solvable"

    def name(self, say: Words) -> str:
        return say("share_solvable" if self.percent else "mean_solutions")

    def value(self, part: int, rows: int) -> float:
        return (100 if self.percent else 1) * part / rows

    def text(self, part: int, rows: int) -> str:
        return share(part, rows) if self.percent else f"{part / rows:,.1f}"

    def text_of(self, groups: Groups) -> str:
        return self.text(total(groups, self.key), total(groups, "hands"))

    def phrase(self, part: int, rows: int, say: Words) -> str:
        return say("is_solvable" if self.percent else "on_average", value=self.text(part, rows))


def figure(name: str, say: Words, sentences: Sequence[str], chart: Markup, *notes: Markup) -> Markup:
    caption = tag("figcaption", tag("h3", say(f"ask_{name}")), tag("p.finding", say.prose(sentences)), *notes)
    return tag("figure", caption, tag("div.plot", chart), data_chart=name)


def solvability(sizes: dict[int, Groups], say: Words) -> Markup:
    groups = [group for each in sizes.values() for group in each]
    if total(groups, "solvable") in (0, total(groups, "hands")):
        return NOTHING
    note = tag("p.note", say("deals_note"))
    if len(sizes) > 1:
        return _by_size(sizes, say, note)
    if by_hand(groups) == by_deal(groups) == ">99.99%":
        return NOTHING
    shares = {way: _share(groups, way) for way in ("by_hand", "by_deal")}
    texts = {"by_hand": by_hand(groups), "by_deal": by_deal(groups)}
    marks = [
        Mark(float(100 * shares[way]), say(way), colour, texts[way], texts[way])
        for way, colour in (("by_hand", GREEN), ("by_deal", BRONZE))
    ]
    gain = shares["by_deal"] - shares["by_hand"] if texts["by_deal"] != texts["by_hand"] else 0
    sentence = say("deals_help" if gain > 0 else "deals_hurt" if gain < 0 else "deals_same", **texts)
    chart = charts.bars(marks, Axes(say("share_solvable"), say("counted")))
    return figure("solvable", say, [sentence], chart, note)


def _share(groups: Groups, way: str) -> Fraction:
    part, whole = ("solvable", "hands") if way == "by_hand" else ("solvable_deals", "deals")
    return Fraction(total(groups, part), total(groups, whole))


def _by_size(sizes: dict[int, Groups], say: Words, note: Markup) -> Markup:
    series: dict[str, Sequence[Mark]] = {
        say(way): [
            Mark(size, float(100 * _share(each, way)), colour, text(each)) for size, each in sizes.items()
        ]
        for way, colour, text in (("by_deal", GOLD, by_deal), ("by_hand", GREEN, by_hand))
    }
    first, last = min(sizes), max(sizes)
    ends = {"first": by_hand(sizes[first]), "last": by_hand(sizes[last])}
    sentences = [say("sizes_change", few=say.cards(first), many=say.cards(last), **ends)]
    if sure := list(takewhile(lambda size: _share(sizes[size], "by_hand") == 1, reversed(sizes))):
        sentences.append(say("sizes_sure", cards=say.cards(sure[-1])))
    figures = table(
        [say(key) for key in ("n_cards", "unsolvable", "by_hand", "by_deal")],
        (
            [size, f"{total(each, 'hands') - total(each, 'solvable'):,}", by_hand(each), by_deal(each)]
            for size, each in sizes.items()
        ),
    )
    chart = charts.lines(series, Axes(say("cards_in_hand"), say("share_solvable")))
    return figure("sizes", say, sentences, chart, figures, note)


def targets(groups: Groups, crowding: int, say: Words) -> Markup:
    measure = Measure.of(groups)
    ranked = sorted(groups, key=lambda group: -group[measure.key])
    if ranked[0][measure.key] == ranked[-1][measure.key]:
        return NOTHING

    def extreme(key: str, leader: Summary) -> str:
        tied = [str(group["target"]) for group in groups if group[measure.key] == leader[measure.key]]
        return say(
            key, targets=say.some(tied), value=measure.phrase(leader[measure.key], leader["hands"], say)
        )

    sentences = [extreme("easiest_target", ranked[0]), extreme("hardest_target", ranked[-1])]
    notes = [_is_24_special(groups, measure, say)]
    if len(groups) >= 10:
        ends = zip(ranked[:5], ranked[:-6:-1], strict=True)
        rows = (
            [cell for group in pair for cell in (tag("b", group["target"]), measure.text_of([group]))]
            for pair in ends
        )
        notes.append(table([say("easiest"), "", say("hardest"), ""], rows))
    step = -(-len(groups) // (MOST_DOTS // crowding))
    if step > 1:
        notes.append(tag("p.note", say("targets_pooled", step=step)))
    pools = [groups[start : start + step] for start in range(0, len(groups), step)]
    return figure("targets", say, sentences, _target_chart(pools, measure, say), *notes)


def _target_chart(pools: Sequence[Groups], measure: Measure, say: Words) -> Markup:
    few, marks = len(pools) <= MOST_COLUMNS, []
    for pool in pools:
        target, value = pool[0]["target"], measure.value(total(pool, measure.key), total(pool, "hands"))
        special = target == 24 and len(pool) == 1
        tip = f"{target}: {measure.text_of(pool)}" if few or special else ""
        colour, label = (GOLD, "24") if special else (GREEN, "")
        marks.append(Mark(str(target) if few else target, value, colour, tip, label))
    return (charts.columns if few else charts.dots)(
        marks, Axes(say("target"), measure.name(say), measure.percent)
    )


def _is_24_special(groups: Groups, measure: Measure, say: Words) -> Markup:
    key, place = measure.key, next((i for i, group in enumerate(groups) if group["target"] == 24), None)
    if place is None:
        return NOTHING
    own = groups[place]
    near = [*groups[max(place - 3, 0) : place], *groups[place + 1 : place + 4]]
    rank = 1 + sum(group[key] > own[key] for group in groups)
    stands_out = all(own[key] > group[key] for group in near)
    sentences = [
        say("24_best" if rank == 1 else "24_peak" if stands_out else "24_plain"),
        say("24_rank", rank=rank, targets=len(groups), value=measure.phrase(own[key], own["hands"], say)),
        say("24_near", near=say.span(near[0]["target"], near[-1]["target"]), value=measure.text_of(near)),
    ]
    if (larger := groups[place + 1 :]) and all(own[key] > group[key] for group in larger):
        sentences.append(say("24_last"))
    return tag("p.aside", tag("b", say("ask_24")), " ", say.prose(sentences))

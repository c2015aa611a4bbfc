"""Drives the kernels: gives them tables and buffers, and takes over the hands that they cannot answer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pipeline.engine.answers import Answers, make_sheet
from pipeline.engine.building import build_tables, make_cards
from pipeline.engine.census import Ask, Search, answer_hands
from pipeline.engine.costs import Reach, goes_forward
from pipeline.engine.forward import make_tally
from pipeline.engine.kernel import Memory, jit_enabled
from pipeline.engine.multisets import Array
from pipeline.engine.nodes import make_work
from pipeline.engine.parts import TOO_DEEP, TOO_HIGH, Cards
from pipeline.engine.question import Question
from pipeline.engine.tables import COLUMNS, Tables
from pipeline.engine.values import height_of, too_high
from pipeline.engine.writing import make_pen
from pipeline.game.cards import Value
from pipeline.game.rules import Rules

WHOLE_DEPTH = 4
"""Whole-number tables serve only to find a first solution, whose core is nearly always small."""


@dataclass(frozen=True)
class Solver:
    """The tables of a deck, for one set of rules."""

    memory: Memory
    values: Sequence[Value]
    rules: Rules
    cards: Cards
    own: Tables
    whole: Tables  # `own` itself if no step can be a fraction

    @classmethod
    def build(
        cls,
        memory: Memory,
        values: Sequence[Value],
        copies: Sequence[int],
        rules: Rules,
        reach: Reach,
        threads: int = 1,
    ) -> "Solver":
        cards = make_cards(memory, values, copies, reach.depth)
        fractions = rules.fractions and ("/" in rules.operators or any(v.denominator > 1 for v in values))
        own = whole = build_tables(memory, cards, rules.operators, not fractions, reach, threads)
        if fractions:
            reach = reach._replace(depth=min(reach.depth, max(WHOLE_DEPTH, reach.listed)))
            whole = build_tables(memory, cards, rules.operators, True, reach, threads)
        return cls(memory, values, rules, cards, own, whole)

    def answer(self, hands: Array, question: Question) -> Answers:
        """Answer hands of one size. Each is a row of ascending indexes into the deck."""
        memory, size, targets = self.memory, hands.shape[1], question.targets
        forward = goes_forward(size, len(targets), self.rules, Reach(self.own.depth, self.own.listed))
        ask = Ask(
            size=size,
            n=memory.copy([target.numerator for target in targets], np.float64),
            d=memory.copy([target.denominator for target in targets], np.float64),
            use_all=self.rules.use_all,
            counted=question.counted,
            forward=forward,
            wanted=question.wanted,
        )
        own, whole = (Search(tables, memory.ints(2 << size)) for tables in (self.own, self.whole))
        work = make_work(memory, size, self._longest_list(size // 2))
        pen = make_pen(memory, self.cards.labels, size)
        tally = make_tally(memory, 1, [int(target) for target in targets] if forward else [])
        rows = len(hands) * len(targets)
        sheet = make_sheet(memory, rows, rows * min(question.wanted, 4))
        run = memory.runner(answer_hands)

        pieces, start = [], 0
        for stop in [*self._too_high(hands, targets if question.counted or forward else ()), len(hands)]:
            while start < stop:
                batch = memory.copy(hands[start:stop])
                done, trouble = run(own, whole, self.cards, work, pen, tally, ask, batch, sheet)
                pieces.append(Answers.from_sheet(sheet, done * len(targets)))
                start += done
                if trouble:
                    depth = self.own.listed + (trouble == TOO_DEEP)
                    pieces.append(self._alone(hands[start], question, depth, trouble == TOO_HIGH))
                    start += 1
                elif start < stop:
                    sheet = make_sheet(memory, rows, 4 * len(sheet.text_ends))
            if stop < len(hands):
                pieces.append(self._alone(hands[stop], question, 1, False))
                start += 1
        return Answers.joined(pieces)

    def _alone(self, hand: Array, question: Question, least_depth: int, wide: bool) -> Answers:
        return answer_hand([self.values[card] for card in hand], self.rules, question, least_depth, wide)

    def _longest_list(self, size: int) -> int:
        """No fewer than the operands of any multiset of up to this size."""
        end = self.cards.first_table[min(size, self.own.listed) + 1]
        return int(np.diff(self.own.row[: COLUMNS * (end + 1) : COLUMNS]).max(initial=1))

    def _too_high(self, hands: Array, targets: Sequence[Value]) -> list[int]:
        """The hands that doubles cannot be trusted with. A search for a first solution checks as it goes."""
        if not self.memory.compiled:
            return []
        heights = np.add(self.cards.n, self.cards.d)[hands]
        return np.flatnonzero(too_high(heights, self.own.depth, targets)).tolist()


def answer_hand(
    hand: Sequence[Value], rules: Rules, question: Question, least_depth: int = 1, wide: bool = False
) -> Answers:
    """Answer one hand with tables of its own. A wide one is interpreted, and so is a quick one."""
    copies = Counter(sorted(hand))
    size = len(hand)
    depth = max(least_depth, size // 2 if question.counted or size <= 5 else 2)
    heights = np.array([[height_of(card) for card in hand]], float)
    compiled = (
        jit_enabled()
        and not wide
        and (size > 5 if question.counted else depth > 2)
        and not too_high(heights, depth, question.targets if question.counted else ())[0]
    )
    solver = Solver.build(Memory(compiled), list(copies), list(copies.values()), rules, Reach(depth, depth))
    return solver.answer(np.repeat(np.arange(len(copies)), list(copies.values()))[None], question)

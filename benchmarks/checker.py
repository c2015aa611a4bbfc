"""How many answers `check` judges in a second of CPU time: python -m benchmarks.checker"""

import random
import time

from pipeline.checker import check

ANSWERS = 20_000
SHAPES = {
    "plain": "({0}+{1})*{2}-{3}",
    "labelled, with a claim": "Answer: {0} ÷ ({1} − {2} ÷ {3}) = 24",
    "LaTeX in prose": r"So we get $\boxed{{\frac{{{0}}}{{{1}}} \times \left({2}+{3}\right)}}$.",
    "tags after 2,000 characters": "Let me try again... " * 100 + "<answer>{0}*{1}-{2}/{3}</answer>",
    "wrong cards": "{0}*{1}+14",
}


def answers_a_second(shape: str) -> float:
    rng = random.Random(24)
    hands = [[rng.randint(1, 13) for _ in range(4)] for _ in range(ANSWERS)]
    answers = [shape.format(*hand) for hand in hands]
    start = time.process_time()
    for answer, hand in zip(answers, hands, strict=True):
        check(answer, hand)
    return ANSWERS / (time.process_time() - start)


if __name__ == "__main__":
    for name, shape in SHAPES.items():
        print(f"{name:30}{answers_a_second(shape):10,.0f} answers a second")

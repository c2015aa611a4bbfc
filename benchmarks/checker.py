"""Measures how many answers `check` judges per second of CPU time: python -m benchmarks.checker"""

import random
import time

from pipeline.checker import check

N_ANSWERS = 20_000
TEMPLATES = {
    "plain": "({0}+{1})*{2}-{3}",
    "labelled, with a claim": "Answer: {0} ÷ ({1} − {2} ÷ {3}) = 24",
    "LaTeX in prose": r"So we get $\boxed{{\frac{{{0}}}{{{1}}} \times \left({2}+{3}\right)}}$.",
    "tags after 2,000 characters": "Let me try again... " * 100 + "<answer>{0}*{1}-{2}/{3}</answer>",
    "wrong cards": "{0}*{1}+14",
}


def answers_per_second(template: str) -> float:
    rng = random.Random(24)
    hands = [[rng.randint(1, 13) for _ in range(4)] for _ in range(N_ANSWERS)]
    answers = [template.format(*hand) for hand in hands]
    start = time.process_time()
    for answer, hand in zip(answers, hands, strict=True):
        check(answer, hand)
    return N_ANSWERS / (time.process_time() - start)


if __name__ == "__main__":
    for name, template in TEMPLATES.items():
        print(f"{name:30}{answers_per_second(template):10,.0f} answers a second")

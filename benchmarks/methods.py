"""Times each method and backend on a job that suits it, against the next best way to do that job.

docs/architecture.md has the results. A time is the CPU time of a whole job on one worker, including its
Parquet files and reports, with its kernels already loaded.

example:
  python -m benchmarks.methods --only by_value
"""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.batch.config import load_config
from pipeline.batch.running import run_with_options
from pipeline.engine.runtime.backend import Backend
from pipeline.solver import SolverOptions, make_plan


class Comparison(NamedTuple):
    job: dict[str, Any]  # config keys
    alternatives: dict[str, SolverOptions]  # the job's default plan is timed against each of these


def _methods(*names: str) -> dict[str, SolverOptions]:
    return {name: SolverOptions(method=name) for name in names}


VERDICTS_ONLY = {"count_distinct": False, "solutions": 0}
WHOLE_NUMBERS = {"fractions": False, "negatives": False, "use_all": False}

COMPARISONS = {
    "by_value": Comparison({"cards": "1-13", "sizes": 7}, _methods("per_hand")),
    "all_targets": Comparison(
        {"cards": "1-13", "sizes": 5, "targets": "1-300"}, _methods("per_hand", "by_value")
    ),
    "value_sets": Comparison(
        {"cards": {"1-8": 1}, "sizes": 8, "targets": "1-20000", "rules": WHOLE_NUMBERS, **VERDICTS_ONLY},
        _methods("per_hand", "all_targets"),
    ),
    "per_hand": Comparison({"cards": {"2-9": 1}, "sizes": 7, "targets": "1-7"}, _methods("by_value")),
    "native": Comparison({"cards": "1-13", "sizes": 6}, {"wide": SolverOptions(backend=Backend.WIDE)}),
    "wide": Comparison(
        {"cards": {"999991-999998": 1}, "sizes": 6},
        {"interpreted": SolverOptions(backend=Backend.INTERPRETED)},
    ),
}


def cpu_seconds(settings: dict[str, Any], options: SolverOptions) -> float:
    with tempfile.TemporaryDirectory() as folder:
        job = load_config(**settings, workers=1, output=Path(folder, "run"), reports=Path(folder, "reports"))
        for kernel in make_plan(job.spec, options).kernels:
            kernel.load()
        start = time.process_time()
        run_with_options(options, job)
        return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=COMPARISONS, default=list(COMPARISONS), metavar="NAME")
    print("| name | planned method | CPU s | alternative | its CPU s | ratio |\n|---|---|--:|---|--:|--:|")
    for name in parser.parse_args().only:
        settings, alternatives = COMPARISONS[name]
        method = make_plan(load_config(**settings).spec).method.name
        seconds = min(cpu_seconds(settings, SolverOptions()) for _ in range(2))  # the first may compile
        for other, options in alternatives.items():
            others = cpu_seconds(settings, options)
            cells = name, method, f"{seconds:.2f}", other, f"{others:.2f}", f"{others / seconds:.1f}"
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

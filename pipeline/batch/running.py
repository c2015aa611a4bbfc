"""Runs a job from start to finish."""

import logging
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from pipeline.batch.cluster import connected
from pipeline.batch.computing import compute
from pipeline.batch.exports import check_exports, update_export
from pipeline.batch.job import Job
from pipeline.batch.progress import bytes_text, duration, log_dated
from pipeline.batch.resources import Usage
from pipeline.batch.reuse import Reuse, Runs
from pipeline.batch.sharding import make_shards
from pipeline.errors import InputError, MemoryLimitError, MismatchError, WorkError, quoted, setting
from pipeline.report import check_reports_folder, write_reports
from pipeline.report.data_card import remove_data_card, write_data_card
from pipeline.solver import Plan, SolverOptions, make_plan
from pipeline.store.manifest import Manifest
from pipeline.store.paths import MANIFEST, check_writable
from pipeline.store.run_writer import open_for_writing

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RunResult:
    """The paths of a finished run, and its number of rows."""

    output: Path
    results: Path
    reports: Path
    rows: int


def run(job: Job, *, overwrite: bool = False, scheduler: str | None = None, reuse: Runs = ()) -> RunResult:
    """Compute or resume a job, then write its reports and its exports.

    Args:
        job: The result of `load_config`.
        overwrite: Start again, replacing any run in the output folder. Edited reports are still kept.
        scheduler: The address of a Dask scheduler, whose workers then do the computing.
        reuse: A list of finished runs with the same rules, whose results are taken instead of computed.
            Each is a folder, a job or the result of `run`.
    """
    if not isinstance(job, Job):
        raise InputError(f"the job is {quoted(job)}: give what load_config returns", field="job")
    return run_with_totals(job, overwrite, scheduler, reuse=reuse)[0]


def run_with_totals(
    job: Job,
    overwrite: bool = False,
    scheduler: str | None = None,
    options: SolverOptions | None = None,
    reuse: Runs = (),
) -> tuple[RunResult, dict[str, int]]:
    """Like `run`, but also return the totals for the command to print. Tests can pass `options`.

    The command cannot read the totals from summary.json, because the user may have edited that.
    """
    plan, new_manifest = plan_run(job, options or SolverOptions())
    sources = Reuse.open(reuse, job.spec, job.output)
    with ExitStack() as stack:
        client = stack.enter_context(connected(scheduler)) if scheduler else None
        folder = stack.enter_context(open_for_writing(job.output, new_manifest, overwrite))
        usage = stack.enter_context(Usage())
        try:
            computing = not folder.manifest.complete
            if computing:
                remove_data_card(folder)
                compute(job, plan, folder, sources, client, usage)
            else:
                log.info("%s is already complete.", job.output)
            totals = write_reports(folder, job.reports, job.lang).totals
            write_data_card(folder, totals)
            for export in job.exports:
                update_export(folder, export)
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(_how_to_resume(overwrite))
            raise
        except MismatchError:
            raise
        except MemoryLimitError as error:  # resuming would not help
            columns = plan.spec.columns.declared
            costly = [setting(column.option, False) for column in columns if column.is_memory_intensive]
            raise MemoryLimitError(", or try ".join([str(error), *costly])) from error
        except WorkError as error:
            raise WorkError(f"{error}. {_how_to_resume(overwrite)}") from error
    if computing:
        wall, cpu = duration(usage.wall_seconds), duration(usage.cpu_seconds)
        peak, here = bytes_text(usage.memory_bytes), ", not counting the cluster" if client else ""
        log_dated(f"Finished in {wall}, with {cpu} of CPU time and a peak memory of {peak}{here}.")
    return RunResult(job.output, folder.results, job.reports, job.spec.rows), totals


def _how_to_resume(overwrite: bool) -> str:
    without = f", without {setting('overwrite', True)}," if overwrite else ""
    return f"Finished shards are kept: run the same command again{without} to resume."


def _has_been_started(job: Job) -> bool:
    """Return whether the output folder already holds a run of this job."""
    with suppress(InputError):
        return Manifest.read(job.output / MANIFEST).spec == job.spec
    return False


def plan_run(job: Job, options: SolverOptions = SolverOptions()) -> tuple[Plan, Manifest]:
    """Check that the job can write its files. Return its plan, and the manifest for a new run of it."""
    if job.rules.faces and not _has_been_started(job):  # earlier versions accepted any deck
        job.cards.check_faces(job.rules.faces)
    check_writable(job.output, "output")
    check_reports_folder(job.reports, job.output)
    check_exports(job.exports, job.spec, job.output, job.reports)
    plan = make_plan(job.spec, options)
    return plan, Manifest(job.name, job.lang, plan.spec, make_shards(plan), {})

import json

import pytest

from pipeline import PipelineError, run
from pipeline.store.run_folder import RunFolder
from tests.commands import command, manifest_of

JOB = {"cards": "1-6", "sizes": "1-4"}


@pytest.fixture
def finished_run(make_run):
    return make_run(**JOB)


def edit_manifest(folder, change):
    manifest = manifest_of(folder)
    change(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


def snapshot(folder):
    return {
        path: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.rglob("*.*") if path.is_file()
    }


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.unlink(),
        lambda file: file.write_bytes(file.read_bytes()[:-9]),
        lambda file: file.write_bytes(file.read_bytes().replace(b"PAR1", b"PAR2", 1)),
    ],
    ids=["missing", "cut", "altered"],
)
def test_only_a_damaged_shard_is_named_and_recomputed(finished_run, make_run, caplog, damage):
    before, file = snapshot(finished_run.results), finished_run.results / "part-00002.parquet"
    damage(file)
    assert file.name in command("report", finished_run.output, "--reports", finished_run.reports).err
    make_run(**JOB)
    after = snapshot(finished_run.results)
    assert file.name in caplog.text
    assert after.pop(file)[1] == before.pop(file)[1]
    assert after == before


def test_a_finished_run_only_writes_missing_reports(finished_run, make_run):
    results, reports = snapshot(finished_run.results), snapshot(finished_run.reports)
    make_run(**JOB, workers=2)
    assert (snapshot(finished_run.results), snapshot(finished_run.reports)) == (results, reports)
    (finished_run.reports / "summary.md").unlink()
    make_run(**JOB)
    assert snapshot(finished_run.results) == results
    assert (finished_run.reports / "summary.md").read_bytes() == reports[finished_run.reports / "summary.md"][
        1
    ]


def test_reports_of_another_job_or_language_are_replaced(finished_run, make_run, caplog):
    make_run(**JOB, lang="zh")
    assert "a different job" not in caplog.text
    make_run("other", cards="1-2", reports=finished_run.reports)
    assert (
        f"Replacing {finished_run.reports / 'summary.json'}, which belongs to a different job" in caplog.text
    )
    make_run(**JOB, lang="zh")
    assert "全部 209 组牌" in (finished_run.reports / "summary.md").read_text()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"targets": 10}, "targets is '24' in that run but '10' in this job"),
        ({"rules": {"fractions": False}}, "fractions is True in that run but False in this job"),
        ({"solutions": "all"}, "solutions is 1 in that run but 'all' in this job"),
    ],
)
def test_a_different_job_is_refused(finished_run, make_run, change, message):
    before = snapshot(finished_run.output)
    with pytest.raises(PipelineError, match=f"{message}.*overwrite=True"):
        make_run(**JOB, **change)
    assert {k: v for k, v in snapshot(finished_run.output).items() if "lock" not in k.name} == {
        k: v for k, v in before.items() if "lock" not in k.name
    }


@pytest.mark.parametrize("manifest", ["valid", "damaged", "missing"])
def test_overwrite_deletes_only_what_a_run_wrote(finished_run, make_job, manifest):
    user_files = [
        finished_run.output / "notes.txt",
        finished_run.results / "part-00077.parquet",
        finished_run.reports / "talk.md",
    ]
    for file in user_files:
        file.write_text("mine")
    if manifest != "valid":
        (finished_run.output / "manifest.json").write_text("{")
        if manifest == "missing":
            (finished_run.output / "manifest.json").unlink()
        with pytest.raises(PipelineError, match="overwrite=True"):
            run(make_job(**JOB))
    run(make_job(cards="1-3"), overwrite=True)
    assert [file.read_text() for file in user_files] == ["mine"] * 3
    assert sorted(file.name for file in finished_run.results.iterdir()) == [
        "part-00000.parquet",
        "part-00077.parquet",
    ]


@pytest.mark.parametrize("name", ["manifest.json", "results/part-00000.parquet"])
def test_a_users_file_with_one_of_our_names_is_never_replaced(make_job, name):
    job = make_job(**JOB)
    (job.output / "results").mkdir(parents=True)
    (job.output / name).write_text('{"app": "mine"}')
    with pytest.raises(PipelineError, match="move it"):
        run(job, overwrite=True)
    assert (job.output / name).read_text() == '{"app": "mine"}'


def test_a_newer_format_is_refused(finished_run, make_job):
    edit_manifest(finished_run.output, lambda manifest: manifest.update(format_version=4))
    with pytest.raises(PipelineError, match=r"format version 4.*upgrade"):
        run(make_job(**JOB), overwrite=True)
    assert command("verify", finished_run.output).status == 2


@pytest.mark.parametrize(
    "change",
    [
        lambda manifest: manifest["job"].update(targets="25"),
        lambda manifest: manifest["shards"].pop(),
        lambda manifest: manifest["shards"][0].update(name="../notes.txt"),
        lambda manifest: manifest["shards"][0].update(rows=1),
        lambda manifest: manifest.pop("job"),
    ],
)
def test_an_altered_manifest_is_detected(finished_run, change):
    edit_manifest(finished_run.output, change)
    with pytest.raises(PipelineError, match="damaged"):
        RunFolder.open(finished_run.output)
    assert command("verify", finished_run.output).status == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda manifest: manifest["shards"][1].update(sha256=None),
        lambda manifest: manifest.update(complete=False),
    ],
)
def test_readers_say_that_a_run_is_unfinished(finished_run, change):
    edit_manifest(finished_run.output, change)
    report, verify = (
        command("report", finished_run.output, "--reports", finished_run.reports),
        command("verify", finished_run.output),
    )
    assert (report.status, verify.status) == (2, 1)
    assert "unfinished, with 3 of 4 shards" in report.err
    assert "unfinished, with 3 of 4 shards" in verify.out

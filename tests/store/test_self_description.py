"""A run describes itself in its manifest, its shards and its data card, and through `status`."""

import json
import re
import shutil
from datetime import datetime
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import pipeline
from pipeline import InputError, load_config, read_run, run
from pipeline.batch.running import plan_run
from pipeline.store.run_writer import open_for_writing
from tests.commands import ROOT, command, manifest_of, rows_of


def test_the_version_and_the_job_are_recorded(tiles):
    manifest = manifest_of(tiles)
    assert command("--version")[:2] == (0, f"census24 {pipeline.__version__}\n")
    assert datetime.fromisoformat(manifest["started"]) <= datetime.fromisoformat(manifest["finished"])
    for shard in (tiles / "results").iterdir():
        about = json.loads(pq.read_metadata(shard).metadata[b"census24"])
        assert about["version"] == manifest["version"] == pipeline.__version__
        assert about["fingerprint"] == manifest["fingerprint"]
        assert about["job"].items() <= manifest["job"].items() and about["job"]["rules"]["use_all"] is False


def test_hugging_face_loads_the_folder_as_it_is(make_run, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    from datasets import load_dataset

    folder = make_run(name='二十四: "a" #1', sizes="2-3", solutions="all", nearest=True).output
    loaded = load_dataset(str(folder), cache_dir=str(tmp_path / "cache"))
    assert list(loaded) == ["train"]
    assert loaded["train"].to_list() == rows_of(folder).to_pylist()


def test_hugging_face_never_returns_the_cached_rows_of_another_run(make_job, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    from datasets import load_dataset

    for folder, size in [("a/mine", 1), ("a/mine", 2), ("b/mine", 3)]:
        output = run(make_job(folder, name="mine", sizes=size), overwrite=True).output
        loaded = load_dataset(str(output), split="train", cache_dir=str(tmp_path / "cache"))
        assert loaded.to_list() == rows_of(output).to_pylist()


def test_every_snippet_in_the_card_runs(make_run, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
    folder = make_run(sizes=2).output
    monkeypatch.chdir(folder)
    card, names = Path("README.md").read_text("utf-8"), {}
    for code in re.findall(r"```python\n(.*?)```", card, re.S):
        exec(code, names)
    assert len(names["frame"]) == len(names["dataset"]) == 91
    Path("job.yaml").write_text(re.search(r"```yaml\n(.*?)```", card, re.S)[1])
    commands = re.findall(r"`census24 (.*?)`", card)
    assert [command(*words.split()).status for words in commands] == [0, 0, 0]
    assert rows_of(folder / "data/job") == rows_of(folder)


def test_the_card_has_the_totals_and_a_config_that_gives_the_same_job(tiles, tmp_path):
    from huggingface_hub import DatasetCard

    card = (tiles / "README.md").read_text("utf-8")
    (tmp_path / "job.yaml").write_text(re.search(r"```yaml\n(.*?)```", card, re.S)[1])
    job = load_config(tmp_path / "job.yaml")
    assert plan_run(job)[1].fingerprint == manifest_of(tiles)["fingerprint"]
    assert DatasetCard(card).data.size_categories == ["10K<n<100K"] and 10**4 < len(read_run(tiles)) < 10**5
    assert "from the deck without replacement" in card
    assert f"| Solvable | {read_run(tiles).solvable.sum():,} |" in card
    assert all(f"| `{name}` |" in card for name in read_run(tiles).columns)


def test_the_card_is_updated_unless_the_user_wrote_or_edited_it(make_job):
    card = run(make_job(sizes=2)).output / "README.md"
    run(make_job(sizes=3), overwrite=True)
    assert "sizes 3" in card.read_text("utf-8") and "with replacement" in card.read_text("utf-8")
    for mine in (card.read_text("utf-8").replace("## Cite", "My notes\n## Cite"), "Mine"):
        card.write_text(mine, "utf-8")
        run(make_job(sizes=2), overwrite=True)
        assert card.read_text("utf-8") == mine


def test_an_older_run_gains_a_card(tmp_path):
    folder = shutil.copytree(
        next((ROOT / "tests/fixtures/format-1").rglob("manifest.json")).parent, tmp_path / "run"
    )
    run(load_config(**manifest_of(folder)["job"], output=folder, reports=tmp_path / "reports"))
    assert "computed by census24 0.1.0" in (folder / "README.md").read_text("utf-8")
    assert "version" not in manifest_of(folder)


def test_status_distinguishes_running_stopped_and_complete(make_job):
    job = make_job(sizes=2)

    def status():
        result = command("status", job.output, "--json")
        return result.status, json.loads(result.out)

    assert command("status", job.output).status == 2
    with open_for_writing(job.output, plan_run(job)[1], overwrite=False):
        assert status() == (1, {"complete": False, "shards": 1, "shards_done": 0, "running": True})
        assert "is running" in command("status", job.output).out
    (job.output / ".census24.scratch").mkdir()  # a killed job leaves this folder behind
    assert status()[1]["running"] is False and "is stopped" in command("status", job.output).out
    run(job)
    assert status() == (0, {"complete": True, "shards": 1, "shards_done": 1, "running": False})


def test_several_runs_are_read_together(make_run):
    a, b = (
        make_run("a", name="x", sizes=2).output,
        make_run("b", name="x", sizes=1, count_distinct=False).output,
    )
    frame = read_run([a, b])
    assert frame.run.value_counts().to_dict() == {"a": 91, "b": 13}
    assert (str(frame.n_distinct.dtype), frame.n_distinct.isna().sum()) == ("Int64", 13)
    assert read_run([b, a], "n_distinct").shape == (104, 2)
    assert read_run([a], ["hand"]).iloc[0].tolist() == ["x", "1 1"]
    for paths in ([], [a, a / "results"]):
        with pytest.raises(InputError):
            read_run(paths)

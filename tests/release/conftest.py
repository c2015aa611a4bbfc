import json
import shutil

import pytest

from tests.commands import manifest_of


@pytest.fixture
def copy_of(request, tmp_path, monkeypatch):
    """Copies a run from the test module's `STORED` folder, and writes its job beside it as job.yaml."""

    def copy(name):
        stored = request.module.STORED / name
        (tmp_path / "job.yaml").write_text(json.dumps(manifest_of(stored)["job"] | {"workers": 1}))
        return shutil.copytree(stored, tmp_path / "data" / name)

    monkeypatch.chdir(tmp_path)
    return copy

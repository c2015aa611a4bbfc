"""An error in the compile cache only causes a recompilation."""

import errno

import pytest
from numba.core.caching import IndexDataCacheFile

from pipeline.engine.runtime import cache as compile_cache
from pipeline.engine.runtime import compiler
from pipeline.engine.runtime.kernel import kernel
from tests.commands import subprocess_command

pytestmark = pytest.mark.skipif(compiler.numba.config.DISABLE_JIT, reason="nothing is compiled")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(compile_cache, "cache_folder", lambda: tmp_path)
    return tmp_path


def run_and_check_cache_hit():
    """Run a kernel as a new process would, and return whether it was loaded from the cache.

    Each call defines a new function, but on the same line of this file, so the cache key is the same.
    """

    @kernel
    def tripled(number):
        return 3 * number

    assert compiler.compiled(tripled)(8) == 24
    return bool(compiler._dispatcher_for(tripled, False).stats.cache_hits)


@pytest.mark.parametrize("kept_fraction", [0, 0.5], ids=["empty", "truncated"])
@pytest.mark.parametrize("extension", ["nbi", "nbc"], ids=["index", "code"])
def test_damaged_cache_file_is_recompiled_once(cache, caplog, extension, kept_fraction):
    assert not run_and_check_cache_hit()
    [file] = cache.rglob(f"*.{extension}")
    file.write_bytes(file.read_bytes()[: int(kept_fraction * file.stat().st_size)])
    assert [run_and_check_cache_hit(), run_and_check_cache_hit()] == [False, True]
    assert caplog.text.count("is damaged") == 1


def test_kernel_runs_uncached_when_the_disk_is_full(cache, caplog, monkeypatch):
    def save(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(IndexDataCacheFile, "save", save)
    assert not run_and_check_cache_hit()
    assert "Cannot save compiled code" in caplog.text


def test_cache_folder_depends_on_processor_and_python(tmp_path):
    def folder(before="", **env):
        script = f"{before}from pipeline.engine.runtime import cache; print(cache.cache_folder())"
        result = subprocess_command("-c", script, module=None, env={"NUMBA_CACHE_DIR": str(tmp_path), **env})
        assert result.out.startswith(str(tmp_path)), result.err
        return result.out

    other_python = (
        "import numba, sys; sys.dont_write_bytecode = True; sys.implementation.cache_tag = 'other';"
    )
    assert len({folder(), folder(NUMBA_CPU_NAME="generic"), folder(other_python)}) == 3

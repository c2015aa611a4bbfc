"""A fault in the compile cache costs a compilation, and nothing else."""

import errno

import pytest
from numba.core.caching import IndexDataCacheFile

from pipeline.engine.runtime import cache as compile_cache
from pipeline.engine.runtime import compiler
from pipeline.engine.runtime.kernel import kernel
from tests.commands import real_command

pytestmark = pytest.mark.skipif(compiler.numba.config.DISABLE_JIT, reason="nothing is compiled")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(compile_cache, "cache_folder", lambda: tmp_path)
    return tmp_path


def came_from_the_cache():
    """Run a kernel as a new process would: it is a new function, from the same line of this file."""

    @kernel
    def tripled(number):
        return 3 * number

    assert compiler.compiled(tripled)(8) == 24
    return bool(compiler._dispatcher_for(tripled, False).stats.cache_hits)


@pytest.mark.parametrize("kept", [0, 0.5], ids=["empty", "cut"])
@pytest.mark.parametrize("ending", ["nbi", "nbc"], ids=["index", "code"])
def test_a_damaged_file_is_compiled_again_once(cache, caplog, ending, kept):
    assert not came_from_the_cache()
    [file] = cache.rglob(f"*.{ending}")
    file.write_bytes(file.read_bytes()[: int(kept * file.stat().st_size)])
    assert [came_from_the_cache(), came_from_the_cache()] == [False, True]
    assert caplog.text.count("is damaged") == 1


def test_a_full_disk_only_keeps_a_kernel_out_of_the_cache(cache, caplog, monkeypatch):
    def save(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(IndexDataCacheFile, "save", save)
    assert not came_from_the_cache()
    assert "Cannot save a compiled kernel" in caplog.text


def test_each_kind_of_processor_and_of_python_has_a_folder_of_its_own(tmp_path):
    def folder(before="", **env):
        script = f"{before}from pipeline.engine.runtime import cache; print(cache.cache_folder())"
        said = real_command("-c", script, module=None, env={"NUMBA_CACHE_DIR": str(tmp_path), **env})
        assert said.out.startswith(str(tmp_path)), said.err
        return said.out

    other_python = (
        "import numba, sys; sys.dont_write_bytecode = True; sys.implementation.cache_tag = 'other';"
    )
    assert len({folder(), folder(NUMBA_CPU_NAME="generic"), folder(other_python)}) == 3

PYTHON ?= python3
BIN := .venv/bin

# The tests start hundreds of processes, each of which would otherwise compile the sources again.
unexport PYTHONDONTWRITEBYTECODE

# Tests that are fast in the interpreter. `pipeline` stands for its doctests.
QUICK_TESTS := pipeline tests/cli tests/game tests/locales tests/rewards tests/tabular \
	tests/batch/test_audit.py tests/batch/test_config.py tests/batch/test_exports.py \
	tests/checker/test_check.py tests/checker/test_extraction.py tests/checker/test_house_rules.py \
	tests/datasets/test_layout.py tests/package/test_design.py tests/package/test_one_puzzle.py \
	tests/solver/test_backend_choice.py tests/solver/test_every_method.py tests/solver/test_example_method.py \
	tests/solver/test_hints.py tests/store/test_atomic_writes.py tests/store/test_resume.py

.PHONY: run serve test test-quick test-slow test-bounds test-windows lint bench

run: .venv/.installed  ## the main job
	$(BIN)/python -m pipeline run configs/n5.yaml

serve: .venv/.installed-server  ## flags go in ARGS: see docs/server.md
	$(BIN)/python -m pipeline serve $(ARGS)

test: .venv/.installed-dev
	$(BIN)/python -m pytest -n 2 --dist worksteal -m "not slow and not windows"

test-quick: .venv/.installed-dev  ## part of `make test`, with the kernels interpreted, so nothing is compiled
	NUMBA_DISABLE_JIT=1 $(BIN)/python -m pytest -n 2 --dist worksteal -m "not slow" $(QUICK_TESTS)

test-slow: .venv/.installed-dev  ## the rest: more rules, larger hands, more crashes, a Dask cluster, and most browser tests
	$(BIN)/python -m pytest -n 2 --dist worksteal -m slow

test-bounds: .venv/.installed-dev  ## the test of all methods, with every index in the kernels checked
	NUMBA_BOUNDSCHECK=1 $(BIN)/python -m pytest -n 2 --dist worksteal tests/solver/test_every_method.py

test-windows: .venv/.installed-dev build/windows/.installed  ## a few commands on Windows' Python, under Wine
	$(BIN)/python -m pytest -m windows tests/windows

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.installed  ## flags go in ARGS: see docs/performance.md
	$(BIN)/python -m benchmarks.jobs $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --prefer-binary --constraint constraints.txt --editable .
	@touch $@

.venv/.installed-server: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --prefer-binary --constraint constraints.txt --editable '.[server]'
	@touch $@ .venv/.installed

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --prefer-binary --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/.installed .venv/.installed-server

# Wine 8 cannot load the library of a newer pydantic. pip goes by this machine, so Windows' own needs are named.
build/windows/.installed: pyproject.toml constraints.txt | $(BIN)/python
	rm -rf build/windows
	micromamba create --quiet --yes --prefix "$(CURDIR)/build/windows" --platform win-64 --channel conda-forge python=3.11
	grep -v '^pydantic' constraints.txt > build/windows/constraints.txt
	$(BIN)/python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['dependencies'], sep='\n')" > build/windows/requirements.txt
	$(BIN)/python -m pip install --quiet --no-warn-conflicts --platform win_amd64 --python-version 3.11 --only-binary :all: \
		--target build/windows/Lib/site-packages --constraint build/windows/constraints.txt \
		--requirement build/windows/requirements.txt pydantic==2.7.1 colorama tzdata
	@touch $@

name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      image: python:3.11-bookworm  # .ci/run installs Debian's packages
      options: --init --shm-size=1g  # the tests kill processes, which need reaping, and start browsers
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  readme:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false  # the tests compare committed files byte for byte
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install . && python -m pipeline run configs/n5.yaml
      - run: python -m pip install -e ".[dev]" && python -m pytest -m "not slow and not windows"
        env:
          CI: ""  # skip the tests that need Lua, LÖVE or a browser that is not installed

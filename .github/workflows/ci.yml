name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        # The drift gate on each also shows that the output does not depend on Python's version.
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          # The version gate reads the sources of the last release.
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # The mirrors' compilers come from conda-forge. The runner has Rust and Swift already.
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update
      - run: bash .ci/run
      - name: Summarise the protocol changes
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: .venv/bin/ahpgen diff git:HEAD^ --format markdown --fail-on never >> "$GITHUB_STEP_SUMMARY"
      # The step above skips this test: its network namespace needs root.
      - name: The client against VS Code's agent host
        run: sudo env "PATH=$PATH" CI=true .venv/bin/pytest -m interop tests/client/test_vscode_host.py

  # The main suite and the drift gate. The Makefile and the other suites need Linux.
  other-systems:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
          cache: pip
      - run: python -m pip install --editable '.[dev]'
      # In the system's own encoding, as a user runs it: the output must be the same as on Linux.
      - run: ahpgen check --tracked
      - run: ahpgen diff --version-gate
      - run: python -m pytest -n auto --dist worksteal -m "not slow and not interop and not mirrors"
        env:
          PYTHONUTF8: "1"

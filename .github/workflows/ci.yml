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
    timeout-minutes: 60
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

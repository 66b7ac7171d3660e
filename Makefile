PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable

.PHONY: generate check test test-interop test-mirrors lint

generate: .venv/.runtime
	$(BIN)/ahpgen generate

check: .venv/.runtime
	$(BIN)/ahpgen check $(CHECK_FLAGS)

test: .venv/.dev
	$(BIN)/pytest -n auto

test-interop: .venv/.dev
	$(BIN)/pytest -n auto -m interop

test-mirrors: .venv/.dev
	$(BIN)/python -m tests.mirrors.toolchains
	$(BIN)/pytest -n auto -m mirrors

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# pip is the last thing that venv installs, so an attempt that failed halfway is made again.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "ahpgen needs Python 3.11 or later. Name one: make PYTHON=python3.11" >&2; exit 2; }
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(INSTALL) '.[dev]'
	@touch .venv/.runtime $@

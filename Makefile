PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable

# The protocol, then each contract that has a config of its own.
CONFIGS := $(wildcard ahpgen.yaml client/*/ahpgen.yaml examples/*/ahpgen.yaml)

.PHONY: generate check golden diff gate test test-slow test-interop test-mirrors fuzz lint bench bench-mirrors

generate: .venv/.runtime
	for each in $(CONFIGS); do $(BIN)/ahpgen generate --config $$each || exit; done

check: .venv/.runtime
	for each in $(CONFIGS); do $(BIN)/ahpgen check --config $$each $(CHECK_FLAGS) || exit; done

golden: .venv/.dev
	UPDATE_GOLDEN=1 $(BIN)/pytest -q tests/golden

# Both compare with the last release in types/CHANGELOG.md, unless BASE names a commit.
diff: .venv/.runtime
	$(BIN)/ahpgen diff $(BASE:%=git:%) --fail-on never $(DIFF_FLAGS)

gate: .venv/.runtime
	$(BIN)/ahpgen diff $(BASE:%=git:%) --version-gate $(DIFF_FLAGS)
	$(BIN)/ahpgen changelog check

# Many tests start a process, and none of those should have to compile the packages again.
PYTEST := $(BIN)/python -m compileall -q ahpgen client/ahp_client client/ahp_host generated/python && \
	$(BIN)/pytest -n auto --dist worksteal

test: .venv/.dev
	$(PYTEST) -m "not slow and not interop and not mirrors"

test-slow: .venv/.dev
	$(PYTEST) -m slow

test-interop: .venv/.dev
	$(PYTEST) -m interop

test-mirrors: .venv/.dev
	$(BIN)/python -m tests.mirrors.toolchains
	$(BIN)/pytest -n auto -m mirrors

# One fuzzer at a time, each for FUZZ_SECONDS. atheris needs Linux or macOS.
FUZZ ?= typescript json-schema decoders
FUZZ_SECONDS ?= 600
fuzz: .venv/.dev
	$(INSTALL) '.[fuzz]'
	@status=0; for each in $(FUZZ); do \
		$(BIN)/python -m tests.fuzz $$each $(FUZZ_SECONDS) || status=1; done; exit $$status

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# ROWS names some of the rows. ahpgen is installed as a user would have it, as the peers are.
BENCH ?= .cache/bench
BENCH_INSTALL := $(BENCH)/venv/bin/python -m pip install --quiet --disable-pip-version-check
bench: $(BENCH)/.peers
	$(BENCH_INSTALL) --force-reinstall --no-deps .
	$(BENCH)/venv/bin/python -m benchmarks $(ROWS) $(BENCH_FLAGS)

# LANGUAGES names some of the mirrors.
bench-mirrors: .venv/.dev
	$(BIN)/python -m benchmarks.mirrors $(LANGUAGES) $(BENCH_FLAGS)

$(BENCH)/.peers: pyproject.toml benchmarks/requirements.txt benchmarks/package.json
	$(PYTHON) -m venv $(BENCH)/venv
	$(BENCH_INSTALL) --requirement benchmarks/requirements.txt .
	cp benchmarks/package.json $(BENCH)
	npm install --prefix $(BENCH) --silent --no-audit --no-fund --ignore-scripts
	@touch $@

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

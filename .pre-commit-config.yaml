# These run the checkout's own ahpgen. Enable them with: make lint && .venv/bin/pre-commit install
repos:
  - repo: local
    hooks:
      - id: ahpgen-check
        name: generated code is up to date
        entry: make --silent check CHECK_FLAGS=--tracked
        language: system
        pass_filenames: false
        always_run: true
      - id: lint
        name: ruff and mypy
        entry: make --silent lint
        language: system
        pass_filenames: false
        types: [python]

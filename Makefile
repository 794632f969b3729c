PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: check test lint bench venv

# Prove both bundled papers. Committed certificates that still hold are kept.
check: $(INSTALLED)
	$(BIN)/proofcheck prove

test: $(INSTALLED)
	$(BIN)/pytest -q -n auto $(PYTEST_FLAGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(INSTALLED)
	@set -e; for script in benchmarks/*.py; do echo "$$script"; $(BIN)/python "$$script"; done

venv: $(INSTALLED)

$(INSTALLED): pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
BENCHMARKS := startup papers explicit identities letterplace inequalities variance file_size chain inner_loop

.PHONY: check library test lint bench coverage fuzz mutants venv

# Prove both bundled papers. Committed certificates that still hold are kept.
check: $(INSTALLED)
	$(BIN)/proofcheck prove

# Prove the library lemmas whose certificates are missing or stale.
library: $(INSTALLED)
	$(BIN)/python -m proofcheck.running.library

test: $(INSTALLED)
	$(BIN)/pytest -q -n auto $(PYTEST_FLAGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(INSTALLED)
	@status=0; for name in $(BENCHMARKS); do \
		printf '\n== %s\n' $$name; $(BIN)/python benchmarks/$$name.py || status=1; \
	done; exit $$status

coverage: $(INSTALLED)
	$(BIN)/coverage run --branch --source=proofcheck/kernel -m pytest -q tests/kernel
	$(BIN)/coverage report --show-missing --skip-covered --fail-under=100

fuzz: $(INSTALLED)
	$(BIN)/python tests/soundness/fuzz.py --seed 2026 --count 100000

mutants: $(INSTALLED)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[mutation]'
	$(BIN)/python tests/soundness/mutate.py --fresh

venv: $(INSTALLED)

$(INSTALLED): pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

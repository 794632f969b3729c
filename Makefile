PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
BENCHMARKS := startup papers explicit identities letterplace inequalities variance file_size chain inner_loop pepit probability authoring \
	reading slips
LOWEST := .venv-lowest
LOWEST_TESTS := tests/cli tests/report/test_command.py tests/report/test_typesetting.py \
	tests/provers/test_sdp.py tests/provers/test_headline.py tests/provers/test_against_z3.py \
	tests/sympy_input tests/testing tests/kernel/test_schema.py tests/kernel/test_against_flint.py \
	tests/values/test_series.py tests/papers/test_experiments.py

.PHONY: check library examples pictures test test-slow lint bench coverage fuzz second-check mutants lowest venv

# Prove both bundled papers. Committed certificates that still hold are kept.
# CHECK_FLAGS=--full lists every claim and counterexample.
check: $(INSTALLED)
	$(BIN)/proofcheck prove $(CHECK_FLAGS)

# Prove the library lemmas whose certificates are missing or stale.
library: $(INSTALLED)
	$(BIN)/python -m proofcheck.running.library

# Search again for the proofs and counterexamples of the theorems from the literature.
examples: $(INSTALLED)
	$(BIN)/proofcheck prove examples/theorems examples/probability --out examples/certificates \
		--fresh --timeout 120

# Draw the README's pictures. This needs pdflatex, pdftoppm and chromium.
pictures: $(INSTALLED)
	$(BIN)/python docs/pictures/draw.py

# Tests start many processes, and under PYTHONDONTWRITEBYTECODE each would compile the source.
test: $(INSTALLED)
	$(BIN)/python -m compileall -q proofcheck
	$(BIN)/pytest -q -n auto --dist worksteal -m "not slow" $(PYTEST_FLAGS)

# The longest searches and simulations. CI runs these too.
test-slow: $(INSTALLED)
	$(BIN)/pytest -q -n auto --dist worksteal -m slow $(PYTEST_FLAGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(INSTALLED)
	$(BIN)/pip install -qq --disable-pip-version-check --editable '.[bench]'
	@status=0; for name in $(BENCHMARKS); do \
		printf '\n== %s\n' $$name; $(BIN)/python benchmarks/$$name.py || status=1; \
	done; exit $$status

coverage: $(INSTALLED)
	$(BIN)/coverage run --branch --source=proofcheck/kernel -m pytest -q tests/kernel
	$(BIN)/coverage report --show-missing --skip-covered --fail-under=100

# FUZZ_FLAGS=--resume goes on with a run that was stopped.
fuzz: $(INSTALLED)
	$(BIN)/python tests/soundness/fuzz.py --seed 2026 $(FUZZ_FLAGS)

# The kernel against tests/second_checker, on every stored certificate and on forgeries.
second-check: $(INSTALLED)
	$(BIN)/python tests/agreement/compare.py $(SECOND_CHECK_FLAGS)

# All the mutants take hours. MUTANTS_FLAGS="--sample 1000 --seed 2" draws a sample.
mutants: $(INSTALLED)
	$(BIN)/pip install -qq --disable-pip-version-check --editable '.[mutation]'
	$(BIN)/python tests/soundness/mutate.py --fresh $(MUTANTS_FLAGS)

# Install the lowest version that pyproject.toml allows of each dependency, and use each of them.
lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/pip install -qq --disable-pip-version-check uv
	$(LOWEST)/bin/pip uninstall --quiet --yes setuptools  # it would hide a need for pkg_resources
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST)/bin/python --resolution lowest-direct \
		--editable '.[experiments,test]'
	$(LOWEST)/bin/pytest -q -n auto $(LOWEST_TESTS)

venv: $(INSTALLED)

$(INSTALLED): pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -qq --disable-pip-version-check --editable '.[dev]'
	touch $@

PYTHON ?= python3
BIN := .venv/bin
MARKS ?= not thorough

.PHONY: demo test pytest lint wheel-test compose-test celery-proof bench

demo: .venv/installed
	$(BIN)/earlybell demo

test: lint pytest

# One thread a test process. There is a process more than two cores need, since the scheduler's test mostly waits.
pytest: .venv/installed-test
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder -m '$(MARKS)'

lint: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfluff lint dbt --processes 0

wheel-test:
	PYTHON=$(PYTHON) .ci/wheel $(WHEEL_FOLDER)

compose-test:
	.ci/compose

celery-proof: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[celery]'
	$(BIN)/python deploy/prove_celery.py

# For example: make bench ONLY='intake --size small'
bench: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[bench]'
	$(BIN)/python -m benchmarks $(ONLY)

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-test: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[test]'
	touch $@ .venv/installed

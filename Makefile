PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test bounds lint known benchmark

demo: .venv/.runtime
	@printf '\n1. The three problems, each solved twice\n\n'
	$(BIN)/solvetwice check
	@printf '\n2. A problem of your own: the bug in a model, from one instance\n\n'
	$(BIN)/python examples/knapsack.py
	@printf '\n3. A script as it is: an edit that keeps the optimum, and changes the model\n\n'
	$(BIN)/solvetwice diff examples/edit/old.py examples/edit/new.py; test $$? -eq 1

test: .venv/.dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# numba's cache does not record whether bounds were checked, so these kernels get an empty one.
bounds: .venv/.dev
	cache=$$(mktemp -d) && trap 'rm -rf "$$cache"' EXIT && \
		NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR="$$cache" \
		$(BIN)/pytest tests/classic --ignore tests/classic/test_jit.py

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

known: .venv/.runtime
	$(BIN)/python -m benchmarks.known

benchmark: .venv/.peers
	$(BIN)/python -m benchmarks.run

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and \
		"solvetwice needs Python 3.11 to 3.14: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.runtime: EXTRAS :=
.venv/.dev: EXTRAS := [dev,cluster,sat,cpmpy,hypothesis]
.venv/.peers: EXTRAS := [peers]
.venv/.runtime .venv/.dev .venv/.peers: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.$(EXTRAS)'
	@touch $@

# Each target sets up .venv first, from nothing but Python and make.
PYTHON ?= python3
BIN := .venv/bin
GAMES := $(notdir $(patsubst %/rules.py,%,$(wildcard simulator/games/*/rules.py)))

# The editable install is a tree of links, so it is made again when the list of files changes.
FILES := $(shell find analysis reports simulator strategies -type f ! -name '*.pyc' | sort | cksum | cut -d' ' -f1)
READY := .venv/ready-$(FILES)

.PHONY: demo test quick like-windows calibration faults differential lint benchmark install

demo: install
	@for game in $(GAMES); do rm -rf out/$$game; $(BIN)/steelyard report $$game --effort quick --out out/$$game || exit; done

test: install
	$(BIN)/pytest -n 2 --dist loadfile

# For everyday work. CI runs the whole suite.
quick: install
	$(BIN)/pytest -n 2 --dist loadfile -m "not slow"

# The quick tests with spawned workers, cp1252, and folders with spaces and accents.
like-windows: install
	$(BIN)/python tests/imitation/run.py

# Each question on 200 seeds of a placebo and 20 of a planted effect. `make calibration ONLY="cards"` picks by words.
calibration: install
	PYTHONPATH=tests $(BIN)/python -m calibration.run $(ONLY)

# Slow, since each fault compiles a game again. `make faults ONLY="corvus throne"` picks faults by their words.
faults: install
	PYTHONPATH=tests $(BIN)/python -m faults.run $(ONLY)

# Generated programs, as machine code and in CPython. `make differential N=2000 SEED=7 OPTIMISE=no` compiles faster.
differential: install
	PYTHONPATH=tests $(BIN)/python -m differential.run --programs $(or $(N),100000) --seed $(or $(SEED),0) $(if $(filter no,$(OPTIMISE)),--no-optimise)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: install
	$(BIN)/python benchmarks/run.py

install: $(READY)

$(READY): pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	rm -rf build .venv/ready-*
	$(BIN)/python -m pip install --quiet --editable '.[dev,cluster,openspiel]' --config-settings editable_mode=strict
	touch $@

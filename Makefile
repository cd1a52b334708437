PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(PYTHON) envs/install.py $(if $(TORCH),--torch $(TORCH))
REQUIREMENTS := pyproject.toml envs/constraints.txt
# These files record that gardenpath is installed: on its own, and with all extras and the developers' tools.
INSTALLED := $(VENV)/.installed-core
INSTALLED_DEV := $(VENV)/.installed
QUICK_TESTS := -m "not slow" --numprocesses 2 --dist loadfile --no-loadscope-reorder --durations 10

.PHONY: install demo imaze scaling docs test pytest test-lowest test-newest validate lint demo-material

# Keeping what Python compiles as it goes is quicker than compiling every library in advance.
install demo imaze scaling test pytest test-lowest test-newest: export PYTHONDONTWRITEBYTECODE :=

demo: $(INSTALLED)
	$(BIN)/gardenpath run demo

# EXTRAS=maze,r adds those extras. docs/installing.md lists them.
install:
	$(INSTALL) $(VENV) $(if $(EXTRAS),--extras $(EXTRAS))
	touch $(INSTALLED)

# HUMAN=FILE runs the same study on other human data.
imaze scaling: $(INSTALLED)
	$(BIN)/gardenpath run $@ $(if $(HUMAN),--human "$(HUMAN)")

docs: $(INSTALLED_DEV)
	$(BIN)/sphinx-build -W -q -c docs/site -b html . site

# The tests often wait for a process, and the linters can use that time.
test: $(INSTALLED_DEV)
	$(MAKE) --jobs 2 lint pytest

pytest: $(INSTALLED_DEV)
	$(BIN)/pytest $(QUICK_TESTS)

# These run the tests with the lowest and the newest versions that pyproject.toml allows, each in its own environment.
# PyTorch stays at its tested version, unless TORCH=VERSION names another. TESTS=FILES runs only those tests.
test-lowest test-newest: test-%:
	rm -rf $(VENV)-$*
	$(INSTALL) $(VENV)-$* --extras dev --versions $*
	$(VENV)-$*/bin/pytest $(QUICK_TESTS) $(TESTS)

validate: $(INSTALLED_DEV)
	$(BIN)/pytest --override-ini addopts=--import-mode=importlib tests/validation
	$(BIN)/pytest -m slow
	GARDENPATH_EXAMPLES=60 $(BIN)/pytest -m hypothesis
	GARDENPATH_SIMULATIONS=80 $(BIN)/pytest tests/materials/simulation/test_power.py -k sparse
	GARDENPATH_RANDOM_STUDIES=20 $(BIN)/pytest tests/pipeline/test_random_studies.py

lint: $(INSTALLED_DEV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow

demo-material: $(INSTALLED)
	rm -rf config/demo/suites config/demo/pairs config/demo/corpus.txt
	$(BIN)/gardenpath generate config/demo/templates.yaml --out config/demo
	$(BIN)/gardenpath simulate config/demo/suites --model distilbert/distilgpt2 --participants 32 \
		--slope 12 --extra-cost 100 > $(VENV)/simulated.tsv
	gzip -9n < $(VENV)/simulated.tsv > human_data/demo_simulated.tsv.gz

$(INSTALLED): $(REQUIREMENTS)
	$(INSTALL) $(VENV)
	touch $@

$(INSTALLED_DEV): $(REQUIREMENTS)
	$(INSTALL) $(VENV) --extras dev
	touch $@ $(INSTALLED)

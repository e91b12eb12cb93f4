# Every target makes the virtual environment that it needs.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
RUN := $(BIN)/python

.PHONY: demo test test-oldest lint stubs bench gallery data check-install
.PRECIOUS: $(VENV)/.has-%

demo: $(VENV)/.has-ordinal
	$(RUN) -m gdviz boundary spirals

test: $(VENV)/.has-ordinal+qt+test
	$(RUN) -m pytest -q -n auto --maxprocesses 4

# The tests, on the lowest version of each dependency that pyproject.toml allows.
test-oldest:
	@$(PYTHON) tools/check_python.py
	$(PYTHON) tools/oldest.py > .oldest.txt
	PIP_CONSTRAINT=.oldest.txt $(MAKE) test VENV=.venv-oldest

lint: $(VENV)/.has-ordinal+lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(RUN) tools/make_stubs.py --check
	$(RUN) tools/make_reference.py --check

stubs: $(VENV)/.has-ordinal+lint
	$(RUN) tools/make_stubs.py
	$(RUN) tools/make_reference.py

bench: $(VENV)/.has-ordinal+test+bench
	$(RUN) -m compileall -q gdviz
	$(RUN) -m benchmarks $(ONLY)

gallery: $(VENV)/.has-ordinal
	$(RUN) tools/make_gallery.py

data: $(VENV)/.has-ordinal+data
	$(RUN) tools/make_data.py

check-install:
	@$(PYTHON) tools/check_python.py
	$(PYTHON) tools/check_install.py

comma := ,
$(VENV)/.has-%: pyproject.toml
	@if test -d $(BIN); then $(RUN) tools/check_python.py $(VENV); else $(PYTHON) tools/check_python.py; fi
	test -d $(BIN) || $(PYTHON) -m venv $(VENV)
	$(RUN) -m pip install -q -e ".[$(subst +,$(comma),$*)]"
	touch $@

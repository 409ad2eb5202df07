PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist worksteal
QUARTO := $(if $(shell command -v quarto),quarto,micromamba run --prefix $(CURDIR)/.quarto-env quarto)

.PHONY: demo test check lint lab export docs paper bench

demo: $(READY)  ## both papers at small settings, offline
	$(BIN)/riga-mieo reproduce --preset demo

test: lint  ## the tests, every notebook, and the exports; offline
	$(PYTEST)

check: $(READY)  ## the slow tests; those on real data need RIGA_MIEO_DATA
	$(PYTEST) -m slow

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

lab: $(READY)
	$(BIN)/jupyter lab nbs

export: $(READY)  ## after editing a notebook: format it, clear its outputs, and write riga_mieo/
	$(BIN)/ruff format
	$(BIN)/jupyter nbconvert --clear-output --log-level WARN $$(find nbs -name '*.ipynb' -not -path '*/.*')
	$(BIN)/nbdev-export

docs: $(READY) $(if $(findstring micromamba,$(QUARTO)),.quarto-env)  ## the book, in build/book/_site/index.html; offline
	rm -rf build/book
	$(BIN)/python docs/book.py build/book
	$(QUARTO) render build/book

paper: .peers/.ready  ## results/, CTGAN included; resumable
	PYTHONPATH=$(CURDIR)/.peers $(BIN)/riga-mieo reproduce --preset paper --out results

bench: .peers/.ready  ## time us beside the peers; GROUPS="networks grid" runs a part
	PYTHONPATH=$(CURDIR)/.peers $(BIN)/python -m benchmarks $(GROUPS)

$(READY): requirements.lock settings.ini setup.py
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.lock
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

.quarto-env:
	@command -v micromamba > /dev/null || { echo "make docs needs quarto, or micromamba to fetch it." >&2; exit 1; }
	micromamba create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge quarto

# The peers have licences of their own, and stay out of the project's environment.
.peers/.ready: benchmarks/peers.txt $(READY)
	$(BIN)/pip install --quiet --no-deps --upgrade --target .peers --requirement $<
	touch $@

PYTHON ?= python3
VENV ?= .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)

# The outside programs that tests compare with, and the Debian packages that hold them.
PEERS = colprof transicc chromium
PEER_PACKAGES = argyll liblcms2-utils chromium

.PHONY: demo test lint peers docs

demo: $(VENV)/installed
	mkdir -p demo
	printer-char train examples/FOGRA39L.ti3 -o demo/press.h5 --force
	printer-char predict demo/press.h5 examples/tonals.csv
	printer-char report demo/press.h5 -o demo/qa.html

# Doctests run apart, because the tests import colour-science, which changes how NumPy prints.
test: lint peers
	pytest --quiet --doctest-modules printer_char --ignore printer_char/__main__.py
	pytest --numprocesses 2 --dist loadfile

lint: $(VENV)/installed-for-tests
	ruff check .
	ruff format --check .
	mypy
	lint-imports

peers:
	@if [ "$$(which $(PEERS) | wc -l)" -eq $(words $(PEERS)) ]; then :; \
	elif [ "$$(id -u)" -eq 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $(PEER_PACKAGES); \
	else echo "Some tests will be skipped. They need: $(PEER_PACKAGES)"; fi

docs: $(VENV)/installed
	python docs/commands.py > docs/commands.md

$(VENV)/installed: pyproject.toml
	test -x $(VENV)/bin/pip || $(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --editable .
	touch $@

$(VENV)/installed-for-tests: $(VENV)/installed
	$(VENV)/bin/pip install --quiet --editable '.[dev,jax]'
	touch $@

PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test install browser

demo: .venv/installed
	$(BIN)/argv run examples/*/ -o out -k 8 --model MiniLM

test: .venv/installed-dev browser
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/argv doctor --install
	-$(BIN)/argv doctor --jbmc >/dev/null
	$(BIN)/pytest -q -n auto --dist loadfile

install: .venv/installed

# The report is tested in Chromium: the machine's, or Debian's under root, or else Playwright's own.
browser: .venv/installed-dev
	-command -v chromium || command -v chromium-browser || command -v google-chrome \
	  || { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -qq -y --no-install-recommends chromium >/dev/null; } \
	  || $(BIN)/playwright install chromium

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q -e '.[dev]'
	touch $@

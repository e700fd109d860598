# Needs only Python 3.11 or later. uv goes into .tools, and everything else into .venv.

PYTHON ?= python3
UV := .tools/uv/bin/uv
BIN := .venv/bin
SYNC := $(UV) sync --frozen --inexact --python $(PYTHON)

# The question reaches the shell through the environment, so quotes and dollars in it stay text.
Q ?= продажи жвачки за вчера
override Q := $(value Q)
export Q

.PHONY: install ask demo test test-browser test-pgbouncer test-engines test-llama eval-local lint check-wheel chaos bench

install: .venv/.installed

ask: .venv/.answering
	@$(BIN)/askmart ask -- "$$Q"

demo: .venv/.answering
	@$(BIN)/askmart web

# Each worker starts its own servers, and takes whole files so that a file's fixtures are built once.
# Files are handed out in their usual order, which puts the slow ones under tests/askmart and tests/bot first.
test: install
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

# Needs Chromium on the PATH.
test-browser: install
	$(BIN)/pytest tests/browser

# Needs PgBouncer.
test-pgbouncer: install
	$(BIN)/pytest tests/warehouse/pgbouncer

# Downloads Trino with its Java, and ClickHouse's engine.
test-engines: install
	$(SYNC) --group engines
	$(BIN)/pytest tests/engines

# Downloads Ollama and a very small model.
test-llama: install
	$(SYNC) --group llama
	$(BIN)/pytest tests/llama

# Scores a model that it serves itself: `make eval-local MODEL=name-or-file.gguf CASES=cases.jsonl OPTIONS="--sample 20"`.
MODEL ?= HuggingFaceTB/SmolLM2-1.7B-Instruct
eval-local: install
	$(SYNC) --group llama
	$(BIN)/python -m scripts.llama_server "$(MODEL)" $(if $(CASES),"$(CASES)") --without compiler --without templates $(OPTIONS)

# Installs Vanna in an environment of its own. `make bench ONLY="text chart"` runs some of the lines.
bench: install
	$(BIN)/python -m scripts.bench --uv $(UV) $(ONLY)

chaos: install
	$(BIN)/python -m scripts.chaos

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

check-wheel: install
	$(BIN)/python -m scripts.check_wheel $(UV)

# Without the tools for tests and linting.
.venv/.answering: pyproject.toml uv.lock | $(UV)
	$(SYNC) --no-dev
	@touch $@

.venv/.installed: pyproject.toml uv.lock | $(UV)
	$(SYNC)
	@touch $@ .venv/.answering

$(UV):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "askmart needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/python -m pip install --quiet 'uv>=0.13,<0.14'

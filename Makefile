PYTHON ?= python3
BIN := .venv/bin
TESTS ?= -m "not storm and not second_database"
WORKERS ?= 3

.PHONY: agents agent-server agent-server-js langgraph-1.0 dev test test-postgres storms lint chaos bench pictures lock

dev: .venv/installed
	@$(BIN)/sayso dev

# Libraries bring pytest plugins that no test uses, and loading them costs each worker seconds.
test: .venv/installed
	$(BIN)/pytest --disable-plugin-autoload -p xdist -p timeout \
		-n $(WORKERS) --dist loadgroup --no-loadscope-reorder -o tmp_path_retention_policy=failed \
		$(TESTS)

test-postgres: .venv/installed
	$(MAKE) test TESTS="-m 'second_database and not storm'"

storms: .venv/installed
	$(MAKE) test TESTS="-m timed" WORKERS=1
	$(MAKE) test TESTS="-m 'storm and not timed'"

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Its pins conflict with ours and its licence is not ours, so it has an environment of its own.
agent-server: .venv-agent-server/installed

.venv-agent-server/installed:
	$(PYTHON) -m venv .venv-agent-server
	.venv-agent-server/bin/pip install --quiet --disable-pip-version-check \
		"langgraph-cli[inmem]==0.4.40" langgraph-api==0.16.7 langgraph-runtime-inmem==0.36.7 langgraph==1.3.6
	@touch $@

# This one needs Node 20. Its versions are pinned in package.json.
JS_GRAPHS := tests/graphs/javascript
agent-server-js: $(JS_GRAPHS)/node_modules/installed

$(JS_GRAPHS)/node_modules/installed: $(JS_GRAPHS)/package.json
	npm install --prefix $(JS_GRAPHS) --loglevel error --no-package-lock --ignore-scripts \
		--no-audit --no-fund --no-update-notifier
	@touch $@

# The client must work without Sayso, beside a LangGraph that is too old for the bot.
langgraph-1.0: .venv-langgraph-1.0/installed

.venv-langgraph-1.0/installed: client/pyproject.toml
	$(PYTHON) -m venv .venv-langgraph-1.0
	.venv-langgraph-1.0/bin/pip install --quiet --disable-pip-version-check \
		-e ./client langgraph==1.0.10 langgraph-checkpoint==4.4.2 langgraph-checkpoint-sqlite==3.1.2
	@touch $@

# What recipes and the MCP relay are tested with. None of it is a dependency. It needs Node 20.
agents: .venv-agents/installed .venv-client/installed

.venv-agents/installed: client/pyproject.toml
	$(PYTHON) -m venv .venv-agents
	.venv-agents/bin/pip install --quiet --disable-pip-version-check -e ./client \
		mcp==2.4.1 mcp-server-git==2026.10.19 pydantic-ai-slim==2.84.0 openai-agents==0.30.0
	npm install --prefix .venv-agents --loglevel error --no-save --no-package-lock --ignore-scripts \
		--no-audit --no-fund --no-update-notifier \
		@modelcontextprotocol/server-filesystem@2026.8.31 typescript@5.9.3 @types/node@20.19.0
	@touch $@

.venv-client/installed: client/pyproject.toml
	$(PYTHON) -m venv .venv-client
	.venv-client/bin/pip install --quiet --disable-pip-version-check -e ./client
	@touch $@

SEED ?= 1
chaos: .venv/installed
	$(BIN)/python -m tests.chaos --seed $(SEED)

bench: .venv/installed agents
	$(BIN)/python -m tests.bench

# It needs Chromium and a colour emoji font.
pictures: .venv/installed
	$(BIN)/python -m tests.docs.pictures

lock: .venv/installed
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile --quiet pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.lock

.venv/installed: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Sayso needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	@echo "Installing into .venv. This takes a minute or two, once."
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --disable-pip-version-check --no-deps -r requirements.lock -e .
	@touch $@

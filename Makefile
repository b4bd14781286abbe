PYTHON ?= python3
BIN := .venv/bin
PACKAGES := shared $(wildcard packages/*)

export AWS_EC2_METADATA_DISABLED := true
export NO_GCE_CHECK := true
# Without bytecode, each of the many programs that the tests start would compile its SDK again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo bench soak record test lint pins

test: .venv/installed
	$(BIN)/pytest -q -n auto --dist worksteal

# On a cassette, or with LIVE=1 against the providers.
demo: .venv/installed
	@$(BIN)/genaitrace run -- $(BIN)/python examples/$(if $(LIVE),support_agent,replay).py 2>&1

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

# Tests with a cassette, or those of them that ONLY selects, as in `make record ONLY="tests/openai -k chat"`.
record: .venv/installed
	$(BIN)/python -m tests.kit.llama $(BIN)/pytest -q -m genai_cassette --record-mode=rewrite $(ONLY)

# ARGS goes to the command, as in `make bench ARGS="--quick openai/chat"`. `ARGS=--help` lists the options.
bench: .venv/installed
	$(BIN)/python -m benchmarks.overhead $(ARGS)

soak: .venv/installed
	$(BIN)/python -m benchmarks.soak $(ARGS)

# Keeps each pin that still fits. `make pins ARGS=--upgrade` moves to the newest releases.
PIN = $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate $(ARGS)
pins: .venv/installed
	$(PIN) requirements/dev.in -o requirements/dev.txt
	$(PIN) requirements/oldest.in pyproject.toml --all-extras --resolution lowest-direct -o requirements/oldest.txt
	for name in frameworks aioboto3-oldest aioboto3-newest; do \
		$(PIN) requirements/$$name.in pyproject.toml --extra pytest -o requirements/$$name.txt || exit; \
	done

.venv/installed: requirements/dev.txt $(addsuffix /pyproject.toml,$(PACKAGES))
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "genaitrace needs Python 3.11 or later, which $(PYTHON) is not. Name one, as in: make PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements/dev.txt uv
	$(BIN)/uv pip install --quiet --python .venv -b requirements/dev.txt -r requirements/dev.txt $(addprefix -e ./,$(PACKAGES))
	touch $@

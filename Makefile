# Each target builds .venv first, if it is missing or older than pyproject.toml.
# PYTHON=python3.12 chooses the interpreter, and ARGS="..." passes options on.
PYTHON ?= python3
# In an empty environment the shell has a default PATH, but Python needs it exported to find itself.
ifndef PATH
export PATH := $(shell echo "$$PATH")
endif
# Not taken from the environment, where other tools use the same name.
ARGS :=
BIN := .venv/bin
# Named after this folder, so that a moved or copied checkout is installed again.
READY := .venv/ready-$(firstword $(shell pwd -P | cksum))
IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
IS_USABLE := -c 'import pip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
HAS_ARCADE := -c 'import importlib.util, sys; sys.exit(not importlib.util.find_spec("arcade"))'

.PHONY: run test check
.DELETE_ON_ERROR:

run: $(READY)
	@$(BIN)/python -m shop_sim $(ARGS)

test: $(READY)-dev
	$(BIN)/python -m pytest $(ARGS)

check: $(READY)-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python -m mypy --strict
	$(BIN)/lint-imports

# Set-up talks on standard error, which leaves standard output to the results.
$(READY): pyproject.toml $(BIN)/python
	@$(BIN)/python $(IS_USABLE) || $(PYTHON) $(IS_RECENT) || { \
	  echo "Python 3.11 or later is needed, but $(PYTHON) gives: $$($(PYTHON) -V 2>&1)" >&2; \
	  echo "Install a newer one and name it, as in: make PYTHON=python3.12 $(MAKECMDGOALS)" >&2; \
	  exit 1; }
	@echo "Installing goap-toolkit into .venv ..." >&2
	@$(BIN)/python $(IS_USABLE) || $(PYTHON) -m venv --clear .venv >&2
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable . >&2
	@$(BIN)/python $(HAS_ARCADE) || { \
	  echo "Building pymunk for the window, as it has no wheel for this Python ..." >&2; \
	  $(BIN)/python -m pip install --editable '.[window]' >.venv/window.log 2>&1; } || \
	  echo "That failed (see .venv/window.log), so there will be no window. It needs a C compiler." >&2
	@touch $@

$(READY)-dev: $(READY)
	@echo "Installing the test and lint tools into .venv ..." >&2
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]' >&2 || { \
	  echo "Trying again without Panda3D and pygame-ce, whose examples will be skipped ..." >&2; \
	  $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[tools]' >&2; }
	@touch $@

# With no recipe, a missing or broken interpreter counts as changed and .venv is built again.
$(BIN)/python:

# make          builds build/cudalint and build/cudalint-confirm, and installs nothing
# make demo     installs what is missing, then lints an example
# make test     installs what is missing, then runs the tests; `make check-NAME` runs one program
# make snapshots accepts what cudalint now says about the fixtures
# make lint     runs clang-format, clang-tidy, shellcheck, flake8 and mypy
# make confirm  runs the fixtures on a GPU and records the evidence
# make bench    compares the speed with clang-tidy; see docs/performance.md
# make bundle   builds a tarball and a wheel that carry their libraries
# make install  installs under PREFIX; see packaging/packaging.mk for uninstall and deb

VERSION = 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g

# What the system lacks, scripts/dependencies.sh puts in TOOLS. Its libraries need its libstdc++.
# `sudo make install` uses those of the user who built.
OWN_TOOLS = .local/share/cudalint/tools
TOOLS := $(firstword $(wildcard ~$(SUDO_USER)/$(OWN_TOOLS)) $(HOME)/$(OWN_TOOLS))
ifneq ($(wildcard $(TOOLS)/lib),)
export PATH := $(PATH):$(TOOLS)/bin
TOOLS_LIBRARIES = -L$(TOOLS)/lib -Wl,-rpath,$(TOOLS)/lib
TOOLS_CXX_LIBRARY = -Wl,--push-state,--no-as-needed -l:libstdc++.so.6 -Wl,--pop-state
endif
DEPENDENCIES = CC='$(CC)' LLVM_CONFIG='$(LLVM_CONFIG)' TOOLS='$(TOOLS)' scripts/dependencies.sh
PKG_CONFIG = PATH="$$PATH:$(TOOLS)/bin" PKG_CONFIG_PATH="$(TOOLS)/lib/pkgconfig:$$PKG_CONFIG_PATH" \
	pkg-config

LLVM := $(shell $(DEPENDENCIES) llvm-config)
llvm = $(if $(LLVM),$(shell $(LLVM) $(1) 2>/dev/null))
LLVM_INCLUDE := $(call llvm,--includedir)
LLVM_LIB := $(call llvm,--libdir)
CLANG_MAJOR := $(firstword $(subst ., ,$(call llvm,--version)))
# Red Hat keeps clang's own headers under lib, and its libraries under lib64.
CLANG_FOLDER := $(abspath $(firstword $(wildcard \
	$(LLVM_LIB)/clang/$(CLANG_MAJOR) $(LLVM_LIB)/../lib/clang/$(CLANG_MAJOR))))
# Where the program looks for that folder. A relative path starts at the program's own.
CLANG_RESOURCES = $(CLANG_FOLDER)
PACKAGE_FLAGS := $(shell $(PKG_CONFIG) --cflags libcjson libxxhash z3 expat 2>/dev/null)

COMPILE_FLAGS = -std=c11 -Wall -Wextra -D_GNU_SOURCE -DVERSION='"$(VERSION)"' \
	-DCLANG_MAJOR=$(CLANG_MAJOR) -DCLANG_RESOURCES='"$(CLANG_RESOURCES)"' \
	-Isrc -I. -I$(BUILD)/generated -isystem $(LLVM_INCLUDE) $(PACKAGE_FLAGS) $(CPPFLAGS)
LIBRARIES = -L$(LLVM_LIB) $(TOOLS_LIBRARIES) -lclang $(TOOLS_CXX_LIBRARY) \
	$(shell $(PKG_CONFIG) --libs libcjson libxxhash z3) -lm -pthread
CONFIRM_LIBRARIES = $(TOOLS_LIBRARIES) $(shell $(PKG_CONFIG) --libs libcjson libxxhash expat) -pthread

objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))
SOURCES = $(filter-out %/main.c,$(wildcard src/*/*.c src/*/*/*.c rules/*.c rules/*/*.c))
PAGES = $(sort $(wildcard rules/*/*.md))
TESTS = $(patsubst tests/%_test.c,%,$(wildcard tests/*_test.c))
MAKEFLAGS += --no-print-directory

# Building

all: $(BUILD)/cudalint $(BUILD)/cudalint-confirm

dependencies:
	@$(DEPENDENCIES) check build

# Each program and test takes from this archive only what it calls.
$(BUILD)/libcudalint.a: $(call objects,$(SOURCES))
	@rm -f $@ && $(AR) rcsT $@ $^

$(BUILD)/cudalint: $(call objects,src/cli/main.c) $(BUILD)/libcudalint.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(BUILD)/cudalint-confirm: $(call objects,src/confirm/main.c) $(BUILD)/libcudalint.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(CONFIRM_LIBRARIES)

$(BUILD)/objects/%.o: %.c | $(BUILD)/generated/catalog.inc
	@mkdir -p $(@D) && echo '$(CC) $<'
	@$(CC) $(COMPILE_FLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# These embed other files.
$(call objects,src/cuda/parse/prelude.c): $(wildcard src/cuda/parse/include/* src/models/cxx/bodies/*)
$(call objects,src/confirm/machine.c): $(wildcard src/confirm/probe/*)

$(BUILD)/generated/catalog.inc: scripts/catalog.awk $(PAGES) $(sort $(dir $(PAGES))) | dependencies
	@mkdir -p $(@D) && awk -f $< $(PAGES) >$@

clean:
	rm -rf $(BUILD)

# Trying and testing. A second make does the work, since it must see what was just installed.

DEMO = testdata/host-pointer-on-device/lambda-captures-view.bad.cu

demo:
	@$(DEPENDENCIES) install demo
	@$(MAKE) all
	$(BUILD)/cudalint $(DEMO) || test $$? = 1

test:
	@$(DEPENDENCIES) install test
	@$(MAKE) --keep-going $(TESTS:%=check-%) check-torch

$(TESTS:%=check-%): check-%: $(BUILD)/tests/%_test all
	@CUDALINT_BUILD=$(abspath $(BUILD)) $<

$(BUILD)/tests/%: $(call objects,tests/%.c $(wildcard tests/support/*.c)) $(BUILD)/libcudalint.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) $(CONFIRM_LIBRARIES) $(shell $(PKG_CONFIG) --libs check)

# These fixtures find the real PyTorch as a user's files would, in the active environment.
export TORCH_PREFIX ?= $(HOME)/.local/share/cudalint/torch

check-torch: $(BUILD)/tests/fixtures_test all
	@VIRTUAL_ENV=$(TORCH_PREFIX) FIXTURES=tests/torch CUDALINT_BUILD=$(abspath $(BUILD)) $<

snapshots:
	@UPDATE_SNAPSHOTS=1 $(MAKE) check-fixtures

confirm: $(BUILD)/cudalint-confirm
	$< --evidence testdata/evidence.json $(CONFIRM_FLAGS) testdata

BENCH_FOLDER = testdata

bench: $(BUILD)/cudalint
	scripts/bench.py $< $(BENCH_FOLDER) $(BENCH_FLAGS)

# Linting. `make tidy/FILE.c` runs clang-tidy on one file.

C_FILES = $(shell find src rules tests -name '*.[ch]')
TIDY = $(addprefix tidy/,$(filter %.c,$(C_FILES)))

lint: lint-format lint-layers $(TIDY)

lint-layers: all
	@scripts/layers.py $(BUILD)

lint-format:
	@$(DEPENDENCIES) check lint
	@clang-format-22 --dry-run --Werror $(C_FILES)
	@shellcheck .ci/run scripts/*.sh packaging/*.sh packaging/*/*.bash tests/mock-toolkit/bin/*
	@flake8 --max-line-length=100 --extend-ignore=E203 scripts packaging
	@mypy --strict --no-error-summary --cache-dir=$(BUILD)/mypy scripts/*.py packaging/*.py

$(TIDY): tidy/%: $(BUILD)/generated/catalog.inc
	@clang-tidy-22 --quiet $* -- $(COMPILE_FLAGS)

include packaging/packaging.mk
include editors/vscode/vscode.mk

.PHONY: all dependencies clean demo test $(TESTS:%=check-%) check-torch snapshots confirm bench lint lint-format lint-layers $(TIDY)
.SECONDARY:
.DELETE_ON_ERROR:

-include $(shell find $(BUILD)/objects -name '*.d' 2>/dev/null)

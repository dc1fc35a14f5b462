# The entry points. Their logic is in ci/, and the checker's build is in checker/checker.mk.

.DEFAULT_GOAL := all
MAKEFLAGS += --no-print-directory

.PHONY: all help packages packages-build packages-gate cells abi-check abi-accept abi-measure abi-stock \
	abi-drill cross-check core compat census layout-diff report report-check release-report \
	test test-full bench lint prune-cache clean

all: build/abigate ## Build the checker

include checker/checker.mk

$(CHECKER_OBJECTS): | packages-build

help: ## Show this list
	@grep -hE '^[a-z-]+:.*## ' $(filter-out %.d,$(MAKEFILE_LIST)) | \
		awk -F ':.*## ' '{ printf "  make %-23s %s\n", $$1, $$2 }'
	@echo
	@cat ci/variables.txt

# Each group of ci/packages.txt comes with the ones before it.
packages-build:
	@ci/setup build
packages-gate: packages-build
	@ci/setup gate
packages: packages-gate
	@ci/setup test
packages-%: packages
	@ci/setup $*

cells: ## List the cells of the matrix
	@ci/gate cells

abi-check: build/abigate packages-gate ## The gate: pads, promises and drift, in every cell
	@ci/gate check

abi-accept: build/abigate packages-gate ## Record an intended change in abi-baselines/ and layouts/
	@ci/gate accept

abi-measure: build/abigate packages-gate ## Only dump the cells, into build/measured/
	@ci/gate measure

abi-stock: build/abigate packages-gate ## Rebuild the baselines of the unpatched releases
	@ci/gate stock

abi-drill: build/abigate packages ## Break the real source and libraries, and require the right findings
	@bats --print-output-on-failure ci/drills

cross-check: build/abigate packages build/dwarf-layouts ## Confirm the recorded layouts with three other readers
	@ci/cross-check/run

build/dwarf-layouts: ci/cross-check/dwarf-layouts.c | packages
	@mkdir -p $(@D)
	$(CC) -std=gnu11 -Wall -Wextra $(WERROR) $(CFLAGS) -o $@ $< -ldwarf

core: packages-gate ## Build runnable MPIs, stock and fixed, in build/core/ [CORE=5.0.7-fixed-all]
	@ci/core $(CORE)

compat: packages-gate ## An add-on that runs 4.x programs on a stock 5.0: PREFIX=folder
	@core-fixes/compat/add-on

census: build/abigate packages ## Debian 12's MPI packages on stock and fixed 5.0.7, into reports/
	@ci/census

layout-diff: build/abigate ## Two cells' layouts side by side: OLD=cell NEW=cell [TYPE=...]
	@ci/layout-diff

report: build/abigate ## Write the v4 -> v5 and headroom reports in reports/ from the baselines
	@ci/report write

report-check: build/abigate ## Fail if reports/ is stale
	@ci/report check

release-report: build/abigate packages ## Compare the releases' whole installs, and later releases, into reports/
	@ci/report releases
	@ci/report ahead

test: build/abigate packages core ## The tests of the checker, the gate and the core fixes
	@ci/run-tests make:checker-test bats:ci/tests bats:core-fixes/tests

test-full: build/abigate core packages-full ## The tests that need further builds or tools
	@ci/run-tests make:checker-test-full make:abi-drill bats:ci/tests/full bats:core-fixes/tests/full

bench: build/abigate core packages-bench ## Time the checker beside its peers, and the fixes beside stock
	@$(MAKE) checker-bench
	@for script in core-fixes/bench/*.sh; do echo "== $$script"; bash "$$script" || exit; done

oracle: packages

lint: build/abigate packages core ## Run clang-format, clang-tidy and shellcheck
	@ci/lint $(CHECKER_CPPFLAGS)

prune-cache: ## Remove the cached builds that no run has used for DAYS=7 days
	@ci/prune-cache

clean: ## Remove build/ (the cache stays)
	rm -rf build

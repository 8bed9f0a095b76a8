# Every target does its own set-up. docs/development.md describes them.
PYTHON ?= python3
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
export CMAKE_BUILD_PARALLEL_LEVEL ?= $(JOBS)

VENV := .venv/bin
NEEDED_DATA = $(or $(DATA),$(ROCWOOD_DATA),$(error give DATA=FOLDER))
CPP_FOLDERS := $(wildcard benchmarks cli examples fuzz include python src tests)
CPP_FILES = $(shell find $(CPP_FOLDERS) -name '*.cpp' -o -name '*.hpp')

ifndef IN_PAIRS
.NOTPARALLEL:
endif
.PHONY: build install demo docs papers bench test test-cpp test-cli test-python test-install test-wheel test-sanitize \
        bench-boosting bench-tuning bench-advice bench-asymmetry bench-dask \
        lint lint-format lint-python lint-tidy format clean build-packages test-packages check-build

build: build-packages
	cmake --preset default
	cmake --build --preset default

install: build
	cmake --install build/default --prefix "$(PREFIX)"

demo: build
	mkdir -p build/demo
	$(PYTHON) examples/make_table.py payments > build/demo/synthetic-payments.csv
	@printf '\nThe table is synthetic: examples/make_table.py made up every row.\n\n'
	build/default/rocwood train build/demo/synthetic-payments.csv --label fraud \
	  --ignore payment_id --max-far 0.01 -o build/demo/payments.rocwood \
	  --report build/demo/report.html
	@printf '\nThe charts are in build/demo/report.html.\n'

docs: check-build
	$(PYTHON) scripts/write_reference.py
	PYTHONPATH=build/check/python $(VENV)/python scripts/write_tables.py

papers: build $(VENV)/.ready
	$(VENV)/python benchmarks/papers.py "$(NEEDED_DATA)"

bench: check-build $(VENV)/.peers
	cmake --build --preset check --target histogram_rate
	build/check/benchmarks/histogram_rate
	PYTHONPATH=build/check/python $(VENV)/python benchmarks/speed/run.py \
	  --data "$(or $(DATA),$(ROCWOOD_DATA),.)" $(BENCH)

bench-boosting: check-build $(VENV)/.peers
	PYTHONPATH=build/check/python $(VENV)/python benchmarks/speed/boosters.py \
	  --data "$(or $(DATA),$(ROCWOOD_DATA),.)" $(BENCH)

bench-tuning bench-advice bench-asymmetry: bench-%: check-build $(VENV)/.peers
	PYTHONPATH=build/check/python $(VENV)/python benchmarks/$*.py "$(NEEDED_DATA)" $(BENCH)

bench-dask: check-build
	PYTHONPATH=build/check/python $(VENV)/python benchmarks/dask_scale.py build/dask-table $(BENCH)

# Most tests leave a core idle, so once the build is done they run two targets at a time.
test: lint-format lint-python check-build
	$(MAKE) -j2 --output-sync=target --keep-going IN_PAIRS=1 -o check-build -o test-packages \
	  test-python lint-tidy test-cli test-cpp test-sanitize test-install

test-cpp: check-build
	ctest --preset check

test-cli: check-build $(VENV)/.ready
	ROCWOOD_PROGRAM=build/check/rocwood $(VENV)/pytest tests/cli

test-python: check-build
	ROCWOOD_PROGRAM=build/check/rocwood $(VENV)/pytest tests/python

test-install: check-build
	rm -rf build/installed build/example
	cmake --install build/check --prefix build/installed
	build/installed/bin/rocwood --version
	cmake -S examples/library -B build/example -G Ninja \
	  -DCMAKE_PREFIX_PATH="$(CURDIR)/build/installed"
	cmake --build build/example
	$(PYTHON) examples/make_table.py payments --rows 5000 > build/example/payments.csv
	build/example/screen build/example/payments.csv

test-wheel: test-packages
	PYTHON="$(PYTHON)" scripts/check-wheel

test-sanitize: test-packages
	cmake --preset sanitize
	cmake --build --preset sanitize
	ctest --preset sanitize

lint: lint-format lint-python lint-tidy

lint-format: test-packages
	@clang-format --dry-run --Werror $(CPP_FILES)

lint-python: $(VENV)/.ready
	$(VENV)/ruff check .
	$(VENV)/ruff format --check .
	$(VENV)/mypy

# A unity file includes .cpp files, which is all that the check turned off here objects to.
lint-tidy: check-build
	run-clang-tidy -p build/check -j $(JOBS) -quiet -checks=-bugprone-suspicious-include

format: $(VENV)/.ready
	@clang-format -i $(CPP_FILES)
	$(VENV)/ruff check --fix-only .
	$(VENV)/ruff format .

clean:
	rm -rf build .venv

build-packages:
	@scripts/install-packages scripts/packages-build.txt

test-packages:
	@scripts/install-packages scripts/packages-build.txt scripts/packages-test.txt

check-build: test-packages $(VENV)/.ready
	cmake --preset check -DROCWOOD_PYTHON=ON -DPython_EXECUTABLE="$(CURDIR)/$(VENV)/python"
	cmake --build --preset check

$(VENV)/.ready: scripts/requirements.txt | test-packages
	$(PYTHON) -m venv .venv
	$(VENV)/pip install --quiet --disable-pip-version-check --no-compile -r scripts/requirements.txt
	touch $@

$(VENV)/.peers: benchmarks/speed/requirements.txt $(VENV)/.ready
	@scripts/install-packages scripts/packages-bench.txt
	$(VENV)/pip install --quiet --disable-pip-version-check -r $<
	touch $@

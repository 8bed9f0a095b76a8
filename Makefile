# Every target does its own set-up. docs/development.md describes them.
PYTHON ?= python3
PREFIX ?= /usr/local
# From version 21, clang-tidy passes over the system's headers, on which it spent much of its time.
LLVM ?= -22
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
export CMAKE_BUILD_PARALLEL_LEVEL ?= $(JOBS)

VENV := .venv/bin
REUTERS ?= build/weka/usr/share/doc/weka/examples
NEEDED_DATA = $(or $(DATA),$(ROCWOOD_DATA),$(error give DATA=FOLDER))
CPP_FOLDERS := $(wildcard benchmarks cli examples fuzz include python r src tests)
CPP_FILES = $(shell find $(CPP_FOLDERS) -name '*.cpp' -o -name '*.hpp')
CPP11_HEADERS = $(shell Rscript -e 'cat(system.file("include", package = "cpp11"))')
WITH_R := R_LIBS="$(CURDIR)/build/r" ROCWOOD_PROGRAM=build/check/rocwood Rscript
R_TESTING := package = "rocwood", load_package = "installed", reporter = "check"
# Without its cache, each Python process of the tests would compile scikit-learn anew.
unexport PYTHONDONTWRITEBYTECODE

ifndef SIDE_BY_SIDE
.NOTPARALLEL:
endif
.PHONY: build install demo docs papers bench test test-cpp test-cli test-python test-install test-wheel test-sanitize \
        bench-boosting bench-jobs bench-explaining bench-tuning bench-advice bench-asymmetry bench-dask bench-species \
        bench-sparse bench-topics \
        install-r test-r test-r-tarball lint lint-format lint-python lint-r lint-tidy format clean \
        build-packages test-packages tool-packages check-build r-build

build: build-packages
	cmake --preset default
	cmake --build --preset default

install: build
	cmake --install build/default --prefix "$(PREFIX)"

# R would stop for a user who has no library of their own yet.
install-r:
	@scripts/install-packages scripts/packages-build.txt scripts/packages-r.txt
	@Rscript -e 'if (file.access(.libPaths()[1], 2) != 0) dir.create(Sys.getenv("R_LIBS_USER"), recursive = TRUE)'
	R CMD INSTALL --clean r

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

bench-jobs: check-build $(VENV)/.peers
	PYTHONPATH=build/check/python $(VENV)/python benchmarks/speed/from_csv.py $(BENCH)

bench-explaining: check-build $(VENV)/.peers
	OMP_NUM_THREADS=1 PYTHONPATH=build/check/python $(VENV)/python benchmarks/speed/explaining.py \
	  --data "$(or $(DATA),$(ROCWOOD_DATA),.)" $(BENCH)

bench-tuning bench-advice bench-asymmetry: bench-%: check-build $(VENV)/.peers
	PYTHONPATH=build/check/python $(VENV)/python benchmarks/$*.py "$(NEEDED_DATA)" $(BENCH)

bench-species: check-build
	PYTHONPATH=build/check/python $(VENV)/python benchmarks/species.py "$(NEEDED_DATA)" $(BENCH)

bench-sparse: check-build $(VENV)/.peers $(REUTERS)
	OMP_NUM_THREADS=1 PYTHONPATH=build/check/python $(VENV)/python benchmarks/sparse_speed.py \
	  $(REUTERS) $(BENCH)

bench-topics: check-build $(REUTERS)
	PYTHONPATH=build/check/python $(VENV)/python benchmarks/hidden_topics.py $(REUTERS) $(BENCH)

# Only the package's texts are needed, so it is unpacked, which spares installing Java.
$(REUTERS):
	mkdir -p build/weka
	cd build/weka && apt-get download weka && dpkg-deb --extract weka_*.deb .

bench-dask: check-build
	PYTHONPATH=build/check/python $(VENV)/python benchmarks/dask_scale.py build/dask-table $(BENCH)

# Installing and most tests leave a core idle, so three targets run at a time. They start in this
# order: first all that can start early, then the longest, and last one that uses every core.
test:
	$(MAKE) -j3 --output-sync=target --keep-going SIDE_BY_SIDE=1 \
	  tool-packages $(VENV)/.ready check-build test-sanitize lint-format lint-python \
	  test-python test-cli test-r lint-r test-cpp test-install lint-tidy

test-cpp: check-build tool-packages
	ctest --preset check

test-cli: check-build tool-packages
	ROCWOOD_PROGRAM=build/check/rocwood $(VENV)/pytest tests/cli

test-python: check-build tool-packages
	ROCWOOD_PROGRAM=build/check/rocwood $(VENV)/pytest tests/python

test-r: r-build
	$(WITH_R) -e 'testthat::test_dir("r/tests/testthat", $(R_TESTING))' \
	  -e 'testthat::test_dir("tests/r", $(R_TESTING))'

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

test-r-tarball: tool-packages
	scripts/check-r

# Clang builds this in about two thirds of GCC's time. Under nice, it leaves the processor to
# check-build, for which all other tests wait.
test-sanitize: tool-packages
	cmake --preset sanitize -DCMAKE_CXX_COMPILER=clang++$(LLVM)
	nice cmake --build --preset sanitize
	ctest --preset sanitize

lint: lint-format lint-python lint-r lint-tidy

lint-format: tool-packages
	@clang-format --dry-run --Werror $(CPP_FILES)

lint-python: $(VENV)/.ready
	$(VENV)/ruff check .
	$(VENV)/ruff format --check .
	$(VENV)/mypy

# lintr finds the package's own functions in its installed copy.
lint-r: r-build
	$(WITH_R) -e 'found <- lapply(c("examples", "r", "tests/r"), lintr::lint_dir)' \
	  -e 'for (some in found) print(some); quit(status = sum(lengths(found)) > 0)'

# A unity file includes .cpp files, which is all that the check turned off here objects to.
lint-tidy: check-build tool-packages
	clang-tidy$(LLVM) --quiet r/src/module.cpp -- -std=c++20 -I"$(CURDIR)/include" -isystem "$(CPP11_HEADERS)" \
	  $(patsubst -I%,-isystem %,$(shell R CMD config --cppflags))
	run-clang-tidy$(LLVM) -p build/check -j $(JOBS) -quiet -checks=-bugprone-suspicious-include

format: tool-packages $(VENV)/.ready
	@clang-format -i $(CPP_FILES)
	$(VENV)/ruff check --fix-only .
	$(VENV)/ruff format .

clean:
	rm -rf build .venv

build-packages:
	@scripts/install-packages scripts/packages-build.txt

test-packages:
	@scripts/install-packages scripts/packages-build.txt scripts/packages-test.txt

tool-packages: test-packages
	@scripts/install-packages scripts/packages-r.txt scripts/packages-tools.txt

# From cold, the library compiles while pip installs what the Python module needs.
build/check/build.ninja: | test-packages
	cmake --preset check
	cmake --build --preset check --target rocwood_program

check-build: test-packages build/check/build.ninja $(VENV)/.ready
	cmake --preset check -DROCWOOD_PYTHON=ON -DPython_EXECUTABLE="$(CURDIR)/$(VENV)/python"
	cmake --build --preset check

r-build: check-build tool-packages
	mkdir -p build/r
	MAKEFLAGS= ROCWOOD_BUILD="$(CURDIR)/build/check" R_MAKEVARS_USER="$(CURDIR)/tests/r/Makevars" \
	  CPP11_HEADERS="$(CPP11_HEADERS)" R CMD INSTALL --clean --library=build/r r

$(VENV)/.ready: scripts/requirements.txt | test-packages
	$(PYTHON) -m venv .venv
	$(VENV)/pip install --quiet --disable-pip-version-check --no-compile -r scripts/requirements.txt
	touch $@

$(VENV)/.peers: benchmarks/speed/requirements.txt $(VENV)/.ready
	@scripts/install-packages scripts/packages-bench.txt
	$(VENV)/pip install --quiet --disable-pip-version-check -r $<
	touch $@

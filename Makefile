# Big downloads for the tests and benchmarks stay outside the checkout.
export ROCVET_TEST_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/rocvet-tests
export MAVEN_OPTS ?= -XX:+UseSerialGC -Xms512m

QUICK_TESTS = scripts/mvn -Ptests,quick test -Dsurefire.printSummary=false

.PHONY: image dist test-deps lint unit generate test fuzz bench format clean

image:
	@scripts/build-image --if-stale

dist:
	@python3 -B packaging/rocvet_backend.py

test-deps:
	scripts/test-deps

lint: test-deps
	scripts/lint

# The tests that need no real software. ONLY names some: make unit ONLY="CpuWheelTest,Catalog*"
unit:
	$(QUICK_TESTS) -Drocvet.unit=true $(if $(ONLY),'-Dtest=$(ONLY)',-Drocvet.excludedTags=slow)

generate:
	$(QUICK_TESTS) -Drocvet.update=true -Dgroups=generates

# Only this target may take the JDK and Maven from the system's package manager.
# Only one Maven runs at a time, since two can spoil each other's downloads.
test:
	scripts/find-maven --system >/dev/null
	{ command -v python3 && command -v strip; } >/dev/null || scripts/test-deps
	$(MAKE) --no-print-directory -j2 lint dist
	scripts/mvn verify

# FUZZ_TIME is the seconds for each parser, and ONLY names some: make fuzz ONLY="Elf Kpack" FUZZ_TIME=60
fuzz:
	scripts/fuzz $(ONLY)

# It times what users run: the wheel, installed by pip.
bench: dist
	scripts/test-deps bench
	python3 -m venv --clear target/bench-venv
	target/bench-venv/bin/python -m pip install -q --no-index dist/rocvet-*.whl
	ROCVET="$(CURDIR)/target/bench-venv/bin/rocvet" scripts/bench $(ONLY)

format:
	scripts/mvn -q spotless:apply

clean:
	rm -rf target dist

# SPDX-License-Identifier: GPL-2.0
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-print-directory

VERSION := $(shell sed -n 's/^.define SOCTAP_RELEASE "\(.*\)"/\1/p' kmod/common/version.h)

# Builds in a make of its own, which then sees what `deps` has installed.
BUILD = $(MAKE) -s $(if $(findstring -j,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: all android deps build-deps demo check test test-hardened test-long lint clean
all: build/soctap
android: build/arm64/soctap

deps:
	@tools/deps

build-deps:
	@tools/deps build

demo:
	@tools/deps demo
	@echo "Building. The first run also downloads the guest's kernel."
	@+$(BUILD) demo-programs
	@tools/demo

check:
	@tools/deps check
	@+$(BUILD) check-programs
	@SUITES=tests/suites NO_GUEST=1 FUZZ_PERCENT=20 tests/run

test: deps
	@+$(BUILD) test-programs
	@tests/run

test-hardened:
	@tools/deps hardened
	@+$(BUILD) hardened-programs
	@SUITES=tests/suites-hardened tests/run

test-long:
	@tools/deps hardened
	@+$(BUILD) long-programs
	@SUITES='tests/suites-hardened tests/suites-long' tests/run

lint:
	@tools/deps lint
	@tools/lint

clean:
	rm -rf build

include mk/tools.mk
include mk/charts.mk
include mk/perfetto.mk
include mk/runner.mk
include mk/interposer.mk
include mk/sim.mk
include mk/module.mk
include mk/manual.mk
include mk/install.mk
include mk/deb.mk
include mk/magisk.mk
include mk/guest.mk
include mk/tests.mk
include mk/fuzz.mk
include mk/lint.mk

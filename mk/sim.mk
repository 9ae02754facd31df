# SPDX-License-Identifier: GPL-2.0
# soctap-sim, the simulator.

SIM_SOURCES := $(filter user/sim/% user/workload/% user/base/%,$(ALL_SOURCES))
# LLVM_VERSION=22 chooses an LLVM by its number, and LLVM_CONFIG=PATH by its place.
LLVM_CHOSEN := $(shell LLVM_VERSION=$(LLVM_VERSION) tools/llvm-version)
LLVM_CONFIG ?= $(or $(shell command -v llvm-config-$(LLVM_CHOSEN)),llvm-config)
LLVM_MAJOR := $(firstword $(subst ., ,$(shell $(LLVM_CONFIG) --version 2>/dev/null)))
LLVM_INCLUDES = -isystem $(shell $(LLVM_CONFIG) --includedir)
SIM_LIBS = $(shell $(LLVM_CONFIG) --ldflags --libs) $(shell pkg-config --libs jansson libutf8proc zlib) \
	-lm -pthread

$(foreach variant,host sanitized strict,build/objects/$(variant)/user/sim/%.o): \
	HOST_INCLUDES += $(LLVM_INCLUDES)

# The compiler's dependency lists leave LLVM's headers out, so this file rebuilds for another version.
.PHONY: always
build/llvm-version: always
	@test -n "$(LLVM_MAJOR)" || { echo "LLVM is missing: run make build-deps, or give LLVM_CONFIG=PATH" >&2; exit 1; }
	@grep -qsx $(LLVM_MAJOR) $@ || { mkdir -p $(@D) && echo $(LLVM_MAJOR) >$@; }

LLVM_OBJECTS := $(foreach variant,host sanitized strict,\
	$(call objects,$(variant),$(filter user/sim/front/% user/sim/simulate.c,$(SIM_SOURCES))))
$(LLVM_OBJECTS): build/llvm-version
# LLVM 22 deprecates its global context, which suits a program that has one thread in LLVM.
$(LLVM_OBJECTS): WARNINGS += -Wno-deprecated-declarations

# Its loops over a warp's lanes are worth vectorising.
build/objects/host/user/sim/trace/evaluate.o: CFLAGS += -O3

all: build/soctap-sim

build/soctap-sim: $(call objects,host,$(SIM_SOURCES))
	$(CC) $(LDFLAGS) -o $@ $^ $(SIM_LIBS)

build/sanitized/soctap-sim: $(call objects,sanitized,$(SIM_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) $(SANITIZE) -o $@ $^ $(SIM_LIBS)

check-programs: build/soctap-sim build/sanitized/soctap-sim

# A pass is tested on kernels that are sketched in the IR, and so without the front end and LLVM.
SIM_PASSES := $(filter-out user/sim/front/% $(addprefix user/sim/,main.c simulate.c sweep.c),$(SIM_SOURCES))

build/unit/sim_%: build/objects/sanitized/tests/unit/sim_%.o \
		  $(call objects,sanitized,tests/unit/check.c tests/unit/sim/sketch.c $(SIM_PASSES))
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) $(SANITIZE) -o $@ $^ $(HOST_LIBS) -lcmocka

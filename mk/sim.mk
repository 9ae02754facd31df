# SPDX-License-Identifier: GPL-2.0
# soctap-sim, the simulator.

SIM_SOURCES := $(filter user/sim/% user/workload/% user/base/%,$(ALL_SOURCES))
LLVM_CONFIG ?= llvm-config-19
LLVM_INCLUDES = -isystem $(shell $(LLVM_CONFIG) --includedir)
SIM_LIBS = $(shell $(LLVM_CONFIG) --ldflags --libs) $(shell pkg-config --libs jansson libutf8proc) \
	-lm -pthread

$(foreach variant,host sanitized strict,build/objects/$(variant)/user/sim/%.o): \
	HOST_INCLUDES += $(LLVM_INCLUDES)
# Its loops over a warp's lanes are worth vectorising.
build/objects/host/user/sim/trace/evaluate.o: CFLAGS += -O3

all: build/soctap-sim

build/soctap-sim: $(call objects,host,$(SIM_SOURCES))
	$(CC) $(LDFLAGS) -o $@ $^ $(SIM_LIBS)

build/sanitized/soctap-sim: $(call objects,sanitized,$(SIM_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) $(SANITIZE) -o $@ $^ $(SIM_LIBS)

test-programs: build/soctap-sim build/sanitized/soctap-sim

# A pass is tested on kernels that are sketched in the IR, and so without the front end and LLVM.
SIM_PASSES := $(filter-out user/sim/front/% $(addprefix user/sim/,main.c simulate.c sweep.c),$(SIM_SOURCES))

build/unit/sim_%: build/objects/sanitized/tests/unit/sim_%.o \
		  $(call objects,sanitized,tests/unit/check.c tests/unit/sim/sketch.c $(SIM_PASSES))
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) $(SANITIZE) -o $@ $^ $(HOST_LIBS) -lcmocka

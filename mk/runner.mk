# SPDX-License-Identifier: GPL-2.0
# soctap-cl, the kernel runner.
# It links only the C library, and opens the OpenCL library at run time.

RUNNER_SOURCES := $(filter user/opencl/%,$(ALL_SOURCES))

all: build/soctap-cl

build/soctap-cl: $(call objects,host,$(RUNNER_SOURCES))
	$(CC) $(LDFLAGS) -o $@ $^ -ldl

build/sanitized/soctap-cl: $(call objects,sanitized,$(RUNNER_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) $(SANITIZE) -o $@ $^ -ldl

test-programs: build/soctap-cl build/sanitized/soctap-cl

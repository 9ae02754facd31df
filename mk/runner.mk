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

check-programs: build/soctap-cl build/sanitized/soctap-cl

# Where the OpenCL headers stand alone, without this machine's C library beside them.
build/include/CL:
	@mkdir -p $(@D)
	ln -sfn /usr/include/CL $@

# $(call cross_build,COMPILER): in one step, as nothing else shares its objects.
cross_build = mkdir -p $(@D) && $(1) $(LANGUAGE) $(WARNINGS) -O2 -isystem build/include -o $@ \
	$(filter %.c,$^) -ldl
RUNNER_INPUTS := $(RUNNER_SOURCES) $(wildcard user/opencl/*.h) user/base/macros.h user/base/kernel_facts.h

# A phone's driver needs Android's own C library, and so the NDK. Android 8 is API level 26.
NDK ?= $(ANDROID_NDK_HOME)
NDK_CC = $(firstword $(wildcard $(NDK)/toolchains/llvm/prebuilt/*/bin/aarch64-linux-android26-clang))
ANDROID_RUNNER := build/arm64/soctap-cl

.PHONY: $(ANDROID_RUNNER)
android: $(ANDROID_RUNNER)
$(ANDROID_RUNNER): $(RUNNER_INPUTS) | build/include/CL
ifeq ($(NDK),)
	@echo "Skipped soctap-cl and libsoctap-kernels.so, which run, calibrate and kernels need on a"
	@echo "phone: they use its OpenCL driver, and so need Android's NDK. Give NDK=/path/to/ndk."
else ifeq ($(NDK_CC),)
	@echo "$(NDK) is no NDK: it has no toolchains/llvm/prebuilt/*/bin/aarch64-linux-android26-clang" >&2
	@exit 1
else
	$(call cross_build,$(NDK_CC)) -Wl,-z,max-page-size=16384
endif

# SPDX-License-Identifier: GPL-2.0
# libsoctap-kernels.so, which soctap kernels preloads into a program. It links only the C library.

INTERPOSER := libsoctap-kernels.so
INTERPOSER_SOURCES := $(filter user/interposer/%,$(ALL_SOURCES)) user/base/socket.c \
	$(addprefix user/opencl/,api.c base.c formats.c kernel_facts.c parameter.c)
INTERPOSER_INPUTS := $(INTERPOSER_SOURCES) $(wildcard user/interposer/*.h) $(filter %.h,$(RUNNER_INPUTS)) \
	user/base/clock.h user/base/socket.h
# Its dlsym() must end in a jump, so these come after the user's flags.
INTERPOSER_FLAGS := -O2 -foptimize-sibling-calls -shared -fPIC -fvisibility=hidden -pthread \
	-flto -ftls-model=initial-exec -Wl,-z,defs,-z,nodelete

all: build/$(INTERPOSER)
check-programs: build/$(INTERPOSER) build/sanitized/$(INTERPOSER)

build/$(INTERPOSER): $(INTERPOSER_INPUTS)
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(INTERPOSER_FLAGS) -o $@ \
		$(INTERPOSER_SOURCES) -ldl

# The address sanitizer cannot be loaded into a program that was built without it.
build/sanitized/$(INTERPOSER): | build/$(INTERPOSER)
	@mkdir -p $(@D)
	ln -sfn ../$(INTERPOSER) $@

.PHONY: build/arm64/$(INTERPOSER)
android: build/arm64/$(INTERPOSER)
build/arm64/$(INTERPOSER): $(INTERPOSER_INPUTS) | build/include/CL
ifneq ($(and $(NDK),$(NDK_CC)),)
	$(call cross_build,$(NDK_CC)) $(INTERPOSER_FLAGS) -Wl,-z,max-page-size=16384
endif

# SPDX-License-Identifier: GPL-2.0
# Test programs: NAME_test.c is one, and the other files of its folder are shared.

programs = $(patsubst tests/%.c,build/%,$(wildcard tests/$(1)/*_test.c))
helpers = $(filter-out %_test.c,$(wildcard tests/$(1)/*.c))

KSELFTEST_HEADERS := build/cache/source-6.1/tools/testing/selftests
# The harness's macros have unused parameters, and shadow their own variables.
KSELFTEST_FLAGS := -isystem $(KSELFTEST_HEADERS) -Wno-unused-parameter -Wno-shadow

# The objects are listed, or make 4.4 takes the general rule for arm64 until the headers are fetched.
$(call objects,arm64,$(wildcard tests/kselftest/*.c)): build/objects/arm64/%.o: %.c $(SYSROOT)/stamp \
						       build/cache/source-6.1/stamp
	@mkdir -p $(@D)
	$(ARM64_CC) $(ARM64_INCLUDES) $(COMPILE) $(KSELFTEST_FLAGS)

build/kselftest/%: build/objects/arm64/tests/kselftest/%.o \
		   $(call objects,arm64,$(call helpers,kselftest))
	@mkdir -p $(@D)
	$(ARM64_CC) -o $@ $^ $(ARM64_LIBS)

# These go into the guest with the tests that use them.
GUEST_PROGRAMS := build/arm64/read-background build/arm64/send-marks build/arm64/known-loop \
	build/arm64/marked-program
build/arm64/read-background: $(call objects,arm64,docs/examples/read_background.c)
build/arm64/send-marks: $(call objects,arm64,tests/cli/send_marks.c)
build/arm64/known-loop: $(call objects,arm64,tests/cli/known_loop.c)
build/arm64/marked-program: $(call objects,arm64,tests/cli/marked_program.c)
$(GUEST_PROGRAMS):
	@mkdir -p $(@D)
	$(ARM64_CC) -o $@ $^ $(ARM64_LIBS)

build/unit/%: build/objects/sanitized/tests/unit/%.o \
	      $(call objects,sanitized,$(call helpers,unit)) build/objects/sanitized/library.a
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) $(SANITIZE) -o $@ $^ $(HOST_LIBS) -lcmocka

build/unit/frames_test: build/objects/sanitized/tests/android/surfaceflinger.o
build/unit/kernel_facts_test: build/objects/sanitized/user/opencl/kernel_facts.o

build/generate-scene: build/objects/host/tests/cli/generate_scene.o build/objects/host/library.a
	$(CC) $(LDFLAGS) -o $@ $^ $(HOST_LIBS)

# What `make check` needs runs on this machine, and downloads nothing.
.PHONY: check-programs test-programs hardened-programs long-programs
check-programs: build/soctap build/sanitized/soctap build/generate-capture build/generate-widest build/generate-gpu-table \
	build/generate-scene build/generate-session $(call programs,unit) build/libfake-opencl.so build/unit/soctap-sim

test-programs: check-programs build/arm64/soctap $(GUEST_PROGRAMS) $(call programs,kselftest) $(call guest_modules,5.10 6.1 rt 6.12) \
	$(call gki_modules,6.1) $(GUEST_OPENCL)/stamp $(GUEST_ANDROID)/stamp build/cache/adb/stamp

hardened-programs: build/sanitized/soctap build/arm64/soctap $(call programs,kselftest) \
	$(call guest_modules,hardened) $(call gki_modules,hardened)

long-programs: test-programs hardened-programs build/guest/builtin/fakes/modules.order \
	$(call guest_modules,16k) $(call gki_modules,5.10 16k)

build/libfake-opencl.so: $(FAKE_OPENCL)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CFLAGS) -Wno-unused-parameter -shared -fPIC -o $@ $(filter %.c,$^)

# Programs for soctap kernels to watch. The first links OpenCL, and the second opens it.
build/opencl/linked: $(OPENCL_PROGRAM)
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CFLAGS) -DLINKED -o $@ $(filter %.c,$^) -l:libOpenCL.so.1 -pthread

build/opencl/opening: $(OPENCL_PROGRAM)
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CFLAGS) -o $@ $(filter %.c,$^) -ldl -pthread

build/opencl/blas: tests/opencl/blas.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CFLAGS) -o $@ $< -lclblast -l:libOpenCL.so.1

check-programs: $(addprefix build/opencl/,linked opening blas)

# The calibration's test has the simulator play the GPU, and looks for it beside itself.
build/unit/soctap-sim: | build/soctap-sim
	@mkdir -p $(@D)
	ln -sfn ../soctap-sim $@

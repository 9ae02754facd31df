# SPDX-License-Identifier: GPL-2.0
# What tools/guest boots: build/guest/KERNEL/ holds the modules for one kernel, with soctap.ko in both its builds.

FAKE_SOURCES := $(shell find tests/fakes -type f)
# Whose DSU driver a kernel gets. 5.10 takes that of 6.1, which saves fetching a third source.
source_of = build/cache/source-$(if $(filter 6.12 16k,$(1)),6.12,6.1)
guest_flags = $(ARM64_FLAGS) $(if $(filter hardened,$(1)),LLVM=-19)
guest_modules = $(foreach kernel,$(1),$(foreach part,soctap fakes,build/guest/$(kernel)/$(part)/modules.order))
gki_modules = $(patsubst %,build/guest/%/soctap-gki/modules.order,$(1))
fakes_with = $(wildcard tests/fakes/*) $(call source_of,$(1))/drivers/perf/arm_dsu_pmu.c

# A link into the cache. The stamp is its age, so that a new download rebuilds.
build/cache/%/stamp: tools/fetch
	mkdir -p build/cache
	folder=$$(tools/fetch $*) && ln -sfn "$$folder" $(@D)
	touch $@

build/cache/kernel-hardened/stamp: tools/hardened.config tools/guest.config
build/cache/kernel-builtin/stamp: tools/builtin.config tools/guest.config

build/guest/%/soctap/modules.order: $(MODULE_SOURCES) build/cache/kernel-%/stamp
	$(call kbuild,build/cache/kernel-$*/build,$(@D),Kbuild kmod,$(call guest_flags,$*))
	touch $@

build/guest/%/soctap-gki/modules.order: $(MODULE_SOURCES) build/cache/kernel-%/stamp
	$(call kbuild,build/cache/kernel-$*/build,$(@D),Kbuild kmod,$(call guest_flags,$*) $(GKI_FLAG_1))
	touch $@

# All checkouts share the cache's tree, so each has it to itself until it has copied the kernel out.
BUILTIN_TREE := build/cache/kernel-builtin/build

build/guest/builtin/vmlinuz: $(MODULE_SOURCES) Kconfig tools/add-to-kernel build/cache/kernel-builtin/stamp
	mkdir -p $(@D)
	+flock $(BUILTIN_TREE) sh -ec 'tools/add-to-kernel $(BUILTIN_TREE); \
		$(BUILTIN_TREE)/scripts/config --file $(BUILTIN_TREE)/.config --enable SOCTAP; \
		for goal in olddefconfig Image; do $(MAKE) -C $(BUILTIN_TREE) $(ARM64_FLAGS) $$goal; done; \
		cp $(BUILTIN_TREE)/arch/arm64/boot/Image $@'

# The fakes read the tree's configuration, which the rule above writes.
build/guest/builtin/fakes/modules.order: | build/guest/builtin/vmlinuz

.SECONDEXPANSION:
build/guest/%/fakes/modules.order: $(FAKE_SOURCES) build/cache/kernel-%/stamp \
				   $$(call source_of,$$*)/stamp
	$(call kbuild,build/cache/kernel-$*/build,$(@D),$(call fakes_with,$*),$(call guest_flags,$*))
	touch $@

# The runner as a dynamic glibc program, its C library, and the test library behind a Pixel's loader.
GUEST_OPENCL := build/guest/opencl
FAKE_OPENCL := $(addprefix tests/opencl/,driver.c driver.h compiler.c absent.c)
OPENCL_PROGRAM := $(addprefix tests/opencl/,program.c program.h scenes.c)

$(GUEST_OPENCL)/bin/$(INTERPOSER): $(INTERPOSER_INPUTS) | build/include/CL
	$(call cross_build,$(ARM64_CC)) $(INTERPOSER_FLAGS)

$(GUEST_OPENCL)/bin/opencl-program: $(OPENCL_PROGRAM) | build/include/CL
	$(call cross_build,$(ARM64_CC)) -pthread

$(GUEST_OPENCL)/bin/soctap-cl: $(RUNNER_INPUTS) | build/include/CL
	$(call cross_build,$(ARM64_CC))

$(GUEST_OPENCL)/lib/libfake-opencl.so: $(FAKE_OPENCL) | build/include/CL
	$(call cross_build,$(ARM64_CC)) -shared -fPIC -Wno-unused-parameter

$(GUEST_OPENCL)/lib/libOpenCL-pixel.so: tests/opencl/pixel.c
	$(call cross_build,$(ARM64_CC)) -shared -fPIC

$(GUEST_OPENCL)/stamp: $(GUEST_OPENCL)/bin/soctap-cl $(GUEST_OPENCL)/lib/libfake-opencl.so \
		       $(GUEST_OPENCL)/lib/libOpenCL-pixel.so $(GUEST_OPENCL)/bin/$(INTERPOSER) \
		       $(GUEST_OPENCL)/bin/opencl-program
	for name in ld-linux-aarch64.so.1 libc.so.6; do \
		cp -L "$$($(ARM64_CC) -print-file-name=$$name)" $(@D)/lib/ || exit; done
	touch $@

# Stand-ins for what soctap uses of Android, around its real shell.
GUEST_ANDROID := build/guest/android

$(GUEST_ANDROID)/lib/android/%: tests/android/%.c
	@mkdir -p $(@D)
	$(ARM64_CC) $(LANGUAGE) $(WARNINGS) -O2 -static -o $@ $(filter %.c,$^)

$(GUEST_ANDROID)/lib/android/dumpsys: $(addprefix tests/android/surfaceflinger.,c h)

$(GUEST_ANDROID)/stamp: $(addprefix $(GUEST_ANDROID)/lib/android/,dumpsys su) \
			$(addprefix tests/android/,adb boot thermalservice wm) $(SYSROOT)/stamp
	install -D tests/android/adb $(@D)/bin/adb
	install tests/android/boot $(@D)/bin/boot-android
	install tests/android/thermalservice tests/android/wm $(@D)/lib/android/
	install $(SYSROOT)/usr/lib/klibc/bin/mksh $(@D)/lib/android/sh
	touch $@

# What turns a device file into the guest's /sys and /proc.
GUEST_DEVICE := build/guest/device

$(GUEST_DEVICE)/bin/load-device: $(wildcard tests/devices/loader/*)
	@mkdir -p $(@D)
	$(ARM64_CC) $(LANGUAGE) $(WARNINGS) -O2 -static -s -o $@ $(filter %.c,$^)

$(GUEST_DEVICE)/stamp: $(GUEST_DEVICE)/bin/load-device $(wildcard tests/devices/*.inc)
	install -D -m 644 -t $(@D)/lib/devices $(filter %.inc,$^)
	touch $@

.PHONY: demo-programs
demo-programs: $(call guest_modules,6.1) build/arm64/soctap $(GUEST_ANDROID)/stamp $(GUEST_DEVICE)/stamp build/soctap

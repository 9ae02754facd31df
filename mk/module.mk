# SPDX-License-Identifier: GPL-2.0
# Kernel modules. Kbuild writes beside its sources, so each build runs on a
# tree of links under build/, and several kernels can be built side by side.

MODULE_SOURCES := Kbuild $(shell find kmod -name '*.[ch]')

# $(call kbuild,KDIR,FOLDER,SOURCES,FLAGS)
define kbuild
mkdir -p $(2)
cp -rsf $(abspath $(3)) $(2)/
+$(MAKE) -C $(1) M=$(abspath $(2)) CONFIG_DEBUG_INFO_BTF_MODULES= $(4) modules
endef

ARM64_FLAGS := ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu-
KDIR ?= /lib/modules/$(shell uname -r)/build
KDIR_IS_ARM64 = $(shell grep -sx CONFIG_ARM64=y $(KDIR)/.config $(KDIR)/include/config/auto.conf)

.PHONY: module
module:
	@test -f $(KDIR)/Makefile || { \
		echo "$(KDIR) is not a kernel tree: run make module KDIR=PATH" >&2; exit 1; }
	rm -rf build/module
	$(call kbuild,$(KDIR),build/module,Kbuild kmod,$(if $(KDIR_IS_ARM64),\
		ARCH=$(or $(ARCH),arm64) CROSS_COMPILE=$(or $(CROSS_COMPILE),aarch64-linux-gnu-)))
	@echo "built build/module/soctap.ko"

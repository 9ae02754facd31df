# SPDX-License-Identifier: GPL-2.0
# What tools/lint asks of the build. Users' builds have no -Werror, so that a new compiler cannot break them.

build/objects/strict/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(HOST_INCLUDES) -Werror $(COMPILE)

.PHONY: strict-objects tidy-flags
strict-objects: $(call objects,strict,$(USER_SOURCES) kmod/common/mali_reader.c)

tidy-flags:
	@echo $(LANGUAGE) $(HOST_INCLUDES) -isystem $(KSELFTEST_HEADERS)

# SPDX-License-Identifier: GPL-2.0
# The soctap tool: for this machine, static for arm64, and with sanitizers for tests.

ALL_SOURCES := $(sort $(shell find user -name '*.c'))
GENERATED := build/generated
USER_SOURCES := $(filter-out user/sim/% user/opencl/% user/interposer/%,$(ALL_SOURCES)) $(wildcard kmod/common/*.c) \
	$(GENERATED)/perfetto.pb-c.c
LIBRARY_SOURCES := $(filter-out user/cli/%,$(USER_SOURCES))
PACKAGES := libnl-genl-3.0 jansson zlib libutf8proc libprotobuf-c

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wmissing-prototypes -Wstrict-prototypes -Wvla
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -Iuser -I. -isystem $(GENERATED)
COMPILE = $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

HOST_INCLUDES = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
HOST_LIBS = $(shell pkg-config --libs $(PACKAGES)) -lm -pthread
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all

ARM64_CC := aarch64-linux-gnu-gcc
SYSROOT := build/cache/sysroot
ARM64_INCLUDES := -isystem $(SYSROOT)/usr/include -isystem $(SYSROOT)/usr/include/libnl3
# libnl refers to name look-ups, which cannot be static and which soctap never reaches.
NO_LOOKUPS := $(foreach name,getaddrinfo getprotobyname getprotobynumber,-Wl,--defsym=$(name)=abort)
ARM64_LIBS := -static $(NO_LOOKUPS) -L$(SYSROOT)/lib/aarch64-linux-gnu \
	-L$(SYSROOT)/usr/lib/aarch64-linux-gnu -lnl-genl-3 -lnl-3 -ljansson -lz -lutf8proc \
	-lprotobuf-c -lm -pthread

# $(call objects,VARIANT,SOURCES)
objects = $(patsubst %.c,build/objects/$(1)/%.o,$(2))

build/objects/host/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(HOST_INCLUDES) $(COMPILE)

build/objects/sanitized/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(HOST_INCLUDES) $(SANITIZE) $(COMPILE)

build/objects/arm64/%.o: %.c $(SYSROOT)/stamp
	@mkdir -p $(@D)
	$(ARM64_CC) $(ARM64_INCLUDES) $(COMPILE)

build/soctap: $(call objects,host,$(USER_SOURCES))
	$(CC) $(LDFLAGS) -o $@ $^ $(HOST_LIBS)

build/sanitized/soctap: $(call objects,sanitized,$(USER_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) $(SANITIZE) -o $@ $^ $(HOST_LIBS)

build/arm64/soctap: $(call objects,arm64,$(USER_SOURCES))
	@mkdir -p $(@D)
	$(ARM64_CC) -o $@ $^ $(ARM64_LIBS)

build/arm64/stamp-lines: $(call objects,arm64,tools/benchmarks/stamp_lines.c)
	@mkdir -p $(@D)
	$(ARM64_CC) -static -o $@ $^

build/arm64/overhead-floor: build/objects/arm64/tools/benchmarks/overhead_floor.o \
			    build/objects/arm64/library.a
	@mkdir -p $(@D)
	$(ARM64_CC) -o $@ $^ $(ARM64_LIBS)

# A test or a benchmark takes from this only the objects that it uses, and so links quickly.
build/objects/%/library.a: $(addprefix build/objects/%/,$(LIBRARY_SOURCES:.c=.o))
	rm -f $@
	$(AR) qcsT $@ $^

build/generate-%: build/objects/host/tools/benchmarks/generate_%.o build/objects/host/library.a
	$(CC) $(LDFLAGS) -o $@ $^ $(HOST_LIBS)

# The compiler's dependency lists miss what the assembler embeds.
define embeds
$(foreach variant,host sanitized arm64 fuzz,$(call objects,$(variant),$(1))): \
	$(shell sed -n 's/^EMBED_TEXT(.*"\(.*\)");/\1/p' $(1))
endef
$(foreach source,$(shell grep -l '^EMBED_TEXT' $(ALL_SOURCES)),$(eval $(call embeds,$(source))))

-include $(shell find build/objects -name '*.d' 2>/dev/null)

# SPDX-License-Identifier: GPL-2.0
# make install and uninstall. The programs stay together in one folder, where soctap looks for the
# others, and the command on the PATH is a link into it.

PREFIX ?= /usr/local
ROOT = $(if $(filter /%,$(firstword $(PREFIX))),$(DESTDIR)$(PREFIX),$(error PREFIX must begin with /))

HOST_PROGRAMS := soctap soctap-sim soctap-cl
HOST_LIBRARY := libsoctap-kernels.so
PHONE_PROGRAMS := arm64/soctap arm64/soctap-cl arm64/libsoctap-kernels.so
# With the README's samples, each at its place in the source, so that links and commands hold.
MANUAL := README.md CHANGELOG.md $(shell find docs dts-notes -type f) LICENSE user/metrics/tables/LICENSE-Arm.txt \
	include/soctap.h kmod/common/soctap_uapi.h tests/data/release-1.0/game.soctap tests/data/simpleperf/pixel9-counts.txt

# A file that the user has put beside the programs, such as a soctap.ko, stays.
define remove_installed
rm -f "$(ROOT)/bin/soctap" "$(ROOT)/include/soctap.h" "$(ROOT)/share/bash-completion/completions/soctap" \
	"$(ROOT)/share/man/man1"/soctap.1 "$(ROOT)/share/man/man1"/soctap-*.1 \
	$(foreach program,$(HOST_PROGRAMS) $(HOST_LIBRARY) $(PHONE_PROGRAMS),"$(ROOT)/lib/soctap/$(program)")
rm -rf "$(ROOT)/share/doc/soctap"
[ ! -d "$(ROOT)/lib/soctap" ] || find "$(ROOT)/lib/soctap" -type d -empty -delete
endef

.PHONY: install uninstall
# The phone's tool is not built unasked, because that downloads, and this often runs as root.
install: all $(filter android,$(MAKECMDGOALS))
	@$(remove_installed)
	install -Dt "$(ROOT)/lib/soctap" $(addprefix build/,$(HOST_PROGRAMS))
	install -m 644 -t "$(ROOT)/lib/soctap" build/$(HOST_LIBRARY)
	umask 022 && mkdir -p "$(ROOT)/bin"
	ln -s ../lib/soctap/soctap "$(ROOT)/bin/soctap"
	install -m 644 -Dt "$(ROOT)/include" include/soctap.h
	install -m 644 -Dt "$(ROOT)/share/man/man1" build/man/*.1
	install -m 644 -D tools/packaging/completion.bash "$(ROOT)/share/bash-completion/completions/soctap"
	@for file in $(MANUAL); do install -m 644 -D $$file "$(ROOT)/share/doc/soctap/$$file" || exit; done
	@if MAKEFLAGS= make --question build/arm64/soctap; then \
		install -Dt "$(ROOT)/lib/soctap/arm64" $$(ls $(addprefix build/,$(PHONE_PROGRAMS)) 2>/dev/null); \
	else \
		echo "The phone's tool is missing or stale. For soctap --adb, run make android and install again."; \
	fi

uninstall:
	$(remove_installed)

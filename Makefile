# SPDX-License-Identifier: GPL-2.0
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-print-directory

.PHONY: all android clean
all: build/soctap
android: build/arm64/soctap

clean:
	rm -rf build

include mk/tools.mk
include mk/module.mk
include mk/guest.mk

# SPDX-License-Identifier: GPL-2.0
.DELETE_ON_ERROR:
MAKEFLAGS += --no-print-directory

include mk/module.mk
include mk/guest.mk

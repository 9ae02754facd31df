# SPDX-License-Identifier: GPL-2.0
# soctap-cl, the kernel runner.

# SPDX-License-Identifier: GPL-2.0
# soctap-sim, the simulator.

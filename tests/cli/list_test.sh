#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The overview that soctap list gives with no argument.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

test_the_overview_is_short_and_leads_to_the_rest() {
	run soctap list
	exits 0
	[[ $(wc -l <out) -le 60 && $(wc -L <out) -le 100 ]]
	has out '^  overdraw +Fragments shaded' '^  frames, with --app +fps, ' gpu_energy dram_bw cpu_ipc \
		skin_temp 'soctap list WORD' 'soctap list --full'
	lacks out formula: MaliFragThread cpu_big_l2_misses
	run soctap list --full
	has out '^overdraw .*\[ratio\]' '^MaliFragThread ' '^cpu_big_l2_misses ' '^bus_access +\[events\]'
}

run_tests "$@"

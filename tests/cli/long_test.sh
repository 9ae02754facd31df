#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What shows only in a long recording.
# shellcheck source=tests/cli/guest.sh
. "$(dirname "$0")/guest.sh"

test_ten_minutes_stay_exact_and_in_fixed_memory() {
	in_guest --icount --smp 1 <<-'EOF'
		soctap record -d 10min &
		sleep 10
		grep VmHWM /proc/$!/status >early
		sleep 580
		grep VmHWM /proc/$!/status >late
		wait $!
		cp $FAKE/totals totals
	EOF
	has early 'VmHWM:.* [0-9]+ kB'
	diff early late
	totals_are_exact capture.soctap totals G715
	holds '.whole and .lost == 0' '.samples | near(600000; 0.001)' \
		'.metrics.cpu_bus_bw.peak | near(32e9; 0.001)'
	metric_is cpu_bus_bw 32e9 0.0001
}

run_tests "$@"

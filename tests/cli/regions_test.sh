#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Marks, regions and time bases in soctap report.
# shellcheck source=tests/cli/guest.sh
. "$(dirname "$0")/guest.sh"

test_a_region_has_its_own_metrics_and_any_text_stays_text() {
	in_guest --icount --smp 1 --scenario steady <<-'EOF'
		cat >app <<-'END'
			for i in 1 2; do
				soctap mark --begin "$1"
				echo 1 >$2/power_down; usleep 100000; echo 0 >$2/power_down
				soctap mark --end "$1"
				soctap mark --begin play; usleep 100000; soctap mark --end play
			done
			soctap mark --begin unended
			soctap mark -- ' -1+2'
		END
		text=$(printf '=A1,"레벨" \033[2J\377')
		soctap record -m gpu_read_bw -- sh -e app "$text" $FAKE
	EOF
	report capture.soctap
	holds '[.regions[] | [.text, .count, .unmatched]] ==
			[["=A1,\"레벨\" \u001b[2J\ufffd", 2, 0], ["play", 2, 0], ["unended", 0, 1]]' \
		'.regions[0] | metric("gpu_read_bw") < 0.2e9' \
		'.regions[1] | (metric("gpu_read_bw") | near(2e9; 0.01)) and (.duration_s | near(0.2; 0.1))' \
		'.regions[2] | metric("gpu_read_bw") == null'
	run soctap report capture.soctap -m gpu_read_bw
	has out '^region +=A1,"레벨" \\x1b\[2J\\xff +play +unended$' '^times +2 +2 +0$' '^no begin or end +0 +0 +1$' \
		'^time in all +2[01][0-9] ms ' '^gpu_read_bw .* 2.00 GB/s +-$'
	lacks out $'\e'
	run soctap report capture.soctap -m gpu_read_bw --format csv --marks --every 100ms
	has out '^start_s,end_s,gpu_read_bw,mark_kind,mark$' '^0,0.1,[0-9.]+,,$' \
		"^[0-9.]+,[0-9.]+,,begin,\"'=A1,\"\"레벨\"\" \\\\x1b\[2J\\\\xff\"$" ",instant,\"' -1\+2\"$"
	[[ $(grep -c '"$' out) -eq 10 ]]
	tail -n +2 out | sort -c -s -t, -k2,2g
	run soctap report capture.soctap -m gpu_read_bw --format csv
	[[ $(wc -l <out) -eq 2 ]]
}

test_times_are_those_that_a_program_reads() {
	in_guest --icount --smp 1 --gpu none <<-'EOF'
		date -s @1700000000
		soctap record -i 10ms -- sh -ec 'sleep 1.2; soctap mark now; cat /proc/uptime >since_boot; date +%s >since_1970'
	EOF
	local base uptime
	read -r uptime _ <since_boot
	for base in boottime monotonic; do
		report capture.soctap --time "$base" --every 500ms
		holds ".time_base == \"$base\"" ".marks[0].time_s - $uptime | fabs < 0.03" \
			'.series[0].start_s == .start_s and .series[-1].end_s == .end_s' \
			'.series[0] | .end_s - .start_s | near(0.5; 1e-4)'
	done
	report capture.soctap --time unix
	holds ".marks[0].time_s | floor == $(<since_1970)" '.marks[0].time_s - 1700000001.2 | fabs < 0.2'
	run soctap report capture.soctap --time unix --format csv -m cpu_bus_bw
	has out '^1700000000\.[0-9]{9},1700000001\.[0-9]{9},'
}

test_a_log_has_only_relative_times() {
	echo kept >table
	refuses 1 'needs the clocks' soctap report "$DATA/perf-stat/interval.txt" --time unix -o table
	has table kept
	refuses 2 'boottime, monotonic or unix' soctap report "$DATA/perf-stat/interval.txt" --time utc
	report "$DATA/perf-stat/interval.txt" --time relative
	holds '.start_s == 0 and .regions == [] and .budgets == []'
}

run_tests "$@"

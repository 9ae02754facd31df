#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The bytes in a DSU's beat: where each command takes them from, and that it says so.
# shellcheck source=tests/cli/summary.sh
. "$(dirname "$0")/summary.sh"

# log EVENT=COUNT...: a second of perf stat. A share after a count, as in 5:40, says that it was scaled.
log() {
	local row count
	echo " Performance counter stats for 'system wide':"
	for row; do
		count=${row##*=}
		echo "${count%:*} arm_dsu_0/${row%=*}/ $([[ $count != *:* ]] || echo "(${count#*:}.00%)")"
	done
	echo ' 1.000000000 seconds time elapsed'
}

width_is() {
	holds ".bytes_per_beat == $1 and .bytes_per_beat_from == \"$2\""
}

# counts_give BYTES FROM EVENT=COUNT...
counts_give() {
	log "${@:3}" >counts
	report counts
	width_is "$1" "$2"
}

LINES=(l3d_cache_refill=75000000 l3d_cache_wb=25000000)

test_a_log_has_the_width_that_its_lines_show() {
	counts_give 16 measured bus_access=400000000 "${LINES[@]}"
	metric_is cpu_bus_bw 6.4e9
	run soctap report counts
	has out '^dsu +16 B a beat, measured from its counts; 4\.00 beats a line'
	run soctap report counts --format html
	has out 'measured from its counts'
	report counts --bytes-per-beat 32
	width_is 32 given
	metric_is cpu_bus_bw 12.8e9

	# The shortfall of the Pixel 9's log, at each width.
	counts_give 16 measured bus_access=344000000 "${LINES[@]}"
	counts_give 32 measured bus_access=172000000 "${LINES[@]}"
	counts_give 64 measured bus_access=86000000 "${LINES[@]}"
	counts_give 16 measured bus_access=400000000:50 l3d_cache_refill=75000000:25 l3d_cache_wb=25000000:25
	# Writes that stream past the caches are beats with no lines.
	counts_give 32 measured bus_access=400000000 event=0x60=150000000 "${LINES[@]}"
}

test_counts_that_show_no_width_leave_it_assumed() {
	counts_give 32 assumed bus_access=270000000 "${LINES[@]}"
	counts_give 32 assumed bus_access=320000000 "${LINES[@]}"
	counts_give 32 assumed bus_access=900000000 "${LINES[@]}"
	counts_give 32 assumed bus_access=4000 l3d_cache_refill=750 l3d_cache_wb=250
	counts_give 32 assumed bus_access=400000000 l3d_cache_refill=75000000:2 l3d_cache_wb=25000000
	counts_give 32 assumed bus_access=300000000 l3d_cache_refill=75000000
	run soctap report counts
	has out '^dsu +32 B a beat, assumed$'
}

test_every_window_and_span_has_the_width_of_the_whole() {
	local second beats
	for second in 1 2 3 4; do
		# By itself, the first second would pass for a port of 32 bytes.
		beats=$((second == 1 ? 2000000 : 4000000))
		printf "$second.000000000,%s,,arm_dsu_0/%s/,1000000000,100.00,,\n" \
			"$beats" bus_access 750000 l3d_cache_refill 250000 l3d_cache_wb
	done >counts
	report counts --every 1s
	holds '[.series[] | metric("cpu_bus_bw")] == [32e6, 64e6, 64e6, 64e6]'
	report counts --to 1s
	metric_is cpu_bus_bw 32e6
}

test_diff_gives_a_run_that_shows_no_width_that_of_the_other() {
	log bus_access=400000000 "${LINES[@]}" >with-lines
	log bus_access=200000000 >without
	run soctap diff without with-lines -m cpu_bus_bw
	has out '^cpu_bus_bw +3\.20 GB/s +6\.40 GB/s'
	has err 'without does not show the width .* 16 bytes of with-lines'
}

# The scenario moves 32 GB/s at every moment, 24 of them reads, whatever the port's width.
test_each_command_finds_a_narrow_port() {
	in_guest --icount --smp 1 --gpu none --scenario steady <<-'EOF'
		echo 16 >/sys/module/dsu_model/parameters/beat_bytes
		RECORD='soctap record -i 10ms -d 100ms'
		$RECORD -o default
		$RECORD -m cpu_bus_bw -o bus
		$RECORD -m cpu_write_bw --backend direct -o writes
		$RECORD -e bus_access -o bare
		$RECORD --bytes-per-beat 32 -o given
		try crowded soctap record -i 10ms -e l3d_cache,l3d_cache_allocate,bus_cycles,memory_error -o hog -- \
			$RECORD -m cpu_bus_bw -o crowded
		STAT='soctap stat -i 10ms -d 200ms -m cpu_bus_bw --budget max(cpu_bus_bw)<33GB/s'
		try stat $STAT
		try jsonl $STAT --every 100ms --format jsonl
		try csv $STAT --every 100ms --format csv
		soctap record -i 10ms -m cpu_bus_bw -o shown -- \
			sh -c "sleep 0.1; soctap status --full >sessions; cat $DEBUGFS/latest >owned"
		soctap record -i 10ms -m cpu_bus_bw --bytes-per-beat 32 -o shown -- cat $DEBUGFS/latest >told
		soctap start -i 10ms -m cpu_bus_bw --trigger 'cpu_bus_bw>31GB/s and cpu_bus_bw<33GB/s' -o spike
		sleep 0.5
		soctap status >flight
		soctap stop
		cat $DEBUGFS/summary >summary
		echo 1 >$DEBUGFS/enable
		cat $DEBUGFS/latest >latest
		soctap dump -o dump
	EOF
	local file
	for file in default bus dump; do
		report $file
		width_is 16 measured
		metric_is cpu_bus_bw 32e9 0.01
	done
	report writes
	metric_is cpu_write_bw 8e9 0.01
	report given
	width_is 32 given
	for file in bare crowded; do
		report $file
		width_is 32 assumed
		holds '.counters | keys == ["arm_dsu_0/bus_access/"]'
	done
	lacks crowded.err 'recording without'
	ended stat 0
	ended csv 0 'a DSU beat is 16 bytes, measured'
	ended jsonl 0
	jq -s . jsonl.out >out
	holds 'all(.bytes_per_beat == 16 and (metric("cpu_bus_bw") | near(32e9; 0.01)))'
	has flight 'has fired 1 times'
	has sessions '^dsu +16 B a beat, measured' '^cpu_bus_bw +32\.0 GB/s'
	shows_the_dsu summary
	for file in summary latest owned; do
		has $file '^# 16 bytes a beat \(measured\)'
	done
	has latest 'bus_access/ .* (3199|3200)[0-9]\.[0-9] MB/s'
	has told '^# 32 bytes a beat \(given\)' 'bus_access/ .* (6399|6400)[0-9]\.[0-9] MB/s'
}

# The port is narrower than the table says, so only the table can give 32.
test_the_table_of_devices_comes_before_the_counts() {
	in_guest --icount --smp 1 --device pixel9 --scenario steady <<-'EOF'
		echo 16 >/sys/module/dsu_model/parameters/beat_bytes
		RECORD='soctap record -i 10ms -d 50ms -m cpu_bus_bw'
		$RECORD -o built-in
		printf '*\tdsu_beat_bytes\t16\n' >rows
		SOCTAP_DEVICES=rows $RECORD -o own
		SOCTAP_DEVICES=rows $RECORD --bytes-per-beat 64 -o given
		echo 1 >$DEBUGFS/enable
		cat $DEBUGFS/latest >latest
	EOF
	report built-in
	width_is 32 table
	holds '.counters | keys == ["arm_dsu_0/bus_access/"]'
	report own
	width_is 16 table
	metric_is cpu_bus_bw 32e9 0.01
	report given
	width_is 64 given
	has latest '^# 32 bytes a beat \(table\)'
}

run_tests "$@"

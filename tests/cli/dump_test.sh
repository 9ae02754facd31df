#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The ways out of the background session's rings: soctap dump with no flight recorder, and the libnl example.
# shellcheck source=tests/cli/guest.sh
. "$(dirname "$0")/guest.sh"

test_a_dump_of_the_background_session_reports_like_a_recording() {
	in_guest --icount --scenario steady <<-'EOF'
		try none soctap dump -o none
		soctap record -i 5ms -m cpu_read_bw -- sh -ec "cat $DEBUGFS/summary >/dev/null & sleep 0.2; soctap dump -o owned; wait"
		for gpu in g72 g710 g78 g715; do
			echo 0 >$DEBUGFS/enable
			use_gpu $gpu steady
			echo 1 >$DEBUGFS/enable
			sleep 0.5; soctap mark middle; sleep 0.55
			try $gpu soctap record -m cpu_read_bw -- soctap dump -o $gpu
		done
		soctap status >state
		suspend_for 2
		sleep 0.3
		soctap dump -o - >slept

		rmmod soctap
		try unloaded soctap dump -o none
		modprobe soctap autostart=1 interval_us=1000 ring_kb=64
		soctap mark forgotten
		sleep 1
		soctap dump -o wrapped
		cp $DEBUGFS/status after
	EOF
	local gpu
	ended none 1 'no flight recorder is running, and no session'
	ended unloaded 1 'no flight recorder is running.*not loaded'
	[[ ! -e none ]]
	report owned
	holds '.samples | near(40; 0.1)'
	metric_is cpu_read_bw 24e9 0.001
	for gpu in g72 g710 g78 g715; do
		ended $gpu 0 "wrote $gpu: .*debugfs or autostart.*emulated"
		report $gpu --gpu-mhz 800 --time monotonic
		# shellcheck disable=SC2016 # jq's variable
		holds '.whole and .emulated and .lost == 0' ".gpu.name == \"Mali-${gpu^^}\"" \
			'.duration_s | near(1; 0.05)' '[.marks[].text] == ["middle"]' \
			'[.metrics | .gpu_util, .fragment_util, .non_fragment_util, .overdraw, .cycles_per_pixel, .total_bw | .value] |
				[., [64, 80, 25, 2, 5, 35e9]] | transpose | all(.[1] as $scene | .[0] | near($scene; 0.01))'
		metric_is cpu_refill_bw 24e9 0.001
	done
	report g715
	metric_is gpu_util 64 0.01
	has state 'no owner' '^device .*Mali-G715' '^reader ' 'overdraw +2.00'
	report slept
	holds 'all(.sources[]; .gaps_s.suspend > 1)'
	metric_is total_bw 35e9 0.01
	refuses 1 'needs the clocks' soctap report slept --time monotonic
	report wrapped
	holds ".samples | near($(sed -n 's/^ring_records: //p' after); 0.05)" '.duration_s < 0.5' \
		'.whole and .lost == 0 and .marks == []'
	metric_is total_bw 35e9 0.01
}

# The scene shades 320 x 320 pixels twice, 1000 times a second. A G715 counts those threads in fours.
test_a_counter_has_one_value_in_the_tool_debugfs_and_the_example() {
	guest_program read-background
	in_guest --icount --scenario steady --file read-background <<-'EOF'
		soctap record -m MaliFragThread -- sh -ec "sleep 1.1; cat $DEBUGFS/latest >latest"
		rm /bin/soctap
		try none ./read-background
		echo 1 >$DEBUGFS/enable
		sleep 1
		./read-background >rates
		try shell su shell -c ./read-background
	EOF
	report capture.soctap
	holds '.counters.MaliFragThread / .sources[0].counted_s | near(204.8e6; 0.01)'
	grep MaliFragThread latest | awk '{ print $2 }' >out
	holds 'near(204.8e6; 0.01)'
	jq -Rn '[inputs | split(" ") | {(.[0]): (.[1] | tonumber)}] | add' rates >out
	holds '.MaliFragThread | near(204.8e6; 0.01)' '.MaliExtBusRdBt | near(2e9 / 32; 0.01)' \
		'.["arm_dsu_0/bus_access/"] | near(1e9; 0.001)' '.["arm_dsu_0/l3d_cache_wb/"] | near(0.125e9; 0.001)'
	ended none 1 'no background session'
	ended shell 1 'not permitted'
}

test_on_a_stock_android_kernel_each_reader_samples_the_gpu_and_outlives_its_hang() {
	guest_program read-background
	in_guest --gki --icount --scenario steady --file read-background <<-'EOF'
		echo 1 >$DEBUGFS/enable </dev/mali0
		sleep 1; soctap status >state
		sleep 1; soctap dump -o awake
		echo 0 >$DEBUGFS/enable
		echo 1 >$DEBUGFS/enable </dev/mali0
		sleep 1; ./read-background >rates
		echo 20000000 >$FAKE/sample_delay_us
		sleep 1
		date +%s >times
		soctap status >stale
		soctap dump -o hung
		date +%s >>times
		echo 0 >$FAKE/sample_delay_us
	EOF
	has state 'gpu_read_bw +2.00 GB/s'
	report awake
	holds '.metrics.gpu_read_bw | .counted_pct > 95 and (.value | near(2e9; 0.01))'
	awk '$1 == "MaliExtBusRdBt" { print $2 }' rates >out
	holds 'near(2e9 / 32; 0.01)'
	jq -s . times >out
	holds '.[1] - .[0] <= 3'
	has stale 'stale: .*mali has given no sample since' 'cpu_bus_bw +32.0 GB/s'
	report hung
	holds '.metrics.gpu_read_bw.counted_pct < 50'
	metric_is cpu_bus_bw 32e9 0.001
}

run_tests "$@"

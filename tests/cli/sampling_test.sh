#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Recordings against the emulated hardware's known counts (docs/emulation.md).
# shellcheck source=tests/cli/guest.sh
. "$(dirname "$0")/guest.sh"

test_five_seconds_give_5000_samples_and_the_models_rates() {
	in_guest --icount <<-'EOF'
		soctap record -i 1ms -d 5s
	EOF
	report capture.soctap
	holds '.samples | near(5000; 0.01)' '.lost == 0' '.emulated and .whole' \
		'.duration_s | near(5; 0.001)' '.counters["arm_dsu_0/bus_access/"] > 4294967296' \
		'[.sources[].gaps_s] == [{}, {}, {}, {}]'
	metric_is cpu_bus_bw 32e9 0.001
	metric_is cpu_read_bw 24e9 0.001
	metric_is cpu_write_bw 8e9 0.001
	metric_is cpu_refill_bw 24e9 0.001
	metric_is cpu_writeback_bw 8e9 0.001
	# The wrap of the 32-bit counters leaves no trace in any window.
	report capture.soctap --every 10ms -m cpu_bus_bw
	holds '.series | length == 500 and all(metric("cpu_bus_bw") | near(32e9; 0.001))'
}

test_mali_totals_are_exact_on_each_driver_also_with_missed_ticks() {
	local gpu
	in_guest --icount <<-'EOF'
		for gpu in g72 g710 g78 g715; do
			use_gpu $gpu
			soctap record -d 300ms -o $gpu.soctap
			cp $FAKE/totals $gpu.totals
			echo 3500 >$FAKE/sample_delay_us
			soctap record -d 300ms -m all -o $gpu-slow.soctap
			cp $FAKE/totals $gpu-slow.totals
		done
	EOF
	for gpu in g72 g710 g78 g715; do
		totals_are_exact $gpu.soctap $gpu.totals "${gpu^^}"
		# At the start, the GPU's thread may wait a scheduler tick of 4 ms behind the recorder.
		report $gpu.soctap --from 10ms
		holds '.sources[1].samples | near(290; 0.01)'
		totals_are_exact $gpu-slow.soctap $gpu-slow.totals "${gpu^^}"
		holds '.sources[1].samples < 100' '.sources[0].samples | near(300; 0.02)'
	done
}

test_every_headline_metric_is_that_of_the_steady_scene() {
	local gpu
	in_guest --icount --scenario steady <<-'EOF'
		for gpu in g72 g710 g78 g715; do
			use_gpu $gpu steady
			soctap record -d 500ms -o $gpu.soctap
		done
	EOF
	for gpu in g72 g710 g78 g715; do
		report $gpu.soctap --screen 320x320 --fps 1000
		holds ".gpu.name == \"Mali-${gpu^^}\"" '[.metrics[].value] | all(. != null)'
		metric_is gpu_util 64 0.005
		metric_is fragment_util 80 0.005
		metric_is non_fragment_util 25 0.01
		metric_is cycles_per_pixel 5 0.005
		metric_is cycles_per_screen_pixel 5 0.005
		metric_is overdraw 2 0.005
		metric_is screen_overdraw 2 0.005
		metric_is gpu_read_bw 2e9 0.005
		metric_is gpu_write_bw 1e9 0.005
		metric_is l2_texture_bw 4e9 0.005
		metric_is l2_load_store_bw 1.6e9 0.005
		metric_is gpu_bus_power 300 0.005
		metric_is total_bw 35e9 0.001
	done
}

test_debugfs_works_with_no_tool_and_takes_nothing_from_a_recording() {
	in_guest --icount <<-'EOF'
		echo 1 >$DEBUGFS/enable
		cat $DEBUGFS/latest >latest
		soctap record -d 1s &
		await_recorder
		timeout 0.5 cat $DEBUGFS/samples >samples || true
		wait $!
		cat $DEBUGFS/status >after
	EOF
	has latest 'bus_access/ .* 32000\.[0-9] MB/s' 'l3d_cache_refill/ .* 24000\.[0-9] MB/s' \
		'l3d_cache_wb/ .* 8000\.[0-9] MB/s'
	[[ $(grep -c '^arm_dsu_0 ' samples) -gt 400 && $(grep -c '^mali ' samples) -gt 400 ]]
	report capture.soctap
	# The recorder stops the session from user space, and may wake a tick late.
	holds '.lost == 0' '.duration_s >= 0.9995 and .duration_s < 1.003' \
		'(.samples - 1000 * .duration_s | fabs) < 1'
	has after '^owner: none'
}

run_tests "$@"

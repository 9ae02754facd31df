#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The rules that look across the GPU, the CPUs and the DRAM, each in a scene that has it and in a near one.
# shellcheck source=tests/cli/guest.sh
. "$(dirname "$0")/guest.sh"

# cause_is CAPTURE CAUSE: every jank has that cause on the CPU, and there is one.
cause_is() {
	report "$1.soctap"
	holds "[.janks[] | [.cause, .cpu_cause]] | unique == [[\"gpu-idle\", \"$2\"]]" \
		"[.findings[] | select(.parent == \"janks-gpu-idle\") | .id] == [\"janks-$2\"]" \
		"[.hitches[] | [.cause, .cpu_cause]] | unique == [[\"gpu-idle\", \"$2\"]]"
}

# The app has a frame of 150 ms in every 400, and the second core's top clock is 3 GHz. Under
# --icount a core that waits for its turn counts as busy, so the lightest load keeps to one core.
# Each recording begins among the short frames, as the tail of a long one is too brief for a cause.
test_a_jank_with_the_gpu_idle_says_what_the_cpus_did() {
	guest_program known-loop
	in_guest --android --icount --scenario idle --file known-loop <<-'EOF'
		echo 0 >/sys/devices/system/cpu/cpufreq/policy0/related_cpus
		echo 1 >/sys/devices/system/cpu/cpufreq/policy8/related_cpus
		printf '250 15\n150 1\n' >/android/phases
		play() {
			await_phase 0 40
			soctap record --app com.example.game -i 10ms -o $1.soctap -- sh -c "$2"
		}
		on_core() {
			echo $2 >/sys/module/fake_cores/parameters/mhz
			echo $3 >/sys/module/fake_cores/parameters/stall_pct
			play $1 './known-loop 1 520'
		}
		modprobe fake_cores
		on_core near 1860 47
		on_core slow 1740 47
		on_core stalled 1740 53
		play moving 'for i in $(seq 13); do ./known-loop 0 15; ./known-loop 1 15; usleep 9000; done'
		taskset -p 1 $$
		play waiting 'for i in $(seq 26); do ./known-loop 0 10; usleep 10000; done'
	EOF
	cause_is near cpu-saturated
	cause_is slow cpu-low-clock
	cause_is moving cpu-spread
	cause_is waiting cpu-idle
	cause_is stalled cpu-memory-stalled
	run soctap report stalled.soctap --full
	has out '^   cause: janks-gpu-idle' '^      cause: janks-cpu-memory-stalled \(rule J1.1\)' \
		'cpu_busiest_memory_stalls 53.0 % >= 50.0 %'
	lacks out 'system trace'
}

# The DRAM moves 16 bytes a cycle. In `particles`, the last second of four, the CPUs and the GPU ask
# for 6.72 and 5.4 GB/s, which is 66% of it at 1,148 MHz and 64% at 1,184 MHz.
test_contention_needs_both_to_fill_the_dram() {
	in_guest --device pixel9 --icount --smp 1 --scenario game <<-'EOF'
		at() {
			echo $2 >/sys/class/devfreq/17000010.devfreq_mif/cur_freq
			await_phase 250 400
			soctap record -i 50ms -d 1500ms -o $1.soctap
		}
		at full 1148000
		at near 1184000
		echo 1 >$FAKE/power_down
		at cpu 600000
	EOF
	report full.soctap
	holds '.findings[] | select(.id == "dram-contention") | .occurrences == 1 and .held_s >= 0.75 and .held_s <= 1 and
		[.checks[].id] == ["dram_demand", "cpu_dram_demand", "gpu_dram_demand"]'
	report near.soctap
	holds '[.findings[] | select(.id == "dram-contention")] == []'
	report cpu.soctap -m dram_demand,gpu_dram_demand
	holds '.metrics.dram_demand.peak > 65 and .metrics.gpu_dram_demand.peak < 15' \
		'[.findings[] | select(.id == "dram-contention")] == []'
}

test_throttling_has_its_own_times_with_no_gpu() {
	in_guest --android --icount --smp 1 --gpu none <<-'EOF'
		cap=/sys/devices/system/cpu/cpufreq/policy8/scaling_max_freq
		top=$(cat $cap)
		soctap record -i 20ms -- sh -ec "sleep 1; echo $((top * 3 / 4)) >$cap; sleep 1; echo $top >$cap; sleep 2"
	EOF
	report capture.soctap
	holds '.findings[] | select(.id == "cpu-throttled") | .when |
		length == 1 and (.[0].start_s | near(1; 0.3)) and (.[0].end_s | near(2; 0.15))'
}

run_tests "$@"

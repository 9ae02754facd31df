#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The range that soctap sim gives with a time, and its causes.
# shellcheck source=tests/cli/toy.sh
source "$(dirname "$0")/toy.sh"

readonly WIDTH='(.time_range_us[1] / .time_range_us[0])'

# guess VALUE: marks that value of the toy as guessed.
guess() {
	jq --arg name "$1" '.values[$name].origin = "guessed"' toy.json >guessed.json
	mv guessed.json toy.json
}

test_the_range_holds_the_time_and_every_cause_which_come_widest_first() {
	copy_kernel
	sim
	# shellcheck disable=SC2016 # the variables are jq's
	holds '.time_range_us[0] < .time_us and .time_us < .time_range_us[1]' \
		'.time_range_us as [$low, $high] | all(.uncertainty[].time_range_us; .[0] >= $low and .[1] <= $high)' \
		".uncertainty | map($WIDTH) | . == (sort | reverse)" 'all(.uncertainty[]; .advice | endswith("."))'
	sim --format text
	has out '^range +[0-9.]+ ms to [0-9.]+ ms, most of all from [a-z_]+$' '^ +The .*soctap'
}

test_a_guess_counts_only_where_the_time_hangs_on_it() {
	local measured
	copy_kernel
	sim
	measured=$(jq "$WIDTH" out)
	guess fma_interval
	sim
	holds "$WIDTH | near($measured; 0.001)"
	guess dram_gb_per_s
	sim
	holds "$WIDTH > 1.3 * $measured" \
		'.uncertainty[0] | .cause == "profile" and (.advice | test("dram_gb_per_s is guessed. soctap calibrate"))'
	fma_kernel
	guess fma_interval
	sim
	holds '.uncertainty[0].advice | test("fma_interval is guessed")'
}

test_what_the_user_settles_is_no_cause_any_more() {
	fma_kernel '"global": [64]'
	guess clock_mhz
	sim
	holds '["clock", "registers"] - [.uncertainty[].cause] == []'
	sim --gpu-mhz 1000 --registers 32
	holds 'all(.uncertainty[]; .cause != "clock" and .cause != "registers")'
}

test_invented_data_and_uneven_groups_are_causes() {
	kernel '{"buffer": "int", "count": 16384, "init": "random", "min": 0, "max": 400}, '"$(floats 64)" <<-'EOF'
		kernel void k(global const int *steps, global float *to)
		{
			float x = get_local_id(0);
			for (int i = steps[get_group_id(0)]; i > 0; i--)
				x = fma(x, x, x);
			to[get_local_id(0)] = x;
		}
	EOF
	sim
	holds 'any(.uncertainty[]; .cause == "invented_data" and (.advice | test("of steps ")))' \
		'any(.uncertainty[]; .cause == "sampling")'
	fma_kernel
	sim
	holds 'all(.uncertainty[]; .cause != "invented_data" and .cause != "sampling")'
}

run_tests "$@"

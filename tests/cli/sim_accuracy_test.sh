#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# soctap sim against times measured on an H100, and against figures published for Malis.
#
# Only the held-out kernels and rates are evidence of accuracy. The tests named test_pin_* are regression pins:
# the profiles were tuned or set to give those figures, so they show only that no change has moved them.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

KERNELS=$TOP/tools/benchmarks/kernels

# Without the sanitizers, which would take minutes over this many.
answer() {
	"$TOP/build/soctap" sim --format json "$@"
}

predicted_us() {
	answer "$@" | jq -e .time_us
}

# mean_error_is_within SET CASES PERCENT [PROFILE]: it also leaves in out how well the ranges hold.
mean_error_is_within() {
	local case measured
	tail -n +2 "$KERNELS/$1/h100.tsv" | while read -r case measured _; do
		echo "[$(answer "$KERNELS/$1/$case.json" --gpu "${4:-h100}" </dev/null), $measured]"
	done | jq -s 'map(.[0] + {measured: .[1]}) | {cases: length,
		error_pct: (100 * (map(.time_us / .measured - 1 | fabs) | add) / length),
		held: map(select(.time_range_us[0] <= .measured and .measured <= .time_range_us[1])) | length,
		width: map(.time_range_us[1] / .time_us - 1) | sort[length / 2]}' >out
	holds ".cases == $2" ".error_pct <= $3"
}

test_kernels_kept_out_of_tuning_are_within_13_percent_and_mostly_in_their_ranges() {
	mean_error_is_within held-out 88 13
	holds '.held >= 0.8 * .cases' '.width <= 0.25'
}

# One case for each rule. Without it, most are a third to three quarters wrong.
test_pin_each_mechanism_is_within_15_percent_and_names_the_busiest_resource() {
	local case bottleneck measured
	while read -r case bottleneck; do
		measured=$(awk -v name="${case#*/}" '$1 == name { print $2 }' "$KERNELS/${case%/*}/h100.tsv")
		answer "$KERNELS/$case.json" --gpu h100 >out </dev/null
		# shellcheck disable=SC2016 # the variable is jq's
		holds ".time_us | near($measured; 0.15)" ".bottleneck == \"$bottleneck\"" \
			'([.utilisation_pct[]] | max) as $most | $most < 60 or .utilisation_pct[.bottleneck] == $most'
	done <<-EOF
		builtins/builtin-s8 sfu
		fresh/LocalToneCurves-night memory_latency
		fresh/flash_dec_f16-long load_store
		fresh/gru_seq_buf-subband load_store
		fresh/motion_search-b16r16 load_store
		fresh/paged_decode-batch48 load_store
		mechanisms/atomic_after-s0-c16a32 atomic
		mechanisms/atomic_after-s0-uniform-xchg atomic
		mechanisms/atomic_after-s16000-c1a1 atomic
		mechanisms/atomic_after-s16000-c256a1 issue
		mechanisms/l1_stride-local-uint4-b128-s1p4 load_store
		mechanisms/l1_stride-local-uint4-b128-s8p4 load_store
		mechanisms/l1_stride-uint4-b128-s1p8 load_store
		mechanisms/l2_sectors-store-r1s16 l2
		mechanisms/l2_sectors-store-r8s32 l2
		mechanisms/l2_store-1024-s8 l2_write
		mechanisms/narrow_load-char16 load_store
		mechanisms/private_load-uint64-own-270336 load_store
		mechanisms/private_store-uint8-own-270336 l2
		mechanisms/private_update-c16-own-32-s1h1 memory_latency
		mechanisms/reload-s1b0 memory_latency
		mechanisms/straight-b64-w1 dependencies
		mechanisms/texel_read-float-a32x2y0 texture
		mechanisms/texel_read-half-a32x2y0 texture
		mechanisms/texel_read-half-a4x1y1 texture
		sharing/gather_chain-full-64 dram
		sharing/l2_fit-copy-64 dram
		sharing/same_lines-read-32 l2
		sharing/scatter_atomic-cas-64-of8192 atomic
		sharing/table_fill-1m-25 atomic
		sharing/work_queue-items-16 atomic
	EOF
}

test_pin_simbench_is_within_12_percent_and_a_calibrated_profile_within_3_points_of_that() {
	mean_error_is_within simbench 60 12
	mean_error_is_within simbench 60 "$(jq '.error_pct + 3' out)" "$KERNELS/h100-calibrated.json"
}

# rates REGEX: the errors on those published rates, in out.
rates() {
	"$KERNELS/mali/predict" "$1" | jq -s 'map(.error_pct |= fabs)' >out
}

test_mali_rates_kept_out_of_tuning_are_within_10_percent_on_average() {
	rates held-out
	holds 'length == 45' 'map(.error_pct) | add / length <= 10' \
		'map(select(.chip == "pixel-fold").error_pct) | max <= 25'
}

# The read-16 rows are far too fast if warps do not take turns at a full load/store pipe.
test_pin_mali_rates_are_within_20_percent_and_5_on_average() {
	rates tuning
	holds 'length == 47' 'all(.error_pct <= 20)' 'map(.error_pct) | add / length <= 5'
}

test_pin_matrix_multiplies_come_in_the_published_order() {
	local case
	for case in blocked naive tiled; do
		echo "{\"$case\": $(predicted_us "$KERNELS/mali/matmul-$case.json" --gpu mali-g715)}"
	done | jq -s add >out
	holds '.blocked < .naive' '.naive < .tiled'
}

run_tests "$@"

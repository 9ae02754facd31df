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
predicted_us() {
	"$TOP/build/soctap" sim --format json "$@" | jq -e .time_us
}

# mean_error_is_within SET CASES PERCENT [PROFILE]
mean_error_is_within() {
	local case measured
	tail -n +2 "$KERNELS/$1/h100.tsv" | while read -r case measured _; do
		echo "[$(predicted_us "$KERNELS/$1/$case.json" --gpu "${4:-h100}" </dev/null), $measured]"
	done | jq -s 'map(.[0] / .[1] - 1 | fabs) | {cases: length, error_pct: (100 * add / length)}' >out
	holds ".cases == $2" ".error_pct <= $3"
}

test_kernels_kept_out_of_tuning_are_within_17_percent() {
	mean_error_is_within held-out 88 17
}

test_pin_simbench_is_within_12_percent_and_a_calibrated_profile_within_3_points_of_that() {
	mean_error_is_within simbench 60 12
	mean_error_is_within simbench 60 "$(jq '.error_pct + 3' out)" "$KERNELS/h100-calibrated.json"
}

# rates REGEX: the errors on those published rates, in out.
rates() {
	"$KERNELS/mali/predict" "$1" | jq -s 'map(.error_pct |= fabs)' >out
}

# The Pixel's read-8 misses its target of 25%, as docs/benchmarks.md says.
test_mali_rates_kept_out_of_tuning_are_within_10_percent_on_average() {
	rates held-out
	holds 'length == 47' 'map(.error_pct) | add / length <= 10' \
		'map(select(.chip == "pixel-fold" and .error_pct > 25).case) - ["read-8"] == []'
}

test_pin_mali_rates_are_within_20_percent_and_5_on_average() {
	rates tuning
	holds 'length == 45' 'all(.error_pct <= 20)' 'map(.error_pct) | add / length <= 5'
}

test_pin_matrix_multiplies_come_in_the_published_order() {
	local case
	for case in blocked naive tiled; do
		echo "{\"$case\": $(predicted_us "$KERNELS/mali/matmul-$case.json" --gpu mali-g715)}"
	done | jq -s add >out
	holds '.blocked < .naive' '.naive < .tiled'
}

run_tests "$@"

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What a release stored stays readable, and what it printed keeps its keys.
# shellcheck source=tests/cli/guest.sh
. "$(dirname "$0")/guest.sh"

export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd POCL_CACHE_DIR=$TOP/build/pocl-cache
readonly RELEASE=$DATA/release-1.0

# keeps_keys FILE: the JSON in out has each path that FILE lists.
keeps_keys() {
	jq -r 'paths | map(strings) | join(".")' out >keys
	[[ -s $1 ]]
	! grep -vxFf keys "$1" || fail "those keys are gone"
}

# The figures are those of the scenario, in docs/emulation.md.
test_the_capture_is_read_whole() {
	totals_are_exact "$RELEASE/game.soctap" "$RELEASE/totals" G715
	[[ ! -s err ]]
	holds '.whole and .emulated and .samples == 600 and .lost == 0' '.sources | length == 16' \
		'.gpu | .name == "Mali-G715" and .cores == 7' '.app.package == "com.example.game"' \
		'[.janks[].frame_time_ms] == [200, 100]' 'metric("battery_power") > 0' \
		'[.marks[] | [.kind, .text, (.time_s | round)]] ==
			[["instant", "level loaded", 1], ["begin", "boss fight", 2], ["end", "boss fight", 7]]'
	report "$RELEASE/game.soctap" --from 1s --to 3s
	metric_is cpu_bus_bw 4.64e9 0.001
	metric_is gpu_clock 700e6
	report "$RELEASE/game.soctap" --every 6s --budget 'fps>1'
	keeps_keys "$RELEASE/report-keys.txt"
}

# The random numbers are those of docs/manifest.md for that seed.
test_each_argument_of_the_manifest_reaches_the_kernel() {
	local drawn=(-3 91 58) i
	soctap run "$RELEASE/manifest.json" --repeats 1 --save 0=result >out
	for ((i = 0; i < 64; i++)); do
		echo $((500000 + (10 + 5 * (i ^ 1)) * 3 + drawn[i % 3] * 2 + 7 * 1000 + (i ? 24 : 20)))
	done | diff - <(od -An -v -td4 -w4 result | tr -d ' ')
}

test_the_profile_is_read_whole() {
	run soctap sim "$RELEASE/manifest.json" --gpu "$RELEASE/profile.json" --format json
	exits 0
	keeps_keys "$RELEASE/sim-keys.txt"
	holds '.groups == 4' '.profile | .name == "NVIDIA H100 80GB HBM3" and .cores == 132' \
		".launch_us == $(jq .values.launch_us.value "$RELEASE/profile.json")" \
		".profile.measured >= $(grep -c '"origin": "measured"' "$RELEASE/profile.json")"
}

test_the_profile_needs_no_base_for_the_values_added_since() {
	jq 'del(.base)' "$RELEASE/profile.json" >alone.json
	run soctap sim "$RELEASE/manifest.json" --gpu alone.json --format json
	exits 0
	holds '.groups == 4 and .profile.cores == 132'
}

run_tests "$@"

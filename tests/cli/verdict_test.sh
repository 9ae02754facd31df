#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The verdict of soctap diff, and diff --region. generate_scene.c gives the rates of the scenes.
# shellcheck disable=SC2119 # no page here may make a remark
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"
# shellcheck source=tests/cli/browser.sh
. "$TOP/tests/cli/browser.sh"

readonly NAIVE=$TOP/docs/examples/naive-h100.soctap FAST=$TOP/docs/examples/shared-rows-h100.soctap
readonly RANDOM_AWK='function random() { seed = seed * 16807 % 2147483647; return seed / 2147483647 }'

# game FILE FRAME_US PERCENT [CHANCE [SEED]]: 10 s of frames. By that chance, one takes five times as long.
game() {
	awk -v us="$2" -v busy="$3" -v chance="${4:-0}" -v seed="$((${5:-1} * 7654321))" "$RANDOM_AWK"'
	BEGIN { for (; now < 10e6; now += frame) print frame = random() < chance ? 5 * us : us, busy, "frame" }' |
		"$TOP/build/generate-scene" >"$1"
}

# model FILE TOKENS TOKEN_US PERCENT [SEED [TEXT]]: tokens that vary by up to 10%, after a prefill of 1 s.
model() {
	TEXT=${6:-token} awk -v tokens="$2" -v us="$3" -v busy="$4" -v seed="$((${5:-1} * 7654321))" "$RANDOM_AWK"'
	BEGIN {
		print "200000 0 B|prefill\n1000000 100 E|prefill\n500000 0 -"
		while (tokens--)
			printf "100 %d B|%s\n%d %d E|%s\n", busy, ENVIRON["TEXT"], us * (0.9 + 0.2 * random()), busy, ENVIRON["TEXT"]
		print "500000 0 -"
	}' | "$TOP/build/generate-scene" >"$1"
}

# gives VERDICT ARGUMENT...
gives() {
	run soctap diff --format json "${@:2}"
	exits 0
	holds ".verdict == \"$1\""
}

test_kernel_runs_are_judged_by_their_times() {
	run soctap diff "$NAIVE" "$FAST"
	head -n 1 out >first
	has first '^better: .*322 us to 27.3 us.* 11.8 times as fast$'
	has "$TOP/docs/examples/README.md" "^$(<first)$"
	lacks out 'no value'
	run soctap diff "$NAIVE" "$FAST" --full
	has out '^no value: the capture has no GPU counters'
	gives worse "$FAST" "$NAIVE"
	holds '.time | .of == "launch" and .a_counts == [31] and .effect == "worse" and (.b / .a | near(11.8; 0.005))'
	# The middle half of its launches spans 3.8%.
	gives 'no change' "$FAST" "$FAST"
	holds '.time.noise_pct | near(3.8; 0.02)'
	gives 'cannot be judged' "$NAIVE" "$DATA/captures/game-v1.soctap"
	holds '.time == null' '.cautions | any(test("A has a kernel.s times and B has none"))'
}

test_frames_outrank_traffic() {
	game slow 33333 10
	game fast 16667 15
	game lean 16667 12
	gives better slow fast
	holds '.reason | test("^fps rose from 30.* to 60")' '.metrics.gpu_read_bw | .exceeds_noise and .effect == null'
	gives worse fast slow
	gives better fast lean
	holds '.metrics.gpu_read_bw.effect == "better" and .metrics.fps.effect == null'
	gives worse lean fast
	gives 'no change' lean lean
	gives 'cannot be judged' lean fast -m gpu_util
	holds '.changed == ["gpu_util"]'
}

test_findings_come_and_go() {
	game smooth 8333 10
	game hitchy 8333 10 0.02
	game busy 8333 90 0.02
	gives better hitchy smooth
	holds '.findings | .came == [] and .went[0].id == "hitches" and all(.went[1:][]; .parent != null)'
	run soctap diff smooth hitchy
	sed -n 3,4p out >top
	has top '^worse: ' '^findings that came: hitches$'
	run soctap diff hitchy busy
	has out '^findings that came: hitches-' '^findings that went: hitches-gpu-idle$'
	[[ $(wc -l <out) -le 30 ]]
	# One run in three is not enough to say that a finding came.
	game other 8333 11
	game third 8333 12
	run soctap diff smooth --vs hitchy other third --format json
	holds '.findings == {came: [], went: []}'
}

test_a_finding_has_not_gone_where_it_could_not_be_judged() {
	game hitchy 8333 30 0.02
	report hitchy
	holds '[.findings[].id] | contains(["hitches", "high-read-bandwidth"])'
	run soctap diff hitchy "$DATA/perf-stat/plain.txt" --format json
	holds '.findings == {came: [], went: []}'
}

test_more_frames_with_hitches_are_mixed() {
	game steady 33333 10
	game jerky 16667 10 0.05
	gives mixed steady jerky
	holds '.reason | test("^fps rose .*, but hitch_rate rose")'
}

# Each run has about 12 hitches.
test_chance_hitches_give_no_verdict() {
	local seed
	for seed in 1 2 3 4 5 6 7 8; do
		game a 16667 10 0.02 $seed
		game b 16667 10 0.02 1$seed
		"$TOP/build/soctap" diff a b --format json >out
		holds '.verdict == "no change" or .verdict == "cannot be judged"'
	done
	game smooth 16667 10
	awk 'BEGIN { for (i = 0; i < 596; i++) print i == 300 ? 83335 : 16667, 10, "frame" }' |
		"$TOP/build/generate-scene" >one
	gives 'no change' smooth one
	holds '.metrics.hitches | .b == 1 and .exceeds_noise == false'
}

test_a_faster_token_is_better_though_its_rates_are_higher() {
	model slow 200 40000 40
	model fast 100 20000 80 2
	gives better slow fast --region token
	holds '.time | .of == "region" and (.a | near(40; 0.01)) and (.b | near(20; 0.02)) and .b_counts == [100]' \
		'.metrics.gpu_read_bw | (.change_pct | near(100; 0.001)) and .exceeds_noise and .effect == null' \
		'.metrics.gpu_read_bytes | (.a | near(256e6; 0.01)) and (.b | near(256e6; 0.02)) and .exceeds_noise == false' \
		'.metrics.gpu_energy | (.a | near(0.032; 0.02)) and (.b | near(0.032; 0.03))' \
		'.cautions | length == 1 and (.[0] | test("200 in A and 100 in B"))'
	run soctap diff slow fast --region token
	has out '^better: region time fell from (39|40).* times as fast$' "^A  slow: 200 regions 'token'"
	# What lies outside the region has no say, and one occurrence is enough for a large change.
	gives 'no change' slow fast --region prefill
	model long 1 2000000 40
	model short 1 1000000 40
	gives better long short --region token
}

test_an_equally_fast_token_is_judged_by_its_costs() {
	local seed
	model a 200 20000 50
	for seed in 2 3 4 5; do
		model rerun $((seed * 60)) 20000 50 $seed
		gives 'no change' a rerun --region token
		holds '.changed == []'
	done
	model lean 150 20000 40 6
	gives better a lean --region token --budget 'change(gpu_read_bytes)<-15%' --budget 'noise(gpu_read_bytes)<5%'
	holds '.time.exceeds_noise == false' '.metrics.gpu_read_bytes | .effect == "better" and (.change_pct | near(-20; 0.1))'
	model slower 200 21000 50 7
	gives worse a slower --region token
	gives worse a rerun --vs slower --region token
	refuses 1 "a: there is no whole region 'absent'" soctap diff a lean --region absent
}

# A run's series has at most 1,024 windows.
test_a_region_may_occur_more_often_than_a_series_has_windows() {
	model a 3000 2000 50
	model b 3000 2000 60 2
	gives worse a b --region token
	holds '.metrics.gpu_read_bw | (.change_pct | near(20; 0.01)) and .noise_pct < 3'
}

test_the_page_opens_with_the_verdict() {
	local text=$'<b>\033[2J'
	game hitchy 8333 10 0.02
	game smooth 8333 10
	soctap diff hitchy smooth -o game.html
	visit game.html
	shows 'texts("h1, main > :first-child .verdict.better")' '.[0] == "B is better than A" and (.[1] | test("^better: "))'
	shows 'texts("#verdict .finding .good, #verdict .finding .bad, #verdict .id")' '. == ["went", "hitches"]'
	page_was_quiet
	soctap diff "$FAST" "$NAIVE" -o kernel.html
	visit kernel.html
	shows 'texts(".verdict.worse")' 'length == 1'
	shows 'texts("#time td")[2]' '. == "322 µs"'
	page_was_quiet
	model slow 50 40000 40 1 "$text"
	model fast 50 20000 80 2 "$text"
	soctap diff slow fast --region "$text" -o region.html
	visit region.html
	shows 'texts("h1, #time td:first-child")' 'length == 2 and all(contains("<b>\\x1b[2J"))'
	page_was_quiet
	run soctap diff slow fast --region "$text"
	lacks out $'\033'
}

test_each_direction_is_of_a_metric() {
	local names
	names=$(grep -v '^#' "$TOP/user/analysis/tables/directions.tsv" | cut -f 1 | paste -sd ,)
	run soctap diff "$NAIVE" "$FAST" -m "$names"
	exits 0
}

test_a_freeze_is_no_saving() {
	game smooth 16667 50
	awk 'BEGIN { for (i = 0; i < 546; i++) print i == 400 ? "900000 0 frame" : "16667 50 frame" }' |
		"$TOP/build/generate-scene" >frozen
	gives 'cannot be judged' smooth frozen
	holds '.reason | test("hitch_rate rose")'
}

test_the_same_work_done_faster_is_not_worse() {
	model slow 100 100000 40
	model fast 100 50000 80
	gives 'cannot be judged' slow fast
	holds '.reason | test("--region")'
	gives 'cannot be judged' fast slow
	gives better slow fast --region token
}

run_tests "$@"

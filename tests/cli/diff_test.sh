#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# soctap diff, on logs whose counts are written here and on recordings in the guest.
# shellcheck source=tests/cli/guest.sh
. "$(dirname "$0")/guest.sh"

readonly BUS_CHANGED='.changed == ["cpu_bus_bw", "arm_dsu_0/bus_access/"]'
readonly GATE='change(cpu_bus_bw)<5% or change(cpu_bus_bw)<=noise(cpu_bus_bw)'

# counts: perf's log of as many beats each 100 ms as the lines of its input say.
counts() {
	echo '#           time             counts unit events'
	awk '{ printf "%16.9f %18d      arm_dsu_0/bus_access/\n", NR / 10, $1 }'
}

# log BLOCKS COUNT [SWING]: a log of COUNT beats in each block, and SWING more in the later half.
log() {
	seq "$1" | awk -v blocks="$1" -v count="$2" -v swing="${3:-0}" \
		'{ print count + (NR > blocks / 2) * swing }' | counts
}

# phases BLOCKSxMILLIONS...: a log of those phases, each block off by up to 2%.
phases() {
	printf '%s\n' "$@" | awk -F x -v seed="$#${1%x*}" '{
		for (i = 0; i < $1; i++) {
			seed = seed * 16807 % 2147483647
			print $2 * (980000 + seed % 40000)
		}
	}' | counts
}

difference() {
	run soctap diff --format json "$@"
	exits 0
}

test_a_planted_five_percent_is_found_and_a_rerun_is_not() {
	# The game loops in 4 s, and reads 2.125 GB/s: 5% is 166,000 beats of 32 B each 50 ms.
	in_guest --icount --smp 1 --scenario game <<-'EOF'
		# take MS FILE: records two loops, from so far into one.
		take() {
			now=$(awk '{ print int($1 * 1000) }' /proc/uptime)
			usleep $(((4000 + $1 - now % 4000) % 4000 * 1000))
			soctap record -i 20ms -d 8s -m gpu_read_bw,gpu_write_bw,overdraw,cpu_bus_bw -o "$2"
		}
		take 3000 first
		take 400 second
		while :; do echo 'memory 32 166000' >$FAKE/add_counts; usleep 50000; done &
		take 1700 planted
		kill $!
		try rerun soctap diff first second -m gpu_read_bw --budget 'change(gpu_read_bw)<2%'
		try gate soctap diff first planted -m gpu_read_bw --budget 'change(gpu_read_bw)<2%'
	EOF
	ended rerun 0
	has rerun.out '^EMULATED' '^No change exceeds the noise'
	ended gate 3 'is broken: change\(gpu_read_bw\) is [45]\.[0-9]+ %'
	difference first second
	holds '.emulated and .changed == [] and .cautions == []' '.metrics.overdraw.exceeds_noise == false'
	# The same bytes are another share of each phase. With one run a side, that can pass for a
	# drift of up to 8%. A third run shows that there is none.
	run soctap diff first second --vs planted
	has out '^gpu_read_bw .* higher$'
	difference first second --vs planted
	holds '.changed == ["gpu_read_bw", "gpu_bus_power", "total_bw"]' \
		'.metrics.total_bw.change_pct | near(1.4; 0.1)' \
		'.metrics.gpu_read_bw.change_pct | near(5; 0.1)'
	# Parts of loops, which begin at other phases, do differ; but that is noise.
	for to in 3 3.5 4 5 6 7; do
		difference first second --to "$to"
		holds '.changed == []'
	done
}

test_logs_give_values_change_and_noise() {
	log 20 1000000 >a
	log 20 950000 >b
	difference a b -m cpu_bus_bw,overdraw
	holds '.changed == ["cpu_bus_bw"] and .emulated == false and .b.file == "b"' \
		'.metrics.cpu_bus_bw | (.a | near(320e6; 1e-9)) and (.b | near(304e6; 1e-9))' \
		'.metrics.cpu_bus_bw | (.change_pct | near(-5; 1e-9)) and (.noise_pct | near(1; 1e-9))' \
		'.metrics.overdraw | .a == null and .exceeds_noise == null and .why != null'
	run soctap diff a - <b
	has out '^cpu_bus_bw +320 MB/s +304 MB/s +-5.0 % +1.0 %  lower$' '^2 of 2 metrics changed'
}

test_a_change_within_a_drift_is_not_claimed() {
	log 20 1000000 >a
	# It climbs by 12% in all, and its mean is 5.2% above A's.
	seq 992000 6000 1112000 | counts >b
	difference a b
	holds '.metrics.cpu_bus_bw | (.change_pct | near(5.2; 1e-9)) and .exceeds_noise == false'
}

test_a_script_with_more_traffic_breaks_the_documented_budget() {
	grep -qF "${GATE//cpu_bus_bw/overdraw}" "$TOP/docs/budgets.md"
	phases 20x1 40x8 10x0 30x3 >a
	phases 19x1 43x8 10x0 28x3 >rerun
	phases 21x2 39x16 10x0 31x6 >doubled
	phases 21x1 39x8 10x0 31x6 >one-phase
	difference a rerun --budget "$GATE"
	holds '.changed == []' '.metrics.cpu_bus_bw | .change_pct > 3 and .noise_pct < 10'
	for worse in doubled one-phase; do
		run soctap diff a $worse --budget "$GATE"
		exits 3
		has out '^cpu_bus_bw .* higher$'
	done
}

test_a_change_may_turn_a_rise_into_a_fall() {
	phases 50x3 50x4 >a
	phases 52x6 49x4 >b
	run soctap diff a b --budget "$GATE"
	exits 3
}

test_a_phase_that_grew_by_half_is_a_change() {
	phases 30x1 30x8 40x1 >a
	phases 30x1 45x8 40x1 >b
	run soctap diff a b --budget "$GATE"
	exits 3
}

test_a_noise_of_over_ten_percent_excuses_nothing() {
	# Both hold two and a half loops. B's half is the heavy one, so its mean is 5.8 and A's 4.2.
	phases 20x1 20x9 20x1 20x9 20x1 >a
	phases 20x9 20x1 20x9 20x1 20x9 >b
	run soctap diff a b --format json --budget "$GATE" --budget 'change(cpu_bus_bw)<40% or change(cpu_bus_bw)<=noise(cpu_bus_bw)'
	exits 1
	has err 'cannot be judged: .*noise of over 10% excuses nothing'
	holds '.changed == []' '[.budgets[].holds] == [null, true]' '.budgets[0].why | test("over 10%")'
	difference b a --budget "$GATE"
	holds '.metrics.cpu_bus_bw.noise_pct > 10'
	phases 20x18 20x2 20x18 20x2 20x18 >doubled
	run soctap diff a doubled --format json --budget "$GATE"
	exits 3
	holds '.metrics.cpu_bus_bw.noise_pct > 10'
}

test_several_runs_use_the_spread_between_them() {
	local count
	for count in 97 100 103 104 107 110 122 125 128; do
		log 20 ${count}0000 >$count
	done
	difference 100 107
	holds "$BUS_CHANGED" '[.a.runs[].file] == ["100"]'
	# The deviation is 3 on each side, and Student's t for 4 degrees of freedom is 3.75.
	difference 97 100 103 --vs 104 107 110 --budget "$GATE"
	holds '.changed == []' '[.b.runs[].file] == ["104", "107", "110"]' \
		'.b | .file == "104" and .samples == 60 and .runs[2].samples == 20' \
		'.metrics.cpu_bus_bw | (.change_pct | near(7; 1e-9)) and (.a | near(320e6; 1e-9))' \
		'.metrics.cpu_bus_bw | .b_runs[2] | near(352e6; 1e-9)' \
		'.metrics.cpu_bus_bw.noise_pct | near(3.75 * 3 * (2 / 3 | sqrt); 0.01)'
	run soctap diff 97 100 103 --budget "$GATE" --vs 122 125 128
	exits 3
	has out '^A1 97: ' '^B3 128: ' '^cpu_bus_bw +320 MB/s +400 MB/s +\+25.0 % .* higher$'
	difference 100 --vs 122 125 128
	holds "$BUS_CHANGED"
	difference 97 100 103 104 --vs -- 125
	holds "$BUS_CHANGED"
}

test_runs_of_one_block_have_a_spread() {
	local count
	for count in 99 100 101 119 120; do
		log 1 ${count}0000 >$count
	done
	difference 99 100 101 --vs 119 120
	holds "$BUS_CHANGED"
}

test_a_run_counts_once_however_often_it_is_named() {
	log 1 1000000 >a
	log 1 1100000 >b
	cp b copy
	difference a ./a --vs b copy b
	holds '.metrics.cpu_bus_bw.noise_pct == null' '[.a.runs[], .b.runs[] | .file] == ["a", "b"]' \
		'.cautions[1] == "copy holds the same run as b, which counts once"'
}

test_budgets_see_every_run() {
	log 20 1000000 >a
	log 20 1000000 100000 >b1
	log 20 1000000 300000 >b2
	log 1 1000000 >short
	difference a --vs b1 b2 --budget 'max(cpu_bus_bw)>0' --budget 'change(max(cpu_bus_bw))>0' \
		--budget 'p95(cpu_bus_bw)>0'
	holds '[.budgets[].values[].value] | (.[0] | near(416e6; 1e-9)) and (.[1] | near(20; 1e-9)) and (.[2] | near(384e6; 1e-9))'
	run soctap diff a --vs b1 short --budget 'max(cpu_bus_bw)<1GB/s'
	exits 1
	has err 'has no value \(in B2, '
}

test_any_run_may_be_the_odd_one() {
	local game=$DATA/captures/game-v1.soctap
	log 20 1000000 >a
	log 20 1100000 >$'<b>\033[2J'
	head -c -20 "$game" >short
	difference a --vs ./\<* short
	holds '.emulated and .b.emulated and (.b.whole | not) and [.b.runs[].whole] == [true, false]' \
		'.cautions | any(test("^B2 is known to be emulated"))'
	run soctap diff a --vs ./\<* ./\<* short
	has out '^EMULATED' '^B1 ./<b>'
	lacks out $'\033'
	run soctap diff "$game" --vs a short --budget 'either(change(overdraw), 0)<5%'
	exits 1
	has err 'cut or damaged\)'
	refuses 2 'would overwrite' soctap diff "$game" --vs short a -o a
}

test_one_block_has_no_noise() {
	log 20 1000000 >a
	log 1 2000000 >b
	difference a b --budget 'change(cpu_bus_bw)>99%'
	holds '.changed == []' '.metrics.cpu_bus_bw | .noise_pct == null and .exceeds_noise == null'
	run soctap diff a b --budget 'change(cpu_bus_bw)<noise(cpu_bus_bw)'
	exits 1
	has out '^cannot be judged: cpu_bus_bw rose .*B ran 0.050 times as long' '^noise unknown: .*8 samples'
	log 1 1000000 >a
	run soctap diff a b
	has out '^worse: cpu_bus_bw rose from 320 MB/s to 640 MB/s \(its noise is unknown\)$'
	log 1 1200000 >b
	run soctap diff a b
	has out '^cannot be judged: the largest change is \+20.0 % in cpu_bus_bw, but the noise is unknown'
}

test_budgets_see_b_and_the_change() {
	log 20 1000000 >a
	log 20 1000000 200000 >b
	difference a b -m overdraw --budget 'cpu_bus_bw>350MB/s' --budget 'change(cpu_bus_bw)<11%' \
		--budget 'change(max(cpu_bus_bw))>19%' --budget 'change(cpu_bus_bw)>noise(cpu_bus_bw)'
	holds '[.budgets[].holds] == [true, true, true, true]' '.metrics | keys == ["overdraw"]'
	run soctap diff b a --budget 'change(cpu_bus_bw)>-5%'
	exits 3
}

test_a_rise_from_zero_is_no_percentage() {
	log 20 0 >a
	log 20 1000 >b
	difference a b
	holds '.metrics.cpu_bus_bw | .change_pct == null and .exceeds_noise and (.why | test("0 in A"))'
	difference a a --budget 'change(cpu_bus_bw)==0'
	holds '.changed == []'
}

test_unlike_inputs_are_flagged() {
	run soctap diff "$DATA/oracle/g72-mp3.tsv" "$DATA/captures/game-v1.soctap" -m all
	exits 0
	has out '^EMULATED' '^caution: only B is known to be emulated' '^caution: the lengths differ' \
		'^caution: the GPUs differ: A has Mali-G72 with 3 cores, and B has Mali-G715 with 7' \
		'^no value in A: Mali-G72 has no '
}

test_only_totals_make_unlike_lengths_matter() {
	log 20 1000 >long
	log 10 1000 >short
	run soctap diff long short
	has out '^arm_dsu_0/bus_access/ '
	lacks out 'the lengths differ'
	run soctap diff long short -m duration
	has out '^caution: the lengths differ'
}

test_mistakes_are_refused() {
	log 20 1 >a
	log 5 1 >b
	refuses 2 'name two' soctap diff a
	refuses 2 'unexpected.*--vs' soctap diff a a a
	refuses 2 'name two' soctap diff a b --vs
	refuses 2 'give --vs once' soctap diff --vs a b
	refuses 2 'give --vs once' soctap diff a --vs b --vs a
	refuses 2 'at most 32 runs' soctap diff a --vs b{1..33}
	refuses 2 'only one' soctap diff - a --vs b -
	refuses 2 'only one' soctap diff - -
	refuses 2 'text or json' soctap diff a a --format csv
	refuses 2 'b: --from .* past the end' soctap diff a b --from 1s
	refuses 2 'does not fit' soctap diff a a --budget 'change(cpu_bus_bw)<1GB/s'
	refuses 2 'whole value' soctap diff a a --budget 'noise(max(cpu_bus_bw))<1%'
	refuses 1 'absent: cannot open' soctap diff a absent
	run soctap diff --help
	has out '^example: soctap diff'
}

run_tests "$@"

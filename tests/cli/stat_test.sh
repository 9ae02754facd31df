#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# soctap stat in the guest. The figures are those of docs/emulation.md.
# shellcheck source=tests/cli/guest.sh
source "$(dirname "$0")/guest.sh"

test_a_command_is_wrapped_repeated_and_set_against_a_baseline() {
	in_guest --icount --scenario steady <<-'EOF'
		try once soctap stat -- sh -ec 'echo mine; sleep 0.2'
		seq 100000 >once.json
		soctap stat --format json -o once.json -m gpu_util -- sleep 0.2
		cat >app <<-'END'
			echo >>turns
			echo 0 >/sys/kernel/debug/fake_kbase/power_down
			usleep $(($(wc -l <turns) * 100000))
		END
		echo 1 >$FAKE/power_down
		soctap stat -r 3 --baseline --format json -o runs.json -- sh -e app
		try text soctap stat -r 2 --baseline -d 100ms
		try failing soctap stat -r 5 --format json -o failing.json -- sh -ec 'usleep 9000; exit 7'
		try kept soctap stat -d 200ms --budget 'gpu_read_bw<2.1GB/s' -m overdraw
		try broken soctap stat -d 200ms --budget 'p95(gpu_util)<60%'
		try endless soctap stat -r 2
		try feed soctap stat -r 2 -d 1s --format jsonl
	EOF
	ended once 0 '^EMULATED' 'gpu_read_bw +2.00 GB/s'
	[[ $(<once.out) == mine ]]
	cp once.json out
	holds '.metrics | keys == ["gpu_util"]' '.duration_s | near(0.2; 0.1)' 'has("runs") | not'
	cp runs.json out
	# Runs of 0.1, 0.2 and 0.3 s. The GPU was off in the baseline, and the DSU counted as ever.
	holds '.runs.count == 3' '.duration_s | near(0.6; 0.1)' \
		'.runs.metrics.duration_s | (.mean | near(0.2; 0.1)) and (.stddev | near(0.1; 0.02))' \
		'.runs.metrics.gpu_read_bw | .baseline < 1e7 and (.net | near(2e9; 0.05))' \
		'.runs.metrics.cpu_bus_bw | (.baseline | near(32e9; 0.001)) and (.net | fabs) < 1e8' \
		'.runs.metrics.overdraw | .baseline == null and .net == null'
	has text.out '2 runs +mean +std. deviation +least +most +idle +less idle' '^gpu_read_bw +2.00 GB/s '
	ended failing 7
	cp failing.json out
	holds '.runs.count == 1'
	ended kept 0
	ended broken 3 'gpu_util'
	ended endless 2 'something to repeat'
	ended feed 2 'need --format text or json'
}

# The GPU reads 2 GB/s while it is on. In run N, "on" lasts N tenths of a second, and "off" comes twice.
test_repeats_give_each_phases_spread_and_each_runs_values() {
	guest_program marked-program
	in_guest --icount --scenario steady --file marked-program <<-'EOF'
		cat >app <<-'END'
			echo >>turns
			power=/sys/kernel/debug/fake_kbase/power_down
			./marked-program "run:echo 0 >$power; sleep 0.01" B:on "run:sleep 0.$(wc -l <turns)" E:on \
				"run:echo 1 >$power; sleep 0.01" B:=off 'run:sleep 0.05' E:=off B:=off 'run:sleep 0.05' E:=off
		END
		repeat() { name=$1; shift; rm -f turns; try $name soctap stat -r 3 -o $name "$@" -- sh -e app; }
		repeat runs.json --backend direct
		repeat runs.csv -m gpu_read_bytes
		repeat rows.csv -m gpu_read_bytes --by region
		repeat brief
		repeat full --full
		repeat kept --region on --budget 'gpu_read_bw>1.9GB/s and gpu_read_bytes<450MB'
		repeat one.csv -m gpu_read_bytes --region on
		repeat broken --budget 'gpu_read_bw>1.9GB/s'
		try feed soctap stat -d 1s --by region --format jsonl
		try frames soctap stat -d 1s --every frame
	EOF
	cp runs.json out
	holds '.runs.regions | map([.text, .counts]) == [["on", [1, 1, 1]], ["=off", [2, 2, 2]]]' \
		'.runs.metrics.duration_s.values | length == 3 and (.[2] - .[0] | near(0.2; 0.02))' \
		'.runs.regions[0].metrics.gpu_read_bytes | (.mean | near(4e8; 0.05)) and (.stddev | near(2e8; 0.02))' \
		'.runs.regions[0].metrics.gpu_read_bw.values | length == 3 and all(near(2e9; 0.01))' \
		'.runs.regions[1].metrics | .gpu_read_bytes.values == [0, 0, 0] and (.duration_s.mean | near(0.1; 0.1))'
	has runs.csv '^start_s,end_s,region,duration_s,run,count,gpu_read_bytes$'
	tail -n +2 runs.csv | jq -Rs 'split("\n")[:-1] | map(split(","))' >out
	holds 'map(.[4]) | join("") == "111222333"' '.[:3] | map(.[2]) == ["stat run", "on", "\"\u0027=off\""]' \
		'map(select(.[2] == "on") | (.[6] | tonumber) / (.[4] | tonumber)) | all(near(2e8; 0.05))'
	[[ $(grep -c '=off' rows.csv) -eq 6 ]]
	has brief '^3 runs +mean' ' on +=off$' '^gpu_read_bytes +4[0-9]{2} MB \+- 4[89]\.[0-9]% +0 B$'
	lacks brief cpu_writeback_bw
	[[ $(wc -l <brief) -le 60 ]]
	has full '^region =off, of which a run has 2$' '^cpu_writeback_bw'
	[[ $(cut -d, -f3 one.csv | sort -u | paste -sd,) == 'on,region,stat run' ]]
	ended kept 0
	has kept '^region on, of which' '^gpu_read_bw +2.00 GB/s'
	ended broken 3
	ended feed 2 'the live feed has only windows'
	ended frames 2 'give --app'
}

test_status_is_brief_unless_asked() {
	in_guest --icount --scenario steady <<-'EOF'
		soctap record -- sh -ec 'sleep 1.1; soctap status >brief; soctap status --full >full'
		soctap record -m l2_texture_bw,gpu_read_bw -e l3d_cache_wb -- sh -ec 'sleep 1.1; soctap status >asked'
	EOF
	[[ $(wc -l <brief) -le 24 ]]
	has brief '^gpu_util +64.0 %' '^total_bw +35.0 GB/s'
	lacks brief ^Mali[A-Z] ^rings l2_texture_bw
	has full '^rings ' '^l2_texture_bw +4.00 GB/s' '^gpu_bus_power +300 mW +\(an estimate\)' '^MaliFragThread '
	has asked '^l2_texture_bw +4.00 GB/s' 'l3d_cache_wb.* 125 M'
}

test_a_cut_run_counts_for_nothing_and_a_failure_costs_no_file() {
	in_guest --icount --scenario steady <<-'EOF'
		soctap stat -r 5 --budget 'gpu_util>1' --format json -o cut.json -- sleep 0.2 2>cut.err &
		await_recorder; sleep 0.25; kill $!; wait $! || echo $? >cut.status
		soctap stat -r 2 -d 100ms --format json -o stubborn.json -- sh -ec 'trap "" TERM; sleep 1'
		echo old >old
		try typo soctap stat --format jsonl -m typo -o old
		try absent soctap stat --format jsonl -o old -- no-such-program
		try new soctap stat -o new -- no-such-program
		soctap stat -d 20ms --format csv -m gpu_util -o /dev/stdout >>old
		soctap stat -d 50ms --every 1ms --format jsonl -m gpu_util >first.jsonl
	EOF
	ended cut 1 'only 1 of 5 runs were made' 'cut short, so the budgets'
	cp cut.json out
	holds '.runs | .count == 1 and (.metrics.duration_s.mean | near(0.2; 0.1))'
	cp stubborn.json out
	holds '.runs.metrics.duration_s.mean | near(0.1; 0.1)'
	ended typo 2
	ended absent 1
	[[ $(head -2 old | xargs) == 'old start_s,end_s,gpu_util' && ! -e new ]]
	jq -s . first.jsonl >out
	holds 'length == 50' 'all(.metrics.gpu_util.why // "" | test("clock") | not)'
}

# Without --icount the guest is too slow for this.
test_a_feed_that_cannot_keep_up_still_ends() {
	in_guest <<-'EOF'
		timeout -s KILL 120 soctap stat -i 100us --every 100us -d 0.5 --format jsonl >fast.jsonl
	EOF
	jq -s 'map(.start_s)' fast.jsonl >out
	holds 'length > 0 and max < 0.5'
}

test_the_feed_gives_each_window_on_any_clock() {
	in_guest --icount --scenario steady <<-'EOF'
		date -s @1800000000 >/dev/null
		soctap stat --every 100ms --format csv -d 1s -m gpu_util,cpu_bus_bw,cycles_per_screen_pixel >feed.csv
		for base in boottime monotonic unix; do
			echo "$(cut -d ' ' -f 1 /proc/uptime) $(date +%s)" >$base.before
			soctap stat --format jsonl -d 300ms --time $base >$base.jsonl
		done
		soctap stat --format jsonl >live.jsonl &
		await_recorder; sleep 0.5; cp live.jsonl early.jsonl; kill $!; wait $!
		try broken soctap stat --format jsonl -d 300ms -m overdraw --budget 'max(gpu_read_bw)<1GB/s'
		try fine soctap stat --every 1ms -i 10ms --format csv
	EOF
	[[ $(head -1 feed.csv) == start_s,end_s,gpu_util,cpu_bus_bw,cycles_per_screen_pixel ]]
	tail -n +2 feed.csv | jq -Rs 'split("\n")[:-1] | map(split(","))' >out
	holds 'length == 10' '.[3][0:2] == ["0.300000", "0.400000"]' 'all(.[4] == "")' \
		'.[1:] | all((.[2] | tonumber | near(64; 0.01)) and (.[3] | tonumber | near(32e9; 0.001)))'
	local base uptime unix
	for base in boottime monotonic unix; do
		read -r uptime unix <"$base.before"
		[[ $base == unix ]] || unix=$uptime
		jq -s . "$base.jsonl" >out
		holds 'length == 3' ".[0].start_s - $unix | . >= 0 and . < 1.2" 'all(.emulated)' \
			'.[1].metrics.gpu_read_bw.value | near(2e9; 0.01)'
	done
	[[ $(wc -l <early.jsonl) -ge 4 ]]
	ended broken 3 'max\(gpu_read_bw\)'
	ended fine 2 'shorter than the interval'
}

# A line of all metrics has some 20 kB, so the stalled reader's megabyte is soon full.
test_a_slow_or_closed_reader_stalls_nothing() {
	in_guest --icount --scenario steady <<-'EOF'
		soctap stat --every 10ms --format jsonl -m all -d 3s --backend direct 2>slow.err |
			(sleep 2; cat) >slow.jsonl
		(soctap stat --every 10ms --format csv; echo $? >closed.status) 2>closed.err | head -3 >closed.csv
		cp $DEBUGFS/status after
	EOF
	has slow.err 'the reader or the CPU was too slow, so [0-9]+ windows were left out'
	lacks slow.err 'lost'
	jq -s 'map({start_s, bw: .metrics.cpu_bus_bw.value})' slow.jsonl >out
	holds 'length > 100 and length < 290' '.[-1].start_s >= 2.98' '.[1:-1] | all(.bw | near(32e9; 0.01))'
	ended closed 0
	[[ $(wc -l <closed.csv) == 3 ]]
	has after '^state: stopped'
}

run_tests "$@"

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Several users at once: their counts, their marks, and what happens when the counters run out.
# shellcheck source=tests/cli/guest.sh
. "$(dirname "$0")/guest.sh"

# Nothing counts until all eight run, nor once the first ends. So each must have all that was counted.
test_eight_users_each_get_every_count_at_their_own_interval() {
	in_guest --icount --smp 1 --scenario idle <<-'EOF'
		silent() { echo "$1" >/sys/module/dsu_model/parameters/silent; }
		user() { soctap record -o $1 -i "$@" 2>$1.err & echo $! >>pids; }
		silent 1
		user 500us -m cpu_bus_bw,MaliFragThread
		user 1ms
		user 2ms -m cpu_read_bw,cpu_write_bw,MaliExtBusRdBt
		user 3ms -m MaliFragWarp,MaliFragThread --per-core
		user 7ms -e cycles,bus_access
		user 10ms -m cpu_refill_bw,MaliTilerActiveCy
		user 25ms -m cpu_writeback_bw,MaliExtBusWrBt -e l3d_cache
		user 100ms -m total_bw
		await_recorder 8
		sleep 0.2
		silent 0
		for round in 1 2 3 4 5; do
			printf '%s\n' 'core 69 1001' 'core 9 2002' 'memory 32 3003' 'memory 47 4004' 'tiler 4 5005' >$FAKE/add_counts
			soctap mark "round $round"
			sleep 0.1
		done
		silent 1
		soctap status >state
		soctap doctor --format json >doctor
		kill $(cat pids)
		wait
		cp $DEBUGFS/status after
		cp $FAKE/readers readers
	EOF
	local interval us
	for interval in 500us 1ms 2ms 3ms 7ms 10ms 25ms 100ms; do
		lacks "$interval.err" warning
		report "$interval"
		us=${interval/ms/000}
		# The capture lasts until its GPU's process has had its turn to stop, so the DSU's time is used.
		holds '.whole and .lost == 0' ".sources[0] | (.samples - .counted_s * 1e6 / ${us%us} | fabs) < 2" \
			'.sources[0].counted_s > 0.7' \
			'[.marks[].text] == [range(1; 6) | "round \(.)"]' '[.sources[0].gaps_s[]] == []'
		jq .counters out >>counters
	done
	# Each counter's totals, with one entry for each user who recorded it. Those who count beats have
	# the lines too, which tell a beat's width.
	jq -s 'map(to_entries[]) | group_by(.key) | map({(.[0].key | sub("arm_dsu_0/"; "")): map(.value)}) | add |
		with_entries(select(.value[0] > 0))' \
		counters >out
	# shellcheck disable=SC2016 # jq's variables
	holds '.MaliFragThread == [20020, 20020, 20020]' '.MaliFragWarp == [10010, 10010]' \
		'.MaliExtBusRdBt == [15015, 15015, 15015]' '.MaliExtBusWrBt == [20020, 20020, 20020]' \
		'.MaliTilerActiveCy | length > 0 and all(. == 25025)' \
		'.["bus_access/"] | length == 4 and (unique | length) == 1 and .[0] > 5e8' \
		'[.["event=0x60/", "event=0x61/", "l3d_cache_refill/", "l3d_cache_wb/"] | length] == [2, 2, 5, 4]' \
		'. as $all | {"event=0x60/": 0.75, "event=0x61/": 0.25, "l3d_cache_refill/": 0.375, "l3d_cache_wb/": 0.125} |
			to_entries | all(.value as $share | $all[.key] |
				(unique | length) == 1 and (.[0] | near($share * $all["bus_access/"][0]; 1e-6)))'
	[[ $(grep -c '^session .* owned by soctap' state) -eq 8 && $(grep -c '^reader .*firmware awake' state) -eq 7 ]]
	[[ $(grep -c '^device .*Mali' state) -eq 1 ]]
	has state 'every 500 us' 'every 7.00 ms' 'every 100 ms'
	cp doctor out
	holds '.checks.module.detail | test("8 sessions")' '.checks.dsu_counters | .state == "ok" and (.detail | test("0 of 6"))'
	has after '^state: stopped'
	has readers '^0$'
}

test_when_the_counters_run_out_their_holders_are_named_and_only_a_good_replace_ends_one() {
	in_guest --icount --perf --scenario steady <<-'EOF'
		echo precious >kept
		printf '#!/no/such/shell\n' >orphan
		echo 'no program' >text
		chmod +x orphan text
		perf stat -a -o /dev/null -e arm_dsu_0/event=1/D -- sh -c 'touch pinned; exec sleep 100' &
		echo $! >perf.pid
		until [ -e pinned ]; do usleep 10000; done
		soctap record -i 10ms -e bus_access,l3d_cache_wb -o spared 2>spared.err &
		echo $! >spared.pid
		await_recorder
		soctap record -i 5ms -m gpu_read_bw -e l3d_cache,bus_cycles,memory_error -o victim -- \
			sh -c 'sleep 4; exit 5' 2>victim.err &
		echo $! >victim.pid
		await_recorder 2

		try event soctap record -o kept -e bus_access,l3d_cache_refill
		try metric soctap stat -d 100ms -m gpu_util,cpu_refill_bw
		try budget soctap stat -d 100ms --budget 'cpu_refill_bw>1GB/s'
		try default soctap record -d 100ms -o default
		try direct soctap record -o kept --backend direct -e bus_access
		try selftest soctap selftest
		try doctor soctap doctor --format json

		TAKE='--replace -e bus_access,l3d_cache_wb,l3d_cache_refill,l3d_cache_allocate,arm_dsu_0/event=0x60/'
		try perf soctap record -o kept $TAKE,arm_dsu_0/event=0x61/
		try typo soctap record -o kept $TAKE -- no-such-program
		try orphan soctap record -o kept $TAKE -- ./orphan
		try text soctap stat -r 2 $TAKE -- ./text
		try folder soctap record -o kept $TAKE -- /tmp
		try nowhere soctap record -o /nowhere/x $TAKE
		try full soctap record -o /dev/full $TAKE
		try feed soctap stat --format jsonl -o /dev/full $TAKE
		try same soctap record -o spared $TAKE
		{ sleep 0.1; try pipe sh -c "exec soctap record -o - $TAKE >&3" 3>&1; } | true
		echo 1 >/sys/module/dsu_model/parameters/no_cycle_counter
		try cycles soctap record -o kept $TAKE,cycles
		try needless soctap record -d 100ms -o needless --replace -m cpu_bus_bw
		cp $DEBUGFS/status before

		try taker soctap record -o taker $TAKE -- cp $DEBUGFS/status during
		try victim_end wait "$(cat victim.pid)"
		kill "$(cat spared.pid)"
		wait "$(cat spared.pid)"
		killall sleep
	EOF
	local name holders
	holders="soctap \(pid $(<spared.pid)\) holds bus_access \+ l3d_cache_wb, "
	holders+="soctap \(pid $(<victim.pid)\) holds l3d_cache \+ bus_cycles \+ memory_error, "
	holders+="perf \(pid $(<perf.pid)\) has [0-9]+ perf events? open"
	for name in event metric budget; do
		ended $name 1 "no hardware counter is left for arm_dsu_0/l3d_cache_refill/: $holders; .*--replace"
	done
	ended default 0 "warning: recording without bus_access_rd, bus_access_wr, l3d_cache_refill, .*: $holders"
	report default
	metric_is cpu_bus_bw 32e9 0.001
	metric_is cpu_writeback_bw 8e9 0.001
	metric_is gpu_read_bw 2e9 0.01
	holds '.metrics.cpu_refill_bw | .value == null and (.why | test("not recorded"))'
	ended direct 1 "too few free hardware counters: $holders"
	ended selftest 1 "no DSU counter is free: $holders"
	has doctor.out "0 of 6 free, and a default recording takes 3: $holders"

	ended perf 1 "no hardware counter is left for .*: $holders; .*other users of perf"
	lacks perf.err replace
	ended typo 1 "cannot run 'no-such-program'"
	ended orphan 1 "cannot run './orphan': No such file"
	ended text 1 "cannot run './text': Exec format"
	ended folder 1 "cannot run '/tmp'"
	ended nowhere 1 'cannot write /nowhere/x'
	ended full 1 'No space left'
	ended feed 1 'No space left'
	ended same 1 'another recorder is writing spared'
	ended pipe 1 'Broken pipe'
	ended cycles 1 'no cycle counter'
	ended needless 0
	has before "pid $(<spared.pid)\)" "pid $(<victim.pid)\)"
	[[ $(<kept) == precious ]]

	ended taker 0
	has during "pid $(<spared.pid)\)"
	lacks during "pid $(<victim.pid)\)"
	exits 5 victim_end.status
	has victim.err 'ended early: another recorder replaced the session'
	report victim
	holds '.whole and .duration_s < 4' '[.sources[0, 1].gaps_s[]] == []'
	lacks spared.err warning
	report spared
	holds '.whole and .lost == 0' '.sources[0].gaps_s == {}'
	metric_is cpu_bus_bw 32e9 0.001
}

test_a_mark_reaches_every_recording_with_either_backend() {
	guest_program send-marks
	in_guest --icount --file send-marks <<-'EOF'
		record() { soctap record -i 10ms -m gpu_read_bw -o "$@" 2>$1.err & sleep 0.2; }
		record first --backend direct
		first=$!
		record second --backend direct
		second=$!
		record third --backend direct
		third=$!
		record module
		soctap mark all
		./send-marks 'B|direct' 'E|direct'
		soctap record --backend direct -m gpu_read_bw -o brief -- ./send-marks last
		try stranger su shell -c 'soctap record -d 10ms -o stranger'
		kill $first
		wait $first
		sleep 0.1
		./send-marks heir
		sleep 1
		kill -9 $second
		sleep 0.1
		soctap mark survivor
		kill $third $!
		wait
	EOF
	local row
	for row in 'first all direct direct last' 'second all direct direct last heir' \
		'third all direct direct last heir survivor' 'module all survivor' 'brief last'; do
		report "${row%% *}"
		holds "[.marks[].text] | join(\" \") == \"${row#* }\""
	done
	lacks second.err warning
	report third
	holds '.regions | map([.text, .count]) == [["direct", 1]]'
	ended stranger 0 "takes no marks: another user's direct recording"
}

# What the ROM's service samples by default, a default recording wants too.
test_a_stopped_direct_recording_knows_how_many_marks_it_missed() {
	guest_program send-marks
	in_guest --icount --smp 1 --file send-marks <<-'EOF'
		record() { soctap record -i 10ms -m gpu_read_bw --backend direct -o $1 & sleep 0.2; }
		record leader
		leader=$!
		record follower
		soctap mark --begin r
		kill -STOP $!
		for i in $(seq 100); do ./send-marks 1 2 3 4 5; usleep 5000; done
		soctap mark --end r
		soctap mark --begin r
		kill -CONT $!
		sleep 0.2
		soctap mark --end r
		kill $leader $!
		wait
	EOF
	report leader
	holds '.lost_marks == 0 and (.marks | length) == 504 and .regions[0].count == 2'
	report follower
	holds '.lost_marks > 0 and .lost_marks + (.marks | length) == 504' '.regions[0].count == 1'
}

test_a_flight_recorder_that_began_without_an_event_says_so_and_resumes_as_it_was() {
	in_guest --icount --smp 1 --perf --scenario steady <<-'EOF'
		perf stat -a -o /dev/null -e arm_dsu_0/event=1/D,arm_dsu_0/event=2/D -- sh -c 'touch pinned; exec sleep 100' &
		until [ -e pinned ]; do usleep 10000; done
		soctap start -i 10ms
		soctap record -d 200ms --replace -e l3d_cache -o taker
		sleep 1
		soctap status >status.out
		soctap dump -o dumped
	EOF
	has status.out 'began without l3d_cache_wb'
	lacks status.out 'waits for another'
	report dumped
	metric_is cpu_refill_bw 24e9 0.001
}

test_every_command_works_beside_the_roms_service() {
	cp "$DATA"/captures/scale.{cl,json} "$TOP/tests/android/init" "$TOP/tools/packaging/android/soctap.rc" .
	cat "$TOP/tests/cli/tmux-prelude" - <<-'EOF' |
		mkdir -p /vendor/bin /data/vendor
		ln -s /bin/soctap /vendor/bin/
		for event in post-fs-data sys.boot_completed=1 persist.vendor.soctap.mode=trigger; do ./init soctap.rc $event; done
		await_recorder
		grep ^session: $DEBUGFS/status >before

		try record soctap record -d 200ms -o record
		try stat soctap stat -r 2 --format json -o stat.json -- \
			sh -c 'usleep 50000; soctap mark --end "stat run"; seq 1100 | while read -r n; do echo $n >/dev/soctap; done'
		soctap --adb stat -d 1s -i 20ms --format json >adb_stat.json 2>adb_stat.err &
		try adb soctap --adb record --app com.example.game -d 1s -o game.soctap
		wait $!
		try doctor soctap doctor --format json
		open_terminal 80 24
		enter top 'soctap top -i 10ms -d 1s'
		await shows running 'gpu_util +6[0-9.]+ %'
		await_prompt top
		tmux kill-server
		soctap dump -o history

		# Another user marks regions that have the name of the kernel.
		while [ ! -e done ]; do echo 'B|scale' >/dev/soctap; usleep 3000; echo 'E|scale' >/dev/soctap; done &
		try run soctap run scale.json -o run --repeats 3
		touch done
		wait $!
		echo 32 >/sys/module/dsu_model/parameters/page_beat_bytes
		try selftest soctap selftest
		grep ^session: $DEBUGFS/status >after
		soctap stop
		rm -r local vendor
	EOF
		in_guest --icount --smp 1 --android --opencl --tmux --scenario steady --file scale.cl --file scale.json \
			--file init --file soctap.rc
	local name
	diff before after
	for name in record stat adb run doctor selftest; do
		ended $name 0
		lacks $name.err 'recording without|direct backend'
	done
	exits 0 top.status
	for name in record game.soctap history; do
		report $name
		holds '.whole and .lost == 0' '[.sources[0, 1].gaps_s[]] == []'
		metric_is total_bw 35e9 0.005
	done
	holds 'any(.marks[]; .text == "1100")'
	cp adb_stat.json out
	metric_is total_bw 35e9 0.005
	cp stat.json out
	# Neither a mark with the text of its regions nor a flood of marks takes anything from them.
	# shellcheck disable=SC2016 # jq's variables
	holds '.runs.count == 2 and .lost_marks > 0' '.runs.metrics.duration_s.mean > 0.05' \
		'.runs.metrics.duration_s.mean as $mean | .regions | length == 1 and (.[0].duration_s | near(2 * $mean; 1e-6))'
	cp doctor.out out
	holds '.checks.dsu_counters.state == "ok"'
	report run
	holds 'any(.regions[]; .text == "scale" and .count == 3)' 'any(.marks[]; .text == "scale" and .kind == "instant")' \
		'[.marks[].time_s] | . == sort'
	run soctap compare --format json run scale.json
	exits 0
	holds '.regions.counted == 3'
}

run_tests "$@"

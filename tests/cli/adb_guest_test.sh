#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# soctap --adb in the guest, which is both the desk and the phone: counters, su and the cable.
# shellcheck source=tests/cli/guest.sh
. "$(dirname "$0")/guest.sh"

# The phone's folder is listed in the file "left", and then removed.
from_desk() {
	{
		# shellcheck disable=SC2016 # for the guest
		echo 'pull_cable() { kill -USR1 "$(cat /android/link)"; }'
		echo 'restart_adbd() { echo 1 >/sys/fs/cgroup/uid_0/pid_1/cgroup.kill; }'
		cat
		echo 'find local -type f ! -name "soctap*" ! -name "libsoctap*" >left; rm -r local'
	} | in_guest --android --scenario game "$@"
	[[ ! -s left ]] || fail "left on the phone: $(<left)"
}

test_one_command_gives_a_capture_with_frames_through_each_kind_of_su() {
	from_desk --icount <<-'EOF'
		record() { try $1 soctap --adb record --app com.example.game -i 10ms -d 1s -o $1.soctap; }
		# Only the desk's user can read these rows.
		mkdir -m 700 private
		printf '*\tmemory_clock\t/tmp/dial\t-\t-\t-\tMHz\n' >private/rows
		echo 1234 >/tmp/dial
		export SOCTAP_DEVICES=private/rows
		for su in magisk aosp denied; do
			echo $su >/android/su
			record $su
		done
		rm /android/bin/su
		record none
		echo root >/android/user
		record root
		try doctor soctap --adb doctor
		grep -c ' push ' /android/log >pushes
	EOF
	local name
	has pushes '^1$'
	has doctor.out 'memory_clock .*/tmp/dial'
	for name in magisk aosp root denied none; do
		report $name.soctap
		metric_is memory_clock 1234e6 1e-6
	done
	for name in magisk aosp root; do
		ended $name 0 "wrote $name.soctap" "soctap report $name.soctap -o report.html"
		report $name.soctap
		holds 'metric("total_bw") > 0 and (metric("fps") | near(60; 1e-6)) and .whole'
	done
	ended denied 0 'su was refused \(Permission denied\).*grant root to Shell'
	ended none 0 'offers no su, so this runs as the shell user'
	for name in denied none; do
		report $name.soctap
		holds 'metric("total_bw") == null and metric("gpu_cycles_per_frame") > 0'
	done
}

test_awkward_words_stay_words() {
	cat >words <<-'EOF'
		a "b" 'c' $(touch ran) `touch ran`; * \ <script> 레벨
	EOF
	from_desk --icount --opencl --file words <<-'EOF'
		words=$(cat words)
		echo "$words" >/android/package
		for su in magisk aosp; do
			echo $su >/android/su
			soctap --adb start -i 10ms --app "$words"
			sleep 1
			soctap --adb mark "$words"
			sleep 1
			soctap --adb dump -o "$su $words"
			soctap --adb stop
			soctap --adb stat -i 10ms -- sh -c 'print -r -- "$1"' sh "$words" >$su.echo 2>/dev/null
		done
		try kernels soctap --adb kernels -o "$words" -- \
			sh -c 'OPENCL_LIBRARY=libOpenCL-pixel.so /bin/opencl-program pair 7'
		rm local/tmp/pair.out
		find / -xdev -name ran >ran-at
	EOF
	local su
	[[ ! -s ran-at ]]
	ended kernels 7 "3 manifests for 9 launches, with the Mali's counters"
	report "$(<words)/measured/add.soctap"
	holds '.launches.kernel == "add" and .whole'
	for su in magisk aosp; do
		cmp words $su.echo
		report "$su $(<words)"
		holds "$(jq -R . words) as \$words | [.marks[].text, .app.package] == [\$words, \$words]" 'metric("fps") > 59'
	done
}

test_streams_and_exit_statuses_are_the_commands_own() {
	from_desk --icount <<-'EOF'
		head -c 300000 /dev/urandom >random
		try piped soctap --adb record -i 10ms -- cat <random
		try failed soctap --adb record -i 10ms -- sh -c 'exit 7'
		try killed soctap --adb record -i 10ms -- sh -c 'kill -9 $$'
		try budget soctap --adb stat -i 10ms -d 1s --budget 'gpu_util<1' -o stat.json
		try streamed soctap --adb record -i 10ms -d 1s -o -
		soctap --adb stat -i 10ms --every 100ms --format csv -m gpu_util | head -n 3 >feed.csv
		echo kept >old.soctap
		try unknown soctap --adb record -m nonsense -o old.soctap
		try doctor soctap --adb doctor
		try status soctap --adb status
		try nothing soctap --adb fetch
	EOF
	ended piped 0
	cmp random piped.out
	ended failed 7
	ended killed 137
	ended budget 3 gpu_util
	cp stat.json out
	holds '.budgets[0].holds == false'
	report streamed.out
	holds '.whole and .samples == 100'
	has feed.csv '^start_s,end_s,gpu_util$' '^0.10*,0.20*,[0-9]'
	ended unknown 2 nonsense
	has old.soctap kept
	ended doctor 0
	has doctor.out G715
	ended nothing 1 'nothing waits on the phone'
}

test_ctrl_c_ends_the_recording_and_top_gives_the_terminal_back() {
	from_desk --icount --tmux < <(cat "$TOP/tests/cli/tmux-prelude" - <<-'EOF'
		open_terminal 100 40
		enter record 'soctap --adb record -i 10ms --app com.example.game'
		await shows running 'recorded [1-9]'
		press C-c
		await_prompt record
		enter top 'soctap --adb top -i 10ms --app com.example.game'
		await shows live ' fps +60'
		press q
		await_prompt top
		enter cut 'soctap --adb top -i 10ms'
		await shows live gpu_util
		pull_cable
		await_prompt cut
		await sh -c '! pidof soctap'
	EOF
	)
	exits 0 record.status
	report capture.soctap
	holds '.whole and .duration_s > 1'
	exits 0 top.status
	exits 1 cut.status
	has cut.screen 'lost the phone'
	local name
	for name in top cut; do
		cmp $name.before $name.after
		has $name.modes '^alternate=0 cursor=1 wrap=1$'
	done
}

test_a_recording_survives_a_pulled_cable() {
	from_desk --icount <<-'EOF'
		cut_off() { try "$@" & await_recorder; sleep 1; pull_cable; wait; }
		cut_off timed soctap --adb record -i 10ms -d 4s -o 'my game.soctap'
		restart_adbd
		ls >before-fetch
		try reminded soctap --adb status
		try waited soctap --adb fetch
		cut_off endless soctap --adb record -i 10ms -o endless.soctap
		sleep 5
		try stopped soctap --adb fetch -o named.soctap
		cut_off streamed soctap --adb record -i 10ms -d 2s -o -
		sleep 3
		soctap --adb fetch -o streamed.soctap
		cut_off unwanted soctap --adb record -i 10ms
		try discarded soctap --adb fetch --discard
		echo denied >/android/su
		try killed soctap --adb record -i 10ms -o killed.soctap &
		sleep 3
		pull_cable
		wait
		restart_adbd
		try salvaged soctap --adb fetch
	EOF
	ended timed 1 "lost the phone.*soctap --adb=FAKE0001 fetch -o 'my game.soctap'"
	lacks before-fetch 'soctap'
	has reminded.err 'left its results on the phone'
	ended waited 0 'fetched my game.soctap'
	report 'my game.soctap'
	holds '.whole and .samples == 400 and .lost == 0'
	ended stopped 0
	report named.soctap
	holds '.whole and .duration_s > 6'
	report streamed.soctap
	holds '.whole and .samples == 200'
	ended discarded 0 discarded
	[[ ! -e capture.soctap ]]
	ended salvaged 1 'cut the command off.*No data transfer'
	report killed.soctap
	holds '(.whole | not) and .duration_s > 0.5'
}

test_the_flight_recorder_stays_on_the_phone_and_its_files_come_back() {
	from_desk --icount <<-'EOF'
		mkdir spikes
		soctap --adb start -i 10ms --trigger 'overdraw>3' --before 1s --after 1s --max-files 2 -o spikes/s
		{ cat /bin/soctap; echo another build; } >/tmp/soctap
		mv /tmp/soctap /bin/arm64/
		sleep 12
		try status soctap --adb status
		try stop soctap --adb stop
	EOF
	has status.err 'pushing soctap'
	has status.out 'fired'
	ended stop 0 'fetched /data/spikes/s-1.soctap'
	report spikes/s-2.soctap
	holds '.whole and .metrics.overdraw.peak > 3'
}

run_tests "$@"

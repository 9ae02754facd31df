#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Runs the commands of docs/guide-stutter.md. docs/emulation.md gives the scenario's late frames.
# shellcheck source=tests/cli/guest.sh
. "$(dirname "$0")/guest.sh"

readonly GUIDE=$TOP/docs/guide-stutter.md

# step WORDS: runs the guide's one command that has them.
step() {
	[[ $(grep -cF -- "$1" typed) -eq 1 ]] || fail "the guide has no single command with '$1'"
	run bash -c "$(grep -F -- "$1" typed)"
	exits 0
	grep -vF -- "$1" typed >rest || :
	mv rest typed
}

test_the_guide_finds_both_hitches_and_sees_them_go() {
	awk '/^```/ { inside = $0 == "```sh"; next } inside' "$GUIDE" >commands
	grep '^soctap record' commands >recordings
	grep -v '^soctap record' commands | sed 's/$/;/' >typed
	# The fixed game is played by smooth frames.
	in_guest --icount --smp 1 --android --scenario stutter --file recordings <<-'EOF'
		await_phase 0 1200
		eval "$(head -n 1 recordings)"
		echo '1000 60' >/android/phases
		eval "$(tail -n 1 recordings)"
	EOF
	step 'report before.soctap;'
	has out "^$(grep '^   evidence' "$GUIDE")$"
	step '--every frame'
	step 'grep'
	has out ' 200 ms .* 1[456]\.[0-9] .*hitch: fragment-bound$' ' 100 ms .*hitch: gpu-idle' ' 16.7 ms .* 2\.[0-9]+ '
	step '-o before.html'
	has before.html Dygraph
	step 'soctap diff'
	has out 'better' 'went.* hitches'
	step '--budget'
	[[ ! -s typed ]] || fail "no test runs $(<typed)"
	run soctap report before.soctap --budget 'hitch_rate<5ms/s'
	exits 3
}

test_a_hitch_fires_a_trigger_and_shows_in_the_feed() {
	in_guest --icount --smp 1 --android --scenario steady <<-'EOF'
		echo 120 >/android/hz
		printf '975 117\n25 1\n' >/android/phases
		await_phase 0 200
		soctap stat --app com.example.game -i 10ms -d 3300ms --every 100ms --format jsonl -m hitches,hitch_rate -o feed.jsonl
		soctap start --app com.example.game -i 10ms --trigger 'hitches>0'
		sleep 5
		soctap stop
	EOF
	jq -s . feed.jsonl >out
	holds '[.[] | metric("hitches")] | add == 3' '[.[] | metric("hitch_rate") / 10] | add | near(50; 0.01)'
	report trigger-1.soctap
	holds 'all(.hitches[]; .frame_time_ms | near(25; 0.01))'
}

run_tests "$@"

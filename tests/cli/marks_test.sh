#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Marks from a program, by include/soctap.h. marked_program.c explains its steps.
# shellcheck source=tests/cli/guest.sh
. "$(dirname "$0")/guest.sh"

# with_program [OPTION OF tools/guest]... <SCRIPT: there `./start NAME BACKEND` starts a recording
# in the background, and `./stop NAME` ends it.
with_program() {
	guest_program marked-program
	cat >start <<-'EOF'
		#!/bin/sh
		(soctap record -i 10ms -m gpu_read_bw --backend $2 -o $1 2>$1.err & echo $! >$1.pid; wait; rm $1.pid) &
		sleep 0.2
	EOF
	cat >stop <<-'EOF'
		#!/bin/sh
		kill $(cat $1.pid)
		while [ -e $1.pid ]; do usleep 10000; done
	EOF
	chmod +x start stop
	in_guest --icount "$@" --file marked-program --file start --file stop
}

# marks_are CAPTURE MARKS: each is the first letter of its kind, a colon and its text. None is lost.
marks_are() {
	report "$1"
	holds "[.marks[] | .kind[:1] + \":\" + .text] | join(\" \") == \"$2\"" '.lost_marks == 0'
}

test_the_header_builds_alone_in_strict_c_and_cxx_and_in_several_files() {
	local clang compiler
	clang=clang-$("$TOP/tools/llvm-version")
	printf '#include <soctap.h>\nint other(void);\nint other(void) { return soctap_end("a"); }\n' >other.c
	printf '#include <soctap.h>\nint other(void);\nint main(void) { return soctap_begin("a") + other(); }\n' >main.c
	for compiler in {gcc,"$clang"}\ -std={c99,c11,gnu17} "$clang -x c++ -std=c++"{11,20}; do
		$compiler -O2 -pedantic -Wall -Wextra -Wshadow -Wconversion -Wcast-qual -Wundef -Werror -D_FORTIFY_SOURCE=2 \
			-I "$TOP/include" main.c other.c -o program
		[[ $(nm program | grep -c soctap_routes) -eq 1 ]]
	done
}

test_each_recording_gets_each_mark_once_whenever_it_starts() {
	with_program <<-'EOF'
		./marked-program I:early 'run:./start module module' B:one E:one \
			'run:./start direct direct; ./start follower direct' B:two 'I:B|odd' E:two \
			'run:./stop module' B:three 'run:./stop direct' E:three 'run:./stop follower' I:between \
			'run:./start again module' I:four 'run:./stop again; rmmod soctap' I:unloaded \
			'run:./start last direct' "B:$(seq -s '' 200)" "E:$(seq -s '' 200)" 'run:./stop last' >sent
		su shell -c 'soctap record -m gpu_read_bw -o shell -- ./marked-program I:mine'
	EOF
	[[ $(xargs <sent) == '0 1 1 1 1 1 1 1 0 1 0 1 1' ]]
	marks_are module 'b:one e:one b:two i:B|odd e:two'
	marks_are direct 'b:two i:B|odd e:two b:three'
	marks_are follower 'b:two i:B|odd e:two b:three e:three'
	marks_are again 'i:four'
	marks_are shell 'i:mine'
	report last
	holds '.lost_marks == 0' '.regions | map([(.text | length), .count]) == [[244, 1]]'
}

test_threads_mark_at_once() {
	with_program <<-'EOF'
		for backend in module direct; do
			soctap record --backend $backend -m gpu_read_bw -o $backend -- ./marked-program threads:100
		done
	EOF
	for backend in module direct; do
		report $backend
		holds '.lost_marks == 0' '.regions | map(.count) == [100, 100, 100, 100]'
	done
}

# Without the notice of the loss, the first beginning and the last end would make one long region.
test_dropped_marks_are_counted_and_make_no_region() {
	with_program <<-'EOF'
		./start stopped direct
		./marked-program B:long "run:kill -STOP $(cat stopped.pid)" time I:late regions:400 E:long B:long \
			"run:kill -CONT $(cat stopped.pid); sleep 0.1" E:long regions:1 >sent
		./stop stopped
		for backend in module direct; do
			soctap record --backend $backend -m gpu_read_bw -o $backend -- \
				./marked-program B:r files:0 E:r B:r files:64 run:true E:r regions:1
		done
	EOF
	report stopped --time boottime
	holds '.lost_marks > 0 and .lost_marks + (.marks | length) == 807' \
		'.regions[] | select(.text == "long") | .count == 0' \
		".marks[] | select(.text == \"late\") | .time_s - $(sed -n 2p sent) | fabs < 0.001"
	for backend in module direct; do
		report $backend
		holds '.lost_marks == 2' '.regions[0] | .count == 1 and .unmatched > 0'
	done
}

# The program's marks are refused while nobody leads, and then the heir takes some that the third misses.
test_a_recording_that_takes_over_the_socket_joins_no_regions() {
	with_program --smp 1 <<-'EOF'
		./start leader direct
		./start heir direct
		./start third direct
		kill -STOP $(cat heir.pid third.pid)
		./marked-program B:r "run:./stop leader" E:r B:r "run:kill -CONT $(cat heir.pid); sleep 0.1" E:r \
			regions:1 B:r "run:kill -CONT $(cat third.pid); sleep 0.1" E:r regions:1
		./stop heir
		./stop third
	EOF
	report heir
	holds '.lost_marks > 0' '.regions[0].count == 3'
	report third
	holds '.lost_marks > 0' '.regions[0].count == 1'
}

# The first recording ends just after a window does, so that its last mark has no window of its own.
test_the_live_feed_carries_marks() {
	with_program <<-'EOF'
		feed() { soctap stat -m gpu_read_bw -o "$@"; }
		feed last.jsonl --every 1s -- ./marked-program I:first 'run:sleep 1.02' I:last
		for backend in module direct; do
			feed $backend.jsonl --backend $backend --time boottime -- \
				./marked-program time B:a 'run:sleep 0.25' E:a "I:$(printf '=1,"\033\377')" 'run:sleep 0.1' >$backend.times
		done
		feed plain.csv --every 100ms -- ./marked-program B:a 'run:sleep 0.15'
		feed marks.csv --every 100ms --marks -- \
			./marked-program B:a 'run:sleep 0.15' "I:$(printf '=1,"\033\377')"
	EOF
	jq -s . last.jsonl >out
	holds 'map([.marks[].text]) == [["first"], ["last"]]' '.[1] | metric("gpu_read_bw") == null'
	for backend in module direct; do
		jq -s . $backend.jsonl >out
		holds 'map([.marks[] | .kind + " " + .text]) == [["begin a"], [], ["end a", "instant =1,\"\u001b\ufffd"], []]' \
			".[0].marks[0].time_s - $(head -1 $backend.times) | fabs < 0.001" 'all(metric("gpu_read_bw") != null)'
	done
	[[ $(cut -d, -f3- plain.csv | tr -d '0-9.' | xargs) == gpu_read_bw && $(wc -l <plain.csv) -eq 3 ]]
	python3 -c 'import csv, json, sys; json.dump(list(csv.reader(sys.stdin)), sys.stdout)' <marks.csv >out
	holds 'map(.[3:]) == [["mark_kind", "mark"], ["begin", "a"], ["", ""], ["instant", "\u0027=1,\"\\x1b\\xff"], ["", ""]]'
}

# Under --icount a nanosecond is an instruction.
test_a_mark_costs_little_when_nobody_records() {
	with_program <<-'EOF'
		./marked-program cost:100000 >out
	EOF
	holds '. < 200'
}

run_tests "$@"

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The Perfetto trace, as protoc reads it.
# shellcheck disable=SC2016 # jq's variables
# shellcheck source=tests/cli/game.sh
. "$(dirname "$0")/game.sh"

# decode FILE: its packets as flat JSON objects in packets.json, and in out its events by track.
decode() {
	protoc -I "$TOP/user/report/perfetto" --decode=perfetto.Trace perfetto.proto <"$1" >decoded
	lacks decoded '^ *[0-9]+[: ]'
	jq -Rn '[foreach inputs as $line ({};
			if $line == "packet {" then {} else
				. + ($line | capture("^ *(?<key>[a-z_]+): \"?(?<value>.*?)\"?$") // null |
					if . then {(.key): .value} else {} end) end;
			select($line == "}"))]' decoded >packets.json
	jq 'INDEX(.[] | select(.uuid); .uuid) as $tracks | map(select(.track_uuid)) | group_by(.track_uuid) |
		map({track: $tracks[.[0].track_uuid], events: map({type, name, ns: (.timestamp | tonumber),
			value: ((.double_counter_value // empty | tonumber) // null)})})' packets.json >out
}

# lies_at TRACK FILTER: its events have the times that the filter finds in report.json.
lies_at() {
	holds "[.[] | select(.track | .name == \"$1\" and .description == null) | .events[].ns] | length > 0 and
		sort == $(jq -c "[($2) * 1e9 | round] | sort" report.json)"
}

# matches_csv ARG...: that report's trace has the times and values of its CSV. It leaves both in out.
matches_csv() {
	soctap report "$@" -o series.pftrace
	soctap report "$@" --format csv --time boottime >series.csv
	decode series.pftrace
	jq -Rn '[inputs / ","] | .[0] as $names | .[1:] as $rows | def ns: sub("\\."; "") | tonumber;
		[range(2; $names | length) as $i | {key: $names[$i], value: [
			foreach ($rows[], [$rows[-1][1]]) as $row ([];
				[.[1], ($row[$i] // "" | tonumber? // null)];
				select(. != [null, null]) | [($row[0] | ns), .[1] // 0])]}] | from_entries' series.csv >csv.json
	jq --slurpfile csv csv.json 'map(select(.track.unit_name) | {name: .track.name, unit: .track.unit_name,
		ours: [.events[] | [.ns, .value]], csv: $csv[0][.track.name]})' out >both
	mv both out
	holds "length == $(jq length csv.json)"
	# The CSV has 15 digits.
	jq -r "$JQ_HELPERS"' .[] | .name as $name | [.ours, .csv] | transpose[] | . as [$ours, $csv] |
		select($ours[0] == $csv[0] and ($ours[1] | near($csv[1]; 1e-14)) | not) |
		"\($name), as [ns, value]: \($ours) in the trace, \($csv) in the CSV"' out >differences
	[[ ! -s differences ]] || fail "report $*: $(head differences)"
}

test_values_and_times_are_those_of_the_csv() {
	get_game
	matches_csv game.soctap --every 100ms
	holds 'INDEX(.name) | .gpu_clock.unit == "Hz" and (.cpu_bus_bw.ours | length == 121)'
}

# Windows off the samples' grid cut counters, frames and rails in samples that the diagnosis cuts too.
test_windows_that_cut_samples_have_the_values_of_the_csv() {
	matches_csv "$DATA/captures/hitches.soctap" --every 37ms --from 3ms --to 2s \
		-m gpu_util,gpu_clock,fps,battery_energy
	holds 'length == 4 and all(.ours | length > 50)'
}

test_an_idle_gpu_is_zeros_and_what_has_no_value_says_why() {
	get_game
	soctap report game.soctap --format perfetto --from 10s >game.pftrace
	decode game.pftrace
	jq 'INDEX(.track.name) | map_values(.events)' out >tracks
	mv tracks out
	holds '.cpu_bus_bw | length > 199 and .[1].ns - .[0].ns == 10e6 and .[-1].value == 0' \
		'.gpu_read_bw | map(select(.value == 0)) | length > 25' \
		'."no gpu_read_bw" | (.[0].name | test("protected")) and (.[1].ns - .[0].ns | near(0.3e9; 0.15))' \
		'."no overdraw" | map(.name // empty) | .[0] == "no pixels were shaded"' 'has("frame_time_p95") | not'
}

test_it_names_its_clock_and_marks_and_janks_lie_where_they_were() {
	get_game
	report game.soctap --time boottime
	cp out report.json
	soctap report game.soctap -o game.pftrace
	decode game.pftrace
	lies_at janks '.janks[] | .start_s, .end_s'
	lies_at marks '.marks[] | select(.kind == "instant") | .time_s'
	lies_at regions '.marks[] | select(.kind != "instant") | .time_s'
	holds '[.[] | select(.track.name == "regions") | [.events[].type]] == [range(2) | ["TYPE_SLICE_BEGIN", "TYPE_SLICE_END"]]' \
		'any(.[].events[].name; . == "big jank: fragment-bound")' 'any(.[].events[].name; . // "" | startswith("</script><img"))' \
		'any(.[].track.name; . == "gpu-throttled")' 'all(.[]; [.events[].ns] | . == sort)'
	cp packets.json out
	holds '.[0].primary_trace_clock == "BUILTIN_CLOCK_BOOTTIME" and .[0].sequence_flags == "1"' \
		'.[1].name | test("EMULATED")' 'map(.trusted_packet_sequence_id) | unique | length == 1 and .[0] != "0"' \
		'map(select(.track_uuid) | .timestamp_clock_id) | unique == ["6"]' \
		'reduce .[] as $packet ({known: {}, good: true}; . as $so_far |
			.good = (.good and (any($packet | .track_uuid, .parent_uuid | values; $so_far.known[.] | not) | not)) |
			.known[$packet.uuid // ""] = true) | .good'
	[[ $(sed -n '/^packet/,/^}/{/clock_id: /s/.* //p;/^}/q}' decoded | xargs) == '6 3 5 1' ]]
}

test_a_log_gives_a_trace_with_a_warning() {
	run soctap report "$DATA/perf-stat/interval.txt" -o log.pftrace
	exits 0
	has err 'no clocks, so the trace will not line up'
	decode log.pftrace
	holds 'any(.[]; .track.name == "cpu_bus_bw" and .events[0].value > 0)'
	run script -qec "soctap report '$DATA/perf-stat/interval.txt' --format perfetto" /dev/null
	exits 2
	has out 'binary, and this is a terminal'
}

run_tests "$@"

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# soctap report and soctap list. tests/data/captures/README.md gives the expected figures.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

readonly GAME=$DATA/captures/game-v1.soctap

test_every_oracle_value_agrees_with_arms_library() {
	local expected
	for expected in "$DATA"/oracle/*.expected; do
		report "${expected%.expected}.tsv" -m all
		jq -r '.metrics | to_entries[] | [.key, .value.value] | @tsv' out >actual
		awk -F '\t' 'NR == FNR { actual[$1] = $2; next }
			{ checked++ }
			actual[$1] == "" || (actual[$1] / $2 - 1) ^ 2 > 1e-18 { print; wrong++ }
			END { exit wrong || checked < 80 }' actual "$expected"
	done
}

test_perfdogs_worked_examples() {
	report "$DATA/oracle/perfdog-cycles.tsv" --screen 1080x2340 --fps 60 --gpu-mhz 800
	metric_is cycles_per_screen_pixel 5.27593120186
	metric_is cycles_per_pixel 5.17521197668
	metric_is gpu_util 100
	report "$DATA/oracle/perfdog-overdraw.tsv" --screen 1080x2340 --fps 60
	metric_is screen_overdraw 1.80041152263
	metric_is overdraw 1.76604108704
}

test_what_cannot_be_computed_is_null_with_its_reason() {
	report "$DATA/oracle/perfdog-cycles.tsv" -m gpu_util,screen_overdraw,MaliRTUUtil,MaliALUUtil,cpu_bus_bw
	holds '[.metrics[].value] == [null, null, null, null, null]' \
		'.metrics.gpu_util.why | test("--gpu-mhz")' \
		'.metrics.screen_overdraw.why | test("--screen")' \
		'.metrics.MaliRTUUtil.why == "Mali-G72 has no MaliRTUUtil"' \
		'.metrics.MaliALUUtil.why == "the shader cores were idle"'
	run soctap report "$DATA/oracle/perfdog-cycles.tsv" --format csv -m gpu_util,gpu_read_bw
	[[ $(<out) == $'start_s,end_s,gpu_util,gpu_read_bw\n0,1,,0' ]]
}

test_a_stored_capture_opens_whole() {
	report "$GAME"
	holds '.whole and .emulated and .samples == 400 and .lost == 0' '.gpu.name == "Mali-G715"' \
		'.marks[0].text == "start"'
	# A second of the menu, two of play and one of particles.
	metric_is gpu_read_bw "(0.5e9 + 2 * 2e9 + 4e9) / 4" 0.005
	metric_is cpu_bus_bw "(2.08e9 + 2 * 4.64e9 + 6.72e9) / 4" 0.005
	metric_is overdraw "(1.2 + 2 * 2 + 4) / 4" 0.005
	[[ ! -s err ]]
}

test_the_text_gives_mean_p95_and_peak_only_for_a_series() {
	run soctap report "$GAME"
	has out '^EMULATED' '^metric +mean +p95 +peak' '^gpu_read_bw +2.1[23] GB/s +4.00 GB/s +4.0[01] GB/s'
	run soctap report "$DATA/oracle/g72-mp3.tsv"
	has out '^metric +mean$'
	lacks out EMULATED
}

test_windows_tile_the_span_and_add_up_to_it() {
	report "$GAME" --from 500ms --to 3.2 --every 250ms -m MaliExtBusRdBy
	holds '.duration_s | near(2.7; 1e-9)' '.series | length == 11' \
		'[.series[0].start_s, .series[-1].end_s] == [0.5, 3.2]' \
		'[.series[1:][].start_s] == [.series[:-1][].end_s]' \
		'([.series[] | metric("MaliExtBusRdBy")] | add) == metric("MaliExtBusRdBy")'
}

test_csv_and_json_agree() {
	report "$GAME" --every 1s -m overdraw,cpu_bus_bw
	# From 1.7 on, jq prints 1.0 as it was written, unless it has been calculated with.
	jq -r '.series[] | [.start_s, .end_s, .metrics[].value | . + 0] | @csv' out >expected
	run soctap report "$GAME" --every 1s -m overdraw -m cpu_bus_bw --format csv -o series.csv
	[[ ! -s out && $(head -n 1 series.csv) == start_s,end_s,overdraw,cpu_bus_bw ]]
	[[ $(wc -l <expected) -eq 4 ]]
	tail -n +2 series.csv | diff expected -
}

test_flags_override_what_was_recorded() {
	report "$GAME" --bytes-per-beat 16 --gpu-mhz 1000 -m cpu_bus_bw,gpu_clock
	metric_is cpu_bus_bw 2.26e9 0.005
	metric_is gpu_clock 1e9
}

test_figures_that_the_counts_cannot_bear_have_no_value() {
	report "$DATA/oracle/g72-mp3.tsv" --from 0.2 --to 0.3
	holds '.metrics.overdraw | .value == null and (.why | test("samples are too long"))'
	report "$DATA/oracle/perfdog-cycles.tsv" --gpu-mhz 400
	holds '.metrics.gpu_util | .value == null and (.why | test("more cycles.*check --gpu-mhz"))'
	report "$DATA/tables/negative-count.tsv" -m MaliFragFPKKillQd
	holds '.metrics.MaliFragFPKKillQd | .value == null and (.why | test("negative"))'
}

test_standard_input_reads_like_a_file() {
	report "$GAME"
	mv out expected
	# shellcheck disable=SC2002 # a pipe cannot seek
	cat "$GAME" | report -
	diff expected out
}

test_a_cut_capture_gives_what_is_readable_and_a_warning() {
	head -c $(($(wc -c <"$GAME") / 2)) "$GAME" >cut.soctap
	report cut.soctap
	has err 'warning: cut.soctap is cut short'
	holds '.whole == false and .samples > 100 and .samples < 200'
	cat cut.soctap "$GAME" >joined.soctap
	report joined.soctap
	holds '.whole == false'
	head -c 100 "$GAME" >stub.soctap
	refuses 1 'stub.soctap: it is cut or damaged before its description ends' soctap report stub.soctap
}

test_mistakes_name_their_cause_and_harm_no_file() {
	echo precious >kept
	echo 'Dear diary' >diary
	cp "$GAME" game.soctap
	refuses 1 'diary: .*soctap.*simpleperf' soctap report diary -o kept
	refuses 1 'absent: cannot open it: No such file' soctap report absent -o kept
	refuses 1 'it is a folder' soctap report . -o kept
	refuses 1 'it is a device' soctap report /dev/zero -o kept
	refuses 2 "unknown metric 'gpu_utl'; did you mean gpu_util" soctap report "$GAME" -m gpu_utl -o kept
	refuses 2 'past the end; the capture is 4.00 s long' soctap report "$GAME" --from 5s -o kept
	refuses 2 'later than --from' soctap report "$GAME" --from 2s --to 1s -o kept
	refuses 2 "'soon' is not a time" soctap report "$GAME" --every soon
	refuses 2 'give a longer --every' soctap report "$GAME" --every 1ns
	refuses 2 'not a screen size' soctap report "$GAME" --screen 1080
	refuses 2 "unknown format 'xml'; choose from text, json, csv" soctap report "$GAME" --format xml
	refuses 2 'unknown option --frob' soctap report "$GAME" --frob
	refuses 2 '--from needs a value' soctap report "$GAME" --from
	refuses 2 'in MHz' soctap report "$GAME" --gpu-mhz 800000000
	refuses 2 'game.soctap is a capture' soctap report "$GAME" -o game.soctap
	refuses 2 'overwrite its input' soctap report game.soctap -o ./game.soctap
	refuses 1 'cannot write the report: No space' soctap report "$GAME" -o /dev/full
	refuses 2 "unknown command 'reprot'" soctap reprot
	refuses 1 'a\\x1b\[2J: cannot open' soctap report $'a\e[2J'
	[[ $(<kept) == precious ]]
	cmp game.soctap "$GAME"
}

test_list_shows_meaning_unit_formula_and_counters() {
	run soctap list --gpu g715 gpu_read_bw
	has out '^gpu_read_bw +\[B/s\] +PerfDog: BusRead' 'What the GPU read' \
		'formula: +MaliExtBusRdBy / TIME_SPAN' 'counters: MaliExtBusRdBt'
	run soctap list --gpu Mali-G715 MaliGPUActiveCy
	has out 'formula: +MaliGPUAnyQueueActiveCy'
	run soctap list --gpu G78 MaliGPUActiveCy
	has out 'value 6 of the frontend block'
	run soctap list l3d_cache_wb
	has out 'event=0x2c/, 64 bytes each'
}

test_names_are_found_in_any_case_and_as_perfdog_has_them() {
	run soctap list pixelthroughput
	has out '^cycles_per_pixel' '^cycles_per_screen_pixel'
	run soctap list 'NON FRAGMENT utilization'
	has out '^non_fragment_util'
	report "$GAME" -m busread,MALIFRAGOVERDRAW
	holds '.metrics | keys == ["MaliFragOverdraw", "gpu_read_bw"]'
	refuses 2 'did you mean MaliFragOverdraw' soctap list MaliFragOverdarw
	refuses 2 "no counters for a GPU called 'adreno'; choose from Mali-G71" soctap list --gpu adreno
}

test_every_command_has_help_with_an_example() {
	local command
	soctap --help | awk '/^  [a-z]/ { print $1 }' >commands
	[[ $(wc -l <commands) -ge 4 ]]
	while read -r command; do
		run soctap "$command" --help
		exits 0
		has out "^usage: soctap (--adb )?$command" "^example: soctap (--adb )?$command"
	done <commands
}

test_the_text_answers_first_and_fits_two_screens() {
	run soctap report "$DATA/release-1.0/game.soctap"
	[[ $(wc -l <out) -le 60 && $(wc -L <out) -le 100 ]]
	head -n 10 out | grep -q '^1\. gpu-throttled'
	# The frame of 200 ms fills a window.
	has out '^fps +52.5 fps +40 fps +5 fps +\(p5 and the low\)$'
	sed -n '/^metric  *mean/,/^$/p' out >means
	sed -n '/^metric  *overall/,/^$/p' out >overall
	has overall '^frame_time_max +200 ms$' '^hitches +2 frames$' '^battery_energy +54.4 J$'
	lacks means '^(frame_time_max|hitches|battery_energy) '
	grep -oE '^[0-9]+\. [a-z-]+' out | cut -d' ' -f2 >ranked
	report "$DATA/release-1.0/game.soctap"
	jq -r '.findings[] | select(.parent == null) | .id' out | diff - ranked
}

test_the_text_is_silent_on_what_was_not_asked_for() {
	local log=$DATA/simpleperf/pixel9-counts.txt
	run soctap report "$log"
	lacks out 'no value|judged|gpu_|findings'
	run soctap report "$log" -m cpu_bus_bw,gpu_util
	has out '^no value: the capture has no GPU counters' '^  gpu_util$'
	run soctap report "$log" --full
	has out '^no value: the capture has no GPU counters' 'cpu_read_bw'
	# It has one counter, so it must not read as all clear.
	run soctap report "$DATA/captures/gap.soctap"
	has out '^no rule could be judged'
	lacks out 'no findings|not judged'
	run soctap report "$DATA/captures/gap.soctap" --full
	has out '^not judged'
	# Some checks have a result for this idle GPU, but no rule has. The page says what the text does.
	run soctap report "$DATA/tables/negative-count.tsv"
	has out '^no rule could be judged'
	run soctap report "$DATA/tables/negative-count.tsv" --format html
	has out '"any_judged":false'
}

run_tests "$@"

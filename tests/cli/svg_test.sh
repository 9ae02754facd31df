#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The SVG figure, as an XML parser reads it.
# shellcheck source=tests/cli/game.sh
. "$(dirname "$0")/game.sh"

# xpath EXPRESSION: of figure.svg, with no namespace to name.
xpath() {
	sed 's/ xmlns="[^"]*"//' figure.svg | xmllint --xpath "$1" -
}

test_axes_have_units_and_the_line_lies_at_its_values() {
	get_game
	soctap report game.soctap -m frame_time,gpu_read_bw,gpu_temp -o figure.svg
	[[ $(xpath '//text[@class="unit"]/text()' | xargs) == 'ms GB/s °C' ]]
	[[ $(xpath '//g[@class="panel"][1]/text[@class="time"]/text()' | xargs) == '0 2 4 6 8 10 12' ]]
	[[ $(xpath 'count(//text[.="time (s)"]) + count(//text[starts-with(., "EMULATED")]) + count(//rect[@class="jank"])') == 4 ]]
	[[ $(xpath 'count(//g[@class="panel"][2]/rect[@class="gap"])') -ge 1 ]]

	# The ticks give the scale, on which the line has the scenario's 16.7, 25 and 200 ms.
	local panel='//g[@class="panel"][1]' zero top
	zero=$(xpath "string($panel/text[@class='tick'][.='0']/@y)")
	top=$(xpath "string($panel/text[@class='tick'][.='200']/@y)")
	xpath "string($panel/path[@class='mean']/@d)" | grep -oE 'V[0-9.]+' | tr -d V |
		jq -s "map(200 * (. - $zero) / ($top - $zero) | round) | group_by(.) | sort_by(-length) | map(.[0])" >out
	holds '.[:2] == [17, 25] and max == 200'
}

test_hitches_have_a_row() {
	soctap report "$DATA/captures/hitches.soctap" -m fps -o figure.svg
	# The game freezes twice a second, for 6 s.
	[[ $(xpath 'count(//rect[@class="hitch"])') == 12 && $(xpath 'count(//text[.="hitches"])') == 1 ]]
}

test_awkward_text_stays_text() {
	get_game
	cp game.soctap 'a <b> & "c"'
	soctap report 'a <b> & "c"' --format svg >figure.svg
	xmllint --noout figure.svg
	[[ $(xpath 'string(/svg/title)') == 'a <b> & "c"' ]]
	[[ $(xpath 'string(//rect[@class="mark"][1]/title)') == "$AWKWARD" ]]
	[[ $(xpath 'count(//img | //script | //@onerror)') == 0 ]]
	has figure.svg 'bell\\x07 \\xff'
}

test_logs_give_figures_and_an_empty_one_says_so() {
	local file
	for file in "$DATA"/perf-stat/{plain,interval}.txt "$DATA/oracle/g72-mp3.tsv"; do
		soctap report "$file" -o figure.svg
		[[ $(xpath 'count(//path[@class="mean"])') -gt 0 ]]
		lacks figure.svg 'nan|inf'
	done
	run soctap report "$TOP/docs/examples/naive-h100.soctap" -o figure.svg
	has err 'the figure is empty'
	xmllint --noout figure.svg
}

test_a_name_never_promises_a_format_that_is_not_written() {
	local log=$DATA/perf-stat/interval.txt
	soctap report "$log" -o FIGURE.SVG
	xmllint --noout FIGURE.SVG
	refuses 2 'a.png would not be what its name says; this writes .html, .svg' soctap report "$log" -o a.png
	refuses 2 'this writes .html, .json' soctap diff "$log" "$log" -o a.svg
	refuses 2 'record a capture, and then' soctap record -o a.html
	refuses 2 'record a capture, and then' soctap stat -o a.html
	soctap report "$log" --format text -o a.png
}

run_tests "$@"

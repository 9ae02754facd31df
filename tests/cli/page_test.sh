#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A report's page as a reader uses it, in Chromium. The expected values come from the JSON and text
# reports, from the scenarios in docs/emulation.md, and from the logs themselves.
# shellcheck disable=SC2016,SC2119 # jq's variables; no page here may write to the console
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"
# shellcheck source=tests/cli/browser.sh
. "$(dirname "$0")/browser.sh"

# A loop of the stutter scenario: 60 fps, a frame of 200 ms with overdraw 16, one of 100 ms, and 40 fps.
readonly STUTTER=$DATA/release-1.0/game.soctap
# A game at 120 Hz that freezes for 75 ms twice a second.
readonly HITCHES=$DATA/captures/hitches.soctap
readonly LONG_FRAME='//code[.="janks-fragment-bound"]/../h3/a'
readonly HEADING='texts(".time .label span")[0]'
readonly LEGENDS='Object.fromEntries(all(".key").map(key => [key.children[1].textContent, key.children[2].textContent]))'
readonly STATE="[location.hash, texts('output, .time .label span, .ruler span, .key b'), all('.tools input')[0].checked,
	all('.focus, .cursor').map(each => each.hidden || each.style.cssText)]"
# A legend's text, such as "2.73 GHz", as a number in the unit of the JSON.
readonly NUMBER='def number: capture("^(?<digits>[0-9.,]+) ?(?<prefix>[kMGTW]?)") // null | if . then
	(.digits | gsub(","; "") | tonumber) * {"": 1, k: 1e3, W: 1e3, M: 1e6, G: 1e9, T: 1e12}[.prefix] else . end;'

open_page() {
	soctap report "$@" -o page.html
	visit page.html
}

show_timeline() {
	click '//nav/a[.="Timeline"]'
}

# legends_are_of START END LEAST CAPTURE [OPTION]...: at least LEAST legends give, to their three digits,
# what a report of that time does, and none differs. A total is drawn as a rate.
legends_are_of() {
	report "${@:4}" --from "$1s" --to "$2s"
	page "$LEGENDS" >legends
	page 'all(".chart").filter(chart => chart.querySelector(".track").ariaValueText.endsWith("/s"))
		.flatMap(chart => [...chart.querySelectorAll(".name")].map(name => name.textContent))' >rates
	jq --slurpfile legends legends --slurpfile rates rates "$NUMBER"'. as $report | [$legends[0] | to_entries[] | $report.metrics[.key] as $metric
		| select($metric.value != null) | {key, text: .value, shown: ([.value | number][0]),
			value: ($metric.value / if (.key | IN($rates[0][])) and ($metric.unit | endswith("/s") | not)
				then $report.duration_s else 1 end)}]
		| {count: length, wrong: map(select(.shown == null or (.shown - .value | fabs) > 0.0055 * .value))}' out >compared
	mv compared out
	holds ".count >= $3" '.wrong == []'
}

test_the_legends_give_the_means_of_the_stretch_in_view() {
	local start end
	report "$STUTTER"
	read -r start end < <(jq -r '.janks[0] | "\(.start_s) \(.end_s)"' out)
	open_page "$STUTTER"
	legends_are_of 0 13 30 "$STUTTER"
	click "$LONG_FRAME"
	shows "$LEGENDS" '.frame_time == "200 ms"'
	legends_are_of "$start" "$end" 30 "$STUTTER"
	# Over the long frame and its neighbours, the mean of overdraw's means would be over twice its mean.
	visit 'page.html#view=3,3.6'
	shows "$HEADING" '. == "means of 3.00 – 3.60 s"'
	legends_are_of 3 3.6 30 "$STUTTER"
	press s
	legends_are_of 2.7 3.9 30 "$STUTTER"
	# Here the clock changes, and the frame rate with it.
	visit 'page.html#view=5,9'
	legends_are_of 5 9 30 "$STUTTER"
	page_was_quiet

	# These have totals, and formulas with max(), which no weights could add up.
	open_page "$STUTTER" -m all
	visit 'page.html#view=3,9'
	legends_are_of 3 9 150 "$STUTTER" -m all

	# Most of this time was not counted.
	open_page "$DATA/captures/frozen.soctap"
	visit 'page.html#view=0.5,15.5'
	legends_are_of 0.5 15.5 15 "$DATA/captures/frozen.soctap"
}

test_a_link_reload_and_back_restore_the_view() {
	open_page "$STUTTER"
	show_timeline
	page "$STATE" >whole
	mouse 0.2 down 0.3 0.37 up
	page "$STATE" >dragged
	click '//button[.="+"]'
	press d
	click '//label/input'
	page "$STATE" >moved
	! cmp -s whole dragged || fail "the drag changed nothing"
	! cmp -s dragged moved || fail "the keys changed nothing"

	go refresh
	shows "$STATE" ". == $(<moved)"
	click '//nav/a[.="Metrics"]'
	go refresh
	shows "$STATE" ".[1:] == $(<moved)[1:]"
	shows 'all("#metrics")[0].getBoundingClientRect().top' 'fabs < 2'
	for _ in 1 2 3 4; do
		go back
	done
	shows "$STATE" ". == $(<dragged)"
	go back
	shows "$STATE" ". == $(<whole)"
	visit "page.html$(jq -r '.[0]' moved)"
	shows "$STATE" ". == $(<moved)"
	shows 'all(".head")[0].getBoundingClientRect().top' 'fabs <= 2'

	# A turn of the wheel has many events, and is one step back.
	page '[1, 2, 3].map(() => all(".chart")[0].dispatchEvent(new WheelEvent("wheel",
		{ deltaY: -50, ctrlKey: true, clientX: 700, bubbles: true })))' >/dev/null
	comes_true "location.hash !== $(jq '.[0]' moved)"
	go back
	shows "$STATE" ". == $(<moved)"
	page_was_quiet

	visit 'page.html#view=x,1e999&at=-5&t=9,2&section=none'
	shows "$STATE" ".[1:] == $(<whole)[1:]"
	page_was_quiet
}

test_frames_are_marked_when_near_and_counted_in_a_histogram() {
	report "$STUTTER"
	cp out report.json
	open_page "$STUTTER"
	shows 'all(".lane .frame").length' '. == 0'
	# The scenario has 3.7 s at 40 fps.
	shows 'all(".histogram a").map(bar => bar.title.match(/^(\d+) frames? of (\d+) ms/).slice(1).map(Number))' \
		'map(.[1]) == [17, 25, 100, 200]' '.[1:] | map(.[0]) == [148, 1, 1]' \
		"map(.[0]) | add - $(jq '.metrics.fps.value * .duration_s' report.json) | fabs < 2"
	shows 'all(".histogram a").map(bar => bar.getBoundingClientRect())' \
		'map(.height) | .[0] > .[1] and .[1] > .[2] and .[2] > 5' 'map(.left) | . == unique'
	click '(//div[@class="histogram"]/a)[last()]'
	# The view has 200 ms of frames at 60 fps on either side.
	shows 'all(".lane .frame").map(frame => frame.title.match(/of (.*)/)[1])' \
		'map(select(. != "16.7 ms")) == ["200 ms"]' 'length | . >= 25 and . <= 27'
	shows '[".lane .frame.late", ".lane .jank", ".ruler"].map(each => all(each)[0].getBoundingClientRect())' \
		'(.[0].left - .[1].left | fabs) < 1' '.[0].width / .[2].width | near(1 / 3; 0.01)'
	click '//a[@class="frame late"]/following-sibling::a[2]'
	shows "$LEGENDS" '.frame_time == "16.7 ms"'
	page_was_quiet
}

test_hitches_are_shown_as_janks_are() {
	open_page "$HITCHES"
	shows 'all(".lane .hitch").map(box => box.getBoundingClientRect().left / all(".ruler")[0].clientWidth)' \
		'length == 12' '[range(11) as $i | .[$i + 1] - .[$i] | near(1 / 12; 0.01)] | all'
	shows 'all("#hitches tbody tr").map(row => [...row.cells].slice(1, 3).map(cell => cell.textContent))' \
		'unique == [["75.0 ms", "66.7 ms"]]'
	shows 'all(".histogram a").map(bar => [bar.className, bar.title])' \
		'map(.[0]) == ["", "late"]' '.[1][1] == "12 frames of 75 ms, 12 late"'
	click '//section[@id="hitches"]//a'
	shows "$LEGENDS" '.frame_time == "75.0 ms"'
	page_was_quiet
}

# cursor_agrees: the cursor stands at the heading's time, and the legend has the frame of that time.
cursor_agrees() {
	shows "(([start, end], cursor, ruler) => ({ start, end, frame_time: $LEGENDS.frame_time,
		time: Number($HEADING.match(/^values at (.*) s/)[1]), share: (cursor.left - ruler.left) / ruler.width }))(
		location.hash.match(/view=([^&]*)/)[1].split(',').map(Number), ...['.cursor', '.ruler'].map(each => all(each)[0].getBoundingClientRect()))" \
		'(.start + .share * (.end - .start) - .time | fabs) < (.end - .start) / 200' \
		'.frame_time == if .time > 3.228 and .time < 3.428 then "200 ms" else "16.7 ms" end' "$@"
}

test_the_cursor_and_the_legend_agree_after_a_zoom() {
	soctap report "$STUTTER" -o page.html
	visit 'page.html#view=3,4'
	mouse 0.3
	cursor_agrees '.time | near(3.3; 0.002)'
	press w
	cursor_agrees '.time | near(3.3; 0.002)' '.end - .start | near(0.5; 0.001)'
	# The mouse stays where it is, and so comes to another time.
	press d d
	cursor_agrees '.time | near(3.55; 0.002)'
	page_was_quiet
}

test_values_can_be_read_by_keyboard_and_by_a_tap() {
	soctap report "$STUTTER" -o page.html
	visit 'page.html#view=3.1,3.6'
	page 'all(".key .name")[0].focus()' >/dev/null
	press Tab Right
	cursor_agrees '.time == 3.35'
	press Right
	cursor_agrees '.time | near(3.428 + 0.0083; 0.0005)'
	shows 'document.activeElement.getAttribute("aria-valuetext")' 'test("^values at 3.43.* s: frame_time 16.7 ms$")'
	press Left Enter
	shows "$HEADING" '. == "means of 3.228 – 3.428 s"'
	press Home Escape
	shows "[$HEADING, all('.cursor')[0].hidden]" '. == ["means of 3.228 – 3.428 s", true]'

	use_phone
	visit 'page.html#view=3.1,3.6'
	tap 0.9
	cursor_agrees '.time | near(3.55; 0.002)'
	tap 0.4
	cursor_agrees '.time | near(3.3; 0.002)'
	page "$STATE.slice(1)" >tapped
	comes_true '/at=3\.[23]/.test(location.hash)'
	page_was_quiet
	go refresh
	shows "$STATE.slice(1)" ". == $(<tapped)"
	click '//div[@class="row time"]//button'
	shows "$HEADING" '. == "means of 3.10 – 3.60 s"'
}

test_a_findings_time_and_evidence_are_those_of_the_event() {
	local start end finding='all(".finding").find(each => each.querySelector(".id").textContent === "high-overdraw")'
	report "$STUTTER"
	read -r start end < <(jq -r '.janks[0] | "\(.start_s) \(.end_s)"' out)
	open_page "$STUTTER"
	# The scenario's overdraw is 16 in the long frame. Each of its ends lies within a sample of 20 ms.
	shows "$finding.querySelector('.evidence').textContent.match(/^overdraw ([0-9.]+)/)[1]" 'tonumber | near(16; 0.15)'
	shows "$finding.querySelector('.picked').textContent.match(/[0-9.]+/g).map(Number)" \
		"(.[0] - $start | fabs) <= 0.021 and (.[1] - $end | fabs) <= 0.021"
	click '//code[.="high-overdraw"]/../h3/a'
	shows "$LEGENDS.overdraw" 'tonumber | near(16; 0.15)'
}

# The generator's game has two hitches a second. From 60 s it is throttled for the first 2 s of every 5.
test_an_hour_shows_every_stretch_and_frame_within_10_mb() {
	local finding='//code[.="gpu-throttled"]/ancestor::div[@class="finding"]'
	local row='all(".finding").find(each => each.querySelector(".id").textContent === "gpu-throttled")'
	local times='map(link => link.hash.slice(3).split(",").map(Number))'
	MAKEFLAGS='' flock "$TOP/build/lock" make -s -C "$TOP" build/generate-session
	"$TOP/build/generate-session" 1h >hour.soctap
	"$TOP/build/soctap" report hour.soctap -o page.html
	[[ $(wc -c <page.html) -lt 10000000 ]]
	visit page.html
	shows "[...$row.querySelectorAll('.picked a')].$times" '[first, last | map(round)] == [[60, 62], [3595, 3597]]'
	shows "[...$row.querySelectorAll('.strip a')].$times" 'length <= 150' \
		'. as $boxes | all(range(61; 3600; 5); . as $time | any($boxes[]; .[0] < $time and $time < .[1]))'
	click "$finding//summary"
	shows "[...$row.querySelectorAll('.stretches a')].$times" 'map(map(round)) == [range(60; 3600; 5) | [., . + 2]]'
	shows "$row.offsetHeight" '. < 300'
	click "$finding//div[@class='stretches']/a[500]"
	shows "[$HEADING, $LEGENDS.gpu_throttle]" '.[0] | test("^means of 255[45][.0-9]* – 255[67]")' '.[1] == "50.0 %"'
	shows 'all(".histogram a.late").map(bar => bar.title)' '. == ["7,200 frames of 75 ms, 7,200 late"]'

	# The table of hitches has room for 2,000, and the timeline has them all.
	page 'location.hash = "view=3596,3599"' >/dev/null
	shows 'all(".lane .hitch").length' '. == 6'
	page 'location.hash = "view=3599,3600"' >/dev/null
	shows '[".lane .frame.late", ".lane .frame"].map(each => all(each).length)' '.[0] == 2' '.[1] | near(104; 0.02)'
	page_was_quiet
}

test_a_phone_shows_whole_words_in_the_menu_and_every_cell() {
	local example=("$TOP"/docs/examples/naive{-h100.soctap,.json}) file
	run soctap report "$STUTTER" --budget 'p95(gpu_read_bw)+p95(gpu_write_bw)<1GB/s' -o report.html
	exits 3
	soctap diff "$STUTTER" "$DATA/captures/game-v1.soctap" -o diff.html
	soctap compare "${example[@]}" -o compare.html
	use_phone
	for file in {report,diff,compare}.html; do
		visit "$file"
		page 'all("details").forEach(each => each.open = true)' >/dev/null
		shows 'all("nav a").map(link => link.getBoundingClientRect())' 'all(.height < 25 and .right <= 390)'
		shows 'all("td").filter(cell => cell.textContent).map(cell => [cell.getBoundingClientRect(), cell.scrollWidth])' \
			'all(.[0].width > 0 and .[0].left + .[1] <= 390)'
		shows 'all("td.number").map(cell => getComputedStyle(cell, "::before").content)' 'all(test("^\"."))'
		shows 'document.documentElement.scrollWidth' '. == 390'
		page_was_quiet
	done
}

test_a_log_of_one_total_shows_its_values_and_no_all_clear() {
	# The log has 400 million beats of 32 bytes in 2 s.
	open_page "$DATA/simpleperf/plain.txt"
	shows 'texts("h2")' '. == ["Metrics", "Findings", "Sources"]'
	shows 'texts("#metrics td").slice(0, 2)' '. == ["cpu_bus_bw", "6.40 GB/s"]'
	shows 'all("canvas").length' '. == 0'
	shows 'all("#findings")[0].innerText' 'test("No rule could be judged")' 'test("no GPU counters")' 'test("held") | not'
	page_was_quiet
	# A table of the GPU's counts is one total too, and can be judged.
	open_page "$DATA/oracle/g715-mp7.tsv"
	shows 'texts("h2")' '. == ["Metrics", "Findings", "Sources"]'
	shows 'all("#findings")[0].innerText' 'test("No rule could be judged") | not'
	shows 'all("#findings a").length' '. == 0'
}

test_every_name_leads_to_its_meaning_and_advice_is_in_sight() {
	local meaning
	report "$STUTTER"
	cp out report.json
	open_page "$STUTTER"
	shows 'all("#findings")[0].innerText' "[$(jq '[.findings[].advice[]]' report.json)[] as \$advice | contains(\$advice)] | all"
	shows 'texts(".finding .name")' "$(jq '[.findings[].checks[].metric, .janks[0].rules[]]' report.json) - . == []"
	shows 'all(".key").map(key => key.querySelector(".name")?.title)' 'all(length > 20)'
	shows 'Object.fromEntries(all("#metrics tbody tr").map(row => [...row.cells].map(cell => cell.textContent)))' \
		'.battery_energy | endswith(" J in all")' '.battery_power | endswith("W")'

	click '//p[@class="evidence"]/button[.="opaque_share"]'
	click '//div[@class="meaning"]//button[.="MaliFragOpaqueQdRate"]'
	click '//div[@class="meaning"]//button[.="MaliFragOpaqueQd"]'
	meaning=$(awk -F '\t' '$1 == "MaliFragOpaqueQd" { print $NF }' "$TOP/user/metrics/tables/meanings.tsv")
	shows 'all(".meaning").map(each => each.innerText)' 'length == 3' '.[0] | test("can hide others")' \
		".[2] | endswith(\"${meaning:?}\")"
	shows 'all(".meanings")[0].getBoundingClientRect().bottom - innerHeight' '. <= 0'
	press Escape
	shows '[all(".meanings").length, document.activeElement.textContent]' '. == [0, "opaque_share"]'
	page_was_quiet

	# With their names taken out, all formulas are left with no word but the language's own.
	open_page "$STUTTER" -m all
	shows 'all("#metrics details code").map(code => [...code.childNodes].filter(node => node instanceof Text).map(node => node.data).join(" "))' \
		'length > 100' '[.[] | scan("[A-Za-z_]+")] - ["min", "max", "either"] == []'
}

# ranked OPTION...: the findings that the text report of $capture numbers, and the causes that it lists in full.
ranked() {
	soctap report "$capture" "$@" >text
	sed -nE 's/^ *([0-9]+\.|cause:) ([a-z0-9-]+) .*/\2/p' text | jq -R . | jq -s .
}

test_the_page_ranks_findings_as_the_text_does() {
	local capture short full
	for capture in "$STUTTER" "$HITCHES"; do
		short=$(ranked)
		full=$(ranked --full)
		open_page "$capture"
		shows 'texts(".finding:not(.cause) .id")' 'length > 1' ". == $short"
		shows 'texts(".finding .id")' ". == $full"
	done
}

test_the_comparisons_page_shows_the_costly_lines() {
	local example=("$TOP"/docs/examples/naive{-h100.soctap,.json}) line
	line=$(grep -n -m 1 'sum += weights' "$TOP/docs/examples/matvec.cl" | cut -d : -f 1)
	soctap compare "${example[@]}" -o page.html
	visit page.html
	# The kernel does little but load the two operands of that line.
	shows 'texts("#costly-lines tbody tr:first-child td")' ".[0] == \"matvec.cl:$line\"" \
		'.[1] | rtrimstr(" %") | tonumber > 90' '.[3] == "sum += weights[row * columns + i] * in[i];"'
	page_was_quiet
}

run_tests "$@"

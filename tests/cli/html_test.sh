#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The HTML pages, in a headless Chromium with no network.
# shellcheck source=tests/cli/game.sh
. "$(dirname "$0")/game.sh"
# shellcheck source=tests/cli/browser.sh
. "$(dirname "$0")/browser.sh"

# Of the chart with that title: from its pixels, the strong or any ink's top in each column, from 0 to 1.
readonly INK='((title, least) => {
	const chart = all(".chart").find(each => each.querySelector("h3").textContent.startsWith(title));
	const canvas = chart.querySelector("canvas"), { width, height } = canvas;
	const copy = new OffscreenCanvas(width, height).getContext("2d");
	copy.drawImage(canvas, 0, 0);
	const pixels = copy.getImageData(0, 0, width, height).data;
	/* The faint line of the highs is opaque where it lies on a grid line, but it is still pale. */
	const isInk = at => pixels[at + 3] >= least && pixels[at + 2] - pixels[at] > (least < 200 ? 60 : 130);
	return [...Array(width).keys()].map(x => {
		const y = [...Array(height).keys()].find(y => isInk(4 * (y * width + x)));
		return y === undefined ? null : 1 - y / height;
	});
})'
readonly VIEW='texts("output")[0].match(/[0-9.]+/g).slice(0, 2).map(Number)'
# Of the middle four fifths, which leaves out a stray pixel.
readonly SPREAD='sort | .[length * 0.9 | floor] - .[length * 0.1 | floor]'

open_game() {
	get_game
	soctap report game.soctap -o game.html "$@"
	visit game.html
}

view_is() {
	shows "$VIEW" "(.[0] - ($1) | fabs) <= $3 and (.[1] - ($2) | fabs) <= $3"
}

show_timeline() {
	click '//nav/a[.="Timeline"]'
}

test_the_page_stands_alone_with_its_findings_first() {
	open_game --budget 'fps>30'
	report game.soctap
	cp out report.json
	shows 'texts("h2")' '. == ["Findings", "Budgets", "Frames", "Timeline", "Metrics", "Janks", "Hitches", "Regions", "Sources"]'
	shows 'texts(".finding .id")' "sort == $(jq '[.findings[].id] | sort' report.json)"
	shows 'texts(".notice")' '.[0] | test("^EMULATED")'
	shows 'Object.fromEntries(all("#metrics tbody tr").map(row => [...row.cells].map(cell => cell.textContent)).map(row => [row[0], row]))' \
		"$(jq '.metrics | keys' report.json) - keys == []" '.frame_time_max[1] == "200 ms"' '.big_janks[1] == "1 frame"' \
		'.memory_clock[1] == "2.73 GHz"' '[.[] | select(length == 5) | .[4] | length > 20] | all' \
		'.gpu_bytes_per_frame[4] | test("each frame.*gpu_read_bw")'
	shows 'all(".lane").map(lane => [lane.firstChild.textContent, lane.querySelectorAll("a").length])' \
		'map(.[0]) == ["frames", "janks", "hitches", "findings", "regions", "marks", "gaps"]' '.[1][1] == 2 and .[4][1] == 2'
	# It begins after 11.3 s of sleeps, and the tenth of a second that the commands between them take.
	shows 'all(".lane .gap").map(gap => gap.title)' 'any(test("^mali: .*protected.*\n11\\.[2-4]"))'
	page_was_quiet
}

test_a_finding_leads_to_its_time_where_the_charts_show_it() {
	open_game
	report game.soctap
	local start end
	read -r start end < <(jq -r '.janks[0] | "\(.start_s) \(.end_s)"' out)
	click '//code[.="janks-fragment-bound"]/../h3/a'
	view_is "$start - 0.2" "$end + 0.2" 0.01
	shows '[all(".head")[0].getBoundingClientRect().top, all(".focus")[0].hidden]' '(.[0] | fabs) <= 2 and (.[1] | not)'
	# The jank is the middle third, in its lane and in the chart alike.
	shows "$INK('Frame time', 200)" '(.[length * 0.35 | floor : length * 0.65 | floor] | min > 0.9)' \
		'.[:length * 0.31 | floor] + .[length * 0.69 | floor:] | max < 0.2'
	shows '[".lane .jank", ".chart canvas"].map(each => all(each)[0].getBoundingClientRect())' \
		'(.[0].left - .[1].left) / .[1].width | near(1 / 3; 0.01)'
	mouse 0.5
	shows 'texts(".key")' '["frame_time200 ms", "overdraw16.0"] - . == []'

	click '//button[.="All"]'
	view_is 0 12 0.1
	click '//code[.="janks-fragment-bound"]/../h3/a'
	view_is "$start - 0.2" "$end + 0.2" 0.01
	go back
	view_is 0 12 0.1
	page_was_quiet
	visit 'game.html#t=8,9'
	view_is 7.5 9.5 0.05
}

test_dragging_and_the_buttons_zoom_all_charts_together() {
	open_game
	show_timeline
	shows "$INK('GPU utilisation', 200)" ".[:length / 5 | floor] | $SPREAD < 0.05" '.[length / 10 | floor] | near(0.7; 0.05)'
	mouse 0.25 down 0.4 0.5 up
	view_is 3 6 0.05
	click '//button[.="+"]'
	view_is 3.75 5.25 0.05
	click '//button[.="›"]'
	view_is 4.125 5.625 0.05
	mouse 0.1 down 0.15 0.2 up
	view_is 4.275 4.425 0.01
	# Close up, the GPU's rest in each frame shows.
	shows "$INK('GPU utilisation', 200)" "$SPREAD > 0.2"
	mouse 0.5 down up down up
	view_is 0 12 0.1
	page_was_quiet
}

test_it_is_light_or_dark_as_the_system_is_until_the_switch_is_used() {
	local paper='getComputedStyle(document.body).backgroundColor.match(/\d+/g).map(Number)'
	local drawing='all(".chart canvas")[0].toDataURL()'
	open_game
	shows "$paper" 'min > 200'
	page "$drawing" >light
	devtools Emulation.setEmulatedMedia '{"features": [{"name": "prefers-color-scheme", "value": "dark"}]}'
	shows "$paper" 'max < 50'
	page "$drawing" >dark
	! cmp -s light dark || fail "the charts kept their colours"
	click '//button[@id="theme"]'
	shows "$paper" 'min > 200'
	devtools Emulation.setDeviceMetricsOverride '{"width": 400, "height": 800, "deviceScaleFactor": 1, "mobile": false}'
	shows 'document.documentElement.scrollWidth' '. <= 400'
	page_was_quiet
}

test_awkward_text_stays_text() {
	get_game
	local name=${AWKWARD//\//|} quoted
	quoted=$(jq -n --arg text "$AWKWARD" '$text')
	mv game.soctap "$name"
	soctap report "$name" -o game.html
	visit game.html
	shows '[texts("h1")[0], texts(".lane .region")[0], texts("#regions th")[1], all(".lane .mark")[0].title.split("\n")[0]]' \
		"unique == [$quoted]"
	shows 'texts("header .faint")[0]' "startswith($quoted | gsub(\"/\"; \"|\"))"
	shows 'all("img").length' '. == 0'
	page_was_quiet
	mkdir '<'
	cp "$name" '</script>'
	soctap diff '</script>' "$name" -o diff.html
	visit diff.html
	shows 'texts("header .faint")[0]' 'startswith("A: </script> ")'
	page_was_quiet
}

# The noise is at most 1e6 beats in a millisecond, and the spike 3e6: 96 GB/s.
test_an_hour_fits_in_10_mb_and_keeps_a_spike_of_10_ms() {
	"$TOP/build/generate-capture" 1h 2700.003s >hour.soctap
	"$TOP/build/soctap" report hour.soctap -o hour.html
	"$TOP/build/soctap" report hour.soctap -m all -o all.html
	rm hour.soctap
	[[ $(wc -c <hour.html) -lt 10000000 && $(wc -c <all.html) -lt 10000000 ]]
	visit hour.html
	show_timeline
	shows "$INK('CPU and GPU', 60)" '(indices(max)[0] / length | near(0.75; 0.005))' \
		'max > 1.4 * (.[:length * 0.7 | floor] | max)'
	shows 'all(".chart").filter(chart => chart.textContent.startsWith("CPU traffic")).map(chart => chart.querySelector(".scale:last-child").textContent)' \
		'. == ["100 GB/s"]'
	# The counts are random, so some shares pass 100%. Debian 13's dygraphs remarks on points off its axis.
	page_was_quiet 'points out of Y bounds:-5 - 105'
}

test_logs_and_captures_with_little_in_them_give_pages_too() {
	get_game
	head -c 30000 game.soctap >cut.soctap
	local file
	for file in "$DATA"/perf-stat/{plain,interval}.txt "$DATA/oracle/g72-mp3.tsv" \
		"$TOP/docs/examples/naive-h100.soctap" cut.soctap; do
		soctap report "$file" -m all -o page.html
		visit page.html
		shows 'texts("h2")' 'any(. == "Metrics")'
		shows 'document.body.innerText' 'test("NaN|undefined|Infinity") | not'
		page_was_quiet
	done
	shows 'texts(".notice")' 'any(test("cut or damaged"))'
	soctap report game.soctap --from 2s --to 4s --time monotonic --format html >part.html
	visit part.html
	shows "$VIEW" '.[1] - .[0] | near(2; 0.06)' '.[0] > 2.3'
}

test_diff_and_compare_write_pages() {
	get_game
	in_guest --android --icount --scenario game <<<'soctap record -i 10ms -d 12s --app com.example.game'
	run soctap diff game.soctap capture.soctap --format json
	cp out diff.json
	run soctap diff game.soctap capture.soctap -o diff.html --budget 'change(fps)<1'
	exits 3
	visit diff.html
	shows 'texts("#changes td:first-child")' "length > 0 and sort == $(jq '.changed | sort' diff.json)"
	shows 'all(".chart").map(chart => chart.querySelector(".label").textContent)' \
		'any(test("^fpsA52\\.[0-9] fpsB60\\.0 fps$"))'
	shows 'texts("#budgets .bad")' '. == ["broken"]'
	page_was_quiet

	head -c -20 game.soctap >'<b>cut'
	soctap diff capture.soctap --vs "$DATA/captures/game-v1.soctap" '<b>cut' -o runs.html
	visit runs.html
	shows 'texts("header .faint")' 'map(split(" · ")[0]) | .[0] == "A: capture.soctap" and .[2] == "B2: <b>cut"'
	shows 'texts(".notice")' 'any(test("^<b>cut is cut"))'
	page_was_quiet

	local example=("$TOP"/docs/examples/naive{-h100.soctap,.json})
	run soctap compare "${example[@]}" --format json
	cp out compare.json
	soctap compare "${example[@]}" -o compare.html
	visit compare.html
	shows 'texts("#launch tbody tr:first-child td")' \
		".[:3] == $(jq '.rows.time_us | ["time", "\(.predicted, .measured | round) µs"]' compare.json)"
	shows 'texts(".finding .id")' ". == $(jq '[.findings[].id]' compare.json)"
	page_was_quiet
	refuses 2 'would overwrite' soctap diff game.soctap capture.soctap --format html -o game.soctap
}

run_tests "$@"

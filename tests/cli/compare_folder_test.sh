#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# soctap compare on folders like those of soctap kernels, which are written here by hand.
# tests/data/captures/README.md says what their one capture counted.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/cli/browser.sh
source "$(dirname "$0")/browser.sh"

CAPTURES=$DATA/captures INDEX=d/measured/launches.json
COUNTED='capture: "measured/scale.soctap"'
BINARY='manifest: null, has_source: false, why: "clear its cache"'

# folder ITEMS: writes d, with a launch for each of jq's ITEMS, which say how it differs from the usual one.
folder() {
	mkdir -p d/measured
	cp "$CAPTURES"/scale.{cl,json} d
	cp "$CAPTURES/run-v1.soctap" d/measured/scale.soctap
	jq -n '{version: 1, command: ["./app", "a b"], exit_status: 0, emulated: false, launches: [('"$1"') |
		{kernel: "scale", device: "Mali-G715 r0p0", cores: 7, global: [16384], local: [64],
			manifest: "scale.json", capture: null, why: null, has_source: true, count: 10, timed: 5,
			time_us: 50, min_us: 1, max_us: 900, spread_pct: null, mhz: null, core_mhz: null} + . |
		{total_us: (.count * (.time_us // 0))} + .]}' >"$INDEX"
}

# variant NAME FILTER: writes d/NAME.json, as FILTER changes the usual manifest.
variant() {
	jq "$2" d/scale.json >"d/$1.json"
}

compare() {
	run soctap compare --format json "$@"
	exits 0
}

test_launches_and_kernels_are_ranked_by_their_time() {
	local small large
	folder '{count: 60}, {manifest: "large.json", global: [1048576], count: 2, timed: 2, time_us: 1000},
		{kernel: "cached", count: 40, time_us: 100, '"$BINARY"'}, {kernel: "cached", '"$BINARY"'},
		{kernel: "untimed", timed: 0, time_us: null, total_us: null, manifest: null, why: "too many"},
		{kernel: "last", manifest: null}'
	variant large '.global = [1048576] | .args[0].count = 1048576'
	small=$(soctap sim d/scale.json --gpu mali-g715 --format json | jq .time_us)
	large=$(soctap sim d/large.json --gpu mali-g715 --format json | jq .time_us)
	compare d
	holds '[.launches[] | [.kernel, .count, .share_pct]] == [["cached", 40, 40], ["scale", 60, 30],
			["scale", 2, 20], ["cached", 10, 5], ["last", 10, 5], ["untimed", 10, null]]' \
		'[.kernels[] | [.kernel, .distinct, .share_pct]] ==
			[["scale", 2, 50], ["cached", 2, 45], ["last", 1, 5], ["untimed", 1, null]]' \
		".launches[1].rows.time_us | .measured == 50 and (.predicted | near($small; 1e-6))" \
		".kernels[0].error_pct | near(100 * ((60 * $small + 2 * $large) / 5000 - 1); 1e-6)" \
		"([$small / 50, $large / 1000] | map(. - 1 | 100 * fabs)) as [\$a, \$b] |
			(.mean_error_pct | near((\$a + \$b) / 2; 1e-6)) and (.weighted_error_pct | near(0.6 * \$a + 0.4 * \$b; 1e-6))" \
		'.compared_pct == 50 and .emulated == false' '.launches[1].lines[0].line == 4' \
		'.launches[0] | .has_source == false and .advice == null and .rows.time_us.measured == 100'
	run soctap compare d
	has out "^program +./app 'a b'$" '^ 50.0 % +5.00 ms +62 .* scale \(2 distinct\)$' 'scale.cl:4' \
		'^large.json: 20.0 % of the time' 'soctap run MANIFEST -o' '^ +soctap compare d MANIFEST$' \
		'untimed \(never timed\): too many'
	[[ $(grep -c 'clear its cache' out) -eq 1 && ! -s err ]]
}

test_counts_are_the_captures_and_times_the_programs() {
	folder "{$COUNTED, time_us: 500, mhz: 850, core_mhz: 425}, {$COUNTED, time_us: 400},
		{$COUNTED, $BINARY}, {time_us: 9}, {$COUNTED, timed: 0}"
	compare d
	holds '.launches | del(.[3]) | all(.rows | [.cycles, .MaliNonFragWarp, .MaliExtBusRdBy | .measured] == [20000, 1024, 65536])' \
		'[.launches[].rows.time_us.measured] == [500, 400, 50, 9, null]' '.emulated' \
		'[.launches[0, 1].gpu.mhz] == [425, 200]' \
		'.launches[0].rows | .cycles.predicted / .time_us.predicted | near(850; 0.001)' \
		'.launches[3] | .gpu.l2_bytes == 2097152 and .rows.cycles.measured == null and (.advice | test("soctap run"))' \
		'[.launches[0, 1, 4] | [.findings[].id]] == [["profile-rates", "throttling"], ["profile-rates"], ["fewer-accesses"]]'
	mv out all
	compare d/ d/scale.json
	holds "{rows, findings} == $(jq '.launches[0] | {rows, findings}' all)" \
		"keys - $(jq '.launches[2] | keys' all) == []"
	run soctap compare d scale --registers 64
	has out '^EMULATED' "median of 5 of the program's 10 launches" '^  of over 32 registers +1024 '
}

test_a_cold_l2_is_no_finding() {
	folder "{$COUNTED, time_us: 20}"
	echo '{"format": 1, "base": "mali-g715", "values": {
		"l2_stays_warm": {"value": 1, "origin": "measured"}, "dram_gb_per_s": {"value": 1, "origin": "measured"}}}' >warm.json
	compare d/measured/scale.soctap d/scale.json --gpu warm.json
	holds '.findings | any(.id == "cache-misses")'
	compare d scale.json --gpu warm.json
	holds '.findings | all(.id != "cache-misses")'
}

test_one_launchs_trouble_stops_no_other() {
	folder '({manifest: "\("bounds", "syntax", "gone", "sizes", "source", "link").json"}, {launch_sum: 1},
		{manifest: "data.json", '"$COUNTED"'}, {capture: "scale.cl"})'
	sed 's/\*= 2/*= y/' d/scale.cl >d/syntax.cl
	variant bounds '.args[0].count = 16'
	variant syntax '.source = "syntax.cl"'
	variant sizes '.local = [32]'
	variant source '.driver = {device: "Mali-G715 r0p0", source_sum: 1}'
	variant data '.args[0].step = 2'
	ln -s "$CAPTURES/scale.json" d/link.json
	compare d
	[[ ! -s err ]]
	holds '.launches | length == 9 and all(.rows.time_us.measured == 50 and (.share_pct | near(100 / 9; 1e-6)))' \
		'.launches | map(select(.why) | {(.manifest): .why}) | add | length == 8 and ([
			(.["bounds.json"] | test("^scale.cl:4: out of bounds")), (.["gone.json"] | test("No such file")),
			(.["syntax.json"] | test("does not compile: .*:4:.*undeclared identifier")),
			(.["sizes.json"] | test("sizes have changed")), (.["source.json"] | test("source or options have changed")),
			(.["data.json"] | test("sizes or arguments")), (.["scale.json"] | test("arguments have changed")),
			(.["link.json"] | test("leaves the folder"))] | all)' \
		'.launches[] | select(.manifest == "data.json").rows.MaliNonFragWarp.measured == 1024' \
		'.launches[] | select(.why | not) | .rows.time_us.predicted > 0 and (.advice | test("^d/scale.cl: "))'
	refuses 1 'sizes have changed.*--force' soctap compare d sizes.json
	folder '{manifest: "sizes.json"}'
	compare d --force
	holds '.launches[0] | .why == null and (.warning | test("sizes have changed"))'
}

test_each_device_has_its_own_profile_and_one_message() {
	folder '{device: "Other GPU"}, {device: "Other GPU"}'
	refuses 1 'Other GPU, for which no profile is shipped.*soctap calibrate' soctap compare d
	refuses 1 'another GPU, Other GPU, .*--force' soctap compare d --gpu h100
	compare d --gpu h100 --force --gpu-mhz 500
	[[ $(wc -l <err) -eq 1 ]]
	holds '.devices[0].forced' '.launches | all(.gpu | .profile == "h100" and .cores == 7 and .mhz == 500)' \
		'.launches | all(.advice == null)'
	folder '{device: "Other GPU"}, {device: "Other GPU"}, {count: 99}'
	run soctap compare d
	has out '^gpu +Mali-G715, with the profile mali-g715' '^gpu +Other GPU, not simulated' 'scale \(1 of 3 distinct\)'
	[[ $(grep -c 'soctap calibrate' out) -eq 1 ]]
}

test_what_is_no_such_folder_is_refused() {
	local change message
	mkdir d
	refuses 1 'd has no measured/launches.json.*soctap kernels' soctap compare d
	folder '{}'
	refuses 2 'leave out --region' soctap compare d --launches 2
	refuses 2 '--registers is for one launch' soctap compare d --registers 32
	refuses 2 'overwrite its input' soctap compare d -o d/scale.json
	refuses 1 'x.json is none of the manifests' soctap compare d x.json
	mv "$INDEX" good
	while IFS=';' read -r change message; do
		jq "$change" good >"$INDEX"
		refuses 1 "launches.json: .*$message" soctap compare d
	done <<-'EOF'
		[.];soctap kernels did not write it
		.version = 2;version 2.*upgrade
		.launches[0].manifest = "a/../../d/scale.json";launches\[0\].manifest: .*inside the folder
		.launches[0].capture = "/scale.soctap";capture: .*inside the folder
		.launches[0].time_us = null;time_us: missing
		.launches[0].total_us = -1;total_us: expected a number from 0
		.launches[0].timed = 11;timed: expected a whole number from 0 to 10
		.launches = [range(16385)];0 to 16384 items
	EOF
	head -c 99 good >"$INDEX"
	refuses 1 'line [0-9]+: not valid JSON' soctap compare d
	folder empty
	run soctap compare d
	has out 'launched no kernel'
}

test_many_launches_fit_two_screens_and_names_stay_text() {
	folder 'range(120) | {kernel: "k\(. % 40)\u001b[2J", manifest: null, why: "\(.)\u001b[2J", count: (200 - .)}'
	run soctap compare d
	has out 'k0\\x1b\[2J \(3 distinct\)' ' 20 more kernels$' '117 more distinct launches'
	lacks out $'\e'
	[[ $(wc -l <out) -le 50 ]]
}

test_the_page_opens_each_launch_by_keyboard_on_a_phone() {
	needs_guest
	folder "{$COUNTED, count: 1000},"'(range(60) | {kernel: "</script><img src=x>", manifest: null, why: "<i>why"})'
	soctap compare d -o page.html
	use_phone
	visit page.html
	shows 'texts("#kernels tbody td:nth-child(-n+2)")' '. == ["scale", "62.5 %", "</script><img src=x>", "37.5 %"]'
	shows 'all("#kernels .bar").map(bar => bar.firstChild.offsetWidth / bar.offsetWidth)' '.[0] | near(0.625; 0.01)'
	shows '[document.title, all(".opener").length]' '.[0] | startswith("EMULATED")' '.[1] == 50'
	page 'all(".opener")[1].focus()' >/dev/null
	press Enter
	shows '[texts(".opened .notice"), all("img, p i").length]' '. == [["Not predicted: <i>why."], 0]'
	click '//*[@id="launches"]//button[.="Show more"]'
	shows 'all(".opener").length' '. == 61'
	page 'all("#kernels button")[0].focus()' >/dev/null
	press Enter Enter
	shows '[texts(".opener"), texts(".opened .id"), texts(".opened td"), document.documentElement.scrollWidth]' \
		'.[0] == ["scale.json"] and .[1] == ["launch-overhead"] and .[3] == 390' \
		'.[2] | index(["warps", "1,024", "1,024"]) > 0 and index("scale.cl:4") > 0'
	press Enter
	shows 'all(".opened").length' '. == 0'
	# shellcheck disable=SC2119 # it expects no message
	page_was_quiet
}

run_tests "$@"

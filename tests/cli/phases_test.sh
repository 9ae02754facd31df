#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The row for each region, the table of phases, and --region. generate_scene.c gives the rates.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

# model TEXT: an idle second, a prefill, 40 tokens of 50 ms with 1 ms between, and idle time again.
model() {
	awk -v text="$1" 'BEGIN {
		print "1000500 0 B|prefill\n1000000 100 E|prefill\n0 0 B|decode"
		for (i = 1; i <= 40; i++)
			printf "0 0 B|" text "\n50000 50 E|%s\n1000 50 -\n", i, sprintf(text, i)
		print "0 0 E|decode\n500000 0 B|blip\n30000 100 E|blip\n500000 0 -"
	}' | "$TOP/build/generate-scene" >model.soctap
}

test_each_token_has_its_bytes_joules_and_time() {
	local text
	for text in 'token%.0s' 'token %d'; do
		model "$text"
		report model.soctap --by region
		holds '[.series[].region[:5]] == ["prefi"] + [range(40) | "token"] + ["decod", "blip"]' \
			'all(.series[2:41][]; .duration_s == 0.05 and (metric("gpu_read_bytes") | near(0.4e9; 1e-6)) and
				(metric("cpu_bus_bytes") | near(0.16e9; 1e-6)))' \
			'all(.series[1:41][].metrics.gpu_energy; (.value | near(0.05; 0.05)) and .estimate)' \
			'.series[0].metrics.gpu_energy | (.value | near(2; 0.02)) and .estimate == null'
		# A short region with nothing like it around has its bytes, but the rails cannot tell its joules.
		holds '.series[-1] | (metric("gpu_read_bytes") | near(0.48e9; 0.02)) and metric("gpu_energy") == null'
	done
	run soctap report model.soctap --by region --format csv
	has out '^start_s,end_s,region,duration_s,.*gpu_energy.*gpu_read_bytes' '^2.0515,2.1015,"token 2",0.05,'
	has err 'got their share'
}

test_text_has_one_table_with_a_column_for_each_phase() {
	model 'token %d'
	run soctap report model.soctap
	has out '^region +prefill +decode +token # +blip$' '^times +1 +1 +40 +1$' \
		'^time each +1.00 s +2.04 s +50.0 ms +30.0 ms$' '^gpu_read_bytes each +16.0 GB +16.3 GB +40[01] MB +47. MB$' \
		'^gpu_energy each +2 J +2.0. J +0.050 J +-$' 'too short to tell from the power rails'
	[[ ! -s err ]]
}

test_wide_characters_and_accents_keep_the_columns_in_line() {
	local text
	for text in '레벨 하나' '第一关的最终首领' $'e\xcc\x81te\xcc\x81'; do
		printf '0 0 B|%s\n100000 50 E|%s\n' "$text" "$text"
	done | "$TOP/build/generate-scene" >wide.soctap
	run soctap report wide.soctap
	# The titles take 9, 16 and 3 of a terminal's columns, and a column of the table at least 11.
	has out $'^region +레벨 하나  第一关的最终首领 {10}e\xcc\x81te\xcc\x81$'
	[[ $(grep '^region ' out | LC_ALL=C.UTF-8 wc -L) -eq $(grep '^time ' out | wc -L) ]]
}

test_a_report_and_its_budgets_keep_to_a_region() {
	model 'token %d'
	report model.soctap --region 'token #' -m gpu_util,gpu_read_bytes,gpu_energy,duration
	holds '.region.count == 40 and (.duration_s | near(2; 1e-9))' '.metrics.gpu_util.peak | near(50; 0.01)'
	metric_is gpu_read_bytes 16e9 0.001
	metric_is gpu_energy 2 0.01
	run soctap report model.soctap --region 'token #' --budget 'duration<51ms' --budget 'gpu_read_bytes<0.41GB' \
		--budget 'gpu_energy<55mJ' --budget 'max(gpu_util)<60'
	exits 0
	run soctap report model.soctap --region 'token #' --budget 'gpu_read_bytes<0.39GB'
	exits 3
	run soctap report model.soctap --region prefill --budget 'gpu_util<60'
	exits 3
	run soctap report model.soctap --region blip --budget 'gpu_energy<1J'
	exits 1
	has err 'too short'
	refuses 1 "no whole region 'tokens'.*'prefill', 'decode'" soctap report model.soctap --region tokens
	refuses 2 'give --from and --to' soctap report model.soctap --region decode --format html
}

test_the_most_of_an_amount_is_that_of_an_occurrence() {
	printf '%s\n' '0 0 B|token' '300000 50 E|token' '9000 0 B|token' '200000 50 E|token' |
		"$TOP/build/generate-scene" >two.soctap
	run soctap report two.soctap --region token --budget 'max(duration)==300ms' --budget 'max(gpu_read_bytes)==2.4GB'
	exits 0
}

test_numbers_join_phases_but_not_names() {
	awk 'BEGIN {
		for (i = 0; i < 100; i++)
			printf "0 0 B|q4 token %d\n5000 50 E|q4 token %d\n0 0 B|q8 token %d\n10000 50 E|q8 token %d\n", i, i, i, i
		print "0 0 B|w 1\n9000 0 B|w 2\n9000 0 E|w 1\n9000 0 E|w 2"
	}' | "$TOP/build/generate-scene" >mixed.soctap
	run soctap report mixed.soctap
	has out '^region +q4 token # +q8 token # +w #$' '^time each +5.00 ms +10.0 ms +18.0 ms$'
	run soctap report mixed.soctap -o page.html
	has page.html '"q8 token #"'
	report mixed.soctap --region 'q# token 7'
	holds '.region.count == 2'
	refuses 1 "'w #' overlap" soctap report mixed.soctap --region 'w #'
}

test_a_region_has_the_same_values_alone_as_among_the_others() {
	report "$DATA/release-1.0/game.soctap"
	mv out all.json
	report "$DATA/release-1.0/game.soctap" --region 'boss fight'
	holds "$(jq '.regions[0].metrics' all.json) as \$all |
		all(.metrics | to_entries[]; \$all[.key].value as \$want | .value.value | near(\$want; 1e-6))" \
		'metric("hitches") == 2 and all(.findings[].when[]; .start_s >= 2.007 and .end_s <= 7.011)'
}

# tokens COUNT: each has a text of its own, and takes 4 ms at a load of its own.
tokens() {
	awk -v count="$1" 'BEGIN {
		for (i = 0; i < count; i++)
			printf "0 0 B|token %d\n4000 %d E|token %d\n", i, i % 100, i
	}' | "$TOP/build/generate-scene" >"$1.soctap"
}

# reports_within KIB COUNT
reports_within() {
	(ulimit -d "$1" && "$TOP/build/soctap" report "$2.soctap" --by region -m gpu_read_bytes -o "$2.csv")
}

test_100000_regions_add_up_in_constant_memory() {
	local kib=512
	tokens 1000
	tokens 100000
	until reports_within $kib 1000; do
		kib=$((kib + 256))
		[[ $kib -lt 32768 ]]
	done
	reports_within $((kib + 256)) 100000
	# The mean load is 49.5% of 16 GB/s, for 400 s.
	[[ $(awk -F, 'NR > 1 { rows++; sum += $5 } END { printf "%d %.0f", rows, sum / 1e6 }' 100000.csv) == '100000 3168000' ]]
}

test_regions_that_never_end_take_no_room_from_the_others() {
	awk 'BEGIN {
		print "0 0 B|all"
		for (i = 0; i < 1000; i++)
			print "0 0 B|leak " i "\n1000 0 B|step\n9000 50 E|step"
		print "0 0 E|all"
	}' | "$TOP/build/generate-scene" >leaks.soctap
	run soctap report leaks.soctap --by region --format csv -m gpu_util
	[[ $(grep -c '"step",0.009,50$' out) -eq 1000 ]]
	has out '^0,10,"all",10,45$'
}

test_the_list_of_marks_is_bounded() {
	awk 'BEGIN { for (i = 0; i < 500; i++) print "1000 0 I|tick" }' | "$TOP/build/generate-scene" >ticks.soctap
	run soctap report ticks.soctap
	has out '^  and 496 more$'
	run soctap report ticks.soctap --full
	[[ $(grep -c ' tick$' out) -eq 500 ]]
}

run_tests "$@"

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Each rule, on counter tables just past its limits and just short of them.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

# One healthy second, in millions, by Arm's names less their "Mali". With 1000 million
# active cycles, ten million are one percent. The clock makes the GPU half busy.
readonly HEALTHY='mhz=2000 GPUActiveCy=1000 GPUAnyQueueActiveCy=1000 GPUIRQActiveCy=10
	FragQueueActiveCy=700 FragQueuedCy=700 MainQueuedCy=700
	NonFragQueueActiveCy=300 VertQueuedCy=300 BinningQueuedCy=300
	FragQueueTask=0.1 MainQueueTask=0.025 FragWarp=12.8 FragThread=204.8
	FragRastQd=100 FragEZSKillQd=20 FragOpaqueQd=64 FragLZSTestQd=2 FragLZSKillQd=1
	GeomVisiblePrim=1 GeomFaceXYPlaneCullPrim=1 GeomFaceCullPrim=1
	GeomPosShadTask=0.5 GeomVarShadTask=0.25 NonFragWarp=0.1875 NonFragActiveCy=30
	CoreActiveCy=1000 EngFMAInstr=500 EngDivergedInstr=10 TexFiltIssueCy=300 TexOutMsg=300
	LSFullRd=200 Var32IssueSlot=100 SCBusLSL2RdBt=4
	ExtBusRdBt=125 SCBusLSExtRdBt=25 SCBusTexExtRdBt=37.5
	ExtBusWrBt=62.5 SCBusLSWBWrBt=10 SCBusTileWrBt=20'
readonly BUSY='mhz=1050'
readonly VERTEX="$BUSY NonFragQueueActiveCy=950 VertQueuedCy=950 BinningQueuedCy=950"
readonly FRAGMENT="$BUSY FragQueueActiveCy=950 FragQueuedCy=950 MainQueuedCy=950"
readonly OVERDRAW='FragWarp=25.6 FragThread=409.6'
readonly READS='ExtBusRdBt=250' WRITES='ExtBusWrBt=125'
readonly COMPUTE='mhz=1150 NonFragQueueActiveCy=1000 CompQueuedCy=1000 NonFragWarp=10
	FragQueueActiveCy=0 FragQueuedCy=0 MainQueuedCy=0 VertQueuedCy=0 BinningQueuedCy=0
	FragQueueTask=0 MainQueueTask=0 FragWarp=0 FragThread=0 GeomPosShadTask=0 GeomVarShadTask=0'

# scene SET NAME=MILLIONS...: writes the table, and sets mhz. A later value wins.
scene() {
	local -A ids=([G78]=0x92020010 [G715]=0xb8a20004 [G725]=0xd8000000)
	mhz=$(grep -oE 'mhz=[0-9]+' <<<"$HEALTHY $*" | tail -n 1 | cut -d= -f2)
	printf '# gpu: Mali-%s\n# gpu_id: %s\n# core_mask: 0x1\n# l2_slices: 1\n' "$1" "${ids[$1]}" >table
	printf '# bus_bytes: 16\n# duration_ns: 1000000000\nblock\tinstance\tindex\tcount\n' >>table
	tr -s ' \t\n' '\n' <<<"$HEALTHY ${*:2}" | awk -F '[\t=]' -v set="$1" '
		NR == FNR { millions["Mali" $1] = $2; next }
		$1 in millions && ($3 == "*" || index("," $3 ",", "," set ",")) {
			printf "%s\t0\t%d\t%.0f\n", $4, $5, millions[$1] * 1e6 / 2 ^ $6
		}' - "$TOP/user/metrics/tables/counters.tsv" >>table
}

# finds SET 'RULE...' CHANGE...: the healthy scene with these changes gives exactly these rules.
finds() {
	local expected
	expected=$(tr ' ' '\n' <<<"$2" | LC_ALL=C sort | xargs)
	echo "on $1 with ${*: -1}"
	scene "$1" "${@:3}"
	report table --gpu-mhz "$mhz"
	holds "[.findings[].rule] | sort | join(\" \") == \"$expected\"" \
		'.findings | any((.checks | length) == 0 or (.advice | length) == 0) | not'
}

# tips RULES 'OTHER RULES' SCENE PAST SHORT [SET]: RULES come and go with one change.
tips() {
	finds "${6:-G78}" "$1 $2" "$3" "$4"
	finds "${6:-G78}" "$2" "$3" "$5"
}

test_a_healthy_scene_has_no_finding_and_every_rule_is_judged() {
	local set
	for set in G78 G715 G725; do
		finds $set ''
		holds '.not_judged == []'
	done
	run soctap report table --gpu-mhz 2000
	has out '^no findings$'
}

test_the_branch_of_waiting_queues() {
	tips D '' '' mhz=1111 mhz=1112
	tips D1 D "$BUSY" GPUIRQActiveCy=30 GPUIRQActiveCy=29
}

test_the_non_fragment_branch() {
	finds G78 N "$BUSY" NonFragQueueActiveCy=900
	finds G78 D "$BUSY" NonFragQueueActiveCy=899
	tips N '' "$VERTEX" mhz=1111 mhz=1112
	tips N1.1 N "$VERTEX" GeomFaceXYPlaneCullPrim=1.9 GeomFaceXYPlaneCullPrim=1.8
	tips N1.1 N "$VERTEX" GeomFaceXYPlaneCullPrim=0.33 GeomFaceXYPlaneCullPrim=0.34
	tips N1.2 N "$VERTEX GeomFaceXYPlaneCullPrim=10" GeomVisiblePrim=10.3 GeomVisiblePrim=10.2
	tips N1.2 N "$VERTEX" GeomSampleCullPrim=0.23 GeomSampleCullPrim=0.22
	tips N2 N "$VERTEX LSFullRd=600" SCBusLSL2RdBt=8.1 SCBusLSL2RdBt=8
	tips N2 N "$VERTEX SCBusLSL2RdBt=10" LSFullRd=510 LSFullRd=490
	tips N3 N "$VERTEX" NonFragActiveCy=61 NonFragActiveCy=60
	tips N3 N "$VERTEX NonFragActiveCy=90" LSFullRd=490 LSFullRd=510
	tips N4 N "$VERTEX" NonFragWarp=0.38 NonFragWarp=0.37
	finds G78 'N N4' "$VERTEX" NonFragWarp=0.5 NonFragActiveCy=900
	tips N4 N "$VERTEX" CompQueuedCy=960 CompQueuedCy=940 G715
	tips N4 N "$VERTEX" CompQueuedCy=960 CompQueuedCy=940 G725
}

test_the_fragment_branch() {
	finds G715 F "$BUSY" FragQueuedCy=950 FragQueueAssignStallCy=50
	finds G715 D "$BUSY" FragQueuedCy=950 FragQueueAssignStallCy=51
	tips F '' "$FRAGMENT" mhz=1111 mhz=1112 G725
	tips 'F1.1 O1' 'F O' "$FRAGMENT $OVERDRAW" FragLZSTestQd=21 FragLZSTestQd=20
	tips 'F1.2 O2' 'F O' "$FRAGMENT $OVERDRAW" FragOpaqueQd=39 FragOpaqueQd=40
	tips F2.1 F "$FRAGMENT" EngFMAInstr=750 EngFMAInstr=749
	tips F2.2 F "$FRAGMENT" TexFiltIssueCy=750 TexFiltIssueCy=749
	tips F2.3 F "$FRAGMENT" LSFullRd=750 LSFullRd=749
	tips F2.3 F "$FRAGMENT" Var32IssueSlot=750 Var32IssueSlot=749
	finds G78 'F F2.2' "$FRAGMENT" EngFMAInstr=800 TexFiltIssueCy=810
}

test_the_overdraw_branch() {
	tips O '' '' FragWarp=16.1 FragWarp=16
	tips O1 O "$OVERDRAW" FragLZSTestQd=21 FragLZSTestQd=20
	tips O1 O "$OVERDRAW" FragLZSKillQd=5.1 FragLZSKillQd=5
	tips O2 O "$OVERDRAW" FragOpaqueQd=39 FragOpaqueQd=40
	tips O2 O "$OVERDRAW" FragOpaqueQd=39 FragOpaqueQd=40 G725
	finds G78 'O O1' "$OVERDRAW" FragOpaqueQd=10 FragLZSTestQd=30
}

test_the_read_branch() {
	tips 'R R3' '' '' ExtBusRdBt=188 ExtBusRdBt=187.5
	tips 'R R3' '' '' ExtBusRdStallCy=101 ExtBusRdStallCy=100
	finds G78 'R R1' "$READS" SCBusLSExtRdBt=76
	finds G78 'R R3' "$READS" SCBusLSExtRdBt=75
	finds G78 'R R2' "$READS" SCBusTexExtRdBt=101
	finds G78 'R R3' "$READS" SCBusTexExtRdBt=100
	tips R3 'R R2' "$READS SCBusTexExtRdBt=150" FragLZSKillQd=5.1 FragLZSKillQd=5
}

test_the_write_branch() {
	tips W '' '' ExtBusWrBt=94 ExtBusWrBt=93.75
	tips W '' '' ExtBusWrStallCy=101 ExtBusWrStallCy=100
	tips W1 W "$WRITES" SCBusLSWBWrBt=38 SCBusLSWBWrBt=37.5
	tips W2 W "$WRITES" GeomSampleCullPrim=0.23 GeomSampleCullPrim=0.22
	tips W2 W "$WRITES" GeomFaceXYPlaneCullPrim=0.33 GeomFaceXYPlaneCullPrim=0.34
	tips W3 W "$WRITES" SCBusTileWrBt=63 SCBusTileWrBt=62.5
}

# names RULE PAST SHORT [SET]: a busy compute load has that limit, or else none, which is C8.
names() {
	finds "${4:-G78}" "$1" "$COMPUTE" "$2"
	finds "${4:-G78}" C8 "$COMPUTE" "$3"
}

test_the_compute_branch() {
	names C1 EngFMAInstr=750 EngFMAInstr=749
	names C2 LSFullRd=750 LSFullRd=749 G715
	names C3 TexFiltIssueCy=750 TexFiltIssueCy=749 G725
	names C4 ExtBusRdStallCy=101 ExtBusRdStallCy=100
	names C4 ExtBusRdBt=438 ExtBusRdBt=437.5
	names C5 EngDivergedInstr=51 EngDivergedInstr=50
	names C6 CoreAllRegsWarp=5.1 CoreAllRegsWarp=5
	names C7 mhz=1251 mhz=1250
	tips C7 '' "$COMPUTE" GPUActiveCy=57.5 GPUActiveCy=57.4
}

test_graphics_advice_is_silent_once_compute_dominates() {
	local both="$COMPUTE $BUSY $WRITES $OVERDRAW FragQueueTask=0.1 EngFMAInstr=1800"
	finds G715 C1 "$both" FragQueuedCy=250
	finds G715 'N N4 O W' "$both" FragQueuedCy=251
}

test_with_no_clock_the_queues_are_judged_as_unconfirmed() {
	scene G78 "$FRAGMENT" "$READS" EngFMAInstr=800
	report table
	holds '[.findings[] | [.rule, .confirmed]] | sort == [["F", false], ["F2.1", false], ["R", true], ["R3", true]]' \
		'.findings[0].evidence | test("unconfirmed.*--gpu-mhz")'
	scene G78
	report table
	holds '.findings == []' '.not_judged | map(.rule) == ["D"] and (.[0].why | test("--gpu-mhz"))'
	run soctap report table --full
	has out '^not judged: .*clock' 'queues-serialised \(D\)'
}

test_a_finding_gives_its_rule_evidence_time_and_advice() {
	scene G78 "$FRAGMENT" "$WRITES" EngFMAInstr=800 EngDivergedInstr=160
	report table --gpu-mhz 1000
	holds '[.findings[].id] == ["fragment-bound", "fragment-arithmetic", "high-write-bandwidth"]' \
		'.findings[1] | .rule == "F2.1" and .parent == "fragment-bound" and .held_pct == 100' \
		'.findings[1].when == [{start_s: 0, end_s: 1}]' \
		'.findings[1].checks | map([.metric, .value, .threshold, .origin]) ==
			[["MaliALUUtil", 80, 75, "Arm"], ["MaliALUUtil", 80, 80, null],
			 ["MaliEngDivergedInstrRate", 20, 10, "soctap"]]'
	run soctap report table --gpu-mhz 1000 --full
	has out '^1\. fragment-bound \(rule F\)' '^2\. high-write' 'cause: fragment-arithmetic' \
		"MaliALUUtil 80.0 % >= 75.0 % \(Arm's limit" 'gpu_write_bw 2.00 GB/s > 1.50 GB/s \(our guess'
}

test_thresholds_change_a_limit() {
	local limit
	scene G78
	for limit in overdraw=1.9 O=1.9 high-overdraw=1.9; do
		report table --threshold $limit
		holds '.findings | map(.rule) == ["O"]' '.findings[0].checks[0] | .threshold == 1.9 and .origin == "user"'
	done
	report table --threshold gpu_read_bw=1.9GB/s --threshold texture_read_share=25%
	holds '.findings | map(.rule) == ["R", "R2"]' '.findings[0].evidence | test("your limit")'
	refuses 2 "no limit 'speed'; soctap list rules" soctap report table --threshold speed=1
	refuses 2 'name one of few_visible, nothing_culled' soctap report table --threshold MaliGeomVisibleRate=1
	refuses 2 "'3%' is not a value in B/s" soctap report table --threshold gpu_read_bw=3%
	refuses 2 'write it like overdraw=3' soctap report table --threshold overdraw
	run soctap list rules
	has out '^texture-reads +\[rule R2, under R\]' 'texture_reads: texture_read_share > 40.0 % \(our guess\)'
}

test_a_log_with_no_gpu_says_that_nothing_was_judged() {
	report "$DATA/perf-stat/plain.txt"
	holds '.findings == []' '.not_judged | map(.rule) | contains(["D", "N", "F", "O", "R", "W"])' \
		'.not_judged | all(.why == "the capture has no GPU counters")'
}

run_tests "$@"

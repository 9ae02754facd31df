#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# soctap compare on counter tables, each of which departs from the prediction in one known way,
# and on stored captures.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd POCL_CACHE_DIR=$TOP/build/pocl-cache
CAPTURES=$DATA/captures EXAMPLES=$TOP/docs/examples

# A kernel that keeps each unit of a G715 somewhat busy.
write_kernel() {
	cat >k.cl <<-'EOF'
		kernel void k(global float *out, global const float *in, read_only image2d_t image)
		{
			int i = get_global_id(0);
			float x = in[i] + read_imagef(image, (int2)(i % 64, 0)).x;
			for (int n = 0; n < 32; n++)
				x = x * x + 0.1f;
			out[i] = x;
		}
	EOF
	echo '{"source": "k.cl", "kernel": "k", "global": [4194304], "local": [64], "args": [
		{"buffer": "float", "count": 4194304}, {"buffer": "float", "count": 4194304},
		{"image": "2d", "size": [64, 1], "format": "float"}]}' >m.json
	soctap sim m.json --gpu mali-g715 --format json |
		jq '.counters + {MaliGPUAnyQueueActiveCy: .cycles}' >predicted
}

# table FILTER: writes t.tsv for a G715 that counted the prediction, as FILTER changes it.
table() {
	printf '# %s\n' 'gpu: Mali-G715' 'gpu_id: 0xb8a20000' 'core_mask: 0x7f' 'l2_slices: 4' \
		'bus_bytes: 32' 'duration_ns: 100000000' >t.tsv
	echo 'block instance index count' >>t.tsv
	jq -r "$1"' | to_entries[] | [.key, (.value | floor)] | @tsv' predicted |
		awk -F '\t' 'FILENAME == "-" { count[$1] = $2; next }
			$1 in count && ($3 == "*" || $3 ~ /G715/) { printf "%s 0 %s %d\n", $4, $5, count[$1] / 2 ^ $6 }' \
			- "$TOP/user/metrics/tables/counters.tsv" >>t.tsv
}

compare() {
	run soctap compare --format json "$@"
	exits 0
}

# suggests ID FILTER [OPTION]...: that comes first for a table changed so.
suggests() {
	table "$2"
	compare t.tsv m.json "${@:3}"
	holds ".findings[0] | .id == \"$1\" and (.evidence | length > 0) and (.advice | length > 0)"
}

test_a_table_that_matches_agrees() {
	write_kernel
	suggests agrees .
	holds '.findings | length == 1' '[.rows | del(.time_us)[].error_pct | fabs] | max < 0.01' \
		'.rows.time_us | .measured == null and .error_pct == null and (.why | test("--gpu-mhz"))' \
		'.rows.MaliNonFragWarp.measured == 4194304 / 16' '.rows.MaliExtBusWrBy.measured == 4 * 4194304'
	suggests profile-rates '.MaliGPUAnyQueueActiveCy *= 2' --gpu-mhz 890
	holds '.rows | [.time_us, .cycles | .error_pct | near(-50; 0.001)] | all'
	run soctap compare - m.json <t.tsv
	has out '^cycles .* -50.0 %$' '^time .* missing' '^warps +262144 +262144 +\+0.0 %  MaliNonFragWarp$' \
		'^1\. No count explains'
}

test_each_difference_is_put_in_words() {
	local slow='.MaliGPUAnyQueueActiveCy *= 2'
	write_kernel
	suggests cache-misses "$slow | .MaliExtBusRdBt *= 3"
	holds '.findings[0].evidence | test("50.3 M external bytes read, against 16.8 M")'
	suggests fewer-misses '.MaliExtBusRdBt /= 3'
	suggests more-writes "$slow | .MaliExtBusWrBt *= 3"
	suggests l1-misses "$slow | .MaliSCBusLSL2RdBt *= 4"
	suggests spills "$slow | .MaliLSFullRd *= 9 | .MaliLSFullWr *= 9"
	suggests more-accesses "$slow | .MaliLSPartRd += 16 * .MaliLSFullRd"
	suggests fewer-accesses '.MaliLSFullRd = 0 | .MaliLSFullWr = 0'
	suggests texture-cost "$slow | .MaliTexFiltIssueCy *= 3"
	suggests more-instructions "$slow | .MaliEngSFUInstr += .MaliEngFMAInstr"
	suggests fewer-instructions '.MaliEngFMAInstr /= 4'
	suggests more-registers "$slow | .MaliCoreAllRegsWarp = .MaliNonFragWarp"
	suggests fewer-registers '.MaliGPUAnyQueueActiveCy /= 2' --registers 64
	suggests foreign-work "$slow | .MaliNonFragWarp *= 1.3 | .MaliExtBusRdBt *= 3"
	holds '.findings | length == 1'
	suggests foreign-work '.MaliFragQueuedCy = .MaliGPUAnyQueueActiveCy / 2'
	suggests other-kernel '.MaliNonFragWarp /= 2'
	suggests several-launches 'map_values(. * 3)'
	suggests agrees 'map_values(. * 3)' --launches 3
}

test_a_counter_that_a_table_leaves_out_is_missing() {
	write_kernel
	suggests unexplained '{MaliNonFragWarp, MaliLSFullRd, MaliLSFullWr, MaliGPUAnyQueueActiveCy} |
		.MaliGPUAnyQueueActiveCy *= 2'
	holds '.rows.MaliExtBusRdBy | .measured == null and .why == "the table has no row for it"' \
		'.rows | .MaliLSIssueCy.measured == .MaliLSFullRd.measured + .MaliLSFullWr.measured' '.findings | length == 1'
}

test_the_largest_difference_is_the_one_worth_most_cycles() {
	write_kernel
	suggests cache-misses '.MaliExtBusRdBt *= 2 | .MaliLSAtomic = 5000 | .MaliEngCVTInstr *= 3'
	holds '[.findings[].id] == ["cache-misses", "more-instructions"]'
}

test_the_gpu_comes_from_the_capture() {
	write_kernel
	table .
	sed -i 's/0x7f/0x505/; s/l2_slices: 4/l2_slices: 2/; s/bus_bytes: 32/bus_bytes: 16/' t.tsv
	compare t.tsv m.json --gpu-mhz 400
	holds '.gpu | .profile == "mali-g715" and .cores == 4 and .l2_bytes == 1048576 and .mhz == 400' \
		'.rows | .MaliExtBusWrBt.predicted == 4 * 4194304 / 16' \
		'.rows | .cycles.predicted / .time_us.predicted | near(400; 0.001)' \
		'.findings | any(.id == "throttling")'
	refuses 1 'another GPU, Mali-G715, and the profile mali-g78 is for Mali-G78' \
		soctap compare t.tsv m.json --gpu mali-g78
	compare t.tsv m.json --gpu h100 --force
	has err 'warning: t.tsv: .*another GPU'
	refuses 1 'Mali-G76, for which no profile is shipped' soctap compare "$DATA/oracle/g76-mp10.tsv" m.json
	echo '{"format": 1, "base": "mali-g72", "gpu": "Mali-G76", "values": {}}' >own.json
	compare "$DATA/oracle/g76-mp10.tsv" "$CAPTURES/scale.json" --gpu own.json
}

# Its README says what the test library was told to count.
test_a_stored_run_opens() {
	compare "$CAPTURES/run-v1.soctap" "$CAPTURES/scale.json"
	holds '.rows | .time_us.measured == 100 and .cycles.measured == 20000' \
		'.rows.MaliExtBusRdBy.measured == 65536' '.emulated'
	run soctap compare "$CAPTURES/run-v1.soctap" "$CAPTURES/scale.json"
	has out '^EMULATED'
	refuses 2 'leave out --region' soctap compare "$CAPTURES/run-v1.soctap" "$CAPTURES/scale.json" --launches 2
	head -c 9000 "$CAPTURES/run-v1.soctap" >short
	refuses 1 'short: it holds no whole launch' soctap compare short "$CAPTURES/scale.json"
}

test_a_capture_of_another_kernel_is_refused() {
	local capture=$CAPTURES/run-v1.soctap
	sed 's/$/\r/' "$CAPTURES/scale.cl" >scale.cl
	jq '.options = "-I ." | .args[0].name = "data"' "$CAPTURES/scale.json" >same.json
	compare "$capture" same.json
	refuses 1 "another kernel, 'scale', than the manifest's 'naive'" \
		soctap compare "$capture" "$EXAMPLES/naive.json"
	for change in '.global = [8192]' '.local = [32]' '.args[0].count = 20000' '.args[0].step = 2'; do
		jq "$change" same.json >m.json
		refuses 1 'another launch.*sizes or arguments' soctap compare "$capture" m.json
	done
	jq '.options = "-DX"' same.json >m.json
	refuses 1 'the source or the options' soctap compare "$capture" m.json
	sed -i 's/\*= 2/*= 3/' scale.cl
	refuses 1 'the source or the options' soctap compare "$capture" same.json
	compare "$capture" same.json --force
}

test_the_example_computes_the_same_and_is_faster() {
	local name
	for name in naive shared-rows; do
		soctap run "$EXAMPLES/$name.json" --repeats 1 --warmup 0 --save "0=$name" >/dev/null
		compare "$EXAMPLES/$name-h100.soctap" "$EXAMPLES/$name.json"
		holds '.findings[0].id == "agrees"'
		mv out "$name.out"
	done
	cmp naive shared-rows
	[[ $(od -An -v -td4 -w4 naive | sort -u | wc -l) -gt 10000 ]]
	jq -s . naive.out shared-rows.out >out
	holds '.[0].bottleneck == "load_store" and .[1].bottleneck == "dram"' \
		'map(.rows.time_us.measured) | .[0] > 10 * .[1]'
}

test_what_cannot_be_compared() {
	write_kernel
	table .
	refuses 2 'name a capture and a manifest' soctap compare t.tsv
	refuses 2 'is a capture; that comes first' soctap compare m.json "$CAPTURES/run-v1.soctap"
	refuses 1 'no GPU counters and no launch' soctap compare "$DATA/perf-stat/plain.txt" m.json
	refuses 1 "no whole region 'x'; soctap mark" soctap compare t.tsv m.json --region x
	refuses 1 'has no sample in that span' soctap compare t.tsv m.json --from 5s
	refuses 2 '--registers takes' soctap compare t.tsv m.json --registers 500
	sed -i 's/in\[i\]/in[i + 64]/' k.cl
	refuses 1 'k.cl:4.*out of bounds' soctap compare t.tsv m.json
	compare t.tsv m.json --ignore-bounds
}

run_tests "$@"

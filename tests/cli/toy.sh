# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# A GPU of round numbers and some kernels for it, on which figures can be worked out by hand.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

readonly MI=1048576

# toy [VALUES]: writes toy.json. VALUES overrides its values.
# shellcheck disable=SC2120 # the tests pass them
toy() {
	jq -n "{cores: 4, clock_mhz: 1000, launch_us: 10, warp_width: 16, schedulers: 2,
		max_threads: 1024, max_groups: 64, max_group_items: 256, default_group_items: 64,
		register_file: 32768, register_step: 32, max_registers: 64, target_registers: 32,
		fma_interval: 1, fma_latency: 4, \"op.fma\": {fma: 1}, counters_cover_one_unit: 0,
		line_bytes: 64, sector_bytes: 64, dram_burst_bytes: 64, bus_bytes: 16,
		l2_bytes: 262144, dram_gb_per_s: 2, dram_mixed_cost: 1, ${1:-}} |
		{format: 1, base: \"mali-g710\", name: \"toy\", checked_against: \"arithmetic\",
		 values: map_values({value: ., origin: \"measured\"})}" >toy.json
}

# manifest ARGS [MORE]: writes m.json for the kernel k in k.cl. MORE overrides its members.
manifest() {
	echo "{\"source\": \"k.cl\", \"kernel\": \"k\", \"global\": [$MI], \"local\": [64], \"args\": [$1]}
		{${2:-}}" | jq -s add >m.json
}

# kernel ARGS [MORE]: the same, with the source on standard input, and the GPU too.
kernel() {
	cat >k.cl
	manifest "$@"
	toy
}

floats() {
	echo "{\"buffer\": \"float\", \"count\": ${1:-$MI}}"
}

# 4 MiB in and 4 MiB out.
# shellcheck disable=SC2120 # some tests pass more members
copy_kernel() {
	kernel "$(floats), $(floats)" "$@" <<-'EOF'
		kernel void k(global const float *from, global float *to)
		{
			to[get_global_id(0)] = from[get_global_id(0)];
		}
	EOF
}

# STEPS times 16 multiply-adds for each work-item, all on line 6.
fma_kernel() {
	kernel "$(floats 64)"', {"type": "float", "value": 0.5}' "\"options\": \"-DSTEPS=1000\", ${1:-\"comment\": \"\"}" <<-'EOF'
		#define TWICE(step) step; step
		kernel void k(global float *to, float m)
		{
			float x = get_local_id(0);
			for (int i = 0; i < STEPS; i++) {
				TWICE(TWICE(TWICE(TWICE(x = fma(x, m, m)))));
			}
			to[get_local_id(0) % 64] = x;
		}
	EOF
}

# sim [OPTION]...: the answer for m.json on the toy, in out. A later --gpu or --format wins.
sim() {
	run soctap sim m.json --gpu toy.json --format json "$@"
	exits 0
}

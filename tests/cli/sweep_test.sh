#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What a sweep may recommend: in soctap sim, and in soctap run on PoCL and on the test library.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd POCL_CACHE_DIR=$TOP/build/pocl-cache

# launch MEMBERS: writes m.json for the kernel k in k.cl.
launch() {
	echo "{\"source\": \"k.cl\", \"kernel\": \"k\", $1}" >m.json
}

# kernel MEMBERS: the same, with the source on standard input.
kernel() {
	cat >k.cl
	launch "$1"
}

# change FILTER: edits m.json.
change() {
	jq "$1" m.json >changed.json
	mv changed.json m.json
}

# gpu VALUES: writes gpu.json, a Mali-G710 with these values.
gpu() {
	jq -n "{format: 1, base: \"mali-g710\", values: {$1} | map_values({value: ., origin: \"guessed\"})}" >gpu.json
}

# sim OPTION...: a later --gpu or --format wins.
sim() {
	run soctap sim m.json --gpu mali-g710 --format json "$@"
	exits 0
}

on_device() {
	run soctap run m.json --gpu mali-g710 --format json --warmup 0 --repeats 3 "$@"
	exits 0
}

# row VARIANT: a jq filter.
row() {
	echo "(.sweep[] | select(.variant == \"$1\"))"
}

# can_win VARIANT...: these, and no others, in the order of their names.
can_win() {
	holds "[.sweep[] | select(.error or .other_work or .may_not_start | not).variant] | sort | join(\",\") == \"$(IFS=, && echo "$*")\""
}

fill_kernel() {
	kernel "$1"', "args": [{"buffer": "int", "count": 65536}]' <<-'EOF'
		kernel void k(global int *to)
		{
			to[(get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) +
			   get_global_id(0)] = 1;
		}
	EOF
}

# Each work-item doubles OUTS of 4096 numbers.
outs_kernel() {
	kernel '"options": "-DOUTS=4", "global": [1024], "local": [64], "args": [
		{"buffer": "int", "count": 4096, "init": "iota"}, {"buffer": "int", "count": 4096}]' <<-'EOF'
		kernel void k(global const int *from, global int *to)
		{
			for (int i = 0; i < OUTS; i++)
				to[get_global_id(0) * OUTS + i] = 2 * from[get_global_id(0) * OUTS + i];
		}
	EOF
}

# An H100's core has 65,536 registers: 64 each for 1,024 work-items, and 128 each for 512.
test_a_group_that_needs_too_many_registers_is_refused() {
	fill_kernel '"global": [65536], "local": [1024]'
	sim --gpu h100 --registers 80 --sweep local=1024,512
	holds '.best == "local=512"' \
		'.sweep[1].error == "groups of 1024 allow 64 registers on h100, and the kernel needs 80"'
	sim --gpu h100 --registers 64 --sweep local=1024
	can_win local=1024
	sim --gpu h100 --registers 80
	holds '.time_us > 0 and any(.notes[]; test("would refuse this launch: groups of 1024"))'
}

# It keeps LIVE numbers in registers.
live_kernel() {
	kernel '"options": "-DLIVE=4", "global": [2048], "local": [1024],
		"args": [{"buffer": "float", "count": 2048}, {"type": "int", "value": 3}]' <<-'EOF'
		#ifdef REQUIRED
		__attribute__((reqd_work_group_size(1024, 1, 1)))
		#endif
		kernel void k(global float *to, int n)
		{
			float x[LIVE], sum = 0;
			#pragma unroll
			for (int i = 0; i < LIVE; i++)
				x[i] = get_global_id(0) + i;
			#pragma nounroll
			while (n--) {
				#pragma unroll
				for (int i = 0; i < LIVE; i++)
					x[i] *= x[(i + 1) % LIVE];
			}
			#pragma unroll
			for (int i = 0; i < LIVE; i++)
				sum += x[i];
			to[get_global_id(0)] = sum;
		}
	EOF
}

test_estimated_registers_must_fit_with_room_to_spare() {
	live_kernel
	sim --gpu h100 --sweep LIVE=80,48,4
	can_win LIVE=4
	holds '.sweep[1].may_not_start | test("groups of 1024 allow 64 registers")' \
		'.sweep[2] | .variant == "LIVE=80" and (.error | test("needs about"))'
	sim --gpu h100 --sweep LIVE=48 --format text
	has out '^No variant can be recommended' ' - .*LIVE=48: may not start: '
	sim --gpu h100 --sweep LIVE=80 --options -DREQUIRED
	can_win LIVE=80
}

# told DEVICE FACTS OPTION: gives m.json this one option, and a driver's facts. gzip ends with the CRC-32.
told() {
	local sum
	sum=$({ tr -d '\n' <k.cl && printf '%s\0' "$3"; } | gzip | tail -c 8 | od -An -tu4 -N4)
	change ".options = \"$3\" | .driver = {device: \"$1\", source_sum: $sum, $2}"
}

test_the_drivers_registers_hold_for_its_gpu_and_its_build() {
	live_kernel
	told 'NVIDIA H100 80GB HBM3' 'registers: 80, private_bytes: 0, max_group: 256' -DLIVE=4
	sim --gpu h100 --sweep local=1024,512
	can_win local=512
	holds 'all(.original, .sweep[0]; .occupancy | .registers == 80 and .registers_from == "driver")' \
		'.sweep[1].error | test("the kernel needs 80")'
	sim --gpu h100 --format text
	has out ' 80 registers \(from the driver\)'
	sim --gpu h100 --sweep LIVE=4,8
	holds 'all(.original, .sweep[]; .occupancy.registers_from == "estimate" and any(.notes[]; test("only one build")))'
	sim --gpu h100 --options -DOTHER
	holds '.occupancy.registers_from == "estimate"' 'any(.notes[]; test("have changed since"))'
	sim --gpu h100 --registers 24
	holds '.occupancy | .registers == 24 and .registers_from == "option"'
	sim --driver "$(jq -c '.driver | .device = "Mali-G610 r0p0" | .registers = 64' m.json)"
	holds '.occupancy | .registers == 64 and .registers_from == "driver"'
	sim
	holds '.occupancy.registers_from == "estimate"' '[.notes[] | select(test("driver"))] == []'
	refuses 2 '--driver: source_sum: missing' soctap sim m.json --gpu h100 --driver '{"device": "a"}'
}

test_a_malis_driver_limits_the_spills_and_the_group() {
	local none='[.notes[] | select(test("spilled"))] == []'
	live_kernel
	told 'Mali-G710 r0p0' 'registers: 32, private_bytes: 0' -DLIVE=80
	sim
	holds "$none"
	told 'Mali-G710 r0p0' 'registers: 64, private_bytes: 400' -DLIVE=80
	sim
	holds 'any(.notes[]; test("spilled to memory: about 100"))'
	told 'Mali-G710 r0p0' 'registers: 32, private_bytes: 400, max_group: 256' -DLIVE=4
	sim --sweep local=256,512
	can_win local=256
	holds ".sweep[0] | $none" '.sweep[1].error | test("driver allows this kernel groups of 256")'
}

test_arrays_that_the_driver_keeps_in_registers_write_nothing_to_the_l2() {
	kernel '"global": [1024], "local": [256], "args": [{"buffer": "int", "count": 1024}]' <<-'EOF'
		kernel void k(global int *to)
		{
			int table[SIZE];
			for (int i = 0; i < SIZE; i++)
				table[i] = to[i];
			to[get_global_id(0)] = table[get_global_id(0) % SIZE];
		}
	EOF
	told 'NVIDIA H100 80GB HBM3' 'private_bytes: 64' -DSIZE=16
	sim --gpu h100
	holds '.bytes.l2_write == 1024 * (4 + 64)'
	told 'NVIDIA H100 80GB HBM3' 'private_bytes: 0' -DSIZE=16
	sim --gpu h100
	holds '.bytes.l2_write == 1024 * 4' 'any(.notes[]; test("arrays in registers"))'
}

test_reads_that_only_a_few_groups_make_are_not_other_work() {
	kernel '"global": [1048576], "local": [64], "args": [
		{"buffer": "int", "count": 1048576, "init": "random", "min": 0, "max": 4000},
		{"buffer": "int", "count": 1048576}, {"buffer": "int", "count": 1048576}]' <<-'EOF'
		kernel void k(global const int *flags, global const int *rare, global int *to)
		{
			to[get_global_id(0)] = flags[get_global_id(0)] ? 0 : rare[get_global_id(0)];
		}
	EOF
	sim --gpu h100 --sweep local
	holds '.sweep | length == 6 and all(.other_work == null)'
}

test_a_private_array_may_take_registers() {
	kernel '"options": "-DSIZE=8", "global": [1024], "local": [1024],
		"args": [{"buffer": "int", "count": 1024, "init": "iota"}]' <<-'EOF'
		kernel void k(global int *to)
		{
			int table[SIZE];
			#pragma nounroll
			for (int i = 0; i < SIZE; i++)
				table[i] = i * i;
			to[get_global_id(0)] = table[to[get_global_id(0)] % SIZE];
		}
	EOF
	sim --gpu h100 --sweep SIZE=8,64
	can_win SIZE=8
	holds '.sweep[1] | .occupancy.registers <= 32 and .may_not_start != null'
}

test_local_memory_follows_the_group_and_must_fit() {
	kernel '"global": [1024], "local": [16], "args": [{"buffer": "int", "count": 1024},
		{"local": "256 * local[0]"}]' <<-'EOF'
		kernel void k(global int *to, local int *rows)
		{
			rows[64 * get_local_id(0) + 63] = 1;
			barrier(CLK_LOCAL_MEM_FENCE);
			to[get_global_id(0)] = rows[63];
		}
	EOF
	sim --sweep local=128,256
	holds '.sweep[0].occupancy.local_bytes == 32768' '.sweep[1].error | test("65536 bytes of local memory")'
	gpu 'local_bytes: 32768, banks: 16, local_reserved_bytes: 1024'
	sim --gpu gpu.json --sweep local=64,128
	holds '.best == "local=64"' '.sweep[1].error | test("needs 33792 bytes .* a core has 32768")'
}

test_the_grid_follows_a_required_size_and_must_divide_by_it() {
	kernel '"options": "-DWG=16", "global": [1024], "local": [16],
		"args": [{"buffer": "int", "count": 1024}]' <<-'EOF'
		__attribute__((reqd_work_group_size(WG, 1, 1))) kernel void k(global int *to)
		{
			if (get_global_id(0) < 1024)
				to[get_global_id(0)] = 1;
		}
	EOF
	sim --sweep WG=32,48
	holds '.sweep[0].local == [32]' '.sweep[1].error == "48 does not divide the global size 1024"'
	sim --sweep local=16,32
	can_win local=16
	change '.global = ["round_up(1024, local[0])"]'
	sim --sweep WG=48
	holds '.best == "WG=48" and .sweep[0].launch == {options: "-UWG -DWG=48", global: [1056], local: [48]}'
}

test_a_variant_that_writes_less_cannot_win_until_the_grid_follows_it() {
	outs_kernel
	sim --sweep OUTS=1,4
	holds '.best == "OUTS=4" and .sweep[1].time_us < .sweep[0].time_us' \
		'.sweep[1].other_work == "it writes 4096 bytes of to, and the original 16384"' \
		'.original.time_us == .sweep[0].time_us'
	sim --sweep OUTS=1,4 --format text
	has out ' 1\.00x .* OUTS=4$' ' - .* OUTS=1: other work: it writes 4096 bytes'
	change '.global = ["4096 / OUTS"] | .local = [1]'
	sim --sweep OUTS=1,3,8
	can_win OUTS=1 OUTS=8
	holds "$(row OUTS=1).groups == 4096" "$(row OUTS=3).other_work | test(\"writes 16380 bytes\")"
	sim --options -DOUTS=2
	holds '.groups == 2048'
}

test_work_is_counted_for_each_buffer_of_a_shared_memory() {
	outs_kernel
	change '.args[].memory = "m" | .args[1].offset = 1024'
	sim --sweep OUTS=1,4
	can_win OUTS=4
	holds '.sweep[1].other_work == "it writes 4096 bytes of to, and the original 16384"'
}

test_a_variant_that_reads_less_of_an_input_cannot_win() {
	kernel '"options": "-DK=512", "global": [64], "local": [16], "args": [
		{"buffer": "float", "count": 512}, {"buffer": "float", "count": 64}]' <<-'EOF'
		kernel void k(global const float *x, global float *y)
		{
			float sum = 0;
			for (int i = 0; i < K; i++)
				sum += x[i];
			y[get_global_id(0)] = sum;
		}
	EOF
	sim --sweep K=256
	holds '.best == null' '.sweep[0].other_work == "it reads across 1024 bytes of x, and the original 2048"'
}

test_an_images_writes_count_too() {
	kernel '"options": "-DROWS=2", "global": [32, 16], "local": [16, 1],
		"args": [{"image": "2d", "size": [32, 32], "format": "float"}]' <<-'EOF'
		kernel void k(write_only image2d_t to)
		{
			for (int i = 0; i < ROWS; i++)
				write_imagef(to, (int2)(get_global_id(0), get_global_id(1) * ROWS + i), 1.0f);
		}
	EOF
	sim --sweep ROWS=1,2
	holds '.best == "ROWS=2"' '.sweep[1].other_work == "it writes 8192 bytes of to, and the original 16384"'
}

test_padding_passes_and_atomics_are_not_other_work() {
	kernel '"options": "-DPASSES=1", "global": ["round_up(1000, local[0])", "round_up(300, local[1])"],
		"local": [8, 4], "args": [{"buffer": "int", "count": "1000 * 300"}, {"buffer": "int", "count": 1}]' <<-'EOF'
		kernel void k(global volatile int *to, global int *groups)
		{
			int x = get_global_id(0), y = get_global_id(1);
			for (int i = 0; i < PASSES && x < 1000 && y < 300; i++)
				to[y * 1000 + x] += 2 / PASSES;
			if (!get_local_id(0) && !get_local_id(1))
				atomic_inc(groups);
		}
	EOF
	sim --sweep local=64x7,16x16 --sweep PASSES=1,2
	holds '.sweep | length == 4 and all(.time_us > 0 and .other_work == null)'
}

test_a_sweep_says_when_it_has_no_original_to_compare_with() {
	outs_kernel
	change 'del(.options)'
	sim --sweep OUTS=1
	has err "the variants' work is not checked"
	holds '.original.error | test("does not compile")'
}

test_the_usual_sizes_have_three_dimensions() {
	fill_kernel '"global": [4, 2, 4]'
	sim --sweep local
	can_win local=2x2x4 local=4x1x4 local=4x2x2 local=4x2x4
	fill_kernel '"global": [1, 1, 128]'
	sim --gpu h100 --sweep local
	holds '[.sweep[].variant] | sort == ["local=1x1x32", "local=1x1x64"]'
	sim --gpu h100 --sweep local=1x1x64,1x1x128
	holds '.sweep[1].error == "a work-group on h100 is at most 64 deep"'
	# The grid has no value for these macros, so none of the 200 variants is compiled.
	change '.global = ["1 + 0 * A", 1, 128] | .options = "-DA=1"'
	refuses 1 'groups of depth 64 and more are left out' \
		soctap sim m.json --gpu mali-g710 --sweep local --sweep "A=$(seq -s, -f x%g 100)"
}

test_run_times_the_best_and_leaves_out_other_work() {
	outs_kernel
	on_device --sweep OUTS=1,4
	holds '.variants == 2 and .ruled_out == 1 and [.sweep[] | [.variant, .status]] == [["OUTS=4", "equal"]]' \
		'all(.original, .sweep[0]; .time_us > 0 and .predicted_us > 0 and .repeats == 3)'
	lacks err .
	change '.global = ["4096 / OUTS"]'
	sim --sweep OUTS=1,2,8
	mv out ranking.json
	run soctap run m.json --ranking ranking.json --best 2 --repeats 3 --format json
	holds "([.sweep[].variant] | sort) == ($(jq -c '[.sweep[:2][].variant] | sort' ranking.json))" \
		'all(.sweep[]; .status == "equal") and .sweep[0].time_us <= .sweep[1].time_us'
}

# Every variant of MODE changes one element of the original's 2, 1e30, NaN, 0 and then 2s.
test_floats_must_be_close_and_integers_equal() {
	kernel '"options": "-DMODE=0", "global": [16], "local": [16], "args": [{"buffer": "float", "count": 16},
		{"buffer": "int", "count": 16}, {"type": "int", "value": "MODE"}]' <<-'EOF'
		kernel void k(global float *f, global int *n, int mode)
		{
			int i = get_global_id(0);
			f[i] = i == 0 ? (mode == 1 ? 2.0001f : mode == 2 ? 2.001f : 2) :
			       i == 1 ? 1e30f : i == 2 ? (mode == 3 ? 0 : NAN) :
			       i == 3 ? (mode == 4 ? 1e-5f : 0) : 2;
			n[i] = -1000000 + (mode == 5 && i == 7);
		}
	EOF
	sim --sweep MODE=1,2,3,4,5
	mv out ranking.json
	on_device --ranking ranking.json
	holds '[.sweep[].status] == ["equal", "equal", "differs", "differs", "differs"]' \
		'[.sweep[:2][].variant] | sort == ["MODE=1", "MODE=4"]' \
		"$(row MODE=2).why | test(\"^args.0.: 1 of 16 elements; .0. is 2.00099.*, not 2$\")" \
		"$(row MODE=5).why == \"args[1]: 1 of 16 elements; [7] is -999999, not -1000000\""
	on_device --ranking ranking.json --tolerance 0.001 --best 2
	holds '[.sweep[].status] == ["equal", "equal"]'
	on_device --ranking ranking.json --tolerance 0 --best 1
	holds '.best == null and .sweep[0].status == "differs"'
}

test_a_variant_that_skips_arithmetic_is_faster_but_cannot_win() {
	kernel '"options": "-DSTEPS=20000", "global": [64], "local": [16], "args": [{"buffer": "uint", "count": 64}]' <<-'EOF'
		kernel void k(global uint *to)
		{
			uint x = get_global_id(0);
			for (int i = 0; i < STEPS; i++)
				x = x * x + i;
			to[get_global_id(0)] = x;
		}
	EOF
	on_device --sweep STEPS=2 --format text
	has out '^best +the original' ' differs +STEPS=2: args\[0\]: 64 of 64 elements'
}

test_a_variant_that_hangs_is_refused() {
	kernel '"options": "-DSTEP=1", "global": [1], "args": [{"buffer": "int", "count": 1}]' <<-'EOF'
		kernel void k(volatile global int *to) { while (*to < 9) *to += STEP; }
	EOF
	sim --sweep STEP=2,3
	jq '.sweep |= sort_by(.variant) | .sweep[0].launch.options = "-USTEP -DSTEP=0"' out >ranking.json
	on_device --ranking ranking.json --best 1
	holds '[.sweep[].status] == ["equal", "refused"]' \
		"$(row STEP=2).why | test(\"did not end within\")"
}

# The test library takes 1 ns for each work-item times the third argument, and 100 us more.
test_the_device_chooses_the_winner_and_a_refused_variant_gives_way() {
	export SOCTAP_OPENCL=$TOP/build/libfake-opencl.so FAKE_CL_ARGUMENTS=3 FAKE_CL_ITEM_NS=1 FAKE_CL_GROUP_ITEMS=64
	kernel '"global": [1024], "local": [16], "args": [{"buffer": "int", "count": 1024},
		{"type": "int", "value": 0}, {"type": "int", "value": "1600 / local[0]"}]' <<-'EOF'
		kernel void k(global int *to, int unused, int rounds) { to[get_global_id(0)] = 1; }
	EOF
	run soctap sim m.json --gpu mali-g715 --format json --sweep local=32,64,128
	jq '.sweep |= sort_by(-.local[0])' out >ranking.json
	run soctap run m.json --ranking ranking.json --best 2 --format json
	holds '.best == "local=64" and .original.time_us == 202.4' \
		'[.sweep[] | [.status, .time_us]] == [["equal", 125.6], ["equal", 151.2], ["refused", null]]' \
		'.sweep[2].why | test("^local: cannot launch groups of 128 .* promises 64")'
	run soctap run m.json --sweep local=64,128
	has out '^best +local=64, which takes 37\.9 % less time than the original$' 'the simulator ruled out 1'
	# Half of the launches are then slower by half, so a gain of a quarter is within their spread.
	FAKE_CL_SLOW_AFTER=18 run soctap run m.json --sweep local=32 --format json
	holds '.best == null and .sweep[0].time_us < .original.time_us'
	jq '.sweep[1].variant = "\u001b[5m"' ranking.json >named.json
	run soctap run m.json --ranking named.json
	has out '^best +\\x1b\[5m,' ' refused +local=128: '
	lacks out $'\e'
}

test_run_warns_when_equal_outputs_show_little() {
	outs_kernel
	change 'del(.args[0].init)'
	on_device --sweep OUTS=4
	has err 'the original changes no buffer'
	# A const buffer is not restored, so each launch of this kernel writes another number.
	kernel '"global": [1], "args": [{"buffer": "int", "count": 1}, {"buffer": "int", "count": 1}]' <<-'EOF'
		kernel void k(global const int *launches, global int *to) { *to = ++*(global int *)launches; }
	EOF
	on_device --sweep local=1
	has err "the original's own output varies between launches: .* is 4, not 3"
}

test_wrong_usage_of_run() {
	outs_kernel
	refuses 2 'go with --sweep' soctap run m.json --best 2
	refuses 2 'not for a sweep' soctap run m.json --sweep local --save 1=out.bin
	refuses 2 '--tolerance takes' soctap run m.json --sweep local --tolerance 2
	refuses 2 'no shipped profile is for .*--gpu' soctap run m.json --sweep local
	refuses 2 '--sweep takes' soctap run m.json --gpu h100 --sweep OUTS=
	refuses 1 'm.json is no ranking' soctap run m.json --ranking m.json
	echo '{"sweep": [{"other_work": null, "may_not_start": null, "launch": {"options": "-o written"}}]}' >ranking.json
	on_device --ranking ranking.json
	holds '.sweep[0] | .status == "refused" and (.why | test("is not allowed"))'
}

run_tests "$@"

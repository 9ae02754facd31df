#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# soctap sim as a user types it. Figures are worked out by hand for a GPU of round numbers,
# so that tuning a shipped profile changes none of them.
# shellcheck source=tests/cli/toy.sh
source "$(dirname "$0")/toy.sh"

export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd POCL_CACHE_DIR=$TOP/build/pocl-cache

# sim_refuses STATUS REGEX [OPTION]...
sim_refuses() {
	refuses "$1" "$2" soctap sim m.json --gpu toy.json "${@:3}"
}

test_a_copy_takes_its_bytes_at_the_bandwidth_of_dram() {
	copy_kernel
	sim
	holds ".time_us | near(10 + 8 * $MI / 2000; 0.1)" '.bottleneck == "dram"' \
		'.utilisation_pct | .dram > 90 and .fma < 1 and all(.[]; . >= 0 and . <= 100)' \
		".bytes | all(.l2_read, .l2_write, .dram_read, .dram_write; near(4 * $MI; 0.05))" \
		'.hit_pct | .l1 == 0 and .l2 < 5 and .texture == null' \
		'.kernel == "k" and .groups == 16384 and .local == [64]' \
		'.invented_data == [] and .notes == []'
	sim --format text
	has out '^kernel +k, in 16384 groups of 64$' '^gpu +toy, 4 cores at 1000 MHz$' \
		'^time +4\.[0-9]{2} ms, simulated \(4[0-9]{6} cycles\), of which the launch is 10\.0 us$' \
		'^bottleneck +dram: the bandwidth of DRAM$' '^busy .*dram (9[0-9]|100) %' \
		'^occupancy +100 %, limited by threads: 64 warps a core' '^cache hits +l1 0 %' \
		'^DRAM +4\.[0-9]{2} MB read, 4\.[0-9]{2} MB written$' \
		'^It has been checked against arithmetic\.$'
	lacks err .
}

# 65536 warps of 16000 instructions share 4 cores of 2 pipes.
test_arithmetic_takes_its_instructions_at_the_rate_of_the_pipes() {
	local cycles=$((65536 * 16000 / 8))
	fma_kernel
	toy 'issue_width: 2'
	sim
	holds ".cycles | near($cycles; 0.1)" '.cycles / .time_us | near(1000; 1e-6)' \
		'.bottleneck == "fma" and .utilisation_pct.fma > 90' \
		'.instructions.fma | near(65536 * 16000; 0.01)' \
		'.lines[0] | .file == "k.cl" and .line == 6 and .pct > 60'
	sim --cores 16 --gpu-mhz 250.5
	holds ".cycles | near($cycles / 4; 0.1)" ".time_us | near($cycles / 4 / 250.5; 0.1)" \
		'.profile | .cores == 16 and .mhz == 250.5'
	sim --format text
	has out '^ +[0-9.]+ % +k\.cl:6 +TWICE\(TWICE.*;$'
}

test_a_faster_clock_does_not_speed_up_dram() {
	copy_kernel
	sim --gpu-mhz 3000
	holds ".time_us | near(10 + 8 * $MI / 2000; 0.1)" ".cycles | near(3 * 8 * $MI / 2; 0.1)"
}

test_data_that_is_read_again_hits_in_the_cache() {
	kernel "$(floats 256), $(floats)" <<-'EOF'
		kernel void k(global const float *table, global float *to)
		{
			float sum = 0;
			for (int i = 0; i < 256; i += 16)
				sum += table[i + get_local_id(0) % 16];
			to[get_global_id(0)] = sum;
		}
	EOF
	sim
	holds '.hit_pct.l1 > 95' ".bytes.dram_read < 0.05 * 4 * $MI"
}

# 32768 registers are enough for 1024 work-items of 32, or 512 of 64.
test_occupancy_names_its_limit() {
	copy_kernel
	sim --registers 32
	holds '.occupancy | .pct == 100 and .limit == "threads" and .groups == 16 and .waves == 256'
	sim --registers 33
	holds '.occupancy | .pct == 50 and .limit == "registers" and .registers == 33 and .warps == 32'
	copy_kernel '"global": [64]'
	sim --cores 1 --format text
	has out 'in 1 group of 64$' ' 1 core at' '^occupancy +6 %, limited by grid' '^bottleneck +launch'
}

# A copy of 4 MiB, whose first ROWS of 1024 also do 300 multiply-adds.
test_bytes_and_instructions_are_counted_where_groups_do_unequal_work() {
	local rows
	kernel "$(floats), $(floats)" '"global": [1024, 1024], "local": [64, 1]' <<-'EOF'
		kernel void k(global const float *from, global float *to)
		{
			size_t i = get_global_id(1) * 1024 + get_global_id(0);
			float x = from[i];
			if (get_global_id(1) < ROWS)
				for (int n = 0; n < 300; n++)
					x = fma(x, x, 1);
			to[i] = x;
		}
	EOF
	for rows in 2 128 512; do
		sim --options "-DROWS=$rows"
		holds ".bytes | all(.dram_read, .dram_write; near(4 * $MI; 0.05))" \
			".instructions.fma | near($rows * 1024 * 300 / 16; 0.1)" \
			".time_us > 8 * $MI / 2000"
	done
}

test_groups_that_move_nothing_are_not_charged_for_the_bytes_of_others() {
	kernel "$(floats), $(floats)" <<-'EOF'
		kernel void k(global const float *from, global float *to)
		{
			if (get_global_id(0) < get_global_size(0) / 4)
				to[get_global_id(0)] = from[get_global_id(0)];
		}
	EOF
	sim
	holds ".bytes.l2_write | near($MI; 0.05)"
	toy 'predicate_size: 14'
	sim
	holds ".bytes.l2_write | near($MI; 0.05)"
}

# 0.999^6905 is the first power below 0.001.
test_a_long_loop_that_breaks_is_not_charged_up_to_its_cap() {
	kernel "$(floats)"', {"type": "int", "value": 10000000}' '"global": [4096], "local": [256]' <<-'EOF'
		kernel void k(global float *to, int cap)
		{
			float x = 1 + to[get_global_id(0)];
			for (int i = 0; i < cap; i++) {
				x *= FACTOR;
				if (x < 1e-3f)
					break;
			}
			to[get_global_id(0)] = x;
		}
	EOF
	sim --options -DFACTOR=0.999f
	holds '.instructions.fma | near(4096 / 16 * 6905; 0.02)' '.notes | any(test("its bound")) | not'
	sim --options -DFACTOR=1.0000001f
	holds '.instructions.fma | near(4096 / 16 * 1e7; 0.02)' '.notes | any(test("k.cl:[46] .* its bound"))'
}

test_what_a_loop_does_now_and_then_is_counted_or_said_to_be_missing() {
	kernel "$(floats)"', {"type": "int", "value": 10000}' '"global": [4096]' <<-'EOF'
		kernel void k(global float *to, int n)
		{
			float x = get_global_id(0);
			for (int i = 0; i < n; i++) {
				x = fma(x, x, 1);
				if (WHEN)
					to[i / 100 * 4096 + get_global_id(0)] = x;
			}
		}
	EOF
	sim --options -DWHEN=i%100==50
	holds '.instructions.load_store | near(4096 / 16 * 100; 0.02)' '.notes == []'
	sim --options -DWHEN=i%125==7
	holds '.instructions.load_store | near(4096 / 16 * 80; 0.02)'
	sim --options -DWHEN=i%256==255
	holds '.instructions.load_store | near(4096 / 16 * 39; 0.02)'
	sim --options -DWHEN=i==1234
	holds '.notes | any(test("Nothing in the sample ran k.cl:7"))'
}

test_an_atomic_that_hands_out_places_is_noted() {
	kernel "$(floats)"', {"buffer": "int", "count": 1}' <<-'EOF'
		kernel void k(global float *to, global int *count)
		{
			int place = atomic_inc(count);
			to[PLACE] = 1;
		}
	EOF
	sim --options -DPLACE=place
	holds '.notes | any(test("the atomic at k.cl:3"))'
	sim --options '-DPLACE=get_global_id(0)'
	holds '.notes == []'
}

test_a_small_array_stays_in_registers_at_any_index() {
	kernel '{"buffer": "int", "count": 1048576, "init": "random", "min": 0, "max": 1000}' <<-'EOF'
		kernel void k(global uint *data)
		{
			uint sums[SIZE] = { 0 }, at = data[get_global_id(0)];
			for (int i = 0; i < 3; i++)
				sums[(at >> i) % SIZE] += at;
			data[get_global_id(0)] = sums[at / 8 % SIZE];
		}
	EOF
	toy 'register_array_words: 6'
	sim --options -DSIZE=6
	holds '.occupancy.private_bytes == 0' ".instructions.load_store == 2 * $MI / 16"
	sim --options -DSIZE=7
	holds '.occupancy.private_bytes == 28' ".instructions.load_store >= (2 + 7) * $MI / 16"
}

test_a_constant_parameter_takes_the_tables_out_of_the_constant_cache() {
	kernel "$(floats 64), $(floats)" <<-'EOF'
		constant float table[4] = { 1, 2, 3, 5 };
		kernel void k(SPACE float *factors, global float *to)
		{
			to[get_global_id(0)] = factors[0] * table[get_local_id(0) % 4];
		}
	EOF
	toy 'constant_cache_bytes: 4096'
	sim --options -DSPACE=global
	holds ".instructions.constant == $MI / 16"
	sim --options -DSPACE=constant
	holds '.instructions.constant == 0'
}

test_a_private_array_is_kept_in_registers_if_its_loops_are_short_enough() {
	kernel "$(floats 4096)"', {"type": "int", "value": 100}' '"global": [64]' <<-'EOF'
		kernel void k(global float *to, int n)
		{
			float sums[40] = { 0 };
			for (int i = 0; i < n; i++)
				for (int j = 0; j < 40; j++)
					sums[j] = fma(sums[j], to[i + j], 1);
			for (int j = 0; j < 40; j++)
				to[64 * j + get_global_id(0)] = sums[j];
		}
	EOF
	toy 'full_unroll_size: 50, array_unroll_size: 50'
	sim
	holds '.occupancy | .private_bytes == 160 and .registers < 40'
	toy 'full_unroll_size: 50, array_unroll_size: 1000'
	sim
	holds '.occupancy | .private_bytes == 0 and .registers > 40'
}

# NVIDIA's driver keeps such an array in registers, even one of 128 floats.
test_a_loop_with_a_branch_in_it_still_keeps_its_array_in_registers() {
	kernel "$(floats 16384)"', {"type": "int", "value": 16}' '"global": [64]' <<-'EOF'
		kernel void k(global float *to, int n)
		{
			int id = get_global_id(0);
			float sums[64] = { 0 };
			for (int s = 0; s < n; s++)
				for (int i = 0; i < 64; i++)
					if (to[s * 64 + i + id] > 0)
						sums[i] += 2 * to[id + i * n + s];
			for (int i = 0; i < 64; i++)
				to[id + i * n] = sums[i];
		}
	EOF
	sim --gpu h100
	holds '.occupancy.private_bytes == 0'
}

test_only_a_kernel_that_outgrows_its_registers_is_said_to_spill() {
	kernel "$(floats 4096)" <<-'EOF'
		kernel void k(global float16 *to)
		{
			float16 x = to[get_local_id(0)];
			for (int i = 0; i < 100; i++)
				x = fma(x, x.s123456789abcdef0, x);
			to[get_local_id(0)] = x;
		}
	EOF
	sim --registers 8
	holds '.notes | any(test("spilled"))'
	sim
	holds '.notes | any(test("spilled")) | not'
}

test_a_mali_has_counters_by_the_names_that_captures_use() {
	local gpu name
	copy_kernel
	sim
	holds '.counters.MaliNonFragWarp == 65536 and .hardware_names.MaliNonFragWarp == "COMPUTE_WARPS"' \
		'.counters | .MaliLSFullRd == 65536 and .MaliLSFullWr == 65536 and .MaliLSPartRd == 0' \
		".counters | all(.MaliExtBusRdBt, .MaliExtBusWrBt, .MaliSCBusLSL2RdBt; near(4 * $MI / 16; 0.05))" \
		".counters.MaliCoreActiveCy | near(4 * 8 * $MI / 2; 0.1)"
	sim --format text
	has out '^ +MaliNonFragWarp +COMPUTE_WARPS +65536$'
	for gpu in g72 g78 g710 g715; do
		sim --gpu "mali-$gpu"
		holds '.counters | length > 15' '.profile.checked_against | length > 0'
		soctap list --gpu "$gpu" >known
		for name in $(jq -r '.counters | keys[]' out); do
			has known "^$name\\b"
		done
	done
	sim --gpu h100
	holds '.counters == null' '.profile.checked_against | test("H100")'
}

test_invented_data_that_steers_is_named() {
	kernel '{"buffer": "int", "count": 64, "init": "random", "min": 0, "max": 63},
		{"buffer": "float", "count": 64, "init": "random", "min": 0, "max": 1}, '"$(floats)" <<-'EOF'
		kernel void k(global const int *order, global const float *from, global float *to)
		{
			int i = order[get_local_id(0)];
			to[get_global_id(0)] = from[i];
		}
	EOF
	sim
	holds '.invented_data == ["order"]'
	sim --format text
	has out 'invented data: order, read at k\.cl:3\. For real data, give it "init": "file"'
	head -c 256 /dev/zero >order.bin
	manifest '{"buffer": "int", "init": "file", "file": "order.bin"}, '"$(floats 64), $(floats)"
	sim
	holds '.invented_data == [] and .notes == []'
}

test_each_malis_predicted_counters_are_ones_that_it_has() {
	local model
	copy_kernel '"global": [64]'
	for model in g57 g72 g78 g610 g615 g710 g715 g720 g725; do
		sim --gpu "mali-$model"
		holds '.counters | length > 15'
		soctap list --full --gpu "$model" | grep -oE 'Mali\w+' >known
		! jq -r '.counters | keys[]' out | grep -vxFf known || fail "a $model has no such counter"
	done
}

# 65,536 warps each do 64 trips.
test_the_profile_says_which_loops_are_unrolled_and_what_their_test_costs() {
	local trips=$((65536 * 64)) rolled='unrolls_only_for_loads: 1'
	kernel "$(floats)"', {"type": "int", "value": 64}' <<-'EOF'
		kernel void k(global float *to, int n)
		{
			float x = get_local_id(0);
			for (int i = 0; i < n; i++)
				x = fma(x, x, x);
			to[get_global_id(0)] = x;
		}
	EOF
	toy "$rolled, branches_on_zero: 0" && sim
	holds ".instructions.cvt | near(3 * $trips; 0.06)"
	toy "$rolled, branches_on_zero: 1" && sim
	holds ".instructions.cvt | near(2 * $trips; 0.08)"
	toy 'unrolls_only_for_loads: 0, unroll_size: 24' && sim
	holds ".instructions.cvt < $trips"
}

test_the_profile_says_whether_products_are_narrowed_to_the_half_that_is_used() {
	kernel "$(floats)"', {"type": "int", "value": 3}' <<-'EOF'
		kernel void k(global int *to, int m)
		{
			long x = get_local_id(0) * m;
			x *= x + m;
			to[get_global_id(0)] = x * (x + m);
		}
	EOF
	toy 'keeps_wide_products: 0, "op.mul64": {mul: 1}' && sim
	holds '.instructions.mul == 0'
	toy 'keeps_wide_products: 1, "op.mul64": {mul: 1}' && sim
	holds '.instructions.mul >= 65536'
}

# 16 sums over 64 trips in 65,536 warps. A pair of halves has one register and one instruction.
test_like_operations_on_single_halves_are_paired_unless_one_needs_the_other() {
	local steps=$((16 * 64 * 65536)) apart
	kernel "$(floats 1024), $(floats)"', {"type": "int", "value": 64}' <<-'EOF'
		kernel void k(global const half16 *from, global half *to, int n)
		{
			half sums[16] = { 0 }, by = get_local_id(0), total = 0;
			for (int i = 0; i < n; i++) {
				half16 row = from[i];
				_Pragma("unroll") for (int j = 0; j < 16; j++)
					sums[SUM] = fma(row[j], by, sums[SUM]);
			}
			_Pragma("unroll") for (int j = 0; j < 16; j++)
				total += sums[j];
			to[get_global_id(0)] = total;
		}
	EOF
	sim --options -DSUM=0
	holds ".instructions.fma | near($steps; 0.04)"
	toy 'packs_narrow_types: 0, target_registers: 16, register_step: 1' && sim --options -DSUM=j
	holds ".instructions.fma | near($steps; 0.04)"
	apart=$(jq .occupancy.registers out)
	toy 'target_registers: 16, register_step: 1' && sim --options -DSUM=j
	holds ".instructions.fma | near($steps / 2; 0.04)" ".occupancy.registers <= $apart - 8"
}

# A warp takes four cycles for 16 bytes a lane, and one to store. 1 Mi work-items are 16,384 warps a core.
test_neighbouring_words_are_one_load_that_takes_a_cycle_for_each() {
	kernel "$(floats 64), $(floats)" <<-'EOF'
		kernel void k(global const float *from, global float *to)
		{
			from += get_group_id(0) % 8 + 1;
			to[get_global_id(0)] = from[0] * from[1] + from[2] * from[3];
		}
	EOF
	sim
	holds '.instructions.load_store == 2 * 65536' \
		'.utilisation_pct.load_store / 100 * .cycles | near(5 * 16384; 0.02)'
}

test_a_profile_is_a_name_or_a_path_and_a_wrong_one_names_the_value() {
	copy_kernel '"global": [64]'
	sim --gpu G715
	holds '.profile.name == "mali-g715"'
	sim --gpu 'Mali-G610 r0p0'
	holds '.profile | .name == "mali-g610" and .cores == 4'
	has err 'mali-g610 covers Mali-G610 r0p0; simulating 4 cores'
	echo '{"format": 1, "base": "h100", "values": {}}' >mine.json
	sim --gpu ./mine.json
	holds '.profile | .name == "mine.json" and (.checked_against | test("^nothing"))'
	sim_refuses 2 "no profile 'mali-g1'; give mali-g57, .*h100, or a file's path" --gpu mali-g1
	sim_refuses 1 'm\.json: format: missing' --gpu m.json
	toy 'cores: 0'
	sim_refuses 1 'toy\.json: values\.cores\.value: expected a whole number from 1 to'
}

test_init_writes_a_manifest_that_simulates_and_runs() {
	mkdir src
	cat >src/k.cl <<-'EOF'
		typedef struct { char bias; float4 gain; } knobs;
		kernel void other(global int *a) { a[get_global_id(0)] = 0; }
		kernel void blur(global const float *from, global float *to, local float *row,
				 int width, knobs set, constant float4 *taps)
		{
			int x = get_global_id(0), y = get_global_id(1);
			row[get_local_id(0)] = from[y * width + x] * SCALE;
			barrier(CLK_LOCAL_MEM_FENCE);
			to[y * width + x] = row[0] * set.gain.y + set.bias + taps[x % 4].x;
		}
	EOF
	toy
	refuses 1 'choose with --kernel among other, blur' soctap sim --init src/k.cl --options -DSCALE=2
	refuses 1 'cannot read none\.cl' soctap sim --init none.cl
	soctap sim --init src/k.cl --kernel blur --options -DSCALE=2 >m.json
	cp m.json out
	holds '[.args[].name] == ["from", "to", "row", "width", "set", "taps"]' '.global | length == 2'
	sim
	holds '.kernel == "blur"'
	run soctap run m.json --warmup 0 --repeats 1 --format json
	exits 0
	holds '.kernel == "blur" and .time_us > 0'
}

# A group of 4 leaves three quarters of its warp idle, and one of 8 half.
test_a_sweep_ranks_work_group_sizes() {
	fma_kernel
	toy 'issue_width: 2'
	sim --sweep local=4,7,16,512,8
	holds '[.sweep[].variant] == ["local=16", "local=8", "local=4", "local=7", "local=512"]' \
		'.sweep[2].time_us / .sweep[0].time_us | near(4; 0.02)' \
		'.sweep[3].error == "7 does not divide the global size 1048576"' \
		'.sweep[4].error == "local: a work-group on toy has at most 256 work-items"'
	sim --sweep local=8,16,7 --format text
	has out '^ +1[0-9]{2} ms +1\.00x +100 % +fma +local=16$' ' 2\.0.x .* local=8$' '^ +refused +local=7: '
	copy_kernel '"global": [96, 2], "local": null'
	sim --sweep local
	holds '[.sweep[].local] | sort == [[8, 2], [16, 1], [16, 2], [32, 1], [32, 2]]'
}

test_a_sweep_ranks_macros_over_those_of_the_manifest() {
	fma_kernel
	sim --sweep STEPS=3000,500
	holds '[.sweep[].variant] == ["STEPS=500", "STEPS=3000"]' \
		'.sweep[1].time_us / .sweep[0].time_us | near(6; 0.02)'
	lacks err .
	sim --sweep STEPS=32,16 --sweep local=STEPS
	holds '[.sweep[].local] == [[16], [32]]'
	sim --sweep STPES=1,2
	has err 'warning: STPES makes no difference'
	sim_refuses 2 '--sweep names STEPS twice' --sweep STEPS=1 --sweep -DSTEPS=2
	sim_refuses 2 "--sweep takes .* not 'STEPS=1,,2'" --sweep STEPS=1,,2
	sim_refuses 2 'limit of 256 variants' --sweep "A=$(seq -s, 17)" --sweep "B=$(seq -s, 16)"
	sim_refuses 1 'no variant can be simulated; local=3: 3 does not divide' --sweep local=3,5
}

test_dumps_show_the_analysis_and_a_trace() {
	kernel "$(floats 32)"', {"type": "int", "value": 1000000}' '"global": [20], "local": [20]' <<-'EOF'
		kernel void k(global float *a, int n)
		{
			float x = a[get_local_id(0)];
			#pragma nounroll
			for (int i = 0; i < n; i++)
				x *= x;
			a[get_local_id(0)] = x;
		}
	EOF
	sim --format text --dump ir
	has out 'loop to b[0-9]+, counted by v[0-9]+' '= fmul\.f32 .* line 6, charged$' \
		'= id\.i32 .* evaluated$' '^  return$'
	sim --format text --dump trace
	has out '^group 0 warp 1$' ': 16 lanes' ': 4 lanes' 'read at line 3: cache lines 1,' 'write at line 7'
	# Each of the two warps has a million iterations, and a few steps round them.
	awk '/weight/ { sum += $NF } END { exit !(sum >= 2e6 && sum < 2e6 + 20) }' out
}

test_an_omitted_local_size_is_chosen_and_noted() {
	copy_kernel '"global": [1000], "local": null'
	sim
	holds '.local == [50] and .groups == 20' '.notes | any(test("no local size"))'
	sed -i 's/^kernel/__attribute__((reqd_work_group_size(8, 1, 1))) &/' k.cl
	sim
	holds '.local == [8] and .notes == []'
}

test_the_same_input_gives_the_same_bytes_in_both_builds() {
	local gpu
	kernel '{"buffer": "int", "count": 1048576, "init": "random", "min": 0, "max": 1048575}, '"$(floats)" \
		'"global": [65536]' <<-'EOF'
		kernel void k(global const int *next, global float *to)
		{
			int at = get_global_id(0);
			while (at % 3)
				at = next[at];
			to[at] += 1;
		}
	EOF
	for gpu in mali-g715 h100; do
		sim --gpu "$gpu"
		mkdir -p elsewhere
		(cd elsewhere && "$TOP/build/soctap" sim ../m.json --gpu "$gpu" --format json) | cmp - out
	done
}

# Work that grew with the grid or the loop would take years.
test_cost_does_not_grow_with_the_grid_or_a_loop() {
	fma_kernel '"global": [1048576, 1048576], "local": [64, 1]'
	toy 'issue_width: 2'
	sim --options '-USTEPS -DSTEPS=2000000000'
	holds '.groups == 17179869184' '.time_us | near(68719476736 * 32e9 / 8 / 1000; 0.1)'
	sim --options '-USTEPS -DSTEPS=2000000000' --format text
	has out '^time +[0-9.]+e\+11 s, simulated \([0-9.]+e\+20 cycles\)'
	fma_kernel '"global": [8589934592]'
	sim
	holds '.notes | any(test("31 bits"))'
}

test_a_compile_error_shows_clangs_message_once() {
	kernel "$(floats)" <<-'EOF'
		kernel void k(global float *a)
		{
			a[0] = missing;
		}
	EOF
	sim_refuses 1 "k\.cl:3:8: error: use of undeclared identifier 'missing'"
	has err 'a\[0\] = missing;' 'k\.cl does not compile'
	sim_refuses 1 'no variant can be simulated' --sweep local=16,32,64
	[[ $(grep -c 'undeclared identifier' err) == 1 ]]
}

test_a_wrong_manifest_names_the_field() {
	copy_kernel '"kernel": "copy"'
	sim_refuses 1 "m\.json: kernel: the source has no kernel 'copy', but has k"
	copy_kernel '"local": [512]'
	sim_refuses 1 'm\.json: local: .* at most 256'
	manifest "$(floats)"
	sim_refuses 1 'm\.json: args: '
	manifest "$(floats)"', {"type": "int", "value": 1}'
	sim_refuses 1 'm\.json: args\[1\]: '
	manifest "$(floats), $(floats -1)"
	sim_refuses 1 'm\.json: args\[1\]\.count: '
}

test_an_access_out_of_bounds_is_reported_with_its_line() {
	copy_kernel
	manifest "$(floats), $(floats $((MI - 1)))"
	sim_refuses 1 'k\.cl:3: out of bounds: work-item \(1048575, 0, 0\) writes 4 bytes at byte 4194300 of to,'
	sim --ignore-bounds
	holds '.bottleneck == "dram"'
	sed -i 's/from\[get_global_id(0)/& - 1/' k.cl
	sim_refuses 1 'k\.cl:3: out of bounds: work-item \(0, 0, 0\) reads 4 bytes at byte -4 of from,'
}

# The limit is a count of steps, which the sanitizers make slow to reach.
test_an_endless_loop_is_refused() {
	local body
	for body in 'a[1] = 1' 'barrier(CLK_LOCAL_MEM_FENCE)'; do
		kernel "$(floats)" <<-EOF
			kernel void k(volatile global float *a)
			{
				while (a[0] == 0) $body;
			}
		EOF
		refuses 1 'k\.cl:3: this loop is endless' "$TOP/build/soctap" sim m.json --gpu toy.json
	done
}

test_an_absurd_size_is_refused() {
	copy_kernel '"global": [1099511627776, 64], "local": null'
	sim_refuses 1 'global: more than the limit'
	kernel "$(floats)" <<-'EOF'
		kernel void k(global int *a)
		{
			SPACE int big[SIZE];
			big[a[0]] = 1;
			a[1] = big[a[2]];
		}
	EOF
	sim_refuses 1 'k\.cl:[0-9]: private arrays take more than the limit' --options '-DSPACE= -DSIZE=100000000'
	sim_refuses 1 'needs 4000000 bytes of local memory' --options '-DSPACE=local -DSIZE=1000000'
}

test_options_cannot_load_a_plugin_or_write_a_file() {
	local options
	echo '-o written' >response
	for options in '-load ./plugin.so' '-fpass-plugin=./plugin.so' '-o written' '@response' \
		'-DA -dependency-file written -MT a' '-cl-std=CL1.2,-o,written' '-Wp,-MD,written'; do
		copy_kernel "\"options\": \"$options\""
		sim_refuses 1 "options: '.*' is not allowed"
	done
	copy_kernel '"global": [64], "options": "-I @response -I -owritten -DA=@response -cl-arm-o=written"'
	sim
	sim_refuses 1 "--options: '-o' is not allowed" --options '-o written'
	sim_refuses 2 '--sweep takes' --sweep 'A=1 -o written'
	refuses 1 "--options: '-o' is not allowed" soctap sim --init k.cl --options '-o written'
	[[ ! -e written ]]
}

test_users_text_stays_text() {
	local name=$'\e[2J%n".cl'
	copy_kernel '"global": [64], "source": "\u001b[2J%n\".cl"'
	sed $'3s|$| // \e[31m"%s\xff|' k.cl >"$name"
	jq '.name = "\u001b[1m" | .checked_against = "a\nb"' toy.json >named.json
	sim --gpu named.json
	holds '.lines[0].file == "\u001b[2J%n\".cl" and .profile.name == "\u001b[1m"' \
		'.lines[0].text | endswith("// \u001b[31m\"%s\ufffd")'
	sim --gpu named.json --format text
	has out '\\x1b\[2J%n"\.cl:3 .*// \\x1b\[31m"%s' '^gpu +\\x1b\[1m,' 'a\\x0ab'
	lacks out $'\e'
	sim --gpu named.json --format text --sweep $'A=1,\e[5m'
	has out 'A=\\x1b\[5m'
	lacks out $'\e'
	printf '#error \e[31m\n' >>"$name"
	sim_refuses 1 '\\x1b\[2J%n"\.cl:5:2: error'
	lacks err $'\e'
}

test_a_source_from_windows_has_the_same_answer() {
	fma_kernel
	sim
	mv out plain
	sed -i -e $'1s/^/\xef\xbb\xbf/' -e $'s/$/\r/' k.cl m.json toy.json
	sim
	cmp plain out
}

test_help_and_wrong_usage() {
	local option
	run soctap sim --help
	exits 0
	for option in gpu cores gpu-mhz registers options sweep ignore-bounds dump format init; do
		has out "^  --$option "
	done
	copy_kernel
	refuses 2 'name a manifest' soctap sim
	refuses 2 'name a GPU' soctap sim m.json
	refuses 2 'soctap sim --init k\.cl writes one' soctap sim k.cl --gpu h100
	sim_refuses 2 "--cores takes 1 to 1024, not '0'" --cores 0
	sim_refuses 2 "--gpu-mhz takes .* not 'nan'" --gpu-mhz nan
	sim_refuses 2 "--registers takes 8 to 64, not '65'" --registers 65
	sim_refuses 2 "--dump takes ir or trace, not 'all'" --dump all
	sim_refuses 2 'takes no --sweep or --format json' --dump ir --format json
	sim_refuses 2 "--format takes text or json" --format csv
	sim_refuses 2 'unknown option --fast' --fast
}

# 4,096 warps on 4 cores, with 100 cycles between two atomics on one address.
test_all_cores_queue_for_a_global_word_and_each_only_for_its_own_local_one() {
	local row word cycles
	echo '{"format": 1, "base": "mali-g710", "values": {"cores": {"value": 4, "origin": "guessed"},
		"launch_us": {"value": 0, "origin": "guessed"},
		"atomic_interval": {"value": 100, "origin": "guessed"}}}' >slow.json
	echo '{"source": "a.cl", "kernel": "k", "global": [65536], "local": [256],
		"args": [{"buffer": "int", "count": 1}, {"local": 4}]}' >a.json
	for row in 'far 409600' 'near 102400'; do
		read -r word cycles <<<"$row"
		echo "kernel void k(global int *far, local int *near) { atomic_inc($word); }" >a.cl
		run soctap sim a.json --gpu slow.json --format json
		holds ".cycles | near($cycles; 0.05)"
	done
}

# The second pointer reads the lines that the first has just fetched.
test_aliased_buffers_are_fetched_once_and_parts_of_a_memory_are_not() {
	local shared='{"buffer": "float", "count": 1048576, "memory": "m"'
	kernel "$shared}, $shared}, $(floats)" <<-'EOF'
		kernel void k(global const float *a, global const float *b, global float *to)
		{
			to[get_global_id(0)] = a[get_global_id(0)] * b[get_global_id(0)];
		}
	EOF
	sim
	holds ".bytes.dram_read | near(4 * $MI; 0.02)" ".roofline_us | near(10 + 8 * $MI / 2e3; 1e-6)"
	manifest "$shared}, $shared, \"offset\": $((4 * MI))}, $shared}"
	sim
	holds ".bytes.dram_read | near(8 * $MI; 0.02)" ".bytes.dram_write | near(4 * $MI; 0.02)"
}

# Each matrix is reused along one dimension of the grid, which is lost if both are taken for one.
test_tensors_in_one_allocation_are_each_fetched_once() {
	kernel "$(floats), $(floats), $(floats)" '"global": [256, 1024], "local": [16, 4]' <<-'EOF'
		kernel void k(global const float *a, global const float *b, global float *to)
		{
			int x = get_global_id(0), y = get_global_id(1);
			float sum = 0;
			for (int i = 0; i < 64; i++)
				sum += a[y * 64 + i] * b[262144 + i * 256 + x];
			to[524288 + y * 256 + x] = sum;
		}
	EOF
	jq '.args[].memory = "m"' m.json >shared.json
	mv shared.json m.json
	sim
	holds '.bytes.dram_read | near(4 * 64 * (1024 + 256); 0.1)'
}

# The error tells the index: 1 for equal pointers, 20 from the later fill, 300 from the store, and 1,000.
test_buffers_in_one_memory_have_its_addresses_and_data_but_their_own_bounds() {
	kernel '{"buffer": "int", "count": 2048, "memory": "m"},
		{"buffer": "int", "count": 8, "memory": "m", "offset": 16, "init": "constant", "value": 20}' \
		'"global": [1], "local": [1]' <<-'EOF'
		kernel void k(global const int *all, global int *part)
		{
			part[1] = 300;
			part[(all + 4 == part) + all[4] + all[5] + all[12] + 1000] = 0;
		}
	EOF
	refuses 1 'writes 4 bytes at byte 5284 of part, which has 32' soctap sim m.json --gpu toy.json
	# This pointer may be either, so it may reach what either does.
	echo 'kernel void k(global int *all, global int *part) { (all[0] ? all : part)[AT] = 0; }' >k.cl
	sim --options -DAT=2043
	refuses 1 'at byte 8192 of all' soctap sim m.json --gpu toy.json --options -DAT=2044
}

run_tests "$@"

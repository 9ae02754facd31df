#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The OpenCL C that soctap sim accepts, and what it refuses. IS(value, expected) is an access out
# of bounds, at the byte that is its line's number, when the two differ. Operands come from n,
# which is 5, and from a, which counts from 0, so that the compiler cannot work them out.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# kernel [OPTIONS [PARAMETERS ARGS]]: the source is on standard input, with MAIN for the heading.
kernel() {
	cat >k.h <<-EOF
		#define IS(value, expected) trap[((value) != (expected)) * __LINE__] = 0
		#define id ((int)get_local_id(0))
		#define MAIN kernel void k(volatile global char *trap, global int *a, int n ${2:+, $2})
	EOF
	{ echo '#include "k.h"' && cat; } >k.cl
	jq -n --arg options "${1:-}" --argjson more "[${3:-}]" '{source: "k.cl", kernel: "k",
		options: $options, global: [64], local: [64], args: ([{buffer: "char", count: 1},
		{buffer: "int", count: 4096, init: "iota"}, {type: "int", value: 5}] + $more)}' >m.json
}

# passes GPU...
passes() {
	local gpu
	for gpu; do
		run soctap sim m.json --gpu "$gpu" --format json
		[[ $(<status) == 0 ]] ||
			fail "on $gpu: $(<err) $(sed -n "$(grep -oP 'at byte \K\d+(?= of trap)' err || echo 1)p" k.cl)"
		holds '.time_us > 0'
	done
}

# is_refused REGEX [GPU]
is_refused() {
	refuses 1 "$1" soctap sim m.json --gpu "${2:-mali-g710}"
}

# edit FILTER: changes the manifest.
edit() {
	jq "$1" m.json >edited.json
	mv edited.json m.json
}

test_a_wrong_value_is_seen() {
	kernel <<-'EOF'
		MAIN {
			IS(n, 5);
			IS(a[id] == 63, 0);
		}
	EOF
	is_refused 'work-item \(63, 0, 0\) writes 1 bytes at byte 4 of trap'
}

test_reductions_over_a_vector() {
	kernel <<-'EOF'
		MAIN {
			int4 v = vload4(0, a + n);
			IS(__builtin_reduce_add(v), 5 + 6 + 7 + 8);
			IS(__builtin_reduce_mul(v), 5 * 6 * 7 * 8);
			IS(__builtin_reduce_and(v.xyz), 4);
			IS(__builtin_reduce_or(v), 15);
			IS(__builtin_reduce_xor(v), 12);
			IS(__builtin_reduce_min(v - 7), -2);
			IS(__builtin_reduce_max(v - 7), 1);
			IS(__builtin_reduce_min(as_uint4(v - 7)), 0);
			IS(__builtin_reduce_max(as_uint4(v - 7)), UINT_MAX);
		}
	EOF
	passes h100 mali-g710
}

test_control_flow() {
	kernel <<-'EOF'
		__attribute__((noinline)) int twice(int x) { return 2 * x; }
		inline int plus(int x, int y) { return x + y; }
		kernel void other(global int *to) { *to = 77; }
		MAIN {
			int x = 0, turns = (id + 4) / 4, steps = 0;

			switch (id % 6) {
			case 0: x += 1;
			case 1: x += 10; break;
			case 3: x = 100; break;
			default: x = -1;
			}
			IS(x, id % 6 == 0 ? 11 : id % 6 == 1 ? 10 : id % 6 == 3 ? 100 : -1);
			/* Two loops with more than one way in. */
			switch ((id + 1) % 4) {
			case 0: do { steps += a[1];
			case 3: steps += a[1];
			case 2: steps += a[1];
			case 1: steps += a[1];
				} while (--turns);
			}
			IS(steps, id + 1);
			x = 0;
			if (id & 1)
				goto second;
		first:	x += a[3];
		second:	x += a[1];
			if (x < 4 * n)
				goto first;
			IS(x, id & 1 ? 21 : 20);
			IS(plus(twice(n), id), 10 + id);
			other(a + 100 + id);
			IS(a[100 + id * a[1]], 77);
		}
	EOF
	passes mali-g710 h100
}

test_an_unset_variable_may_be_passed_and_ignored() {
	kernel <<-'EOF'
		int either(int x, int y, bool first) { return first ? x : y; }
		MAIN {
			int unset;

			if (n > 3) {
				a[100] = 1;
			} else {
				unset = a[2];
				a[7] = a[9] = 0;
			}
			IS(either(20, unset, n > 3), 20);
		}
	EOF
	passes mali-g710
}

test_vectors_of_every_width() {
	kernel <<-'EOF'
		MAIN {
			int16 v = vload16(1, a);
			uchar3 bytes = convert_uchar3_sat(vload3(id, a) * 50);
			long2 wide = convert_long2(v.s01) << 40;
			short8 odd = convert_short8(v.odd);
			int4 w = v.hi.lo;

			IS(bytes.z, id > 1 ? 255 : 100 + 150 * id);
			IS(wide.y / n, (17L << 40) / 5);
			IS(odd.s7 + odd.lo.even.y, 31 + 21);
			IS(any(v == 20 + n) + 2 * all(v > 16), 1);
			IS(shuffle(v, (uint2)(n, 18)).y, 18);
			IS(select(w, -w, w > 20 + n).z, -26);
			w[id & 3] = n;
			IS(w.y, id % 4 == 1 ? 5 : 25);
			IS(((int[4]){ v.s0, v.s1, v.s2, v.s3 })[id & 3], 16 + id % 4);
			IS(as_uchar4(n << 8).y, 5);
			vstore3(w.xyz, id, a + 1000);
			IS(a[1000 + 3 * 64 * a[1]], 1192);
		}
	EOF
	passes mali-g710 h100
}

test_a_stored_vector_is_read_back_in_pieces() {
	kernel <<-'EOF'
		MAIN {
			global int *own = a + 64 + 16 * id + n;

			vstore16(vload16(0, a) * n, 0, own);
			IS(vload4(0, own + 5).w, 40);
			IS(vload3(0, (global uchar *)own + 11).y, 15);
			IS(as_long(vload2(0, own + 3)), (20L << 32) + 15);
		}
	EOF
	passes mali-g710 h100
}

test_long_long_has_128_bits() {
	kernel <<-'EOF'
		MAIN {
			unsigned long long x = (0xfedcba9876543210 + (ulong)n) * 0x123456789abcdef1ULL;
			long long negative = -(long long)x;
			ulong low = 0xfedcba9876543215 * 0x123456789abcdef1, sum = 0;

			IS((ulong)x, low);
			IS((ulong)(x >> 64), mul_hi(0xfedcba9876543215, 0x123456789abcdef1UL));
			IS((ulong)((x << (id + 1)) >> (id + 1) >> 3) << 3, low & ~7UL);
			IS((int)((1ULL << (id + 60)) >> (id + 55 + a[0])), 32);
			IS((long)(negative >> (122 + n)), -1);
			IS((negative < a[1]) + 2 * (x > ULONG_MAX + 1ULL * id), 3);
			IS(negative + x * a[1] + ULONG_MAX + a[1] == 1ULL << 64, 1);
			IS((int)((long long)a[100] * -n * a[2] / a[7]), -142);
			IS((float)((long long)a[3] * -n * a[2] + a[1]), -29.0f);
			/* The optimiser sums this in closed form, with bits to spare. */
			for (ulong i = 0; i < n; i++)
				sum += i * i * i * i * i * i * i;
			IS(sum, 18700);
		}
	EOF
	passes mali-g710
}

test_checks_for_overflow() {
	kernel <<-'EOF'
		MAIN {
			int sum = (short)(a[1000] * 32 + id * 16) + (short)n, result;
			uint product;

			IS((uint)(sum + 32768) > 65535, 0);
			IS(__builtin_add_overflow(INT_MAX - n, id, &result), id > 5);
			IS(__builtin_sub_overflow(INT_MIN + n, id, &result), id > 5);
			IS(__builtin_mul_overflow(-n << 26, id, &result), id > 6);
			IS(__builtin_mul_overflow((uint)n << 26, (uint)id, &product), id > 12);
			IS(product, (5U << 26) * id);
		}
	EOF
	passes mali-g710
}

test_half_needs_no_pragma() {
	kernel '' 'global half *h, half2 scale' '{"buffer": "half", "count": 1024, "init": "iota"},
		{"type": "half2", "value": [0.5, 2]}' <<-'EOF'
		MAIN {
			half4 v = vload4(id, h) * scale.x;

			IS(v.y, 2 * id + 0.5f);
			IS(h[1000] * scale.y + h[49], 2048);
			IS(fmax(v, (half)n).x, max(2 * id, 5));
			IS(vloada_half3(2, h).z, 10);
			vstore_half(n / 4.0f, 512 + id, h);
			IS(h[512 + id * a[1]], 1.25f);
		}
	EOF
	passes mali-g710 h100
}

test_double_is_only_where_the_gpu_has_it() {
	kernel <<<'MAIN { double x = n; IS(x + 0x1p-40 > x, 1); IS(sqrt((double2)(x * x)).y, 5); }'
	passes h100
	is_refused "k.cl:2:.*'double' requires cl_khr_fp64"
	kernel <<<'MAIN { IS(((float4)n * 0.5).x, 2.5f); }'
	passes mali-g710
	run soctap sim --init k.cl
	exits 0
	holds '.args[2].name == "n"'
}

test_functions_with_a_second_result() {
	kernel <<-'EOF'
		MAIN {
			float whole;
			int2 pair;
			int second;

			IS(modf(n * -0.5f, &whole) + 10 * whole, -20.5f);
			IS(fract(n * -0.25f, &whole) + 10 * whole, -19.25f);
			IS(sincos((float)a[0], &whole) + whole, 1);
			IS(frexp((float2)(n, 1), &pair).x + pair.x, 3.625f);
			IS(remquo(4.0f * n, 3.0f, &second), -1);
			IS(second, 7);
			lgamma_r(n * -0.1f, &second);
			IS(second, -1);
		}
	EOF
	passes mali-g710
}

test_structures_and_unions() {
	kernel '' 'struct shape s' '{"struct": [{"type": "char", "value": 3}, {"type": "float4", "value": [1, 2, 3, 4]},
		{"type": "short", "count": 3, "value": [7, 8, 9]}]}' <<-'EOF'
		struct shape { char tag; float4 corner; short sides[3]; };
		struct __attribute__((packed)) tight { char tag; int value; };
		union word { float4 real; uchar bytes[16]; ulong halves[2]; };
		struct shape grown(struct shape s, int by) { s.sides[by % 3] += by; return s; }
		MAIN {
			global struct shape *all = (global struct shape *)(a + 1024);
			union word w = { .real = s.corner };

			IS(s.sides[id % 3], 7 + id % 3);
			all[id] = grown(s, n);
			barrier(CLK_GLOBAL_MEM_FENCE);
			IS(all[63 - id].sides[2] + all[n].tag, 17);
			w.bytes[n] = 1;
			IS(w.halves[0], 0x400001003f800000);
			IS(((global struct tight *)a)[n - 2].value, 4);
		}
	EOF
	passes mali-g710 h100
	run soctap sim --init k.cl
	exits 0
	mv out m.json
	run soctap sim m.json --gpu mali-g710 --ignore-bounds
	exits 0
}

test_constants_may_point_at_constants() {
	kernel <<-'EOF'
		struct node { constant struct node *next; int value; };
		constant struct node ring[] = { { ring + 1, 10 }, { ring + 2, 20 }, { ring, 30 } };
		constant char *constant words[] = { "one", "three" };
		MAIN {
			constant struct node *at = ring;

			for (int i = 0; i < id; i++)
				at = at->next;
			IS(at->value, 10 + id % 3 * 10);
			IS(words[id & 1][2], id & 1 ? 'r' : 'e');
		}
	EOF
	passes mali-g710
}

test_private_arrays_and_block_moves() {
	kernel <<-'EOF'
		MAIN {
			int zeros[100] = { 0 }, copy[8] = { 1, 2, 3, 4, 5, 6, 7, 8 };

			zeros[id] = n;
			IS(zeros[n], id == 5 ? 5 : 0);
			__builtin_memcpy(copy, a + 20, 4 * n);
			IS(copy[id & 7], id % 8 < 5 ? 20 + id % 8 : 1 + id % 8);
			__builtin_memmove(copy + 1, copy, 4 * n);
			IS(copy[n], 24);
			__builtin_memset(copy, 1, n);
			IS(copy[1], 1);
			IS(copy[0], 0x01010101);
		}
	EOF
	passes mali-g710
}

test_asynchronous_copies() {
	kernel <<-'EOF'
		MAIN {
			local int4 rows[100];
			local int column[10];
			event_t done = async_work_group_copy(rows, (global int4 *)a, 100, 0);

			done = async_work_group_strided_copy(column, a, 10, n, done);
			wait_group_events(1, &done);
			IS(rows[99 - id].y, 397 - 4 * id);
			IS(column[id % 10], id % 10 * 5);
			prefetch(a, 4);
		}
	EOF
	passes mali-g710 h100
}

test_printf_is_left_out_and_noted() {
	kernel <<<'MAIN { printf("%d %v4hld\n", n, vload4(0, a)); IS(n, 5); }'
	passes mali-g710
	holds '.notes | any(test("printf"))'
}

test_atomics() {
	kernel <<-'EOF'
		MAIN {
			local uint count, most;
			volatile global int *sum = a + 1;
			int old;

			count = most = 0;
			barrier(CLK_LOCAL_MEM_FENCE);
			atomic_inc(&count);
			atomic_max(&most, -id);
			atomic_min(a + 2, -id);
			atom_add((global long *)(a + 4), 1L << 32);
			do
				old = *sum;
			while (atomic_cmpxchg(sum, old, old + n) != old);
			barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
			IS(count, 64);
			IS(most, UINT_MAX);
			IS(a[2], -63);
			IS(a[5], 69);
			IS(*sum, 321);
		}
	EOF
	passes mali-g710
}

test_c11_atomics() {
	local version
	for version in 2.0 3.0; do
		kernel "-cl-std=CL$version" <<-'EOF'
			MAIN {
				global atomic_int *own = (global atomic_int *)a + 100 + id;
				local atomic_float total;
				int expected = 0;

				atomic_init(&total, 0.5f);
				work_group_barrier(CLK_LOCAL_MEM_FENCE);
				atomic_fetch_add(&total, 2.0f);
				work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
				IS(n + atomic_load(&total), 133.5f);
				IS(atomic_compare_exchange_strong(own, &expected, 1), false);
				IS(expected, 100 + id);
				atomic_store_explicit(own, 0, memory_order_seq_cst, memory_scope_all_svm_devices);
				IS(atomic_flag_test_and_set((global atomic_flag *)own), false);
				IS(atomic_flag_test_and_set((global atomic_flag *)own), true);
			}
		EOF
		passes mali-g710
	done
}

test_generic_pointers_and_program_variables() {
	kernel -cl-std=CL2.0 <<-'EOF'
		global int table[64] = { 9 };
		void add(int *to, int n) { *to += n; }
		MAIN {
			local int shared[64];
			int own = 0, *places[] = { table + id, shared + id, &own };
			int *p = places[id % 3];
			int (^scaled)(int) = ^(int x) { return x * n; };

			shared[id] = 0;
			add(p, n);
			IS(table[id] + 2 * shared[id] + 3 * own, (id ? 0 : 9) + 5 + id % 3 * 5);
			IS(!!to_global(p) + 2 * !!to_local(p) + 4 * !!to_private(p), 1 << id % 3);
			mem_fence(get_fence(p));
			IS(scaled(id), 5 * id);
		}
	EOF
	passes mali-g710 h100
}

test_work_group_functions() {
	kernel -cl-std=CL3.0 <<-'EOF'
		MAIN {
			IS(work_group_reduce_add(id), 2016);
			IS(work_group_reduce_max(-(float)id - n), -5);
			IS(work_group_scan_inclusive_add(n), 5 * id + 5);
			IS(work_group_scan_exclusive_min(100U - id), id ? 101 - id : UINT_MAX);
			IS(work_group_broadcast(2 * id, 40), 80);
			IS(work_group_any(id == 50) + 2 * work_group_all(id), 1);
			IS(get_local_linear_id(), id);
		}
	EOF
	passes mali-g72 h100
}

test_sub_groups_in_any_version() {
	kernel <<-'EOF'
		#pragma OPENCL EXTENSION cl_khr_subgroups : enable
		MAIN {
			int size = get_sub_group_size(), lane = get_sub_group_local_id();

			IS(get_sub_group_id() * size + lane, id);
			IS(sub_group_reduce_add(lane), size * (size - 1) / 2);
			IS(sub_group_scan_exclusive_add(0.5f * n), 2.5f * lane);
			IS(sub_group_broadcast((int2)(0, id), 1).y, id - lane + 1);
			IS(sub_group_shuffle_xor(id, 3), id ^ 3);
			IS(sub_group_rotate(lane, 3), (lane + 3) % size);
			IS(sub_group_clustered_rotate(id, 1, 4), (id & ~3) + (id + 1) % 4);
			IS(sub_group_clustered_reduce_add(id, 4), (id & ~3) * 4 + 6);
			IS(sub_group_clustered_reduce_max((float)-id, 2), -(id & ~1));
			IS(sub_group_non_uniform_reduce_logical_and(1 + lane) != 0, 1);
			if (lane & 1)
				IS(sub_group_elect(), lane == 1);
		}
	EOF
	passes mali-g72 mali-g710 h100
}

test_ballots() {
	kernel -cl-std=CL3.0 <<-'EOF'
		MAIN {
			uint size = get_sub_group_size(), lane = get_sub_group_local_id();
			uint all = UINT_MAX >> (32 - size);
			uint4 odd = sub_group_ballot(lane % 2 * n);

			IS(odd.x + odd.w, 0xaaaaaaaa & all);
			IS(sub_group_inverse_ballot(odd), lane % 2);
			IS(sub_group_ballot_bit_extract(odd, 3), 1);
			IS(sub_group_ballot_bit_count(odd), size / 2);
			IS(sub_group_ballot_inclusive_scan(odd), (lane + 1) / 2);
			IS(sub_group_ballot_exclusive_scan(odd), lane / 2);
			IS(sub_group_ballot_find_lsb(odd) + 100 * sub_group_ballot_find_msb(odd), 100 * size - 99);
			IS(get_sub_group_eq_mask().x, 1U << lane);
			IS(get_sub_group_le_mask().x, (2U << lane) - 1);
			IS(get_sub_group_ge_mask().x, all >> lane << lane);
			IS(get_sub_group_gt_mask().x ^ get_sub_group_lt_mask().x, all ^ 1U << lane);
		}
	EOF
	passes mali-g710 h100
}

test_bit_fields() {
	kernel <<-'EOF'
		MAIN {
			IS(bitfield_extract_unsigned(0xabcd * a[1], 4, n + 3), 0xbc);
			IS(bitfield_extract_signed((short2)(0x0bc0), 4, n + 3).y, -0x44);
			IS(bitfield_extract_signed(-n, 0, 27 + n), -5);
			IS(bitfield_extract_signed(-n, 32, a[0]), 0);
			IS(bitfield_insert(-1L, (long)n, 36, 4), 0xffffff5fffffffff);
			IS(bit_reverse((uchar)n), 0xa0);
		}
	EOF
	passes mali-g710
}

test_integer_dot_products() {
	kernel -cl-std=CL3.0 <<-'EOF'
		MAIN {
			char4 s = (char4)(-1, 2, -3, n);
			uchar4 u = (uchar4)(200, 1, 2, n);

			IS(arm_dot(s, s), 39);
			IS(arm_dot_acc(u, u, 7U), 40037);
			IS(arm_dot_acc_sat(s, s, INT_MAX - 1), INT_MAX);
			IS(arm_dot_acc((short2)(-300, n), (short2)(400, 2), 1), -119989);
			IS(dot(u, s), -179);
			IS(dot_4x8packed_su_int(as_uint(s), as_uint(u)), -179);
			IS(dot_acc_sat(u, u, UINT_MAX - 9), UINT_MAX);
		}
	EOF
	passes mali-g710
}

test_arms_matrix_multiply() {
	kernel <<-'EOF'
		MAIN {
			int row = id / 4 % 4, column = id % 4, first = id & ~15, expected = n;

			for (int k = 0; k < 4; k++)
				expected += (first + 4 * row + k) * -(first + 4 * k + column);
			IS(arm_matrix_multiply((float)id, (float)-id, (float)n), expected);
			IS(arm_matrix_multiply((char4)(id, 0, 1, 0), (char4)(-id, 9, 2, 0), n), expected + 8);
		}
	EOF
	passes mali-g715
	is_refused 'k.cl:7: arm_matrix_multiply is not supported on mali-g72' mali-g72
}

test_images_of_each_kind() {
	local texels='"init": "iota", "channels": 1, "format"'
	kernel -cl-std=CL2.0 'image1d_t line, image1d_buffer_t flat, image1d_array_t lines, image2d_t plane, \
		image2d_array_t planes, image3d_t cube, image2d_depth_t depth, read_write image2d_t both, sampler_t repeat' \
		"{\"image\": \"1d\", \"size\": [8], $texels: \"int\"},
		{\"image\": \"1d_buffer\", \"size\": [8], $texels: \"half\"},
		{\"image\": \"1d_array\", \"size\": [8, 3], $texels: \"uchar\"},
		{\"image\": \"2d\", \"size\": [8, 4], $texels: \"float\"},
		{\"image\": \"2d_array\", \"size\": [8, 4, 3], $texels: \"short\"},
		{\"image\": \"3d\", \"size\": [8, 4, 2], $texels: \"unorm8\"},
		{\"image\": \"2d\", \"size\": [8, 4], $texels: \"float\"},
		{\"image\": \"2d\", \"size\": [64, 1], $texels: \"float\"},
		{\"sampler\": {\"normalized\": true, \"address\": \"repeat\"}}" <<-'EOF'
		constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
		MAIN {
			const sampler_t zero = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

			IS(read_imagei(line, edge, id).x, min(id, 7));
			IS(read_imageh(flat, n).x, 5);
			IS(read_imageui(lines, (int2)(n, 2)).x, 21);
			IS(read_imagef(plane, zero, (int2)(id, 1)).x, id < 8 ? 8 + id : 0);
			IS(read_imagef(plane, repeat, (float2)(1.3f, 0.3f)).x, 10);
			IS(read_imagei(planes, edge, (int4)(n, 1, 2, 0)).x, 77);
			IS(rint(255 * read_imagef(cube, (int4)(n, 1, 1, 0)).x), 45);
			IS(read_imagef(depth, (int2)(n, 1)), 13);
			IS(get_image_dim(cube).z + 10 * get_image_array_size(planes), 32);
			IS(get_image_channel_data_type(cube), CLK_UNORM_INT8);
			IS(read_imagef(both, (int2)(id, 0)).x, id);
			write_imagef(both, (int2)(id, 0), 1);
		}
	EOF
	passes mali-g710 h100
}

test_what_older_compilers_let_pass() {
	kernel <<-'EOF'
		static next(const x) { return x + 1; }
		int popcount(int x) { return x; }
		MAIN {
			global int *second = (size_t)a + 4;
			global float *same = a;
			typeof(n) m = next(n);

			IS(*second + m + popcount(n) + as_int(same[2]), 14);
		}
	EOF
	passes mali-g710
}

test_includes_are_found_beside_the_source_and_by_option() {
	mkdir more elsewhere
	echo '#define NEAR 2' >near.h
	echo '#define FAR 3' >more/far.h
	kernel '-I more' <<-'EOF'
		#include <near.h>
		#include "far.h"
		MAIN { IS(n, NEAR + FAR); }
	EOF
	cd elsewhere || exit
	run soctap sim ../m.json --gpu mali-g710
	exits 0
}

test_the_sources_folder_is_searched_before_those_of_the_options() {
	mkdir more
	echo '#define WHICH 5' >both.h
	echo '#define WHICH 6' >more/both.h
	kernel '-I more' <<-'EOF'
		#include <both.h>
		MAIN { IS(n, WHICH); }
	EOF
	passes mali-g710
}

test_vendors_options_never_reach_clang() {
	kernel '-fregister-allocation=64 -qcom-accelerate-16-bit -qcom-accelerate-16-bit=false -Werror' <<-'EOF'
		#pragma OPENCL EXTENSION cl_arm_printf : enable
		MAIN { a[get_global_id(0)] = n; }
	EOF
	passes mali-g710
	edit '.global = [100]'
	is_refused 'local'
	edit '.options += " -cl-arm-non-uniform-work-group-size"'
	passes mali-g710
	edit '.options = "-fregister-allocation=../x"'
	is_refused 'is not allowed'
}

test_warnings_do_not_hide_an_error() {
	{
		printf '#warning number %d\n' {1..300}
		echo 'MAIN { a[0] = missing; }'
	} | kernel
	is_refused "k.cl:302:.*undeclared identifier 'missing'"
	kernel -Werror <<<'#warning stop here'
	is_refused 'k.cl:2:.*stop here'
}

test_what_is_unsupported_is_refused_by_name_and_line() {
	kernel <<<$'int f(int n) { return n < 2 ? n : f(n - 1) * f(n - 2); }\nMAIN { a[0] = f(n); }'
	is_refused 'k.cl:[23]: recursion is not supported, and f calls itself'
	kernel <<<$'MAIN {\nasm volatile("exit;"); }'
	is_refused 'k.cl:3: inline assembly is not supported'
	kernel <<<$'int dot_rows(int, int);\nMAIN { a[0] = dot_rows(n, n); }'
	is_refused 'k.cl:3: the function dot_rows is declared but not defined'
	kernel <<<$'extern constant int elsewhere;\nMAIN { a[0] = elsewhere; }'
	is_refused 'k.cl:3: the variable elsewhere is declared but not defined'
	kernel -cl-std=CL2.0 <<<$'MAIN {\nenqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ a[0] = 1; }); }'
	is_refused 'k.cl:3: device-side enqueue is not supported'
	kernel -cl-std=CL2.0 'read_only pipe int p' '{"buffer": "int", "count": 1}' <<<$'MAIN {\nread_pipe(p, a); }'
	is_refused 'k.cl:3: pipes are not supported'
	kernel <<<$'MAIN {\na[0] = intel_sub_group_shuffle(n, 0); }'
	is_refused "k.cl:3:.*'intel_sub_group_shuffle'"
	kernel <<<$'MAIN { half2 h = n;\na[0] = arm_matrix_multiply_af0(h, h, h).x; }'
	is_refused "k.cl:3:.*'arm_matrix_multiply_af0'"
}

run_tests "$@"

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The simulator computes what PoCL does. PoCL saves the value of each SEE(). The simulator then
# turns any difference from it into an access out of bounds, whose byte is the line's number.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd POCL_CACHE_DIR=$TOP/build/pocl-cache

# The operands a, b and c are random bits, but for the first 64 work-items, which pair the edges.
write_kernel() {
	cat >k.cl <<-EOF
		#pragma OPENCL FP_CONTRACT OFF
		#ifdef COMPARE
		#define SEE(value) trap[(*seen++ != (long)(value)) * __LINE__] = 0
		#else
		#define SEE(value) *seen++ = (long)(value)
		#endif
		#define JOIN(a, b, c) a##b##c
		#define CONVERT(type, mode) JOIN(convert_, type, mode)
		#define AS(type) JOIN(as_, type, )
		kernel void k(global long *seen, global const long *noise, volatile global char *trap)
		{
			int id = get_global_id(0);
			seen += 512 * id;
			noise += 3 * id;
			$(cat)
		}
	EOF
	jq -n '{source: "k.cl", kernel: "k", global: [256], local: [256], args: [
		{buffer: "long", count: 131072},
		{buffer: "ulong", count: 768, init: "random", min: 0, max: "0xffffffffffffffff"},
		{buffer: "char", count: 1}]}' >measure.json
	jq '.args[0] += {init: "file", file: "seen"}' measure.json >compare.json
}

compare() {
	run soctap sim compare.json --gpu h100 --options "-DCOMPARE $1"
}

# agree OPTIONS
agree() {
	jq --arg options "$1" '.options = $options' measure.json >m.json
	run soctap run m.json --warmup 0 --repeats 1 --save 0=seen
	exits 0
	compare "$1"
	[[ $(<status) == 0 ]] ||
		fail "with $1: $(<err) $(sed -n "$(grep -oP 'at byte \K\d+' err)p" k.cl)"
}

test_a_difference_is_seen() {
	write_kernel <<<'SEE(id);'
	agree ''
	printf x | dd of=seen bs=1 seek=$((8 * 512 * 200)) conv=notrunc status=none
	compare ''
	exits 1
	has err 'work-item \(200, 0, 0\) writes 1 bytes at byte 15 of trap'
}

test_integers() {
	local type
	write_kernel <<-'EOF'
		const int bits = 8 * sizeof(T);
		const ulong top = 1UL << (bits - 1);
		const T edges[] = { 0, 1, 2, (T)-1, (T)-2, (T)top, (T)(top - 1), (T)bits };
		T a = id < 64 ? edges[id % 8] : noise[0], b = id < 64 ? edges[id / 8] : noise[1], c = noise[2];
		T divisor = b == 0 || (b == (T)-1 && a == (T)top) ? 3 : b;
		SEE((T)((ulong)a + b));
		SEE((T)((ulong)a - b));
		SEE((T)((ulong)a * b + c));
		SEE(a / divisor);
		SEE(a % divisor);
		SEE(a / 7);
		SEE(a % 10);
		SEE((T)(a << b));
		SEE(a >> b);
		SEE((a & b) | (~a & c) ^ b);
		SEE((a < b) + 2 * (a <= c) + 4 * (a == b) + 8 * (b > c));
		SEE(min(a, b));
		SEE(max(a, b));
		SEE(clamp(a, min(b, c), max(b, c)));
		SEE(abs(a == (T)top ? c : a));
		SEE(add_sat(a, b));
		SEE(sub_sat(a, b));
		SEE(hadd(a, b));
		SEE(rhadd(a, b));
		SEE(mul_hi(a, b));
		SEE(mad_hi((T)(a / 2), b, (T)(c / 2)));
		SEE(mad_sat(a, b, c));
		SEE(rotate(a, b));
		SEE(clz(a));
		SEE(popcount(a));
		SEE(bitselect(a, b, c));
		SEE(select(c, a, b));
		SEE(mad24((int)a >> 20, (int)b >> 20, (int)c >> 8));
		SEE(upsample((short)a, (ushort)b));
		SEE(convert_char_sat(a));
		SEE(convert_ushort_sat(a));
		SEE(convert_int_sat(a));
		SEE(convert_ulong_sat(a));
		SEE(as_int((float)a));
		SEE(as_long((double)a));
	EOF
	for type in char uchar short ushort int uint long ulong; do
		agree "-DT=$type"
	done
}

# Only what OpenCL requires to be exact, or correctly rounded.
test_reals() {
	write_kernel <<-'EOF'
		#define EXACT(value) SEE(isnan((T)(value)) ? 0 : AS(BITS)((T)(value)))
		const T edges[] = { 0, -0.0f, 1, -2.5f, 0.5f, 3e9f, INFINITY, NAN };
		T a = id < 64 ? edges[id % 8] : (T)(noise[0] >> 11) * 0x1p-42f;
		T b = id < 64 ? edges[id / 8] : (T)(noise[1] >> 11) * 0x1p-48f, c = (int)noise[2] * 0x1p-20f;
		T finite = fabs(a) < 1e6f ? a : 1;
		EXACT(a + b);
		EXACT(a - b);
		EXACT(a * b);
		EXACT(a / b);
		EXACT(fma(a, b, c));
		EXACT(fma(a, b, -(a * b)));
		EXACT(-a);
		EXACT(fabs(a));
		EXACT(sqrt(a));
		EXACT(fmin(a, c));
		EXACT(fmax(a, c));
		EXACT(fdim(a, b));
		EXACT(copysign(c, b));
		EXACT(floor(a));
		EXACT(ceil(a));
		EXACT(trunc(a));
		EXACT(rint(a));
		EXACT(round(a));
		EXACT(fmod(a, b));
		EXACT(ldexp(a, id % 16 - 8));
		EXACT(nextafter(a, b));
		EXACT(maxmag(a, b) + (T)0);
		EXACT(minmag(a, b) + (T)0);
		EXACT(step(b, c));
		SEE(sign(a));
		EXACT((float)a);
		SEE(ilogb(c));
		SEE((a < b) + 2 * (a >= b) + 4 * (a == b) + 8 * (a != b) + 16 * isunordered(a, b));
		SEE(isnan(a) + 2 * isinf(a) + 4 * isfinite(a) + 8 * isnormal(a));
		SEE((int)finite);
		SEE(convert_int_rte(finite));
		SEE(convert_int_rtn(finite));
		SEE(convert_long_rtp(finite));
		SEE(convert_uchar_sat_rte(finite));
		SEE(convert_short_sat(finite * 100));
	EOF
	agree '-DT=float -DBITS=int'
	agree '-DT=double -DBITS=long'
}

test_divergent_loops_memory_and_vectors() {
	write_kernel <<-'EOF'
		local uint row[256], bins[8];
		uint x = noise[0], steps = 0, sum = 0, own[8];
		uint4 v = as_uint4(vload2(0, noise));
		for (uint n = id + 1; n != 1; steps++)
			n = n % 2 ? 3 * n + 1 : n / 2;
		SEE(steps);
		for (int i = 0; i < id % 11; i++) {
			if (x >> i & 1)
				continue;
			for (int j = i; j < 9 && j != x % 13; j++)
				sum = sum * 31 + j;
			if (sum % 17 == 3)
				break;
		}
		SEE(sum);
		switch (x % 6) {
		case 0: sum += 5;
		case 1: sum *= v.y; break;
		case 4: sum = noise[x % 2]; break;
		default: sum = ~sum;
		}
		SEE(sum);
		for (int i = 0; i < 8; i++)
			own[(i + x) % 8] = x * i;
		SEE(own[v.w % 8]);
		SEE(((uchar *)own)[v.z % 32]);
		SEE(as_long((v.wzyx * v + shuffle(v, v)).odd));
		SEE(as_int(convert_char4(v < v.yzwx)));
		row[id] = x;
		if (id < 8)
			bins[id] = 0;
		barrier(CLK_LOCAL_MEM_FENCE);
		atomic_add(&bins[x % 4], x);
		atomic_max(&bins[4 + x % 4], x);
		for (int stride = 1; stride < 256; stride *= 2) {
			uint left = id >= stride ? row[id - stride] : 0;
			barrier(CLK_LOCAL_MEM_FENCE);
			row[id] += left;
			barrier(CLK_LOCAL_MEM_FENCE);
		}
		SEE(row[255 - id]);
		SEE(bins[id % 8]);
	EOF
	agree ''
}

run_tests "$@"

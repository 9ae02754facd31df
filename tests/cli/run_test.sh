#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# soctap run, on PoCL. Each kernel reports what it saw through a buffer that --save fetches.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# PoCL alone, whatever else this machine has.
export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd POCL_CACHE_DIR=$TOP/build/pocl-cache

# manifest ARGS [MORE]: writes m.json for the kernel k in k.cl. MORE overrides its members.
manifest() {
	echo "{\"source\": \"k.cl\", \"kernel\": \"k\", \"global\": [1], \"args\": [$1]} {${2:-}}" |
		jq -s add >m.json
}

# kernel ARGS [MORE]: the same, with the source on standard input.
kernel() {
	cat >k.cl
	manifest "$@"
}

launch() {
	run soctap run m.json --format json --warmup 1 --repeats 3 "$@"
	exits 0
}

# saved FILE TYPE VALUES [OD_OPTION]...: od reads those values from FILE.
saved() {
	local found
	found=$(od -An -v -t "$2" "${@:4}" "$1" | xargs)
	[[ $found == "$3" ]] || fail "$1 holds ${found:0:500}, not $3"
}

ints() {
	echo "{\"buffer\": \"int\", \"count\": $1}"
}

test_buffers_have_the_check_values() {
	head -c 4400004 /dev/urandom >in.bin
	kernel '{"buffer": "ulong", "count": 3, "init": "random", "min": 0, "max": "0xffffffffffffffff", "seed": 2},
		{"buffer": "int", "count": 3, "init": "random", "min": -5, "max": 100, "seed": 2},
		{"buffer": "float", "count": 3, "init": "random", "min": -1, "max": 1, "seed": 2},
		{"buffer": "int", "count": 1100001, "init": "iota"},
		{"buffer": "short", "count": 2100001, "init": "constant", "value": -7},
		{"buffer": "int", "init": "file", "file": "in.bin"}' <<-'EOF'
		kernel void k(global ulong *a, global int *b, global float *c, global int *d,
			      global short *e, global int *f) {}
	EOF
	launch --save 0=z --save 1=int --save 2=float --save 3=iota --save 4=constant --save 5=file
	saved z x8 '975835de1c9756ce bfc846100bfc1e42 987bbcbfdd7e532f'
	saved int d4 '-3 91 58'
	saved float f4 '0.18237947 0.49829936 0.19127616'
	od -An -v -td4 -w4 iota | tr -d ' ' | cmp - <(seq 0 1100000)
	[[ $(od -An -v -td2 -w2 constant | uniq -c | xargs) == '2100001 -7' ]]
	cmp file in.bin
	holds '.restored_bytes == 0'
}

test_the_time_follows_the_work_and_the_device_is_named() {
	local short
	kernel "$(ints 1)"', {"type": "int", "value": 1000}' <<-'EOF'
		kernel void k(volatile global int *a, int n) { while (n--) a[0] += n; }
	EOF
	run soctap run m.json --format json
	exits 0
	holds '.kernel == "k" and .repeats == 31 and .warmup == 3 and (.device | test("pthread|cpu"))' \
		'0 < .min_us and .min_us <= .time_us and .time_us <= .max_us and .spread_pct >= 0'
	short=$(jq .min_us out)
	manifest "$(ints 1)"', {"type": "int", "value": 1e8}'
	launch
	# A CPU takes between a tenth of a nanosecond and 100 ns to add to memory.
	holds ".time_us > 20 * $short" '.time_us > 1e4 and .time_us < 1e7'
	run soctap run m.json --repeats 1 --warmup 0
	has out '^device +(pthread|cpu).*Portable Computing Language' '^time +[0-9.]+ m?s, the median of 1 after 0'
}

test_each_launch_starts_from_the_same_data() {
	kernel '{"buffer": "int", "count": 4, "init": "iota", "start": 10},
		{"buffer": "int", "count": 4, "init": "constant", "value": 5}' '"global": [4]' <<-'EOF'
		kernel void k(global int *a, global int *b) { a[get_global_id(0)]++; b[get_global_id(0)] *= 2; }
	EOF
	launch --save 0=a --save 1=b
	saved a d4 '11 12 13 14'
	saved b d4 '10 10 10 10'
	holds '.restored_bytes == 32'
	launch --save 0=a --no-restore
	saved a d4 '14 15 16 17'
	holds '.restored_bytes == null'
}

# A second launch would leave the same bytes as the first, but do none of its work.
test_a_kernel_that_uses_up_its_input_gets_it_back() {
	kernel '{"buffer": "int", "count": 1, "init": "constant", "value": 3}' <<-'EOF'
		kernel void k(global int *n) { printf("saw %d\n", *n); *n = 0; }
	EOF
	launch
	[[ $(grep -c '^saw 3$' err) == 4 ]] || fail "$(<err)"
	holds '.repeats == 3'
}

test_only_the_changed_span_is_restored() {
	kernel '{"buffer": "int", "count": 2000001, "init": "iota"},
		{"buffer": "int", "count": 1000, "init": "constant", "value": 2}' <<-'EOF'
		kernel void k(global int *a, global int *b) { a[300 * 1024] += *b; a[900 * 1024 - 1] += *b; }
	EOF
	launch --save 0=a
	saved a d4 '307199 307202 307201' -j $((4 * 307199)) -N 12
	saved a d4 '921598 921601 921600' -j $((4 * 921598)) -N 12
	holds '.restored_bytes == 600 * 4096'
}

# A const buffer is not watched, so it can count launches here, and stand for a race.
test_a_write_that_the_first_launch_did_not_make_is_restored_too() {
	kernel "$(ints 1), $(ints 1)" <<-'EOF'
		kernel void k(const global int *launches, global int *b) { *b += (*(global int *)launches)++ > 0; }
	EOF
	launch --save 1=b
	saved b d4 1
}

# The memory begins as 0 to 127 and then 256 sevens. low and same are its first 256 numbers, and high its last.
test_buffers_in_one_memory_see_each_other_and_are_restored() {
	kernel '{"buffer": "int", "count": 256, "memory": "m"},
		{"buffer": "int", "count": 256, "memory": "m", "init": "iota"},
		{"buffer": "int", "count": 256, "memory": "m", "offset": 512, "init": "constant", "value": 7},
		{"buffer": "int", "count": 3}' <<-'EOF'
		kernel void k(volatile global int *low, volatile global int *same, volatile global int *high, global int *seen)
		{
			low[5] += 100;
			high[1] += 10;
			seen[0] = same[5];
			seen[1] = low[129];
			seen[2] = low == same;
		}
	EOF
	launch --save 3=seen --save 2=high -o shared
	saved seen d4 '105 17 1'
	saved high d4 '7 17 7' -N12
	holds '.restored_bytes == 1024 + 1024 + 12'
	jq 'del(.args[1].memory)' m.json >apart.json
	refuses 1 'another launch of the kernel' soctap compare shared apart.json --gpu mali-g715
	jq '.args[2].offset = 4' m.json >odd.json
	refuses 1 'args\[2\].offset: .* only at a multiple of [0-9]+ bytes, and not at 4' soctap run odd.json
}

# gzip ends its file with the CRC-32 of the data.
test_the_first_launch_is_checked_against_the_programs_results() {
	local crc
	crc=$(printf bcde | gzip | tail -c 8 | od -An -tu4 -N4)
	kernel "$(ints 1)"', {"buffer": "uchar", "count": 4, "init": "iota", "start": 97, "result_crc32": '"$crc}" \
		'"global": [4]' <<<'kernel void k(global int *unused, global uchar *a) { a[get_global_id(0)]++; }'
	launch --no-restore
	holds '.reproduces == true'
	run soctap run m.json --repeats 1
	has out "^outputs +equal the program's own"
	sed -i 's/++/--/' k.cl
	launch
	holds '.reproduces == false and .first_different == 1'
	run soctap run m.json --repeats 1
	has out '^outputs +differ .* args\[1\]'
	manifest "$(ints 1), $(ints 1)"
	launch
	holds 'has("reproduces") and (.reproduces | type) == "null"'
}

test_more_local_memory_than_the_device_has_is_refused() {
	kernel "$(ints 1)"', {"local": 16777216}' <<-'EOF'
		kernel void k(global int *out, local int *given)
		{
			volatile local int own[1];
			own[*out] = given[*out];
			*out = own[0];
		}
	EOF
	refuses 1 'args\[1\].local: the kernel would need 16777216 bytes' soctap run m.json
	# On the test library, because PoCL 6 says that every kernel declares none.
	kernel "$(ints 1)" <<<'kernel void k(global int *a) {}'
	refuses 1 'k declares 67108864 bytes of local memory' \
		env SOCTAP_OPENCL="$TOP/build/libfake-opencl.so" FAKE_CL_LOCAL_BYTES=67108864 soctap run m.json
}

test_values_reach_the_kernel_as_it_lays_them_out() {
	kernel "$(ints 12)"', {"type": "int3", "value": [1, 2, 3]}, {"type": "float4", "value": 4},
		{"struct": [{"type": "char", "value": -5}, {"type": "int3", "value": [0, 0, 6]},
			    {"type": "short", "count": 3, "value": [0, 0, 7]},
			    {"struct": [{"type": "char", "value": 0}, {"type": "double", "value": 8}]},
			    {"type": "uchar", "value": 9}]},
		{"struct": [{"type": "char", "value": 0}, {"type": "int", "value": 10}], "packed": true},
		{"buffer": "int", "count": 0}, {"local": 64}' '"global": [6, 2], "local": [3, 2], "offset": [20, 30]' <<-'EOF'
		struct s { char a; int3 b; short c[3]; struct { char x; double y; } d; uchar e; };
		struct __attribute__((packed)) p { char a; int b; };
		kernel void k(global int *out, int3 v, float4 f, struct s s, struct p p, global int *none,
			      local int *shared)
		{
			shared[get_local_id(0) + 3 * get_local_id(1)] = get_global_id(0) + get_global_id(1);
			barrier(CLK_LOCAL_MEM_FENCE);
			if (get_global_id(0) == 20 && get_global_id(1) == 30) {
				int all[] = { v.x, v.z, f.w, s.a, s.b.z, s.c[2], s.d.y, s.e, p.b, !none,
					      shared[5], get_num_groups(0) };
				for (int i = 0; i < 12; i++)
					out[i] = all[i];
			}
		}
	EOF
	launch --save 0=seen
	saved seen d4 '1 3 4 -5 6 7 8 9 10 1 53 2'
}

test_images_and_samplers() {
	kernel '{"buffer": "float", "count": 7},
		{"image": "2d", "size": [4, 2], "format": "float", "init": "iota"},
		{"image": "3d", "size": [2, 3, 4], "format": "short", "init": "iota", "step": -1},
		{"image": "2d_array", "size": [2, 3, 4], "format": "unorm8", "init": "constant", "value": 255},
		{"image": "1d_array", "size": [2, 3], "format": "half", "init": "iota"},
		{"sampler": {"address": "clamp_to_edge"}}, {"sampler": {"address": "clamp"}},
		{"sampler": {"normalized": true, "address": "repeat", "filter": "linear"}},
		{"image": "1d", "size": [2], "format": "uchar"}' <<-'EOF'
		kernel void k(global float *out, image2d_t a, image3d_t b, image2d_array_t c,
			      image1d_array_t d, sampler_t edge, sampler_t border, sampler_t smooth,
			      write_only image1d_t e)
		{
			out[0] = read_imagef(a, edge, (int2)(9, 1)).y;
			out[1] = read_imagef(a, border, (int2)(9, 1)).y;
			out[2] = read_imagef(a, smooth, (float2)(1.25f, 0.25f)).x;
			out[3] = read_imagei(b, edge, (int4)(1, 2, 3, 0)).w;
			out[4] = read_imagef(c, edge, (int4)(1, 2, 3, 0)).x;
			out[5] = get_image_array_size(c);
			out[6] = read_imagef(d, edge, (int2)(1, 2)).z;
			write_imageui(e, 1, (uint4)(1, 2, 3, 4));
		}
	EOF
	launch --save 0=seen --save 8=image
	saved seen f4 '29 0 2 -95 1 4 22'
	saved image u1 '0 0 0 0 1 2 3 4'
}

test_an_image_that_is_read_and_written_is_restored() {
	kernel '{"image": "2d", "size": [1, 1], "format": "int", "init": "iota"}' \
		'"options": "-cl-std=CL3.0"' <<-'EOF'
		kernel void k(read_write image2d_t a) { write_imagei(a, (int2)0, read_imagei(a, (int2)0) + 1); }
	EOF
	launch --save 0=image
	saved image d4 '1 2 3 4'
}

test_includes_and_macros_from_another_folder() {
	mkdir -p 'my kernels/"more" headers'
	echo '#error the working directory was searched' >beside.h
	(
		cd 'my kernels'
		echo '#define BESIDE 1' >beside.h
		echo '#define FAR 2' >'"more" headers/far.h'
		kernel "$(ints 6)" "\"options\": \"-I '\\\"more\\\" headers' -D 'SUM=1 + 2' -D'F(x)=x*2' -DGONE -UGONE -DONE -cl-nv-verbose\"" <<-'EOF'
			#include "beside.h"
			#include <far.h>
			kernel __attribute__((reqd_work_group_size(1, 1, 1))) void k(global int *a)
			{
				a[0] = BESIDE, a[1] = FAR, a[2] = SUM, a[3] = F(2), a[4] = __LINE__, a[5] = ONE;
			#ifdef GONE
			#error
			#endif
			}
		EOF
		sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' k.cl m.json
	)
	run soctap run 'my kernels/m.json' --save 0=seen
	exits 0
	saved seen d4 '1 2 3 4 5 1'
}

test_choosing_a_device() {
	kernel '' <<<'kernel void k(void) {}'
	export POCL_DEVICES='basic pthread'
	# PoCL 3 names these two basic and pthread, and PoCL 6 cpu-minimal and cpu.
	local first second
	launch
	holds '.device | test("^(basic|cpu-minimal)-")'
	first=$(jq -r .device out)
	launch --device 1
	second=$(jq -r .device out)
	[[ $second != "$first" ]]
	for device in "$first" "$second"; do
		# A part of the name, in another case.
		launch --device "$(cut -c 2-14 <<<"${device^^}")"
		holds ".device == \"$device\""
	done
	launch --device cpu
	for device in gpu 2 mali; do
		refuses 1 "no OpenCL device matches '$device'; the devices are 0: ${first%%-*}.*; 1: ${second%%-*}" \
			soctap run m.json --device $device
	done
}

test_a_machine_that_cannot_run_kernels_is_told_why() {
	kernel '' <<<'kernel void k(void) {}'
	mkdir empty
	refuses 1 'no OpenCL library: .*absent.so' env SOCTAP_OPENCL=./absent.so soctap run m.json
	refuses 1 'library libm.so.6 has no clBuildProgram' env SOCTAP_OPENCL=libm.so.6 soctap run m.json
	refuses 1 'finds no device' env OCL_ICD_VENDORS="$PWD/empty" soctap run m.json
	cp "$(command -v soctap)" empty/
	refuses 1 'cannot run .*empty/soctap-cl.*beside soctap' empty/soctap run m.json
}

test_a_failed_build_shows_the_log() {
	printf 'kernel void k(void)\n{\n\tmisspelt = 1;\n}\n' | kernel '' '"options": "-DA -DB"'
	refuses 1 'k.cl does not build' soctap run m.json
	has err "k.cl:3:.*undeclared identifier 'misspelt'"
	lacks err 'lacks the extension'
	printf '#include "\033[2J.h"\n' | kernel ''
	refuses 1 '2J.h. file not found' soctap run m.json
	lacks err $'\033'
	kernel '{"buffer": "half", "count": 1}' <<-'EOF'
		#pragma OPENCL EXTENSION cl_khr_fp16 : enable
		kernel void k(global half *a) { half x = *a; *a = x * x; }
	EOF
	refuses 1 'lacks the extension cl_khr_fp16' soctap run m.json
}

test_a_successful_build_shows_its_warnings_once() {
	printf '#warning mind the gap\nkernel void k(global int *a) { *a = 1; }\n' | kernel "$(ints 1)"
	launch
	has err 'k.cl:1:.*mind the gap'
	grep 'mind the gap' err >alone
	launch --gpu mali-g715 --sweep N=1,2
	grep 'mind the gap' err | cmp - alone
}

test_nvidias_statistics_are_read_and_shown_only_if_asked_for() {
	export SOCTAP_OPENCL=$TOP/build/libfake-opencl.so FAKE_CL_EXTENSIONS=cl_nv_compiler_options FAKE_CL_LOG="k.cl:1: warning: mind the gap
ptxas info    : Compiling entry function 'k' for 'sm_90'
ptxas         .     8 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 40 registers"
	kernel "$(ints 1)" <<<'kernel void k(global int *a) {}'
	launch
	holds '.driver_facts | .registers == 40 and .private_bytes == 8'
	[[ $(<err) == 'k.cl:1: warning: mind the gap' ]]
	manifest "$(ints 1)" '"options": "-cl-nv-verbose"'
	launch
	has err 'Used 40 registers'
}

test_a_manifest_that_does_not_fit_the_kernel_names_the_field() {
	local one='{"type": "float", "value": 1}' pair='{"struct": [{"type": "int2", "value": 1}]}'
	kernel "$(ints 1)" <<-'EOF'
		kernel __attribute__((reqd_work_group_size(2, 1, 1))) void k(global int *a, float scale) {}
		kernel void other(local int *a, image2d_t b) {}
		kernel void plain(void) {}
	EOF
	refuses 1 'm.json: args: k takes 2, but the list has 1' soctap run m.json
	manifest "$one, $one"
	refuses 1 "m.json: args\[0\]: the kernel takes a buffer, 'int\* a', but this is a value" soctap run m.json
	manifest "$(ints 1)"', {"type": "int", "value": 1}'
	refuses 1 "args\[1\]: .*'float scale', but this is int" soctap run m.json
	manifest "$(ints 1), $pair"
	refuses 1 "args\[1\]: .*'float scale', but this is a structure" soctap run m.json
	manifest "$(ints 3e10), $one"
	refuses 1 'args\[0\]: 120 GB is more than .* can allocate' soctap run m.json
	manifest "$(ints 1), $one" '"local": [1]'
	refuses 1 'm.json: local: the kernel requires \[2, 1, 1\]' soctap run m.json
	manifest '{"local": 4}, {"image": "1d", "size": [1], "format": "float"}' '"kernel": "other"'
	refuses 1 "args\[1\]: .*'image2d_t b', but this is image1d_t" soctap run m.json
	manifest '' '"kernel": "plain", "global": [65536], "local": [65536]'
	refuses 1 'm.json: local: cannot launch groups of 65536 work-items' soctap run m.json
	manifest '' '"kernel": "kk"'
	refuses 1 "m.json: kernel: the source has no kernel 'kk'; it has .*other" soctap run m.json
	manifest "$(ints -1)"
	refuses 1 '^soctap: m.json: args\[0\].count: expected a whole number' soctap run m.json
}

test_without_counters_a_capture_holds_the_times() {
	kernel "$(ints 1)" <<<'kernel void k(global int *a) { ++*a; }'
	launch -o c --save 0=a
	saved a d4 1
	mv out timing
	report c
	holds ".launches | .kernel == \"k\" and .count == 3 and .time_us == $(jq .time_us timing)" \
		'[.marks[].kind] == ["begin", "end", "begin", "end", "begin", "end"]' '.samples == 0' '.whole'
	soctap run m.json -o - --repeats 2 2>err >piped
	has err '^time '
	report piped
	holds '.launches.count == 2'
}

# The test library's Mali has groups of 512, so a kernel that gets 256 has 64 registers.
test_what_the_driver_says_is_shown_and_reaches_compare() {
	local option
	export SOCTAP_OPENCL=$TOP/build/libfake-opencl.so FAKE_CL_GROUP_ITEMS=256
	kernel "$(ints 65536)" '"global": [65536], "local": [64]' <<<'kernel void k(global int *a) { a[get_global_id(0)]++; }'
	run soctap run m.json
	has out '^built +64 registers, .*groups of up to 256'
	launch -o c
	jq --slurpfile run out '.driver = $run[0].driver_facts' m.json >told.json
	run soctap sim told.json --gpu mali-g715 --format json
	holds '.occupancy | .registers == 64 and .registers_from == "driver"'
	for option in '' --registers=64 --registers=32; do
		soctap compare c m.json --format json $option | jq '[.rows[].predicted]'
	done | jq -s . >out
	holds '.[0] == .[1] and .[0] != .[2]'
}

test_a_capture_of_times_is_whole_after_a_failure_or_a_signal() {
	local pid
	kernel "$(ints 1)" <<<'kernel void k(global int *a) {}'
	export SOCTAP_OPENCL=$TOP/build/libfake-opencl.so
	refuses 1 'cannot launch the kernel' env FAKE_CL_FAIL_AFTER=20 soctap run m.json -o failed
	report failed
	holds '.whole and .launches.count == 15'
	FAKE_CL_NS=200000000 FAKE_CL_SLEEPS=1 soctap run m.json -o ended --warmup 0 --repeats 999 2>err &
	pid=$!
	eventually test -s ended
	kill "$pid"
	wait "$pid" || echo $? >status
	exits 1
	has err interrupted
	report ended
	holds '.whole'
}

test_a_run_that_cannot_begin_costs_no_file() {
	kernel "$(ints 1)" <<<'kernel void k(global int *a) { misspelt; }'
	echo old >c
	refuses 2 'would overwrite m.json' soctap run m.json -o m.json
	refuses 2 'would overwrite ./k.cl' soctap run m.json -o ./k.cl
	refuses 2 'would overwrite the capture' soctap run m.json -o new --save 0=new
	refuses 1 'cannot write absent/c' soctap run m.json -o absent/c
	refuses 1 'does not build' soctap run m.json -o c
	refuses 1 'does not build' soctap run m.json -o new
	[[ $(<c) == old && ! -e new ]]
}

test_a_file_that_cannot_be_written_whole_costs_no_older_one() {
	kernel "$(ints 1000)" <<<'kernel void k(global int *a) {}'
	export SOCTAP_OPENCL=$TOP/build/libfake-opencl.so
	echo old >c
	(ulimit -f 2 && refuses 1 'File too large' soctap run m.json --repeats 100 -o c)
	(ulimit -f 2 && refuses 1 'File too large' soctap run m.json --save 0=c)
	[[ $(<c) == old ]]
	soctap run m.json --repeats 100 -o c
	report c
	holds '.whole and .launches.count == 100'
}

# The stand-in for the NDK's compiler shows only that make calls it rightly.
test_make_android_builds_the_runner_with_an_ndk() {
	needs_guest
	local bin=ndk/toolchains/llvm/prebuilt/linux-x86_64/bin
	local make=(env -u MAKEFLAGS -u ANDROID_NDK_HOME make -s -C "$TOP" "ANDROID_RUNNER=$PWD/runner" "$PWD/runner")
	run "${make[@]}"
	exits 0
	has out 'Skipped soctap-cl' 'Give NDK='
	refuses 2 'is no NDK' "${make[@]}" NDK="$PWD"
	mkdir -p "$bin"
	ln -s "$(command -v aarch64-linux-gnu-gcc)" "$bin/aarch64-linux-android26-clang"
	"${make[@]}" NDK="$PWD/ndk"
	aarch64-linux-gnu-objdump -p runner >out
	has out 'littleaarch64' 'INTERP' 'NEEDED +libc'
}

test_wrong_usage() {
	kernel "$(ints 1)"', {"type": "int", "value": 1}' <<<'kernel void k(global int *a, int b) {}'
	refuses 2 'name a manifest' soctap run
	refuses 2 '--repeats takes 1 to' soctap run m.json --repeats 0
	refuses 2 '--format takes text or json' soctap run m.json --format csv
	refuses 2 '--save takes N=FILE' soctap run m.json --save out.bin
	refuses 2 'no buffer or image at args\[1\]' soctap run m.json --save 1=out.bin
	refuses 1 'cannot write /dev/full: No space' soctap run m.json --save 0=/dev/full
}

test_a_kernel_that_crashes_the_runner() {
	kernel "$(ints 0)" <<<'kernel void k(volatile global int *a) { a[1] = 1; }'
	refuses 1 'soctap-cl crashed \(Segmentation fault\)' \
		env ASAN_OPTIONS="$ASAN_OPTIONS:handle_segv=0" soctap run m.json
}

# eventually COMMAND...: it succeeds within a minute.
eventually() {
	for _ in {1..600}; do
		! "$@" || return 0
		sleep 0.1
	done
	return 1
}

has_ended() {
	[[ $(grep -sE '^State:' "/proc/$1/status") != *:[[:space:]][^Z]* ]]
}

# PoCL writes the kernel's code into its cache just before it runs it.
is_launched() {
	[[ -n $(find cache -name k.so 2>/dev/null) ]]
}

test_an_interrupt_leaves_no_runner() {
	local pid runner
	kernel "$(ints 1)" <<<'kernel void k(volatile global int *a) { while (!*a) ; }'
	POCL_CACHE_DIR=$PWD/cache env --default-signal=INT soctap run m.json &
	pid=$!
	eventually is_launched || true
	runner=$(xargs <"/proc/$pid/task/$pid/children")
	kill -INT "$pid"
	run wait "$pid"
	exits 130
	[[ -n $runner ]]
	eventually has_ended "$runner" || { kill -KILL "$runner" && fail "the runner outlived soctap"; }
}

run_tests "$@"

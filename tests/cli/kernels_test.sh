#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# soctap kernels: on PoCL with programs of our own and of others, and in the guest on the fake Mali.
# shellcheck disable=SC2016 # jq's variables, and other shells'
# shellcheck source=tests/cli/amounts.sh
. "$(dirname "$0")/amounts.sh"

readonly LINKED=$TOP/build/opencl/linked OPENING=$TOP/build/opencl/opening
POCL_CACHE_DIR=$(mktemp -d)
export POCL_CACHE_DIR
trap 'rm -rf "$POCL_CACHE_DIR"' EXIT

on_test_library() {
	export OPENCL_LIBRARY=$TOP/build/libfake-opencl.so FAKE_CL_DEVICE='some GPU'
}

# watch [OPTION]... -- COMMAND...: fills the folder k. The program's output goes to printed, and the index to out.
watch() {
	rm -rf k
	run soctap kernels -o k "$@"
	mv out printed
	cp k/measured/launches.json out
}

# reproduces MANIFEST INDEX FILE: soctap run leaves in that argument what the program wrote to FILE.
reproduces() {
	run soctap run "$1" --warmup 0 --repeats 1 --format json --save "$2=again"
	exits 0
	cmp again "$3"
	holds '.reproduces'
}

# Every launch in k has a manifest, which the simulator takes.
all_are_simulated() {
	run soctap compare k --gpu mali-g715 --force --format json
	exits 0
	holds 'all(.launches[]; .manifest != null and .rows.time_us.predicted > 0 and .rows.time_us.measured > 0)'
}

test_every_kind_of_argument_comes_back_as_it_was() {
	mkdir -p 'work dir/headers'
	cd 'work dir'
	echo '#include "../more.h"' >headers/factor.h
	echo '#define FACTOR LETTER' >more.h
	# PoCL gives -g back as options that it does not take.
	watch -- "$LINKED" varied "-I headers -D SUM(a,b)=a+b -DLETTER='a' -g"
	exits 0
	holds '[.launches[].manifest] == ["values.json", "shared.json", "shared-2.json", "picture.json", "twice.json"]'
	# The folder stands alone.
	mv k ./*.out ..
	cd ..
	rm -r 'work dir'
	cp k/values.json out
	holds '.offset == [32] and .local == [16] and (.comment | endswith("had -g"))' \
		'[.args[] | del(.init, .file, .result_crc32)] == [
			{name: "out", buffer: "float4", count: 64}, {name: "r", type: "float", value: 0.100000001},
			{name: "v", type: "int3", value: [1, 2, -5]},
			{name: "p", struct: [{type: "uint", count: 2, value: [4294967293, 1048576000]}]},
			{name: "c", type: "char", value: -7}, {name: "big", type: "ulong", value: "18446744073709551614"},
			{name: "scratch", local: 64}, {name: "none", buffer: "float", count: 0},
			{name: "hidden", buffer: "float", count: 64}]' '.driver.max_group >= 16'
	cp k/shared.json out
	holds '[.args[] | [.memory, .offset]] == [["m1", null], ["m1", 1024], [null, null]]'
	reproduces k/values.json 0 values.out
	reproduces k/shared.json 2 shared.out
	reproduces k/shared-2.json 0 shared-2.out
	reproduces k/picture.json 0 picture.out
	run soctap run k/twice.json --repeats 1 --format json
	holds '.reproduces'
	all_are_simulated
}

test_clblast_gives_manifests_that_reproduce_its_outputs() {
	watch -- "$TOP/build/opencl/blas"
	exits 0
	holds '[.launches[].kernel[:5]] == ["Xaxpy", "Xgemv", "Xgemm"]'
	reproduces k/Xaxpy*.json "$(jq '.args | map(.name) | index("ygm")' k/Xaxpy*.json)" axpy.out
	reproduces k/Xgemv*.json "$(jq '.args | map(.name) | index("ygm")' k/Xgemv*.json)" gemv.out
	reproduces k/Xgemm*.json "$(jq '.args | map(.name) | index("cgm")' k/Xgemm*.json)" gemm.out
	all_are_simulated
}

# clpeak sizes its launches from the device, which is made small. It never reads what they write.
test_clpeak_gives_a_manifest_for_each_kernel() {
	local manifest
	export POCL_MEMORY_LIMIT=1 POCL_MAX_PTHREAD_COUNT=1 POCL_MAX_WORK_GROUP_SIZE=8
	watch -- clpeak --compute-sp --kernel-latency
	exits 0
	has printed 'float16 +: [0-9]'
	holds '[.launches[].kernel] == ["compute_sp_v" + ("1", "2", "4", "8", "16"), "global_bandwidth_v1_local_offset"]' \
		'[.launches[].count] == [12, 12, 12, 12, 12, 20002]'
	all_are_simulated
	for manifest in k/*.json; do
		run soctap run "$manifest" --warmup 0 --repeats 1 --format json
		holds '.reproduces'
	done
}

test_a_program_that_opens_opencl_keeps_its_results_and_its_status() {
	"$OPENING" pair
	mv pair.out alone.out
	watch -- sh -c '"$0" pair && "$0" pair 7' "$OPENING"
	exits 7
	cmp pair.out alone.out
	holds '[.launches[] | [.manifest, .count, .timed]] == [["scale.json", 10, 10], ["add.json", 6, 6], ["scale-2.json", 2, 2]]' \
		'.exit_status == 7'
	reproduces k/scale-2.json 0 alone.out
	watch -- "$OPENING" pair kill
	exits 137
	holds '[.launches[].count] == [5, 3, 1]'
	watch -- "$LINKED" threads
	holds '[.launches[] | [.count, .manifest != null]] == [range(3) | [400, true]]'
	# This library only depends on the one that has the functions, and is gone after the probe.
	cc -shared -o front.so -Wl,--no-as-needed -l:libOpenCL.so.1 -x c /dev/null
	PROBED_LIBRARY=$PWD/front.so watch -- "$OPENING" pair
	exits 0
	holds '[.launches[].count] == [5, 3, 1]'
	# The search for RTLD_NEXT must begin after the program, where we are, and not after us.
	run soctap kernels -o none -- "$OPENING" next dlsym
	has out 'libsoctap-kernels.so yes$'
	has err 'launched no OpenCL kernel'
	[[ ! -e none ]]
}

# The first plug-in has a function of OpenCL's name that must not be called. A library's constructor runs before ours.
test_plug_ins_and_constructors_are_followed() {
	echo 'void abort(void); void clFinish(void) { abort(); }' | cc -shared -fPIC -o decoy.so -x c -
	echo 'int play(int, char **); int pair(void) { return play(2, (char *[]){"", "pair", 0}); }' >pair.c
	cc -shared -fPIC -D_GNU_SOURCE -DLINKED -Dmain=play -I "$TOP" -o pair.so pair.c "$TOP"/tests/opencl/{program,scenes}.c -l:libOpenCL.so.1
	watch -- python3 -c 'import ctypes; ctypes.CDLL("./decoy.so"); ctypes.CDLL("./pair.so").pair()'
	exits 0
	holds '[.launches[].count] == [5, 3, 1]'
	echo 'int pair(void); __attribute__((constructor)) static void early(void) { pair(); }' |
		cc -shared -fPIC -o early.so -x c - -x none "$PWD/pair.so"
	echo 'int main(void) { return 0; }' | cc -o host -x c - -x none -Wl,--no-as-needed "$PWD/early.so"
	watch -- ./host
	holds '[.launches[].count] == [5, 3, 1]'
}

test_a_header_that_changes_between_builds_is_kept_for_each() {
	local manifest
	watch -- "$LINKED" headers '#define V 1' '#define V 2'
	holds '[.launches[].manifest] == ["k.json", "k-2.json"]'
	for manifest in k/*.json; do
		run soctap run "$manifest" --repeats 1 --format json
		holds '.reproduces'
	done
}

test_signals_reach_the_program_and_its_death_is_ours() {
	run soctap kernels -o k -- sh -c 'trap "exit 4" USR1; kill -USR1 $PPID; while :; do sleep 0.05; done'
	exits 4
	python3 -c 'import subprocess, sys; sys.exit(subprocess.call(sys.argv[1:]) != -15)' \
		soctap kernels -o k -- sh -c 'kill $$'
}

test_trials_of_a_tuner_do_not_crowd_out_what_it_chose() {
	on_test_library
	FAKE_CL_GROUP_ITEMS=300 watch -- "$OPENING" tuning
	holds '[.launches[] | select(.manifest).local[0]] == [range(300; 44; -1), 1]' \
		'[.launches[].count] | add == 310'
}

test_launches_that_are_refused_wait_or_have_no_source() {
	"$LINKED" awkward >alone
	mv awkward.out alone.out
	watch -- timeout 60 "$LINKED" awkward
	exits 0
	cmp printed alone
	cmp awkward.out alone.out
	holds '[.launches[] | [.manifest, .count, .timed]] == [["scale.json", 1, 1]]'
	run soctap run k/scale.json --repeats 1 --save 0=again
	cmp again alone.out
	watch -- "$LINKED" binary
	has err 'no manifest for scale: it has no source.*Clear the program.s cache'
	holds '.launches | length == 1 and (.[0] | .count == 3 and .total_us > 0 and (.has_source | not))'
}

test_endless_distinct_launches_are_bounded_and_all_counted() {
	on_test_library
	FAKE_CL_NS=2000 watch -- "$OPENING" many 200000 200000 1000
	has err 'no manifest for scale: .* limit of 256' '256 manifests for 200000 launches'
	holds '.launches | length == 257 and (map(.count) | add) == 200000 and (map(.total_us) | add) == 400000' \
		'.launches | map(.timed) | add < 1000'
	# Half of these take 2 us and half 3 us, and only a sample is timed.
	FAKE_CL_NS=2000 FAKE_CL_SLOW_AFTER=500000 watch -- "$OPENING" many 1000000 1 1000
	holds '.launches[0] | .count == 1000000 and (.total_us | near(2.5e6; 0.04)) and .min_us == 2 and .max_us == 3'
}

test_limits_and_a_full_disk_cost_the_program_nothing() {
	on_test_library
	watch --max-buffer 4095 -- "$OPENING" pair
	has err '3 of the manifests have zeros.*--max-buffer'
	cp k/add.json out
	holds 'all(.args[]; has("init") or has("result_crc32") | not)'
	watch --max-total 10kB -- "$OPENING" pair
	has err 'raise --max-total'
	[[ $(cat k/data/* | wc -c) -eq 4096 ]]
	"$OPENING" pair
	mv pair.out alone.out
	# soctap can write no file at all, while the program can.
	rm -r k
	bash -c 'ulimit -S -f 0; soctap kernels -o k -- sh -c "$1" "$0" 2>&1 || echo "status $?"' "$OPENING" \
		'ulimit -S -f unlimited; exec "$0" pair 5' | cat >said
	has said 'counts and times are lost.*File too large' '^status 5$'
	cmp pair.out alone.out
	[[ -z $(find k -type f) ]]
	# A hard limit is too low even for the table that the two share.
	rm -r k pair.out
	run bash -c 'ulimit -f 100; exec soctap kernels -o k -- "$0" pair 6' "$OPENING"
	exits 6
	has err 'runs unwatched.*ulimit -f'
	cmp pair.out alone.out
}

test_kernel_names_stay_text() {
	local long
	long=$(printf 'k%.0s' {1..200})
	on_test_library
	watch -- "$OPENING" named ../up '<b>$x' "$long" $'\e[31m' '.._up'
	holds "[.launches[].kernel] == [\"../up\", \"<b>\$x\", \"$long\", \"\\u001b[31m\", \".._up\"]" \
		'[.launches[].manifest | .[:12]] == ["___up.json", "_b__x.json", "kkkkkkkkkkkk", "__31m.json", "___up-2.json"]'
	run soctap compare k --gpu mali-g715 --force
	lacks out $'\e'
	lacks err $'\e'
	soctap compare k --gpu mali-g715 --force -o page.html
	lacks page.html '<b>\$x'
}

test_what_cannot_work_is_refused_before_the_program_runs() {
	mkdir full 'bin dir'
	touch full/mine
	refuses 1 'cannot use full: Directory not empty' soctap kernels -o full -- touch ran
	refuses 1 'cannot make the folder no/such' soctap kernels -o no/such -- touch ran
	refuses 1 "cannot run 'no-such-program'" soctap kernels -o k -- no-such-program
	refuses 2 'give -o a folder' soctap kernels -- touch ran
	refuses 2 'put -- and a command' soctap kernels -o k
	refuses 2 "max-total takes a size.*'lots'" soctap kernels -o k --max-total lots -- touch ran
	cp "$TOP/build/soctap" 'bin dir'
	refuses 1 'libsoctap-kernels.so.*beside soctap' 'bin dir/soctap' kernels -o k -- touch ran
	[[ ! -e ran && ! -e k ]]
	# LD_PRELOAD cannot hold this folder's name.
	cp "$TOP/build/libsoctap-kernels.so" 'bin dir'
	on_test_library
	'bin dir/soctap' kernels -o k -- "$OPENING" pair
	[[ -s k/add.json ]]
}

# The program goes through a Pixel's loader. Reading a buffer makes the fake count too.
test_compare_gives_back_what_each_kernel_made_the_mali_count() {
	local folder
	choose_amounts G715 64 3
	mv counts add.counts
	mv amounts add.amounts
	choose_amounts G715 64
	in_guest --opencl --scenario idle --file counts --file add.counts <<-'EOF'
		export OPENCL_LIBRARY=libOpenCL-pixel.so FAKE_CL_READ_COUNTS='core 24 77; memory 32 5000; frontend 6 900'
		export FAKE_CL_COUNTS="$(cat counts)" FAKE_CL_COUNTS_add="$(cat add.counts)"
		export FAKE_CL_COPY_COUNTS="$FAKE_CL_READ_COUNTS" FAKE_CL_NS_add=3000000 FAKE_CL_SLEEPS=1
		try module soctap kernels -o module -- opencl-program pair
		rmmod soctap
		try direct soctap kernels -o direct -- opencl-program pair
		mkdir small
		mount -t tmpfs -o size=16k none small
		try full soctap kernels -o small -- opencl-program pair 9
		umount small
	EOF
	ended full 9 'No space left'
	for folder in module direct; do
		ended $folder 0 "3 manifests for 9 launches, with the Mali's counters \\(emulated\\)"
		run soctap compare $folder --format json
		exits 0
		holds '[.launches[] | [.manifest, .count, .rows.time_us.measured]] ==
			[["add.json", 3, 3000], ["scale.json", 5, 100], ["scale-2.json", 1, 100]]' \
			'.launches[0].share_pct == 93.75' 'all(.launches[]; .gpu.mhz == 200)'
		mv out all
		jq '.launches[0]' all >out
		amounts_came_back add.amounts
		jq '.launches[1]' all >out
		amounts_came_back amounts
	done
}

run_tests "$@"

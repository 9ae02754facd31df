#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# soctap calibrate: on PoCL, with run, sim and compare after it; and on the test library's GPU.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd POCL_CACHE_DIR=$TOP/build/pocl-cache
EXAMPLES=$TOP/docs/examples SCALE=$DATA/captures/scale.json

# emulated [SETTING]... COMMAND...: on a GPU that takes 2 ns for each round of each work-item.
emulated() {
	env SOCTAP_OPENCL="$TOP/build/libfake-opencl.so" FAKE_CL_ARGUMENTS=5 FAKE_CL_NS=30000 \
		FAKE_CL_ITEM_NS=2 "$@"
}

test_pocl_is_calibrated_run_simulated_and_compared() {
	run soctap calibrate -o cpu.json --only arithmetic,launch,bandwidth,half
	exits 0
	has out 'could not measure' 'half \(fma16, resize_half\): .*lacks the extension cl_khr_fp16'
	has out '^  dram_gb_per_s +[0-9.]+ +was 3150'
	has err 'starting from h100' 'this is a CPU' 'step 1 of 4.*arithmetic' 'step 4 of 4.*half'
	cp cpu.json out
	holds '.base == "h100"' '.counters == ""' '.values.cores.origin == "published"' \
		'.values | [.launch_us, .fma_interval, .dram_gb_per_s | .origin] | unique == ["measured"]' \
		'.values | [.l1_latency, .register_file, .["op.fma16"] | .origin] | unique == ["guessed"]' \
		'.values.dram_gb_per_s.value | . > 0.1 and . < 1000'

	run soctap run "$EXAMPLES/naive.json" -o c.soctap --repeats 3 --format json
	exits 0
	has err 'recording the times alone: nothing can be recorded'
	local measured predicted
	measured=$(jq .time_us out)
	predicted=$(soctap sim "$EXAMPLES/naive.json" --gpu cpu.json --format json | jq .time_us)
	run soctap compare c.soctap "$EXAMPLES/naive.json" --gpu cpu.json --format json
	exits 0
	holds ".rows.time_us.measured == $measured" ".rows.time_us.predicted == $predicted" \
		'.rows.cycles | .measured == null and .why == "the capture has no GPU counters"'
	refuses 1 'no profile is shipped; write one with soctap calibrate' \
		soctap compare c.soctap "$EXAMPLES/naive.json"
}

test_the_drivers_facts_and_the_times_reach_the_profile() {
	run emulated soctap calibrate -o - --only launch,arithmetic,texture --gpu-mhz 1000
	exits 0
	has err 'starting from mali-g715' 'texture \(rates, latency, .*\): the device has no images' \
		'launch \(dispatch\): its probe takes no time'
	lacks err 'clock moved'
	# A round of 8 operations takes a warp of 16 lanes 32 ns, which 5 cores of 4 schedulers share.
	holds '.gpu | startswith("Mali-G715, ")' '.counters == "valhall-csf"' \
		'.values | .cores == {value: 5, origin: "published"} and .max_group_items.value == 512' \
		'.values.launch_us == {value: 30, origin: "measured"}' '.values.fma_interval.value == 80' \
		'.values.l1_bytes.origin == "published"' '.values.dispatch_interval.origin == "guessed"'
}

test_a_second_calibration_keeps_what_the_first_measured_and_doubted() {
	emulated FAKE_CL_SLOW_AFTER=700 soctap calibrate -o p.json --only arithmetic >/dev/null
	run emulated soctap calibrate -o p.json --from p.json --only launch
	exits 0
	has out '^  launch_us'
	lacks out fma_interval
	cp p.json out
	holds '.base == "mali-g715"' '.values.launch_us == {value: 30, origin: "measured"}' \
		'.values["op.add"] | .origin == "measured" and (.comment | test("cycles a warp"))' \
		'.checked_against | test("the clock moved by 50 %")'
}

test_a_value_that_no_gpu_has_is_not_measured() {
	run emulated FAKE_CL_ITEM_NS=1000 soctap calibrate -o p.json --only launch,arithmetic
	exits 0
	has out 'arithmetic \(fma\): fma_interval came out as 3.56e\+04, and the model takes 0.25 to 1000'
	cp p.json out
	holds '.values | .fma_interval == {value: 0.5, origin: "published"} and .["op.fma"].origin != "measured"'
}

test_compare_takes_the_profile_of_the_same_device_by_any_name() {
	local name
	for name in 'Mali-G925-Immortalis MC12 r0p1' 'Mali-G1-Ultra MC12' Immortalis-G715 'Mali-LODX r0p0' \
		'AMD Radeon (radeonsi, navi31)'; do
		emulated FAKE_CL_DEVICE="$name" soctap calibrate -o p.json --only launch >/dev/null
		emulated FAKE_CL_DEVICE="$name" FAKE_CL_ARGUMENTS=1 soctap run "$SCALE" -o c >/dev/null
		run soctap compare c "$SCALE" --gpu p.json
		exits 0
	done
	emulated FAKE_CL_DEVICE=Immortalis-G715 FAKE_CL_ARGUMENTS=1 soctap run "$SCALE" -o c >/dev/null
	run soctap compare c "$SCALE"
	has out '^gpu +Mali-G715, 5 cores, 2048 KiB of L2 \(assumed\), at 890 MHz \(assumed\)$'
}

test_no_launch_is_long_on_a_gpu_of_any_speed() {
	local ns
	for ns in 1 30 1000; do
		run emulated FAKE_CL_ITEM_NS=$ns soctap calibrate -o p.json
		exits 0
		has out '^launches  none longer than ([0-9]|[1-7][0-9])\.[0-9]+ ms$'
	done
}

test_a_clock_that_moves_or_is_unknown_is_a_warning() {
	run emulated FAKE_CL_SLOW_AFTER=700 soctap calibrate -o p.json --only arithmetic
	exits 0
	has err 'warning: the clock moved by 50 %' 'clock is unknown.*890 MHz; give --gpu-mhz'
	has p.json 'checked_against.*the clock moved by 50 %' '"clock_mhz".*guessed'
}

test_what_the_time_does_not_allow_is_left_out() {
	run emulated FAKE_CL_SLEEPS=1 soctap calibrate -o p.json -d 0.1s
	exits 1
	has err 'the time ran out'
	[[ ! -e p.json ]]
	# All the steps would sleep for over 20 s.
	run emulated FAKE_CL_SLEEPS=1 FAKE_CL_NS=8000000 soctap calibrate -o p.json -d 12s
	exits 0
	has out '^  fma_interval' 'functions \(.*divide64\): the time ran out'
}

test_a_failure_names_its_cause_and_keeps_the_old_profile() {
	echo old >p.json
	mkdir empty
	refuses 1 'no OpenCL library' env SOCTAP_OPENCL=./absent.so soctap calibrate -o p.json
	refuses 1 'finds no device' env OCL_ICD_VENDORS="$PWD/empty" soctap calibrate -o p.json
	refuses 1 'does not build on Mali-G715' emulated FAKE_CL_NO_BUILD=oops soctap calibrate -o p.json
	has err '^oops$'
	refuses 1 'cannot launch the kernel: CL_OUT_OF_RESOURCES' \
		emulated FAKE_CL_FAIL_AFTER=0 soctap calibrate -o p.json
	refuses 1 'nothing could be measured: .*cl_khr_fp16' emulated soctap calibrate -o p.json --only half
	refuses 1 'nothing could be measured: the device has no images' \
		emulated soctap calibrate -o p.json --only texture --from h100
	(ulimit -f 4 && run emulated soctap calibrate -o p.json --only launch)
	exits 1
	has err 'cannot write p.json: File too large'
	[[ $(<p.json) == old && $(echo p.json*) == p.json ]]
}

test_wrong_usage() {
	cp "$DATA/captures/game-v1.soctap" c
	refuses 2 'name the profile to write' soctap calibrate
	refuses 2 "--only takes some of arithmetic,.*not 'dram'" soctap calibrate -o p --only launch,dram
	refuses 2 'c is a capture' soctap calibrate -o c
	refuses 2 "no profile 'g999'" soctap calibrate -o p --from g999
	refuses 1 'cannot write absent/p' soctap calibrate -o absent/p
	lacks err 'calibrating'
}

run_tests "$@"

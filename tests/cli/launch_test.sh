#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# soctap run -o in the guest, through the module and a Pixel's OpenCL loader, and compare on its
# captures. The test library makes the fake Mali count amounts that are chosen here.
# shellcheck source=tests/cli/amounts.sh
source "$(dirname "$0")/amounts.sh"

copy_kernel() {
	cp "$DATA"/captures/scale.{cl,json} .
}

compare() {
	run soctap compare --format json "$@"
	exits 0
}

in_idle_guest() {
	in_guest --opencl --scenario idle --file scale.cl --file scale.json --file counts "$@"
}

test_compare_gives_back_what_each_launch_counted() {
	local row gpu set warps bus
	copy_kernel
	for row in 'g715 G715 1024 32' 'g710 G710 1024 32' 'g78 G78 1024 16' 'g72 G72 4096 16'; do
		read -r gpu set warps bus <<<"$row"
		choose_amounts "$set" "$warps"
		in_idle_guest --gpu "$gpu" <<-EOF
			export FAKE_CL_DEVICE=Mali-$set FAKE_CL_COUNTS="\$(cat counts)"
			export FAKE_CL_COPY_COUNTS='core 24 77; memory 32 5000; frontend 6 900'
			try short soctap run scale.json -o short --repeats 5 --format json
			FAKE_CL_NS=3000000 FAKE_CL_SLEEPS=1 try long soctap run scale.json -o long --repeats 3
		EOF
		ended short 0 'wrote short.*emulated'
		cp short.out out
		holds '.time_us == 100 and .repeats == 5 and .launches_per_repeat == 10'
		compare short scale.json
		amounts_came_back amounts
		holds '.rows.time_us.measured == 100' '.regions | .counted == 5 and .launches == 10 and .baseline' \
			".gpu | .name == \"Mali-$set\" and .bus_bytes == $bus and .mhz_known" \
			".rows.MaliExtBusRdBy.measured == $bus * $(jq .MaliExtBusRdBt amounts)" \
			'.rows.MaliNonFragWarp.error_pct == 0'
		ended long 0
		compare long scale.json
		amounts_came_back amounts
		holds '.rows.time_us.measured == 3000' '.regions | .counted == 3 and .launches == 1'
	done
	# The fake G72's own figures.
	holds '.gpu | .cores == 3 and .l2_bytes == 1048576 and .mhz == 200'
	report long
	holds '[.marks[] | select(.kind == "begin").text] == ["scale", "scale", "scale", "idle baseline"]' \
		'.launches | .count == 3 and .time_us == 3000' '.origin == "soctap run"'
}

test_marked_regions_of_an_ordinary_recording() {
	copy_kernel
	choose_amounts G715 1024
	in_idle_guest <<-'EOF'
		export FAKE_CL_COUNTS="$(cat counts)"
		cat >app <<-'END'
			launch() { soctap run scale.json --warmup 0 --repeats $1 >/dev/null; usleep 50000; }
			soctap mark --begin infer
			launch 3
			for name in infer other infer; do
				soctap mark --begin $name; launch 4; soctap mark --end $name; usleep 50000
			done
			soctap mark --begin open
		END
		soctap record -o c -- sh -e app
		soctap record -i 100ms -o coarse -- sh -ec 'soctap run scale.json --warmup 0 --repeats 4 >/dev/null
			soctap mark --begin "idle baseline"; usleep 500000; soctap mark --end "idle baseline"'
		try alone soctap mark late
		try both soctap mark --begin --end x
	EOF
	ended alone 1 'no session is running'
	ended both 2 'not both'
	compare c scale.json --region infer --launches 4
	amounts_came_back amounts
	has err "warning: 1 of the regions 'infer' never ended"
	holds '.regions | .counted == 2 and (.baseline | not)' \
		'.rows.time_us.measured == .rows.cycles.measured / 200'
	compare c scale.json --region other
	holds '.findings[0] | .id == "several-launches" and (.evidence | test("of 4 launches"))'
	compare c scale.json --from 0 --launches 15
	amounts_came_back amounts
	refuses 1 "no whole region 'scale'; give --region one of 'infer', 'other', 'open'" \
		soctap compare c scale.json
	refuses 1 "no whole region 'open'" soctap compare c scale.json --region open
	compare coarse scale.json --launches 4
	amounts_came_back amounts
	holds '.regions | .text == null and .baseline'
}

test_the_idle_baseline_takes_other_work_out() {
	copy_kernel
	in_guest --opencl --icount --scenario steady --file scale.cl --file scale.json <<-'EOF'
		FAKE_CL_COUNTS='core 24 1024; memory 32 1000000; frontend 6 500000' FAKE_CL_NS=2000000 \
			FAKE_CL_SLEEPS=1 soctap run scale.json -o c --repeats 10 >/dev/null
	EOF
	compare c scale.json
	# The game adds 62,500 beats in each millisecond.
	holds '.rows.MaliExtBusRdBt.measured | near(1000000; 0.01)' '.findings[0].id == "foreign-work"'
}

test_a_game_that_swamps_the_kernel_leaves_its_counts_missing() {
	copy_kernel
	in_guest --opencl --icount --file scale.cl --file scale.json <<-'EOF'
		export FAKE_CL_COUNTS='core 24 1024; memory 32 16; frontend 6 200' FAKE_CL_SLEEPS=1
		for name in 1 2 3; do soctap run scale.json -o $name >/dev/null; done
	EOF
	for name in 1 2 3; do
		compare "$name" scale.json
		holds '.findings[0].id == "foreign-work"' '.rows.time_us.measured == 100' \
			'[.rows | .cycles, .MaliExtBusRdBy | .why | test("other work")] | all'
	done
	# In a program's folder the time is not that of the swamped launch, and so is still judged.
	mkdir measured
	echo '{"version": 1, "launches": [{"kernel": "scale", "device": "Mali-G715", "global": [16384], "local": [64],
		"manifest": "scale.json", "capture": "1", "count": 1, "timed": 1, "total_us": 900, "time_us": 900}]}' >measured/launches.json
	compare .
	holds '.launches[0] | [.findings[].id] == ["unexplained"] and (.advice | test("other work.*soctap run"))'
}

# The fake G78's cores run at 160 MHz while its top level runs at 200.
test_a_gpu_with_two_clocks_and_a_code_name() {
	copy_kernel
	choose_amounts G78 4096
	jq 'del(.local)' scale.json >any-groups.json
	in_idle_guest --gpu g78 --file any-groups.json <<-'EOF'
		export FAKE_CL_DEVICE='Mali-LODX r0p0'
		FAKE_CL_ARGUMENTS=5 FAKE_CL_ITEM_NS=2 soctap calibrate -o p.json --only launch >/dev/null
		export FAKE_CL_COUNTS="$(cat counts)"
		soctap run any-groups.json -o c --repeats 2 >/dev/null
		soctap record -o plain -- soctap run scale.json --warmup 0 --repeats 1 >/dev/null
	EOF
	cp p.json out
	holds '.base == "mali-g78" and .counters == "valhall"' '.values.clock_mhz == {value: 160, origin: "measured"}'
	compare c any-groups.json --gpu p.json
	amounts_came_back amounts
	holds '.gpu.mhz == 160' '.rows | .cycles.predicted / .time_us.predicted | near(200; 0.001)' \
		'.findings[0].id == "group-size"'
	compare plain scale.json --gpu p.json
	holds '.rows.time_us.measured == .rows.cycles.measured / 200'
}

test_what_goes_wrong_while_recording() {
	copy_kernel
	choose_amounts G715 1024
	# The failed dumps must fall inside a region, and by the host's clock the first can begin late.
	in_idle_guest --icount <<-'EOF'
		export FAKE_CL_COUNTS="$(cat counts)"
		FAKE_CL_FAIL_AFTER=28 try failed soctap run scale.json -o failed
		FAKE_CL_SLOW_AFTER=100 try slowed soctap run scale.json -o slowed --repeats 20
		FAKE_CL_DEVICE=PoCL try cpu soctap run scale.json -o cpu --repeats 1
		FAKE_CL_NS=200000000 FAKE_CL_SLEEPS=1 soctap run scale.json -o ended --warmup 0 2>ended.err &
		await_recorder; sleep 1; kill $!; wait $! || echo $? >ended.status
		(await_recorder; echo 3 >$FAKE/error_samples) &
		FAKE_CL_NS=400000000 FAKE_CL_SLEEPS=1 try gaps soctap run scale.json -o gaps --repeats 3 --warmup 0
		try few soctap record -o few -d 50ms -m gpu_read_bw
		rmmod fake_kbase; unset FAKE_CL_COUNTS
		try dsu soctap run scale.json -o dsu --repeats 2
		chmod 777 .; try user su shell -c 'soctap run scale.json -o user --repeats 2'
	EOF
	ended failed 1 'scale.json: cannot launch the kernel: CL_OUT_OF_RESOURCES'
	compare failed scale.json
	amounts_came_back amounts
	holds '.regions.counted == 2'
	ended ended 1 'interrupted'
	report ended
	holds '.whole'
	compare slowed scale.json
	holds '.findings | any(.id == "throttling" and (.evidence | test("50 % longer")))'
	compare gaps scale.json
	amounts_came_back amounts
	holds '.regions | .found == 3 and .counted == 2'
	refuses 1 'another GPU, PoCL' soctap compare cpu scale.json --gpu mali-g715
	compare few scale.json
	holds '.rows.MaliExtBusRdBy.measured == 0' \
		'.rows.MaliNonFragWarp | .measured == null and .why == "MaliNonFragWarp was not recorded"'
	ended dsu 0 'recording without the GPU'
	ended user 0 'recording the times alone: .*root'
	for capture in dsu user; do
		compare "$capture" scale.json
		holds '.rows.time_us.measured == 100' '[.rows[].measured | values] | length == 1'
		run soctap compare "$capture" scale.json
		has out '^warps +1024 +missing +- ' '^missing: the capture has no GPU counters'
	done
}

run_tests "$@"

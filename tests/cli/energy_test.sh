#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Power and energy, from the emulated Pixels' rails and from the battery. The watts that are expected
# are those which docs/emulation.md gives the rails.
# shellcheck source=tests/cli/guest.sh
. "$(dirname "$0")/guest.sh"

readonly RAILS=gpu_power,cpu_power,dram_power,gpu_energy,cpu_energy,dram_energy
readonly PREFILL='{ gpu: 4.222, cpu: 0.600, dram: 0.352 }' DECODE='{ gpu: 2.018, cpu: 1.380, dram: 1.339 }'
readonly STEADY='{ gpu: 2.570, cpu: 1.225, dram: 2.550 }'
readonly TOO_SHORT='too short to tell'

# The relative errors of both phases' joules. The marks are up to 10 ms late, so the truth is what the
# rails were given between them, in a loop that begins at 0.
readonly ERRORS="
	def given(\$group): ($PREFILL)[\$group] as \$prefill | ($DECODE)[\$group] as \$decode
		| (. / 3 | floor) as \$loops | (. - 3 * \$loops) as \$into
		| (\$loops + ([\$into, 1] | min)) * \$prefill + (2 * \$loops + ([\$into - 1, 0] | max)) * \$decode;
	.marks as \$marks | [.regions[] | select(.text != \"token\") | .text as \$text | (\"gpu\", \"cpu\", \"dram\") as \$group
		| .metrics[\$group + \"_energy\"].value / ([\$marks[] | select(.text == \$text)
			| (.time_s | given(\$group)) * if .kind == \"end\" then 1 else -1 end] | add) - 1] |"

# used METRICS WATTS SECONDS TOLERANCE: a filter that holds if each group has its watts and joules.
used() {
	echo "($1) as \$got | ($3) as \$seconds | all($2 | to_entries[]; .value as \$watts
		| (\$got[.key + \"_power\"].value | near(1000 * \$watts; $4))
		and (\$got[.key + \"_energy\"].value | near(\$watts * \$seconds; $4)))"
}

region() {
	echo ".regions[] | select(.text == \"$1\")"
}

# on_a_pixel DEVICE SCENARIO [OPTION]... <SCRIPT
on_a_pixel() {
	{
		echo "RAILS=$RAILS ODPM=/sys/kernel/debug/fake_sysfs/odpm IIO=/sys/bus/iio/devices"
		cat
	} | in_guest --icount --smp 1 --device "$1" --scenario "$2" "${@:3}"
}

# The recordings begin at several points of a loop and of a snapshot. Those of one loop begin just before its first mark.
test_the_joules_of_prefill_and_decode_are_right_wherever_the_recording_begins() {
	local file
	on_a_pixel pixel9 llm <<-'EOF'
		cat >play <<-END
			$(sed -n '/^await_phase() /,/^}/p' script)
			await_phase 0 300
			for run in \$(seq \$1); do
				soctap mark --begin prefill; await_phase 100 300; soctap mark --end prefill
				soctap mark --begin decode; await_phase 50 100
				soctap mark --begin token; usleep 50000; soctap mark --end token
				await_phase 0 300; soctap mark --end decode
			done
		END
		for at in 57 204; do
			await_phase $at 300
			soctap record -i 100ms -m $RAILS,battery_energy -o five-$at -- sh play 5
		done
		for at in 284 288 292 296; do
			await_phase $at 300
			soctap record -i 100ms -m $RAILS -o one-$at -- sh play 1
		done
		soctap stat -i 100ms -m $RAILS -r 2 -d 3s --format json >runs
		try per-run soctap stat -i 100ms -m gpu_energy -r 2 -d 3s --budget 'gpu_energy > 8J and gpu_energy < 8.5J'
		soctap record -i 1s -m $RAILS,cpu_bus_bw -d 3s -o coarse
		soctap stat -i 10ms -m $RAILS --every 100ms -d 3050ms --format csv >feed
		soctap start -i 10ms -d 5s --trigger 'gpu_power > 4W and dram_energy < 50mJ' -o hot
		sleep 5; soctap mark --begin last; sleep 3; soctap mark --end last
		soctap dump -o dump; soctap stop
		cat $ODPM/*/writes >writes
	EOF
	for file in five-* one-*; do
		report "$file" -m "$RAILS" --time monotonic
		holds "$ERRORS length == 6 and all(fabs < 0.05)" \
			"$(region token) | all(.metrics[]; .value == null and (.why | test(\"$TOO_SHORT\")))" \
			'all(.metrics[]; .counted_pct == 100)'
	done
	report five-57 --every 100ms -m dram_energy,battery_energy
	# shellcheck disable=SC2016 # jq's variable
	holds "$(region decode) | .count == 5 and (.metrics.battery_energy.value | near(50; 0.01))" \
		'metric("dram_energy") as $whole | [.series[].metrics.dram_energy.value] | all(. > 0) and (add | near($whole; 1e-6))'

	cp runs out
	holds '.runs.metrics | (.gpu_energy.mean | near(8.258; 0.02)) and (.dram_energy.mean | near(3.03; 0.02))'
	exits 0 per-run.status
	report coarse -m gpu_energy
	holds '.metrics.gpu_energy.peak > 2'
	run soctap report coarse --budget 'max(gpu_energy) < 1J'
	exits 1
	awk -F, 'NR > 1 && $2 < 3.01 { sum += $6; quiet += $5 < 370 }
		NR > 1 && ($6 * 1000 / ($2 - $1) / $3 - 1) ^ 2 > 1e-4 { exit 1 }
		END { exit sum < 8.1 || sum > 8.4 || quiet < 8 }' feed || fail "the feed is wrong: $(cat feed)"
	report hot-1.soctap -m "$RAILS"
	holds '.metrics.gpu_power.peak | near(4222; 0.02)' 'metric("gpu_energy") > 0'
	report dump
	holds "$(region last) | .metrics.gpu_energy.value | near(8.258; 0.02)" '.metrics.gpu_energy.counted_pct == 100'
	lacks writes '[1-9]'

	each_output_has_the_new_ids
}

each_output_has_the_new_ids() {
	local ids
	IFS=, read -ra ids <<<"$RAILS,battery_energy"
	for format in text csv svg html perfetto; do
		soctap report five-57 --format $format -o "page.$format" 2>err
		has "page.$format" "${ids[@]}"
	done
	has page.html 'J/s'
	run soctap report five-57 --to 3s --budget 'gpu_energy < 8.5J and dram_energy > 2900mJ and max(cpu_power) < 1.5W'
	exits 0
	run soctap report five-57 --to 3s --budget 'gpu_energy < 8000mJ'
	exits 3
	report five-57 --to 200ms -m gpu_energy
	holds ".metrics.gpu_energy | .value == null and (.why | test(\"$TOO_SHORT\"))"
	report five-57 --from 1s --to 1300ms -m battery_energy
	holds '.metrics.battery_energy | .value == null and (.why | test("not read often enough"))'
	run soctap diff five-57 five-204 --to 15s -m "$RAILS" --budget 'change(gpu_energy) < 1% and change(gpu_energy) > -1%'
	exits 0
}

# The chip with the GPU's and the DRAM's rails is the fake's second, and iio:device0.
test_faults_of_the_rails_cost_no_joules_or_are_told() {
	local file
	on_a_pixel pixel9 steady <<-'EOF'
		modprobe fake_idle
		during() {
			soctap record -i 100ms -m $RAILS -o $1 -d ${3:-5s} &
			sleep 1; eval "$2"; wait $!
		}
		during empty 'echo 5 >$ODPM/1/failing'
		during slow 'echo 700 >$ODPM/1/delay_ms; sleep 2; echo 0 >$ODPM/1/delay_ms'
		during shared 'for i in $(seq 40); do usleep 70000; cat $IIO/*/energy_value >/dev/null; done'
		during back 'echo 1 >$ODPM/1/lose_totals'
		during swapped-back 'echo CH1=BUCK8S >$IIO/iio:device0/enabled_rails; echo CH1=BUCK2S >$IIO/iio:device0/enabled_rails'
		during asleep 'suspend_for 3' 9s
		during stuck 'echo 3000 >$ODPM/1/delay_ms; (sleep 1.8; echo 0 >$ODPM/1/delay_ms; cp stuck early) &' 2s
		wait
		during swapped 'echo CH8=BUCK8S >$IIO/iio:device0/enabled_rails'
		echo CH8=LDO21S >$IIO/iio:device0/enabled_rails

		soctap stat -i 10ms -m $RAILS -r 2 -d 700ms --baseline --format json >runs
		soctap stat -i 10ms -m $RAILS -d 150ms --format json >usual
		soctap stat -i 10ms -m $RAILS -r 10 -d 100ms --format json >brief
		try too-fine soctap start -i 10ms --every 20ms --trigger 'gpu_power > 3W'
		echo 1000 >$IIO/iio:device0/sampling_rate
		soctap stat -i 10ms -m $RAILS -d 150ms --format json >fast
		cat $IIO/iio:device0/sampling_rate >rate
		echo 125 >$IIO/iio:device0/sampling_rate

		echo CH1=BUCK7S >$IIO/iio:device0/enabled_rails
		try unset soctap stat -i 100ms -m $RAILS -d 1s --format json
		echo 1000 >$ODPM/1/failing
		try dead soctap stat -i 100ms -m $RAILS -d 1s --format json
		soctap start -i 100ms; sleep 1; soctap dump -o dead-dump; soctap stop
		try doctor soctap doctor --format json
	EOF
	for file in empty slow shared; do
		report $file -m "$RAILS"
		holds "$(used .metrics "$STEADY" 5 0.01)" 'all(.metrics[]; .counted_pct == 100)'
	done
	for file in back swapped-back; do
		report $file -m "$RAILS"
		holds "$(used .metrics "$STEADY" 5 0.01)" '.metrics | .gpu_energy.counted_pct < 98 and .cpu_energy.counted_pct == 100'
	done
	report asleep -m "$RAILS"
	holds '.sources[0].gaps_s.suspend > 2' "$(used .metrics "$STEADY" '.duration_s - .sources[0].gaps_s.suspend' 0.01)"
	report swapped -m "$RAILS"
	holds '.metrics.dram_energy | .value == null and (.why | test("under 90%"))' \
		'.metrics.dram_power | (.value | near(2550; 0.01)) and .counted_pct < 25' 'metric("gpu_energy") | near(12.85; 0.01)'
	report early -m gpu_energy
	holds '.whole' '.metrics.gpu_energy | .value == null and .counted_pct < 70'

	cp runs out
	holds '.runs.metrics.gpu_energy | (.mean | near(1.8; 0.01)) and (.baseline | near(1.8; 0.01)) and (.net | fabs) < 0.02'
	cp brief out
	holds '.runs.metrics.gpu_energy | (.mean | near(0.257; 0.05)) and .count == 0'
	cp usual out
	holds ".metrics.gpu_energy.why | test(\"$TOO_SHORT\")"
	ended too-fine 1 'could never fire.* raise --every'
	cp fast out
	holds 'metric("gpu_energy") | near(2.57 * 0.15; 0.05)' ".metrics.cpu_energy.why | test(\"$TOO_SHORT\")"
	has rate '^1000\.0+$'

	ended unset 0 'recording without gpu_power: no channel'
	cp dead.out out
	holds 'metric("dram_energy") == null' 'metric("cpu_energy") | near(1.225; 0.01)'
	report dead-dump
	holds 'metric("dram_power") == null' 'metric("cpu_power") | near(1225; 0.01)' '.metrics.gpu_bus_power.estimate'
	run soctap report dead-dump --full
	has out '^gpu_bus_power .*an estimate'
	cp doctor.out out
	holds '.checks | .cpu_power.state == "ok" and .gpu_power.state == "skipped" and .dram_power.state == "warning"'
}

test_the_rails_keep_an_idle_service_within_five_wake_ups_a_second() {
	local switches interrupts
	on_a_pixel pixel6 idle --file "$TOP/tests/android/init" --file "$TOP/tools/packaging/android/soctap.rc" \
		--file "$TOP/tools/benchmarks/service-in-guest" <<-'EOF'
		sh service-in-guest 60 >added
		soctap dump -o dump
		soctap stop
		soctap doctor --bundle phone.tar
	EOF
	read -r switches interrupts _ <added
	((switches <= 300 && interrupts <= 300)) || fail "in 60 s: $switches switches, $interrupts interrupts"
	report dump
	holds "$(used .metrics '{ gpu: 0.010, cpu: 1.225, dram: 2.340 }' .duration_s 0.01)"
	tar -xmf phone.tar sysfs.txt
	has sysfs.txt 's2mpg11-odpm' 'CH6\[S2S_VDD_G3D\]:GPU'
}

test_a_pixels_policy_lets_the_service_read_the_rails() {
	local android=$TOP/tools/packaging/android
	needs_guest
	echo 'type sysfs_iio_devices; type sysfs_odpm;' | cat - "$android"/sepolicy{,-pixel}/*.te >rules
	m4 --fatal-warnings -D RULES=rules "$TOP/tests/android/policy.m4" >policy.conf
	checkpolicy -C -o policy.cil policy.conf
	has policy.cil 'allow vendor_soctap sysfs_iio_devices \(dir .*search' 'allow vendor_soctap sysfs_odpm \(file .*read'
}

run_tests "$@"

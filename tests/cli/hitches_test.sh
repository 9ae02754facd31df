#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Hitches, pauses, and the row for each frame, in scenes whose frames are planted.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

# frames COUNT MICROSECONDS [PERCENT]: lines of a scene, in which the GPU is that busy, or half.
frames() {
	awk -v count="$1" -v line="$2 ${3:-50} frame" 'BEGIN { while (count--) print line }'
}

# Moves each frame by up to 1 ms, as a display's time stamps may.
jitter() {
	awk 'BEGIN { srand(7) } { shift = int(rand() * 2001) - 1000; $1 += shift - last; last = shift; print }'
}

# Reports on the scene that it reads.
scene() {
	"$TOP/build/generate-scene" >scene.soctap
	report scene.soctap "$@"
}

is_smooth() {
	holds 'metric("hitches") == 0 and metric("hitch_rate") == 0 and .hitches == [] and .pauses == []' \
		'any(.findings[]; .id | test("hitch|jank|pause")) | not'
}

test_each_planted_hitch_counts_at_any_refresh_rate() {
	local refresh pace late blur
	# 60, 90 and 120 Hz, and then 30 fps at 120 Hz.
	for refresh in 16667:1 11111:1 8333:1 8333:4; do
		pace=$((${refresh%:*} * ${refresh#*:}))
		refresh=${refresh%:*}
		for late in {1..10}; do
			frames 25 $pace
			frames 1 $((pace + late * refresh))
		done >script
		frames 25 $pace >>script
		for blur in cat jitter; do
			$blur <script | scene
			holds 'metric("hitches") == 10 and .pauses == []' \
				"[.hitches[].late_ms * 1000 / $refresh | round] == [range(1; 11)]" \
				"metric(\"hitch_rate\") * .duration_s | near(55 * $refresh / 1000; 0.01)" \
				'.findings[] | select(.id == "hitches") | .occurrences == 10'
		done
	done
}

test_hitches_in_a_row_each_count() {
	{ frames 40 8333; frames 5 25000; frames 40 8333; } | scene
	holds 'metric("hitches") == 5'
}

test_stutter_does_not_become_the_pace_by_being_regular() {
	local smooth
	for smooth in 1 3; do
		{ frames 20 16667; for _ in {1..40}; do frames 1 75000; frames $smooth 16667; done; frames 20 16667; } | scene
		holds 'metric("hitches") == 40'
	done
}

test_a_steady_pace_has_no_hitch() {
	local pace
	for pace in 8333 11111 16667 33333 100000; do
		frames 200 $pace | jitter | scene
		is_smooth
	done
	# A film at 60 Hz, 90 fps at 120 Hz, and 48 fps at 60 Hz.
	for pace in '50000 33333' '8333 8333 16667' '16667 16667 16667 33333'; do
		for _ in {1..60}; do
			# shellcheck disable=SC2086 # a word for each frame
			printf '%s 50 frame\n' $pace
		done | scene
		is_smooth
	done
}

test_a_change_of_the_refresh_rate_is_no_hitch() {
	local pace
	for pace in 8333 16667 11111 8333 33333 8333 16667 33333; do frames 60 $pace; done | jitter | scene
	is_smooth
	{ frames 60 8333; frames 12 33333; frames 60 8333; } | scene
	is_smooth
}

test_a_still_screen_does_not_stutter() {
	local rest
	for rest in 500 1200 300 2500 800 150 3000 400; do frames 1 ${rest}000 1; done | scene
	is_smooth
	holds 'metric("janks") > 0 and (.janks | length) == metric("janks")'
	# Each touch begins an animation of a third of a second.
	for rest in 900 1500 450 2000; do frames 20 16667; frames 1 ${rest}000 1; done >script
	frames 20 16667 >>script
	scene --threshold gpu_read_bw=20GB/s <script
	holds 'metric("hitches") == 0 and metric("janks") == 4' '[.pauses[].frame_time_ms] == [900, 1500, 450, 2000]' \
		'[.findings[].id] == ["pauses"]'
	run soctap report scene.soctap
	has out '^[0-9]\. pauses ' 'It froze, or it had nothing new to show'
}

test_the_rests_between_flings_are_pauses() {
	local rest
	for rest in 300 450 250 700 320 500; do frames 70 16667; frames 1 ${rest}000 1; done >script
	frames 70 16667 >>script
	scene <script
	holds 'metric("hitches") == 0 and (.pauses | length) == 6' \
		'.findings[] | select(.id == "janks") | .evidence | test("6 could as well be a still screen")'
}

test_a_freeze_in_a_long_run_is_a_hitch() {
	{ frames 200 16667; frames 1 600000 1; frames 180 16667; frames 1 2000000 1; frames 60 16667; } | scene
	holds '[.hitches[].frame_time_ms] == [600] and [.pauses[].frame_time_ms] == [2000]' \
		'.findings[] | select(.id == "janks") | .occurrences == 2'
}

# At 60 Hz a frame may take 16.7 ms, and these take 33.3. Only the last reads over 10 GB/s.
test_each_hitch_is_put_down_to_a_cause() {
	local busy
	for busy in 10 45 55 80; do frames 30 16667; frames 1 33333 $busy; done >script
	frames 30 16667 >>script
	scene --threshold gpu_read_bw=10GB/s <script
	holds '[.hitches[].cause] == ["gpu-idle", "gpu-idle", "gpu-overrun", "high-read-bandwidth"]' \
		'[.findings[] | select(.parent == "hitches") | [.id, .occurrences]] | sort ==
			[["hitches-gpu-idle", 2], ["hitches-gpu-overrun", 1], ["hitches-high-read-bandwidth", 1]]'
	# The reads are over this limit in the third too, as they are in the good frames.
	report scene.soctap
	holds '.hitches[2] | .cause == "gpu-overrun" and .rules == ["high-read-bandwidth"]'
}

test_the_one_percent_low_is_of_the_slowest_frames() {
	{ frames 149 10000; frames 1 50000; frames 149 10000; frames 1 30000; } | scene
	metric_is fps_1pct_low "3 / (0.05 + 0.03 + 0.01)"
}

test_a_game_at_120_hz_that_freezes_for_75_ms() {
	report "$DATA/captures/hitches.soctap"
	holds 'metric("hitches") == 12 and metric("janks") == 0 and metric("stutter") == 0' \
		'[.findings[] | select(.parent == "hitches") | .occurrences] | add == 12'
	metric_is hitch_rate '2 * (75 - 1000 / 120)' 0.01
	metric_is fps_1pct_low '1000 / 75' 0.01
	run soctap report "$DATA/captures/hitches.soctap" --budget 'hitch_rate<5ms/s'
	exits 3
}

test_rows_of_frames_add_up_to_the_whole() {
	local metric
	report "$DATA/captures/hitches.soctap" --every frame --from 0.1s --to 5.95s
	for metric in gpu_read_bytes gpu_write_bytes cpu_bus_bytes hitches; do
		holds "metric(\"$metric\") as \$whole | [.series[] | metric(\"$metric\")] | add | near(\$whole; 1e-9)"
	done
	holds '.series[0].start_s == .start_s and .series[-1].end_s == .end_s' \
		'[.series[:-1][].end_s] == [.series[1:][].start_s]' \
		'[.series[] | select(.late) | [.end_s, .cause]] == [.hitches[] | [.end_s, .cause]]'
}

test_a_row_has_the_work_of_its_own_frame() {
	{ frames 30 16000 25; frames 1 48000 5; frames 30 16000 10; } | scene
	run soctap report scene.soctap --every frame --format csv -m frame_time,gpu_cycles_per_frame,gpu_read_bytes
	has out '^start_s,end_s,frame_time,gpu_cycles_per_frame,gpu_read_bytes,late,cause,cpu_cause,rules$' \
		'^0.016,0.032,16,4000000,64000000,,,,' '^0.48,0.528,48,2400000,38400000,hitch,gpu-idle,,$' \
		'^0.528,0.544,16,1600000,25600000,,,,$'
	report scene.soctap --every frame
	holds '[.series[] | metric("gpu_energy")] | add | near(2 * (0.48 * 0.25 + 0.048 * 0.05 + 0.48 * 0.1); 1e-6)' \
		'.series[10].metrics.gpu_energy.estimate'
	run soctap report scene.soctap --every frame
	has out '^ +0.4800 +0.5280 .*  hitch: gpu-idle$'
}

test_rows_need_frames_and_a_table() {
	refuses 1 'no frames; record with --app' soctap report "$DATA/captures/gap.soctap" --every frame
	refuses 2 'has no rows' soctap report "$DATA/captures/hitches.soctap" --every frame --format svg
	refuses 2 'no rows of frames' soctap diff "$DATA"/captures/{hitches,gap}.soctap --every frame
	refuses 2 'not both' soctap report "$DATA/captures/hitches.soctap" --every 1s --by region
	refuses 2 'takes region or frame' soctap report "$DATA/captures/hitches.soctap" --by token
}

run_tests "$@"

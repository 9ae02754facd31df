#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# soctap --adb, against the stand-in for adb, with both ends on this machine under the sanitizers.
# What needs counters or su is in adb_guest_test.sh.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

# Its adb runs as root. Its folder's name has to be quoted.
plug_in_phone() {
	local program
	mkdir -p desk/arm64 phone/bin
	cp "$TOP"/build/sanitized/{soctap,soctap-cl,libsoctap-kernels.so} desk/arm64/
	ln desk/arm64/soctap desk/
	ln -s "$TOP/tests/android/adb" "$TOP/build/soctap-sim" desk/
	ln -s "$(command -v mksh)" phone/bin/sh
	for program in cat chmod mkdir mv ld; do
		ln -s "$(command -v "$program")" phone/bin/
	done
	answers uname aarch64
	answers id 0
	devices A1:device
	# shellcheck disable=SC2016 # it must stay as it is
	export FAKE_PHONE=$PWD/phone SOCTAP_ADB_FOLDER=$PWD/phone/'it'\''s $(here)' PATH=$PWD/desk:$PATH
	unset ANDROID_SERIAL
}

answers() {
	printf '#!/bin/sh\necho %s\n' "$2" >"phone/bin/$1"
	chmod +x "phone/bin/$1"
}

# devices SERIAL:STATE...
devices() {
	printf '%s\n' "$@" | sed '/^$/d; s/:/\t/' >phone/devices
}

pushes() {
	[[ $(grep -c ' push ' phone/log) -eq $1 ]] || fail "not $1 pushes: $(<phone/log)"
}

phone_is_tidy() {
	find "$SOCTAP_ADB_FOLDER" -mindepth 1 ! -name 'soctap*' ! -name 'libsoctap*' >left
	lacks left .
}

test_each_trouble_with_the_device_has_its_advice() {
	plug_in_phone
	devices
	refuses 1 'sees no device; plug the phone in, and turn on USB debugging' soctap --adb status
	devices A1:unauthorized
	refuses 1 'A1 has not authorised this computer; unlock it, accept the prompt' soctap --adb status
	devices A1:offline
	refuses 1 'A1 is offline; plug it in again' soctap --adb status
	devices 'A1:no permissions (missing udev rules? user is in the plugdev group); see [http]'
	refuses 1 'install udev rules' soctap --adb status
	devices A1:recovery
	refuses 1 'in recovery mode' soctap --adb status
	devices A1:device B2:unauthorized
	refuses 1 'several devices: A1, B2 \(unauthorized\); choose one with --adb=SERIAL' soctap --adb status
	refuses 1 'no device C3, only A1, B2' soctap --adb=C3 status
	refuses 1 'B2 has not authorised' env ANDROID_SERIAL=B2 soctap --adb status
	pushes 0
	answers uname armv7l
	refuses 1 'A1 is armv7l, and soctap runs only on arm64' soctap --adb=A1 status
	rm desk/adb
	refuses 1 'cannot run adb: .*platform tools' env PATH="$PWD/desk" soctap --adb status
	rm desk/arm64/soctap
	refuses 1 'build it with make android' soctap --adb status
}

test_what_the_desk_can_refuse_never_reaches_the_phone() {
	plug_in_phone
	refuses 2 'not a time' soctap --adb record -d soon
	refuses 1 'cannot write' soctap --adb record -o no/such/folder.soctap
	refuses 2 'goes before the command' soctap record --adb
	refuses 2 'name a device as --adb=SERIAL' soctap --adb A1 record
	refuses 2 'needs a terminal' soctap --adb top
	refuses 2 'run soctap --adb fetch' soctap fetch
	run soctap --adb list gpu_util
	has out gpu_util
	[[ ! -e phone/log ]]
}

test_doctor_examines_the_runner_that_run_would_use() {
	plug_in_phone
	SOCTAP_OPENCL=$TOP/build/libfake-opencl.so run soctap --adb doctor --format json
	holds '.checks.opencl.state == "ok"'
}

test_a_bundle_lands_on_the_desk() {
	plug_in_phone
	SOCTAP_OPENCL=$TOP/build/libfake-opencl.so run soctap --adb doctor --bundle 'my phone.tar'
	exits 0
	has err 'wrote my phone.tar'
	tar -xOf 'my phone.tar' doctor.json >out
	holds '.checks | length > 5'
	phone_is_tidy
}

test_the_tool_is_pushed_only_when_its_content_differs() {
	plug_in_phone
	rm desk/arm64/soctap-cl
	run soctap --adb doctor --format json
	has err 'pushing soctap'
	holds '.checks | length > 5'
	touch -d 2001-01-01 desk/arm64/soctap
	run soctap --adb doctor
	pushes 1
	printf 'another build' >>"$SOCTAP_ADB_FOLDER/soctap"
	run soctap --adb doctor
	pushes 2
	cmp desk/arm64/soctap "$SOCTAP_ADB_FOLDER/soctap"
	: >"$SOCTAP_ADB_FOLDER/soctap"
	run soctap --adb doctor
	pushes 3
	phone_is_tidy
	rm "$SOCTAP_ADB_FOLDER/soctap" phone/bin/cat
	refuses 1 'cannot put soctap into .*: adb: error: failed to copy' soctap --adb doctor
	refuses 1 'cannot put soctap into /proc/soctap on the phone' env SOCTAP_ADB_FOLDER=/proc/soctap soctap --adb doctor
}

test_run_takes_all_that_a_manifest_names_and_brings_the_results() {
	plug_in_phone
	local folder="my \"kernels\" 'a'"
	mkdir -p "$folder/sub" headers
	printf '#include "sub/near.h"\nkernel void k(global int *p) { p[get_global_id(0)] += NEAR; }\n' >"$folder/k.cl"
	printf '#include <far.h>\n#define NEAR (FAR + GIVEN)\n' >"$folder/sub/near.h"
	echo '#define FAR 100' >headers/far.h
	printf '\1\0\0\0\2\0\0\0' >'in put.bin'
	echo '{"source": "k.cl", "kernel": "k", "global": [2], "options": "-I../headers -DGIVEN=10",
		"args": [{"buffer": "int", "count": 2, "init": "file", "file": "../in put.bin"}]}' >"$folder/k.json"
	run soctap --adb run "$folder/k.json" --repeats 2 --format json -o 'my run.soctap' --save '0=out put.bin'
	exits 0
	holds '.time_us > 0'
	[[ $(od -An -t d4 'out put.bin' | xargs) == '111 112' ]]
	has err 'pushing soctap-cl'
	report 'my run.soctap'
	holds '.launches.kernel == "k"'
	echo '{"format": 1, "base": "h100", "name": "any", "gpu": "", "values": {}}' >any.json
	run soctap compare 'my run.soctap' "$folder/k.json" --gpu any.json
	exits 0
	phone_is_tidy

	echo 'kernel void k(global int *p) { oops; }' >"$folder/k.cl"
	run soctap --adb run "$folder/k.json" -o 'my run.soctap'
	exits 1
	has err 'oops'
	report 'my run.soctap'
	phone_is_tidy
	rm desk/arm64/soctap-cl
	refuses 1 'soctap-cl, which the phone needs.*NDK=' soctap --adb run "$folder/k.json"
}

test_calibrate_takes_its_first_profile_and_brings_the_new_one() {
	plug_in_phone
	echo '{"format": 1, "base": "mali-g715", "name": "mine", "values": {}}' >start.json
	run soctap --adb calibrate --from start.json --only launch -o gpu.json
	exits 0
	has gpu.json '"format": 1'
	lacks err 'job-'
	phone_is_tidy
}

test_a_sweep_is_ranked_on_the_desk_and_timed_on_the_phone() {
	plug_in_phone
	echo 'kernel void k(global int *p) { p[get_global_id(0)] = 1; }' >k.cl
	echo '{"source": "k.cl", "kernel": "k", "global": [64], "args": [{"buffer": "int", "count": 64}]}' >k.json
	refuses 2 "name the phone's GPU" soctap --adb run k.json --sweep local=16,32
	run soctap --adb run k.json --sweep local=16,32 --gpu mali-g715 --repeats 2 --format json
	exits 0
	holds '[.sweep[].status] == ["equal", "equal"]'
	phone_is_tidy
}

# Its script is followed by a program that launches scale five times, add three times and another
# scale once, on the test library, and ends with status 7.
# kernels_on_phone DIR SCRIPT
kernels_on_phone() {
	# shellcheck disable=SC2016 # for the phone's shell
	soctap --adb kernels -o "$1" -- sh -c "$2"'; OPENCL_LIBRARY=$0 "$1" pair 7' \
		"$TOP/build/libfake-opencl.so" "$TOP/build/opencl/opening"
}

has_the_launches() {
	cp "$1/measured/launches.json" out
	holds '[.launches[] | [.kernel, .count]] == [["scale", 5], ["add", 3], ["scale", 1]]' '.exit_status == 7'
}

test_kernels_brings_its_folder_and_the_programs_status() {
	plug_in_phone
	mkdir taken 'my model'
	touch taken/.mine
	refuses 1 'taken is not empty' kernels_on_phone taken :
	refuses 1 'cannot write no/such' kernels_on_phone no/such :
	[[ ! -e phone/log ]]

	run kernels_on_phone 'my model' cat <<<'its input'
	exits 7
	has out '^its input$'
	has err 'pushing libsoctap-kernels.so' 'my model has 3 manifests for 9 launches'
	lacks err 'job-'
	has_the_launches 'my model'
	phone_is_tidy
	OPENCL_LIBRARY=$TOP/build/libfake-opencl.so run "$TOP/build/sanitized/soctap" kernels -o here -- \
		"$TOP/build/opencl/opening" pair
	diff -r --exclude=launches.json here 'my model'

	refuses 1 'no-such-program' soctap --adb kernels -o never -- no-such-program
	rm desk/arm64/libsoctap-kernels.so
	refuses 1 'libsoctap-kernels.so, which the phone needs.*NDK=' kernels_on_phone never :
	[[ ! -e never ]]
}

# A buffer of the program's has 4 KiB.
with_room_for_3_kib() {
	: >phone/log
	(ulimit -f 3 && "$@")
}

test_the_phone_keeps_a_folder_past_a_pulled_cable_and_a_full_disk() {
	plug_in_phone
	mkfifo phone/gate
	# shellcheck disable=SC2016 # for the phone's shell
	refuses 1 'lost the phone.*fetch -o model$' kernels_on_phone model 'kill -USR1 "$(<link)"; cat gate'
	: >phone/gate
	# The phone may not yet have noticed that the last link is gone.
	refuses 1 'is a folder.*fetch -o DIR$' soctap --adb fetch --force -o -
	run with_room_for_3_kib soctap --adb fetch --force -o model
	exits 1
	has err 'cannot write model/data/.*make room.*fetch -o model$'
	[[ ! -e model ]]
	run soctap --adb fetch --force
	exits 7
	has err 'fetched model$'
	has_the_launches model
	phone_is_tidy
}

# frame TYPE [DATA]: one of user/adb/protocol.h, with the number 0 and under 256 bytes.
frame() {
	local type data=${2-}
	type=$(grep -oP '^\tFRAME_\K\w+' "$TOP/user/adb/protocol.h" | grep -nx "$1" | cut -d: -f1)
	printf '%b%s' "$(printf '\\x%02x\\0\\0\\0' "$type" 0 "${#data}")" "$data"
}

# phone_replies <FRAMES: adb gives these in place of the reply of the phone's soctap.
phone_replies() {
	{ printf '\1soctap-frames\n' && cat; } >reply
	rm desk/adb
	cat >desk/adb <<-EOF
		#!/bin/sh
		case "\$*" in *serve) exec cat "$PWD/reply" ;; esac
		exec "$TOP/tests/android/adb" "\$@"
	EOF
	chmod +x desk/adb
}

# folder_with TYPE NAME: the start of a folder, whose third entry is that.
folder_with() {
	frame RESULT_FOLDER ../../.taken/
	frame INNER_FOLDER sub
	frame INNER_FILE sub/first
	frame DATA hello
	frame DATA
	frame "$1" "$2"
	[[ $1 != INNER_FILE ]] || frame DATA
}

test_a_folder_from_the_phone_stays_in_its_place_and_comes_whole_or_not_at_all() {
	local entry
	plug_in_phone
	mkdir -p work/empty work/taken
	for entry in INNER_FILE:{../outside,sub/../../outside,"$PWD/work/outside",} INNER_FOLDER:../outside; do
		{ folder_with "${entry%%:*}" "${entry#*:}" && frame END_OF_FOLDER && frame STATUS; } | phone_replies
		refuses 1 'no path inside work/new' soctap --adb fetch -o work/new
	done
	folder_with INNER_FILE sub/first | phone_replies
	refuses 1 'cannot write work/empty/sub/first: File exists' soctap --adb fetch -o work/empty
	{ folder_with INNER_FILE last && frame STATUS; } | phone_replies
	refuses 1 garbled soctap --adb fetch -o work/new/
	folder_with INNER_FILE last | phone_replies
	refuses 1 'lost the phone' soctap --adb fetch -o work/empty
	[[ $(find work | sort | xargs) == 'work work/empty work/taken' ]]

	{ folder_with INNER_FILE last && frame END_OF_FOLDER && frame STATUS; } | phone_replies
	run env -C work soctap --adb fetch
	exits 0
	has err 'fetched taken-2$'
	[[ $(find work -type f | sort | xargs) == 'work/taken-2/last work/taken-2/sub/first' ]]
	has work/taken-2/sub/first '^hello$'
	refuses 1 'work/taken-2 is not empty' soctap --adb fetch -o work/taken-2
}

run_tests "$@"

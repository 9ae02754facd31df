#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The files for a ROM's build, as far as they can be checked with no Android tree. See docs/rom.md.
# shellcheck source=tests/cli/guest.sh
source "$(dirname "$0")/guest.sh"

readonly ANDROID=$TOP/tools/packaging/android

# kbuild_gives VARIABLE [SETTING]...
kbuild_gives() {
	# shellcheck disable=SC2016 # make's variable
	make -s -f "$TOP/Kbuild" "${@:2}" --eval 'show: ; @echo $('"$1"')' show
}

# configure LINE...: the kernel's own program makes .config from these and soctap's Kconfig.
configure() {
	printf '%s\n' "$@" >.config
	KCONFIG_CONFIG=.config "$TOP/build/cache/kernel-6.1/build/scripts/kconfig/conf" \
		--olddefconfig Kconfig >log 2>&1
	lacks log warning
}

test_kconfig_and_kbuild_give_a_builtin_a_module_or_nothing() {
	local needs=(CONFIG_MODULES=y CONFIG_NET=y CONFIG_PERF_EVENTS=y)
	needs_guest
	printf 'config %s\n\t%s "x"\n' ARM_DSU_PMU tristate NET bool PERF_EVENTS bool MODULES bool >Kconfig
	printf '\tmodules\nsource "%s"\n' "$TOP/Kconfig" >>Kconfig

	configure "${needs[@]}" CONFIG_SOCTAP=y
	has .config '^CONFIG_ARM_DSU_PMU=y'
	[[ $(kbuild_gives obj-y "$(grep ^CONFIG_SOCTAP .config)") == soctap.o ]]
	configure "${needs[@]}" CONFIG_SOCTAP=m
	[[ $(kbuild_gives obj-m "$(grep ^CONFIG_SOCTAP .config)") == soctap.o ]]
	configure "${needs[@]}"
	has .config '^# CONFIG_SOCTAP is not set'
	kbuild_gives obj-y >objects
	kbuild_gives obj-m >>objects
	lacks objects .
	configure CONFIG_NET=y CONFIG_SOCTAP=y
	lacks .config SOCTAP
	[[ $(kbuild_gives obj-m KBUILD_EXTMOD=/anywhere CONFIG_SOCTAP=y) == soctap.o ]]
}

# A BUILD file is Python too, given its functions.
test_kleaf_and_kbuild_have_the_same_sources() {
	(cd "$TOP/kmod" && python3 -) >kleaf <<-'EOF'
		import glob
		def ddk_module(name, srcs, out, kernel_build, local_defines, deps, visibility):
		    print(out, *("kmod/" + path for path in srcs), *local_defines, sep="\n")
		exec(open("BUILD.bazel").read(), {
		    "load": lambda *names: None,
		    "glob": lambda patterns: [path for one in patterns for path in glob.glob(one, recursive=True)],
		    "ddk_module": ddk_module,
		})
	EOF
	has kleaf '^soctap.ko$' '^SOCTAP_GKI$' '\.c$' '^kmod/compat.h$' '^kmod/common/soctap_uapi.h$'
	diff <(sed -n 's/\.c$/.o/p' kleaf | sort) <(kbuild_gives soctap-y | tr ' ' '\n' | sort)
}

test_only_the_compat_header_knows_kernel_versions() {
	[[ $(cd "$TOP" && grep -rlE 'LINUX_VERSION|KERNEL_VERSION|PATCHLEVEL' Kbuild kmod) == kmod/compat.h ]]
}

# blueprint PROPERTY: the strings of each such list in Android.bp.
blueprint() {
	tr -d '\n' <"$TOP/Android.bp" | grep -oE "\<$1: \[[^]]*" | grep -oE '"[^"]*"' | tr -d '"'
}

test_android_bp_names_real_files_and_all_that_the_runner_needs() {
	local out=$PWD path paths
	needs_guest
	cd "$TOP"
	paths=$(blueprint license_text; blueprint init_rc; blueprint srcs | sed -n 1p)
	for path in $paths; do
		[[ -f $path ]] || fail "there is no $path"
	done
	aarch64-linux-gnu-objdump -p "$(blueprint srcs | sed -n 1p)" >"$out/headers"
	lacks "$out/headers" 'INTERP|NEEDED'
	# shellcheck disable=SC2046 # flags and a pattern
	"clang-$(tools/llvm-version)" -Wall -Werror $(blueprint cflags) -I"$(blueprint local_include_dirs)" \
		$(blueprint srcs | sed -n 2p) -o "$out/soctap-cl"
	env -u MAKEFLAGS make --dry-run android NDK=ndk NDK_CC=ndk-clang >"$out/commands"
	has "$out/commands" "ndk-clang .* -o $(blueprint srcs | sed -n 3p) "
}

# label_of PATH
label_of() {
	path=$1 awk '!/^#/ && ENVIRON["path"] ~ "^(" $1 ")$" { print $2 }' "$ANDROID/sepolicy/file_contexts"
}

test_the_policy_compiles_and_labels_all_that_the_init_file_uses() {
	local name prefix
	m4 --fatal-warnings -D RULES="$ANDROID/sepolicy/soctap.te" "$TOP/tests/android/policy.m4" >policy.conf
	checkpolicy -C -o policy.cil policy.conf
	grep -ohP 'u:object_r:\K\w+' "$ANDROID"/sepolicy/*_contexts | while read -r name; do
		has policy.cil "^\(type $name\)"
	done
	name=$(sed -n 's/^#define SOCTAP_DEVICE "\(.*\)"/\1/p' "$TOP/kmod/common/soctap_uapi.h")
	[[ $(label_of "$name") == *:vendor_soctap_device:* ]]
	name=$(awk '$1 == "service" { print $3 }' "$ANDROID/soctap.rc" | sort -u)
	[[ $(label_of "$name") == *:vendor_soctap_exec:* ]]
	name=$(sed -n 's/.* -o //p' "$ANDROID/soctap.rc")
	[[ $(label_of "$name-1.soctap") == *:vendor_soctap_data_file:* ]]
	prefix=$(awk '!/^#/ { print $1 }' "$ANDROID/sepolicy/property_contexts")
	grep -oE '(property:|\$\{)[a-z._]+' "$ANDROID/soctap.rc" | sed 's/^[^:{]*.//' | sort -u >properties
	[[ $(grep -v "^$prefix" properties) == sys.boot_completed ]]
}

# The game's particles, with an overdraw of 4, come for 1 s in every 4.
test_the_init_file_runs_the_flight_recorder_behind_its_property() {
	sed 's/--foreground//' "$ANDROID/soctap.rc" >forking.rc
	in_guest --icount --scenario game --file "$TOP/tests/android/init" --file "$ANDROID/soctap.rc" \
		--file forking.rc <<-'EOF'
		setprop() { ./init soctap.rc "persist.vendor.soctap.$1=$2"; }
		mkdir -p /vendor/bin /data/vendor
		ln -s /bin/soctap /vendor/bin/
		./init soctap.rc post-fs-data
		setprop mode history; sleep 0.5
		try early soctap dump
		./init soctap.rc sys.boot_completed=1; sleep 2
		soctap dump -o history
		setprop mode off; sleep 0.5
		try off soctap dump
		cp $DEBUGFS/status after

		./init forking.rc persist.vendor.soctap.mode=history; sleep 0.5
		try forked soctap dump

		setprop trigger 'overdraw > 3'; setprop interval 20ms; setprop mode trigger; sleep 7
		soctap stop
	EOF
	ended early 1 'no flight recorder is running'
	has vendor.soctap_history.log 'holds the last 30.0 s'
	report history -m gpu_util,cpu_bus_bw
	holds '.duration_s | near(2; 0.2)' '.whole' 'metric("gpu_util") > 0 and metric("cpu_bus_bw") > 0'
	ended off 1 'no flight recorder is running'
	has after '^state: stopped'
	ended forked 1 'no flight recorder is running'
	report vendor/soctap/spike-1.soctap
	holds '.marks[0].text == "trigger: overdraw > 3"'
}

test_on_an_idle_device_the_service_adds_at_most_five_wake_ups_a_second() {
	local switches interrupts
	in_guest --icount --android --scenario idle --file "$TOP/tests/android/init" --file "$ANDROID/soctap.rc" \
		--file "$TOP/tools/benchmarks/service-in-guest" <<-'EOF'
		sh service-in-guest 100 >added
		soctap dump
	EOF
	read -r switches interrupts _ <added
	((switches <= 250 && interrupts <= 500)) || fail "in 100 s: $switches switches, $interrupts interrupts"
	report dump.soctap
	holds '.duration_s | near(30.5; 0.02)' '.sources | all(.gaps_s == {} and .lost == 0)'
	metric_is cpu_bus_bw 32e9 0.0001
}

# The smoke of the scenario `spike` is 5 s of every 30. `stutter` has an explosion at 4 s of every
# 12, and is capped by heat from 8.3 s. The game's device has no file for gpu_throttle.
test_the_services_trigger_passes_over_a_game_but_not_a_spike_or_a_stutter() {
	in_guest --icount --android --scenario stutter --file "$TOP/tests/android/init" \
		--file "$ANDROID/soctap.rc" <<-'EOF'
		play() {
			./init soctap.rc persist.vendor.soctap.mode=trigger
			sleep $2
			soctap stop 2>$1.stop
			sleep 0.2
			mv vendor/soctap $1
			mkdir vendor/soctap
		}
		mkdir -p /vendor/bin /data/vendor
		ln -s /bin/soctap /vendor/bin/
		./init soctap.rc post-fs-data
		./init soctap.rc sys.boot_completed=1
		sleep $(awk '{ print 13 - $1 % 12 }' /proc/uptime)
		play stutter 10
		umount -l /sys/class/devfreq
		use_gpu g715 game
		play game 4.5
		use_gpu g715 spike
		sleep $(awk '{ print (54 - $1 % 30) % 30 }' /proc/uptime)
		play spike 4
	EOF
	has stutter.stop 'fired 2 times, and written 1 files; 1 firings came in its cooldown'
	report stutter/spike-1.soctap
	holds '.metrics.overdraw.peak > 10'
	has game.stop 'has fired 0 times'
	report spike/spike-1.soctap
	holds '.metrics.overdraw.peak | near(6; 0.05)'
}

test_in_the_foreground_it_ends_by_stop_or_a_signal_and_resumes_when_replaced() {
	in_guest --icount --scenario steady <<-'EOF'
		soctap start --foreground -i 10ms 2>first.err &
		echo $! >pid; sleep 0.5
		try again soctap start --foreground
		soctap record -d 300ms --replace -e l3d_cache,bus_cycles -o other
		sleep 0.8; soctap mark back; sleep 0.2
		soctap dump -o resumed
		soctap stop
		try stopped wait $!
		soctap start --foreground -i 10ms &
		sleep 0.5; kill $!
		try signalled wait $!
		cp $DEBUGFS/status after
		try refused soctap start --foreground --trigger 'screen_overdraw>3'
	EOF
	has first.err "flight recorder \(pid $(<pid)\)"
	ended again 1 'running already'
	report resumed
	holds '[.marks[].text] == ["back"]'
	ended stopped 0
	ended signalled 0
	has after '^state: stopped'
	ended refused 1 'could never fire'
}

run_tests "$@"

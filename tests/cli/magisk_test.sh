#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# make magisk, and its zip in the guest: the installer under BusyBox, and the commands under mksh.
# shellcheck source=tests/cli/magisk.sh
. "$(dirname "$0")/magisk.sh"

# with_zips <SCRIPT: on_phone, with the zips of this folder and a few more commands.
with_zips() {
	local zip files=()
	for zip in *.zip; do
		files+=(--file "$zip")
	done
	cat /dev/fd/3 - 3<<-'EOF' | on_phone "${files[@]}" "$@"
		OWN=/data/adb/modules/soctap
		android() { env PATH=/system/bin "$@"; }
		flash() { try $1-install /system/bin/magisk --install-module $1.zip && /system/bin/magisk --boot ${2-}; }
		loaded() { cat /sys/module/soctap/version >$1.loaded 2>/dev/null || echo nothing >$1.loaded; }
		record() {
			try $1 android ${2:-/system/bin/soctap} record -i 10ms -d 200ms -o $1.soctap
			loaded $1
		}
	EOF
}

# recorded NAME: its capture has both sources. The DSU's model counts a beat of 32 bytes each nanosecond.
recorded() {
	ended "$1" 0 "${@:2}"
	report "$1.soctap"
	holds '.whole' 'metric("gpu_util") > 0' 'metric("cpu_bus_bw") | near(32e9; 0.01)'
}

release_of() {
	grep -aoP 'vermagic=\K[^ ]+' "$1"
}

# relabel RELEASE [SED_SCRIPT]: writes RELEASE.ko, the module of 6.1 with that release as its version too.
relabel() {
	local module
	module=$(module_for 6.1)
	aarch64-linux-gnu-objcopy --dump-section .modinfo=modinfo "$module" "$1.ko"
	sed -zi "s/^vermagic=[^ ]*/vermagic=$1/; s/^version=.*/version=$1/; ${2-}" modinfo
	aarch64-linux-gnu-objcopy --update-section .modinfo=modinfo "$1.ko"
}

test_each_kernel_gets_its_own_module_and_records() {
	local -A modules=([6.1]=$(module_for 6.1) [6.12]=$(module_for 6.12))
	local kernel release
	make_zip both MODULES="${modules[*]}"
	for kernel in 6.1 6.12; do
		release=$(release_of "${modules[$kernel]}" | sed "s/[.+]/[&]/g")
		KERNEL=$kernel with_zips <<-'EOF'
			flash both
			loaded boot
			record first
			record second
			flash both --no-mount
			record unmounted $OWN/soctap
		EOF
		ended both-install 0
		has both-install.out "$release.ko suits this kernel"
		has boot.loaded nothing
		recorded first "loaded the module for $release\$"
		recorded unmounted "loaded the module for $release\$"
		recorded second
		lacks first.err 'refused|direct'
		lacks second.err 'soctap-load|direct'
	done
}

test_the_kmi_decides_and_a_module_that_is_refused_gives_way() {
	relabel 6.1.75-android14-11-gaaaa
	relabel 6.1.99-android14-11-gbbbb
	relabel 6.1.10-android14-11-gcccc 's/ mod_unload//'
	relabel 6.1.20-android14-1-gdddd
	relabel 6.1.30-android15-11
	relabel 6.1.0-maybe-dirty
	relabel 6.10.1-android14-11
	make_zip many MODULES="$PWD/6.1*.ko"
	with_zips <<-'EOF'
		flash many
		rm /system/bin/uname
		on() {
			printf '#!/bin/sh\necho %s\n' $2 >/system/bin/uname
			chmod +x /system/bin/uname
			record $1
			rmmod soctap 2>/dev/null || true
		}
		on exact 6.1.99-android14-11-gbbbb
		on newer 6.1.145-android14-11-g16c5f6cd5e9b-ab12268515
		on other 6.1.145-android14-12-g16c5f6cd5e9b
		rm /system/bin/soctap.d/modules/*dirty.ko
		on none 6.1.145-android14-12-g16c5f6cd5e9b
	EOF
	has exact.loaded '^6.1.99-android14-11-gbbbb$'
	has newer.loaded '^6.1.75-android14-11-gaaaa$'
	has other.loaded '^6.1.0-maybe-dirty$'
	has none.loaded nothing
	recorded newer 'refused the module for 6.1.10-android14-11-gcccc .*invalid module format'
	recorded none 'no module fits Linux 6.1.145-android14-12' 'using the direct backend'
	lacks other.err refused
}

test_with_no_module_that_loads_it_records_directly_and_says_so() {
	make_zip alone
	has out 'The zip has no kernel module'
	make_zip foreign MODULES="$(module_for 6.12)"
	relabel 6.1.0-rt 's/ SMP / SMP preempt_rt /'
	make_zip refused MODULES="$PWD/6.1.0-rt.ko"
	with_zips <<-'EOF'
		for zip in alone foreign refused; do
			flash $zip
			record $zip
		done
		try doctor android /system/bin/soctap doctor --format json
		try demanded android /system/bin/soctap record --backend module -d 100ms
		try load android /system/bin/soctap-load
	EOF
	has alone-install.out 'no module fits' 'direct backend'
	recorded alone 'no module fits Linux 6.1.*the zip has none' 'using the direct backend'
	recorded foreign 'no module fits Linux 6.1.*the zip has 6.12' 'using the direct backend'
	recorded refused 'the kernel refused' 'soctap doctor and dmesg say why' 'using the direct backend'
	cp doctor.out out
	holds '.checks.module_file.detail | test("6.1.0-rt.ko has the vermagic of a real-time kernel")'
	ended demanded 1 'no module could be loaded'
	ended load 1 'no module could be loaded'
}

test_only_root_and_commands_that_sample_load_it_and_words_stay_words() {
	cat >words <<-'EOF'
		a "b" 'c' $(touch ran) `touch ran`; * \ -h 레벨
	EOF
	make_zip one MODULES="$(module_for 6.1)"
	cp "$DATA"/captures/scale.{cl,json} .
	with_zips --opencl --file words --file scale.cl --file scale.json <<-'EOF'
		flash one
		cp /bin/soctap-cl /system/bin/soctap.d/
		cp /bin/libsoctap-kernels.so adb/modules/soctap/system/bin/soctap.d/
		each() {
			while read -r line; do
				android /system/bin/soctap $line >/dev/null 2>&1 </dev/null || true
				if rmmod soctap 2>/dev/null; then echo "$line"; fi
			done
		}
		each >idle <<-END

			--version
			doctor
			list gpu_util
			status
			record --help
			record -d 50ms --backend direct -o direct.soctap
			stat -d 50ms --backend=direct
			report direct.soctap
			run scale.json
		END
		cat >sampling <<-END
			record -d 50ms
			stat -i 10ms -- sleep --help --backend direct
			top -d 50ms
			run scale.json -o run.soctap
			kernels -o model -- sleep 0
		END
		each <sampling >loading
		android /system/bin/soctap kernels -o model -- sh -c 'echo "$LD_PRELOAD"' >preloaded
		rmmod soctap
		try start android /system/bin/soctap start -i 10ms
		loaded start
		android /system/bin/soctap stop
		rmmod soctap

		try shell su shell -c 'PATH=/system/bin; soctap record -i 10ms -d 200ms -o shell.soctap'
		loaded shell

		words=$(cat words)
		echo input | try words android need=mine self=mine /system/bin/soctap record -i 10ms -o "$words" -- \
			sh -ec 'print -rn -- "$1|$2|$#|$need $self|"; cat; exit 7' sh "$words" ''
	EOF
	[[ ! -s idle ]] || fail "these loaded the module: $(<idle)"
	cmp sampling loading
	has preloaded '^/data/adb/.*/libsoctap-kernels.so$'
	lacks start.loaded nothing
	ended shell 0 'only root can load the module' 'using the direct backend'
	has shell.loaded nothing
	report shell.soctap
	holds 'metric("gpu_util") > 0 and metric("cpu_bus_bw") == null'
	ended words 7 'loaded the module'
	[[ $(<words.out) == "$(<words)||2|mine mine|input" && -s $(<words) && ! -e ran ]]
}

test_it_loads_the_vendors_dsu_driver_awaits_the_node_and_serves_adb() {
	make_zip one MODULES="$(module_for 6.1)"
	with_zips <<-'EOF'
		flash one
		mkdir -p /vendor/lib/modules
		cp /lib/modules/*/arm_dsu_pmu.ko /vendor/lib/modules/
		rmmod arm_dsu_pmu
		try direct android /system/bin/soctap record --backend direct -i 10ms -d 200ms -o direct.soctap
		rmmod arm_dsu_pmu
		try load adb shell su -c $OWN/soctap-load
		try desk soctap --adb record --backend module -i 10ms -d 200ms -o desk.soctap
		rmmod soctap
		(cd $OWN && android /bin/sh ./action.sh) >action
		loaded action
		rmmod soctap

		rm /system/bin/insmod
		cat >/system/bin/insmod <<-'END'
			#!/bin/sh
			/bin/insmod "$1" && mv /dev/soctap /dev/late || exit
			{ sleep 0.5 && mv /dev/late /dev/soctap; } >/dev/null 2>&1 &
		END
		chmod +x /system/bin/insmod
		record late
	EOF
	recorded direct 'loaded /vendor/lib/modules/arm_dsu_pmu.ko'
	ended load 0 'loaded /vendor/lib/modules/arm_dsu_pmu.ko' 'loaded the module'
	recorded desk
	has action 'loaded the module'
	lacks action.loaded nothing
	recorded late 'loaded the module'
	lacks late.err direct
}

test_a_recovery_installs_it_and_a_phone_that_cannot_run_it_is_refused() {
	make_zip good
	mkdir -p system/bin/soctap.d
	unzip -p good.zip system/bin/soctap.d/soctap >whole
	head -c 5000 whole >system/bin/soctap.d/soctap
	cp good.zip cut.zip
	zip -q cut.zip system/bin/soctap.d/soctap
	with_zips <<-'EOF'
		unzip -p good.zip META-INF/com/google/android/update-binary >update-binary
		try no_magisk sh update-binary 3 1 /data/good.zip
		try x86 env FAKE_ARCH=x64 /system/bin/magisk --install-module good.zip
		try cut /system/bin/magisk --install-module cut.zip
		ls adb/modules_update >left
		mkdir adb/magisk
		cp /system/bin/magisk adb/magisk/util_functions.sh
		try recovery sh update-binary 3 1 /data/good.zip
		/system/bin/magisk --boot
		record installed
	EOF
	ended no_magisk 1
	has no_magisk.out '^ui_print .*Magisk is missing'
	ended x86 1
	has x86.out 'needs an arm64 phone, and this one is x64'
	ended cut 1
	has cut.out "soctap does not run"
	[[ ! -s left ]]
	ended recovery 0
	recorded installed
}

test_the_zip_has_what_the_installers_want_and_is_reproducible() {
	local release version
	cp "$(module_for 6.1)" 'a signed.ko'
	release=$(release_of 'a signed.ko')
	echo '~Module signature appended~' >>'a signed.ko'
	make_zip first MODULES="'$PWD/a signed.ko'"
	unzip -q first.zip -d first
	cmp 'a signed.ko' "first/system/bin/soctap.d/modules/$release.ko"
	cmp "$TOP/LICENSE" first/LICENSE
	version=$(soctap --version)
	has first/module.prop '^id=soctap$' "^version=${version#soctap }\$" '^versionCode=[0-9]+$' \
		'^name=.' '^author=.' '^description=.'
	has first/META-INF/com/google/android/updater-script '^#MAGISK$'
	aarch64-linux-gnu-readelf -S first/system/bin/soctap.d/soctap >sections
	lacks sections '\.symtab|\.debug'
	# The first would run at boot, and the last makes it an installer of an old kind.
	unzip -Z1 first.zip >names
	lacks names 'service.sh|post-fs-data|soctap-cl|libsoctap|install.sh'

	touch -d 2011-11-11 'a signed.ko'
	(umask 077 && TZ=Asia/Seoul make_zip second MODULES="'$PWD/a signed.ko'")
	cmp first.zip second.zip

	cp "$TOP/build/arm64/soctap" tree/build/arm64/soctap-cl
	cp "$TOP/build/arm64/soctap" tree/build/arm64/libsoctap-kernels.so
	make_zip runner
	unzip -Z1 runner.zip >names
	has names '^system/bin/soctap.d/soctap-cl$' '^system/bin/soctap.d/libsoctap-kernels.so$'
	lacks names '\.ko$'
}

# These trees hand out a finished module, because a real build is slow.
test_each_of_kdirs_adds_its_module_to_those_that_are_ready() {
	local release
	relabel 6.1.1
	for release in 6.1.2 6.1.3; do
		relabel $release
		mkdir -p $release/common
		# shellcheck disable=SC2016 # make's variables
		printf 'modules:\n\tcp ../../%s.ko $(M)/soctap.ko\n\techo $(LLVM) >llvm\n' $release \
			>$release/common/Makefile
	done
	make_zip all KDIRS="$PWD/6.1.2/common $PWD/6.1.3/common" MODULES="$PWD/6.1.1.ko" LLVM=1
	unzip -Z1 all.zip >names
	has names '/6.1.1.ko$' '/6.1.2.ko$' '/6.1.3.ko$'
	has 6.1.3/common/llvm '^1$'
}

test_bad_inputs_are_refused_and_the_last_zip_stays() {
	local module
	module=$(module_for 6.1)
	make_zip last
	refused() {
		run make_magisk "$2"
		exits 2
		has err "$1"
		cmp last.zip tree/build/soctap-*-magisk.zip
	}
	head -c 3000 "$module" >cut.ko
	printf '%s\n' '.section .modinfo' '.asciz "name=soctap", "vermagic=6.1.0 SMP"' |
		"clang-$("$TOP/tools/llvm-version")" --target=x86_64-linux-gnu -x assembler -c -o x86.ko -
	relabel 6.1.1 's/^name=.*/name=other/'
	relabel 6.1.2 's|^vermagic=6.1.2|&/../x|'
	refused "cannot read the module 'absent.ko'" MODULES=absent.ko
	refused 'is no kernel module' MODULES="$TOP/LICENSE"
	refused 'is no kernel module, or is cut' MODULES="$PWD/cut.ko"
	refused 'is the module other' MODULES="$PWD/6.1.1.ko"
	refused 'is not for arm64' MODULES="$PWD/x86.ko"
	refused 'cannot name a file' MODULES="$PWD/6.1.2.ko"
	refused 'is a second module for 6.1' MODULES="$module $module"
	refused 'absent is not a kernel tree' KDIRS=absent
}

build_for 6.1 6.12
run_tests "$@"

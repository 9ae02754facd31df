#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# make install and make deb, each in a copy of the source that is then put out of reach.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

unset MAKEFLAGS
PATH=${PATH#*:}:/usr/sbin

copy_source() {
	mkdir source
	tar -c -C "$TOP" --exclude=./build --exclude=./.git . | tar -x -C source
}

# works_when_installed PREFIX
works_when_installed() {
	local PATH=$1/bin:$PATH examples=$1/share/doc/soctap/docs/examples command pages
	[[ ! -e source && $(command -v soctap) == "$1/bin/soctap" ]]
	run soctap --version
	has out '^soctap [0-9]+\.[0-9]+\.[0-9]+$'

	run env -C "$1/share/doc/soctap" soctap report tests/data/simpleperf/pixel9-counts.txt --format json
	metric_is cpu_bus_bw 5.71e9 0.001
	env -C / soctap report "$DATA/captures/game-v1.soctap" -o "$PWD/page.html"
	has page.html Dygraph
	run env -C / soctap sim "$examples/naive.json" --gpu h100 --format json
	exits 0
	holds '.time_us > 0'
	run env -C / soctap run "$DATA/captures/scale.json" --repeats 1 --device cpu
	exits 0

	OPENCL_LIBRARY=$TOP/build/libfake-opencl.so run soctap kernels -o model -- "$TOP/build/opencl/opening" pair
	has err '3 manifests for 9 launches'

	printf '#include <soctap.h>\nint main(void) { return soctap_mark("here"); }\n' >marks.c
	gcc -I "$1/include" -o marks marks.c

	pages=$(soctap --help | grep -oP '^  \K[a-z]+' | sed 's/^/soctap-/')
	for command in soctap $pages; do
		run env MANPATH="$1/share/man" MANWIDTH=200 man --warnings "$command"
		[[ ! -s err ]] || fail "$command: $(<err)"
		has out "^ +$command - " '^SYNOPSIS' '^EXAMPLES'
	done
	MANPATH=$1/share/man MANWIDTH=200 man soctap-record >page
	has page '^ +-d, --duration T$' '^ +such as 10s$'
	[[ -s $1/share/bash-completion/completions/soctap ]]
}

test_make_install_needs_nothing_from_the_source_and_uninstall_leaves_only_the_users_files() {
	local place=("DESTDIR=$PWD/a stage" PREFIX=/opt/tools) prefix="$PWD/a stage/opt/tools"
	copy_source
	refuses 2 'PREFIX must begin with /' make -s -C source uninstall PREFIX=tools
	install -D /dev/null "$prefix/lib/soctap/arm64/soctap"
	make -s -C source install "${place[@]}" CFLAGS=-O0 >said
	has said 'run make android'
	[[ ! -e $prefix/lib/soctap/arm64 ]] || fail "an earlier release's tool would be pushed to phones"
	mv source away
	works_when_installed "$prefix"

	touch "$prefix/lib/soctap/soctap.ko"
	make -s -C away uninstall "${place[@]}"
	[[ $(find "a stage" ! -type d) == "a stage/opt/tools/lib/soctap/soctap.ko" ]]
	[[ ! -e $prefix/share/doc/soctap ]]
}

test_the_debian_packages_pass_lintian_work_and_build_their_module() {
	local kernel=$TOP/build/cache/kernel-6.1/build package version release
	copy_source
	DEB_BUILD_OPTIONS=noopt make -s -C source deb >log 2>&1 || fail "$(tail -n 40 log)"
	mv source/build/deb/*.deb .
	rm -r source
	lintian --fail-on error ./*.deb
	for package in ./*.deb; do dpkg-deb -x "$package" root; done
	works_when_installed "$PWD/root/usr"
	version=$(dpkg-deb -f soctap_*.deb Version)
	[[ $(root/usr/bin/soctap --version) == "soctap $version" ]]

	release=$(sed 's/.*"\(.*\)"/\1/' "$kernel/include/generated/utsrelease.h")
	mkdir dkms
	ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu- dkms build "soctap/$version" -k "$release/aarch64" \
		--kernelsourcedir "$kernel" --sourcetree "$PWD/root/usr/src" --dkmstree "$PWD/dkms" \
		--directive STRIP=no --directive sign_file=/none
	# shellcheck disable=SC2016 # for the guest
	"$TOP/tools/guest" --icount --file "dkms/soctap/$version/$release/aarch64/module/soctap.ko" \
		--file root/usr/lib/soctap/arm64/soctap -- sh -ec 'rmmod soctap
		cd "/lib/modules/$(uname -r)"; rm soctap.ko; mkdir -p updates/dkms; mv /data/soctap.ko updates/dkms
		depmod; cd /data
		./soctap doctor | grep updates/dkms >&2
		modprobe soctap
		[ "$(cat /sys/module/soctap/version)" = "$0" ]
		./soctap stat -d 100ms --backend module --format json' "$version" >out
	metric_is cpu_bus_bw 32e9 0.01
}

run_tests "$@"

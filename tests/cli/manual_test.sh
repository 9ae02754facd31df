#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Runs what the README and the usage page show. A comment before each block says where it runs.
# shellcheck source=tests/cli/guest.sh
. "$(dirname "$0")/guest.sh"

readonly PAGES=("$TOP/README.md" "$TOP/docs/usage.md")

# commands PLACE: those of the blocks for that place, in the pages' order.
commands() {
	awk -v place="<!-- runs on: $1 -->" '
		/^```/ { inside = $0 == "```sh" && previous == place }
		inside && !/^```/ { print; found = 1 }
		{ previous = $0 }
		END { exit !found }' "${PAGES[@]}"
}

test_each_block_says_where_it_runs() {
	grep -h -B1 '^```sh' "${PAGES[@]}" | grep -vE '^(```sh|--)$' >comments
	sed -E '/^<!-- runs on: the (checkout|desk|phone|phone, unloaded) -->$/d' comments >untested
	[[ ! -s untested ]] || fail "no test runs the blocks after these lines: $(<untested)"
}

# They are typed at a terminal, and one whose comment speaks of Ctrl-C gets that after three seconds.
test_the_commands_for_the_phone_work() {
	commands 'the phone, unloaded' >typed
	commands 'the phone' >>typed
	{ cat "$TOP/tests/cli/tmux-prelude" - <<-'EOF'; } |
		printf '#!/bin/sh\nusleep 300000\n' | tee app >benchmark
		chmod +x app benchmark
		cp "$(modinfo -n soctap)" .
		rmmod soctap
		open_terminal 120 40
		press "export PATH=$PATH" Enter
		count=0
		while read -r line; do
			echo "trap : INT; $line" >line
			enter $((count += 1)) 'sh line'
			case $line in *Ctrl-C*) sleep 3 && press C-c ;; esac
			await test -s $count.status
			shows $count . || :
		done <typed
		rm -r local
	EOF
		in_guest --icount --android --tmux --scenario game --file typed
	local count=0 line
	while read -r line; do
		count=$((count + 1))
		[[ $(<$count.status) == 0 ]] || fail "$line: status $(<$count.status): $(<$count.screen)"
	done <typed
	has "$(grep -n 'cat .*summary' typed | cut -d: -f1).screen" '^gpu_util .* percent' '^cpu_bus_bw .* MB/s'
	has game.html Dygraph
	has run.csv '^start_s,end_s,gpu_util'
	report stutter.soctap
	holds '.whole and metric("total_bw") > 0'
}

test_the_commands_for_the_desk_work() {
	printf '#!/bin/sh\nexec "%s" named conv\n' "$TOP/build/opencl/opening" >benchmark
	chmod +x benchmark
	export OPENCL_LIBRARY=$TOP/build/libfake-opencl.so
	# On the test library, whose calibration takes no time. Its probes have five parameters.
	commands 'the desk' | sed 's/^soctap calibrate/FAKE_CL_ARGUMENTS=5 &/' >typed
	run env SOCTAP_OPENCL="$TOP/build/libfake-opencl.so" FAKE_CL_ITEM_NS=2 bash -e typed
	exits 0
	has out '^bottleneck' 'measured +predicted' 'equal +local=64'
}

# This test is part of make test and make check, and package_test.sh installs; so those need only exist.
test_the_commands_for_the_checkout_work() {
	local words
	needs_guest
	unset MAKEFLAGS
	make -C "$TOP" --print-data-base --question deps >targets || true
	commands 'the checkout' | sed 's/ *#.*//; s/^sudo //' >typed
	while read -ra words; do
		[[ ${words[0]} == make ]]
		case ${words[1]} in
		check | test | install) has targets "^${words[1]}:" ;;
		*) env -C "$TOP" "${words[@]}" </dev/null >>out ;;
		esac
	done <typed
	has out '^EMULATED' 'Open build/demo.html'
	soctap report "$TOP/build/demo.soctap" >demo
	[[ $(wc -l <demo) -le 60 ]] || fail "the demo's report has $(wc -l <demo) lines"
	head -n 10 demo | grep -q '^1\. '
}

# A line of dots stands for any lines.
test_the_readme_shows_real_output() {
	local block
	awk '/^```/ { file = $0 == "```console" ? "block" ++count : ""; next }
		file { print >file }' "$TOP/README.md"
	for block in block*; do
		env -C "$TOP" bash -c "$(sed -n '1s/^\$ //p' "$block")" >out
		sed '1d; /^\.\.\.$/d' "$block" >shown
		[[ -s shown ]]
		grep -xFf shown out | diff shown -
	done
}

test_the_generated_tables_are_current() {
	local page rule
	for page in docs/metrics.md docs/diagnosis.md; do
		"$TOP/tools/manual/tables" $page | diff "$TOP/$page" - || fail "run make docs"
	done
	"$TOP/build/generate-gpu-table" | diff "$TOP/kmod/gpu_table.c" - || fail "run make gpu-table"
	soctap list rules | awk '$2 == "[rule" && $3 !~ /^J\./ { print $1 }' >listed
	[[ -s listed ]]
	while read -r rule; do has "$TOP/docs/diagnosis.md" "^\| .* \| .$rule.[: ]"; done <listed
}

test_each_link_leads_somewhere() {
	local page link file count=0 broken=()
	while read -r page; do
		while read -r link; do
			count=$((count + 1))
			file=${page%/*}/${link%%#*}
			[[ $link != '#'* ]] || file=$page
			if [[ $link == *'#'* ]]; then
				sed -nE '/^#+ /{s/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; p}' "$file" | grep -ix -- "${link#*#}"
			else
				[[ -e $file ]]
			fi >/dev/null || broken+=("${page#"$TOP/"}: $link")
		done < <(grep -oE '\]\([^):]+\)' "$page" | sed 's/^..//; s/.$//')
	done < <(find "$TOP" -path "$TOP/build" -prune -o -name '*.md' -print)
	[[ $count -gt 0 ]]
	[[ ${#broken[@]} -eq 0 ]] || fail "$(printf '%s\n' "${broken[@]}")"
}

run_tests "$@"

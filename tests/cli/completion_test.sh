#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The bash completion, called as bash calls it.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

# complete_line LINE: what it offers for the end of LINE, on one line.
complete_line() {
	# shellcheck disable=SC2016 # for that shell
	bash -c '. /usr/share/bash-completion/bash_completion; . "$0"
		COMP_LINE=$1 COMP_POINT=${#1}
		read -ra COMP_WORDS <<<"${1//=/ = }"
		[[ $1 != *" " ]] || COMP_WORDS+=("")
		COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
		_soctap 2>/dev/null
		echo "${COMPREPLY[*]}"' "$TOP/tools/packaging/completion.bash" "$1"
}

# offers LINE WORDS
offers() {
	local offered
	offered=$(complete_line "$1")
	[[ $offered == "$2" ]] || fail "'$1' offers '$offered', not '$2'"
}

test_commands_and_options() {
	offers 'soctap re' 'record report'
	offers 'soctap --adb=A1 do' doctor
	offers 'soctap --v' --version
	offers 'soctap record --b' '--backend --bytes-per-beat'
	offers 'soctap report game.soctap --t' '--threshold --time --to --totals'
	offers 'soctap mark --' '--begin --end --help'
	offers 'soctap sim --i' '--ignore-bounds --init'
	offers 'soctap k' kernels
	offers 'soctap kernels --m' '--max-buffer --max-total'
}

test_values() {
	offers 'soctap stat --format j' 'json jsonl'
	offers 'soctap report x --format=p' perfetto
	offers 'soctap record -m overdraw,gpu_read' 'overdraw,gpu_read_bw overdraw,gpu_read_bytes'
	offers 'soctap record -e l3d_cache_r' l3d_cache_refill
	offers 'soctap sim k.json --gpu mali-g71' 'mali-g710 mali-g715'
}

test_files_are_left_to_bash_and_a_wrapped_command_is_completed() {
	offers 'soctap report ' ''
	offers 'soctap record -o ga' ''
	[[ " $(complete_line 'soctap stat --format=json -- sha256su') " == *' sha256sum '* ]]
}

test_each_format_that_it_offers_is_accepted() {
	local command format formats
	for command in doctor selftest stat report diff sim run compare; do
		formats=$(complete_line "soctap $command --format ")
		[[ $formats == *text* ]]
		for format in $formats; do
			run soctap "$command" --format "$format" --no-such-option
			has err no-such-option
		done
		run soctap "$command" --format none --no-such-option
		lacks err no-such-option
	done
}

run_tests "$@"

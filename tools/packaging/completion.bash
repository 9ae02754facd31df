# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Bash completion for soctap. The commands, options and metrics are those that the tool itself lists.

# _soctap_options SOCTAP COMMAND
_soctap_options() {
	"$1" "$2" --help 2>/dev/null | sed -n '/^usage: /p; s/^  \(-\([^ ]\| [^ ]\)*\).*/\1/p' |
		grep -oE -- '--[a-z][a-z-]*' | grep -vx -- --adb
	echo --help
}

# _soctap_values SOCTAP COMMAND OPTION: fails if the option has no fixed set of values.
_soctap_values() {
	case $2:$3 in
	report:--format) echo text json csv html svg perfetto ;;
	stat:--format) echo text json csv jsonl ;;
	diff:--format | compare:--format) echo text json html ;;
	*:--format) echo text json ;;
	*:--by) echo region frame ;;
	*:--backend) echo module direct ;;
	*:--time) echo relative boottime monotonic unix ;;
	*:--device) echo gpu cpu ;;
	*:--dump) echo ir trace ;;
	*:-m | *:--metrics) echo all && "$1" list --full | awk '/^[^ ]/ && $2 != "[events]" { print $1 }' ;;
	*:-e | *:--events) "$1" list --full | awk '$2 == "[events]" { print $1 }' ;;
	sim:--gpu | compare:--gpu | calibrate:--from)
		"$1" sim --help | sed -n '/^  --gpu PROFILE/,/or a file/p' | grep -oE '[a-z0-9-]+,' | tr -d ,
		;;
	*) return 1 ;;
	esac 2>/dev/null
}

# The offset counts bash's own words, which are also split at = and :.
_soctap_wrapped_command() {
	local offset=1
	while [[ ${COMP_WORDS[offset++]} != -- ]]; do :; done
	_command_offset "$offset"
}

# With no reply, bash completes file names.
_soctap() {
	local cur prev words cword split command='' index choices listed=''
	_init_completion -s || return
	local soctap=${words[0]/#\~\//$HOME/}

	for ((index = 1; index < cword; index++)); do
		if [[ ${words[index]} == -- ]]; then
			_soctap_wrapped_command
			return
		fi
		[[ -n $command || ${words[index]} == -* ]] || command=${words[index]}
	done

	if choices=$(_soctap_values "$soctap" "$command" "$prev"); then
		[[ $cur != *,* ]] || listed=${cur%,*},
	elif [[ $split == true ]]; then
		return
	elif [[ -z $command && $cur == -* ]]; then
		choices='--adb --help --version'
	elif [[ -z $command ]]; then
		choices=$("$soctap" --help 2>/dev/null | awk '/^  [a-z]/ { print $1 }')
	elif [[ $cur == -* ]]; then
		choices=$(_soctap_options "$soctap" "$command")
	fi
	mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$choices" -- "${cur##*,}" | sort -u)
}

complete -o default -F _soctap soctap

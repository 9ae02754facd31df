#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

test_every_oracle_value_agrees_with_arms_library() {
	local expected
	for expected in "$DATA"/oracle/*.expected; do
		report "${expected%.expected}.tsv" -m all
		jq -r '.metrics | to_entries[] | [.key, .value.value] | @tsv' out >actual
		awk -F '\t' 'NR == FNR { actual[$1] = $2; next }
			{ checked++ }
			actual[$1] == "" || (actual[$1] / $2 - 1) ^ 2 > 1e-18 { print; wrong++ }
			END { exit wrong || checked < 80 }' actual "$expected"
	done
}

run_tests "$@"

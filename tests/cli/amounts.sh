# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The harness, for tests in which the test library makes the fake Mali count chosen amounts.
# shellcheck source=tests/cli/guest.sh
. "$(dirname "${BASH_SOURCE[0]}")/guest.sh"

# choose_amounts SET WARPS [STEP]: gives every counter its own amount, in the file "amounts" by name and in
# "counts" as the fake takes them. Nothing is drawn.
choose_amounts() {
	awk -F '\t' -v set="$1" -v warps="$2" -v step="${3:-7}" '
		!/^#/ && $4 != "tiler" && $5 < 64 && ($3 == "*" || index("," $3 ",", "," set ",")) {
			count = $1 == "MaliNonFragWarp" ? warps : $1 ~ /Frag(Queue|Active)/ && $1 !~ /NonFrag/ ? 0 : 1000 + step * NR
			printf "%s %s %d;", $4, $5, count >"counts"
			printf "{\"%s\": %d}\n", $1, count * 2 ^ $6
		}' "$TOP/user/metrics/tables/counters.tsv" | jq -s add >amounts
}

# amounts_came_back FILE: every row that is a counter has its amount, to the last count.
amounts_came_back() {
	holds "$(<"$1") as \$amounts | [.rows | to_entries[] | select(\$amounts[.key])] |
		length >= 20 and all(.value.measured == \$amounts[.key])" \
		'[.rows[].measured] | all(. != null)' '.emulated'
}

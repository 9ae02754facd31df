# SPDX-License-Identifier: GPL-2.0
#
# Reads checks.tsv and then rules.txt, and prints a row of Markdown for each rule.

function spell_out(formula,    text, word) {
	while (match(formula, /[A-Za-z_][A-Za-z0-9_.]*/)) {
		word = substr(formula, RSTART, RLENGTH)
		text = text substr(formula, 1, RSTART - 1) (word in checks ? checks[word] : word)
		formula = substr(formula, RSTART + RLENGTH)
	}
	return text formula
}

function print_rule() {
	if (code == "")
		return
	if ("like" in rule && !("title" in rule))
		rule["title"] = rule["when"] = "as " rule["like"]
	printf "| %s | %s | `%s`%s | %s |\n", code, rule["under"], id,
		rule["title"] == "" ? " only chooses a branch" : ": " rule["title"],
		("frames" in rule) ? rule["frames"] : spell_out(rule["when"])
	split("", rule)
}

/^#/ { next }

FNR == NR {
	checks[$1] = "`" $2 " " $3 " " $4 "`" ($5 == "Arm" ? " (Arm)" : "")
	next
}

$1 == "rule" {
	print_rule()
	code = $2
	id = $3
	next
}

{ rule[$1] = $2 }

END { print_rule() }

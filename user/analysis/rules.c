// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/rules.h"
#include "base/alloc.h"
#include "base/table.h"

EMBED_TEXT(checks_table, "user/analysis/tables/checks.tsv");
EMBED_TEXT(rules_table, "user/analysis/tables/rules.txt");

static struct rule_book book;

static void read_checks(char *text)
{
	enum {
		ID,
		METRIC,
		RELATION,
		LIMIT,
		ORIGIN,
		FIELDS
	};
	const char *row[FIELDS];

	while (table_next_row(&text, row, FIELDS)) {
		book.checks = array_grow(book.checks, book.nr_checks, sizeof(*book.checks));
		book.checks[book.nr_checks++] = (struct check){
			.id = row[ID],
			.metric = row[METRIC],
			.relation = row[RELATION],
			.limit_metric = isdigit((unsigned char)*row[LIMIT]) ? NULL : row[LIMIT],
			.limit = strtod(row[LIMIT], NULL),
			.origin = row[ORIGIN],
		};
	}
}

static void copy_rule(struct rule *rule, const struct rule *model)
{
	const struct rule own = *rule;

	*rule = *model;
	rule->code = own.code;
	rule->id = own.id;
}

static void set_field(struct rule *rule, const char *key, const char *value)
{
	const struct {
		const char *key;
		const char **field;
	} fields[] = { { "when", &rule->when },
		       { "assumes", &rule->assumes },
		       { "evidence", &rule->evidence },
		       { "cost", &rule->cost },
		       { "title", &rule->title } };
	size_t count = 0;

	if (!strcmp(key, "like"))
		copy_rule(rule, rule_by_code(value));
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		if (!strcmp(key, fields[i].key))
			*fields[i].field = value;
	}
	if (!strcmp(key, "under"))
		rule->parent = rule_by_code(value);
	rule->must_last |= !strcmp(key, "lasting") || (rule->parent && rule->parent->must_last);
	rule->for_frames |= !strcmp(key, "frames") || (rule->parent && rule->parent->for_frames);
	while (count < MAX_ADVICE - 1 && rule->advice[count])
		count++;
	if (!strcmp(key, "advice"))
		rule->advice[count] = value;
}

/* Rules point at their parents, so the array must never move. */
static void read_rules(char *text)
{
	enum {
		KEY,
		VALUE,
		ID,
		FIELDS
	};
	const char *row[FIELDS];
	size_t count = 0;

	for (const char *at = text; (at = strstr(at, "\nrule\t")); at++)
		count++;
	book.rules = xcalloc(count, sizeof(*book.rules));
	while (table_next_row(&text, row, FIELDS)) {
		if (!strcmp(row[KEY], "rule"))
			book.rules[book.nr_rules++] = (struct rule){ .code = row[VALUE],
								     .id = row[ID] };
		else
			set_field(&book.rules[book.nr_rules - 1], row[KEY], row[VALUE]);
	}
}

const struct rule_book *rule_book(void)
{
	if (!book.rules) {
		read_checks(checks_table);
		read_rules(rules_table);
	}
	return &book;
}

static const struct check *find_check(const char *id, size_t length)
{
	for (size_t i = 0; i < rule_book()->nr_checks; i++) {
		if (strlen(book.checks[i].id) == length && !strncmp(book.checks[i].id, id, length))
			return &book.checks[i];
	}
	return NULL;
}

const struct check *check_by_id(const char *id)
{
	return find_check(id, strlen(id));
}

const struct rule *rule_by_code(const char *code)
{
	for (size_t i = 0; i < rule_book()->nr_rules; i++) {
		if (!strcmp(book.rules[i].code, code))
			return &book.rules[i];
	}
	return NULL;
}

const struct rule *rule_symptom(const struct rule *rule)
{
	return rule->parent && rule->parent->title ? rule->parent : NULL;
}

const char *check_unit(const struct check *check)
{
	return catalog_find(check->metric, NULL)->unit;
}

const struct check *evidence_next(const char **list, bool *negated)
{
	const char *id = *list;
	size_t length;

	if (!id || !*id)
		return NULL;
	*negated = *id == '!';
	id += *negated;
	length = strcspn(id, ",");
	*list = id + length + (id[length] == ',');
	return find_check(id, length);
}

void rules_select_metrics(struct selection *selection)
{
	for (size_t i = 0; i < rule_book()->nr_checks; i++) {
		selection_add(selection, book.checks[i].metric);
		if (book.checks[i].limit_metric)
			selection_add(selection, book.checks[i].limit_metric);
	}
}

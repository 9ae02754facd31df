// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "analysis/directions.h"
#include "base/alloc.h"
#include "base/table.h"

EMBED_TEXT(directions_table, "user/analysis/tables/directions.tsv");

static enum rank rank_by_name(const char *name)
{
	if (!strcmp(name, "outcome"))
		return RANK_OUTCOME;
	return strcmp(name, "cost") != 0 ? RANK_DETAIL : RANK_COST;
}

const struct direction *directions(void)
{
	enum {
		METRIC,
		BETTER,
		RANK,
		PACE,
		FIELDS
	};
	static struct direction *table;
	char *text = directions_table;
	const char *row[FIELDS];
	size_t count = 0;

	if (table)
		return table;
	for (; table_next_row(&text, row, FIELDS); count++) {
		table = array_grow(table, count, sizeof(*table));
		table[count] = (struct direction){
			.metric = row[METRIC],
			.sign = strcmp(row[BETTER], "higher") != 0 ? -1 : 1,
			.rank = rank_by_name(row[RANK]),
			.sets_pace = row[PACE] && !strcmp(row[PACE], "sets"),
			.follows_pace = row[PACE] && !strcmp(row[PACE], "follows"),
			.order = count + 1,
		};
	}
	table = array_grow(table, count, sizeof(*table));
	table[count] = (struct direction){ .rank = RANK_NONE, .order = count + 1 };
	return table;
}

struct direction direction_of(const char *metric)
{
	const struct direction *direction = directions();

	while (direction->metric && strcmp(direction->metric, metric) != 0)
		direction++;
	return *direction;
}

// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/table.h"
#include "base/text.h"
#include "capture/description.h"
#include "metrics/catalog.h"
#include "metrics/events.h"

EMBED_TEXT(headline_table, "user/metrics/tables/headline.tsv");
EMBED_TEXT(frames_table, "user/metrics/tables/frames.tsv");
EMBED_TEXT(context_table, "user/metrics/tables/context.tsv");
EMBED_TEXT(dram_table, "user/metrics/tables/dram.tsv");
EMBED_TEXT(energy_table, "user/metrics/tables/energy.tsv");
EMBED_TEXT(cores_table, "user/metrics/tables/cores.tsv");
EMBED_TEXT(extra_table, "user/metrics/tables/extra.tsv");
EMBED_TEXT(derived_table, "user/metrics/tables/derived.tsv");
EMBED_TEXT(counters_table, "user/metrics/tables/counters.tsv");
EMBED_TEXT(meanings_table, "user/metrics/tables/meanings.tsv");

enum {
	NAME,
	UNIT,
	SETS,
	FORMULA,
	PERFDOG_NAME,
	MEANING,
	FIELDS
};
enum {
	BLOCK = FORMULA,
	INDEX,
	SHIFT
};

static struct definition *definitions;
static size_t nr_definitions;
/* The definitions by name, and then as listed, with a NULL after them. */
static struct definition **by_name;

static void read_counter(struct definition *definition, const char **row)
{
	enum mali_block block = BLOCK_FRONTEND;

	while (block < BLOCK_CORE && strcmp(row[BLOCK], mali_block_names[block]) != 0)
		block++;
	definition->config = MALI_CONFIG(block, strtoul(row[INDEX], NULL, 10));
	definition->shift = (unsigned int)strtoul(row[SHIFT], NULL, 10);
}

static void read_table(char *text, enum definition_kind kind)
{
	bool is_usual = kind >= DEFINED_DRAM && kind <= DEFINED_CORES;
	bool is_last = false;
	const char *row[FIELDS];

	while (table_next_row(&text, row, FIELDS)) {
		struct definition definition = { kind,
						 row[NAME],
						 row[UNIT],
						 row[SETS],
						 .is_usual = is_usual,
						 .is_last = is_last };

		if (text_in_list("more,last", row[NAME])) {
			is_usual = false;
			is_last = !strcmp(row[NAME], "last");
			continue;
		}
		if (kind == DEFINED_COUNTER) {
			read_counter(&definition, row);
		} else {
			definition.formula = row[FORMULA];
			definition.perfdog_name = row[PERFDOG_NAME];
			definition.meaning = row[MEANING];
		}
		definitions = array_grow(definitions, nr_definitions, sizeof(definition));
		definitions[nr_definitions++] = definition;
	}
}

static int compare_entries(const void *a, const void *b)
{
	const struct definition *first = *(struct definition *const *)a;
	const struct definition *second = *(struct definition *const *)b;

	return strcmp(first->name, second->name) ?: (int)(first - second);
}

static void index_names(void)
{
	by_name = xcalloc(nr_definitions + 1, sizeof(struct definition *));
	for (size_t i = 0; i < nr_definitions; i++)
		by_name[i] = &definitions[i];
	qsort(by_name, nr_definitions, sizeof(struct definition *), compare_entries);
}

static bool has_name(const struct definition *definition, const char *name)
{
	return definition && !strcmp(definition->name, name);
}

static int compare_with_name(const void *name, const void *entry)
{
	return strcmp(name, (*(struct definition *const *)entry)->name);
}

/* Gives the place in by_name of the first definition of @name, or of the NULL. */
static struct definition **first_named(const char *name)
{
	struct definition **entry = bsearch(name, by_name, nr_definitions,
					    sizeof(struct definition *), compare_with_name);

	while (entry && entry > by_name && has_name(entry[-1], name))
		entry--;
	return entry ?: by_name + nr_definitions;
}

static void read_meanings(char *text)
{
	const char *row[2];

	while (table_next_row(&text, row, ARRAY_SIZE(row))) {
		for (struct definition **entry = first_named(row[0]); has_name(*entry, row[0]);
		     entry++)
			(*entry)->meaning = row[1];
	}
}

const struct definition *catalog(void)
{
	if (!definitions) {
		read_table(headline_table, DEFINED_HEADLINE);
		read_table(frames_table, DEFINED_FRAMES);
		read_table(context_table, DEFINED_CONTEXT);
		read_table(dram_table, DEFINED_DRAM);
		read_table(energy_table, DEFINED_ENERGY);
		read_table(cores_table, DEFINED_CORES);
		read_table(extra_table, DEFINED_EXTRA);
		read_table(derived_table, DEFINED_DERIVED);
		read_table(counters_table, DEFINED_COUNTER);
		definitions = array_grow(definitions, nr_definitions, sizeof(*definitions));
		index_names();
		read_meanings(meanings_table);
	}
	return definitions;
}

bool definition_applies(const struct definition *definition, const char *set)
{
	if (!set)
		return true;
	/* soctap's own metrics exist with no GPU too; Arm's do not. */
	if (!strcmp(definition->sets, "*"))
		return *set || definition->kind < DEFINED_DERIVED;
	return text_in_list(definition->sets, set);
}

bool definition_is_estimate(const struct definition *definition)
{
	return definition->meaning && text_starts_with(definition->meaning, "A rule of thumb");
}

const struct definition *catalog_find(const char *name, const char *set)
{
	catalog();
	for (struct definition **entry = first_named(name); has_name(*entry, name); entry++) {
		if (definition_applies(*entry, set))
			return *entry;
	}
	return event_find(name);
}

const struct definition *catalog_find_preferring(const char *name, const char *set)
{
	return catalog_find(name, set) ?: catalog_find(name, NULL);
}

const struct definition *catalog_find_counter(uint64_t config, const char *set)
{
	for (const struct definition *entry = catalog(); entry->name; entry++) {
		if (entry->kind == DEFINED_COUNTER && entry->config == config &&
		    definition_applies(entry, set))
			return entry;
	}
	return NULL;
}

const struct pmu_event *catalog_rate_event(const char *name)
{
	char event[LABEL_SIZE];

	if (!text_starts_with(name, "rate("))
		return NULL;
	text_copy(event, sizeof(event), name + strlen("rate("));
	event[strcspn(event, ")")] = '\0';
	return pmu_event_by_name(NULL, event);
}

struct needs_search {
	struct needs *needs;
	const char *set;
	bool complete;
};

/* Adds @item to an array of pointers unless it is there already, and returns the array. */
static void *add_once(void *array, size_t *count, const void *item)
{
	const void **items = array;

	for (size_t i = 0; i < *count; i++) {
		if (items[i] == item)
			return items;
	}
	items = array_grow(items, *count, sizeof(*items));
	items[(*count)++] = item;
	return items;
}

void needs_add_event(struct needs *needs, const struct pmu_event *event)
{
	needs->events = add_once(needs->events, &needs->nr_events, event);
}

bool needs_has_call(const struct needs *needs, const char *call)
{
	for (size_t i = 0; i < needs->nr_calls; i++) {
		if (!strcmp(needs->calls[i], call))
			return true;
	}
	return false;
}

static void add_call(struct needs *needs, const char *call)
{
	if (needs_has_call(needs, call))
		return;
	needs->calls = array_grow(needs->calls, needs->nr_calls, sizeof(*needs->calls));
	needs->calls[needs->nr_calls++] = xstrdup(call);
}

static int add_needs_of(void *context, const char *name)
{
	struct needs_search *search = context;
	struct needs *needs = search->needs;
	const struct definition *definition = catalog_find(name, search->set);
	const struct pmu_event *event = catalog_rate_event(name);

	if (event)
		needs_add_event(needs, event);
	else if (function_of(name))
		add_call(needs, name);
	else if (definition && definition->formula)
		expr_free(expr_parse(definition->formula, add_needs_of, search));
	else if (definition && definition->kind == DEFINED_COUNTER)
		needs->mali = add_once(needs->mali, &needs->nr_mali, definition);
	else if (!definition && catalog_find(name, NULL))
		search->complete = false;
	return 0;
}

bool needs_add(struct needs *needs, const char *name, const char *set)
{
	struct needs_search search = { .needs = needs, .set = set, .complete = true };

	add_needs_of(&search, name);
	return search.complete;
}

void needs_free(struct needs *needs)
{
	for (size_t i = 0; i < needs->nr_calls; i++)
		free(needs->calls[i]);
	free(needs->calls);
	free(needs->mali);
	free(needs->events);
	*needs = (struct needs){ 0 };
}

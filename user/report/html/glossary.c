// SPDX-License-Identifier: GPL-2.0
/*
 * What the names on a page mean. An entry brings in those of the names in its formula, so a reader
 * can follow a metric down to its counters.
 */
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/table.h"
#include "base/text.h"
#include "metrics/gpu.h"
#include "report/html/data.h"

#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

EMBED_TEXT(input_meanings, "user/report/html/inputs.tsv");

struct glossary {
	json_t *entries;
	const char *set;
};

/* @name is an input, or a call such as "rate(bus_access)". Returns NULL if it is neither. */
static json_t *meaning_of_input(const char *name)
{
	const struct pmu_event *event = catalog_rate_event(name);
	const size_t length = strcspn(name, "(");
	char *table = xstrdup(input_meanings), *rest = table;
	json_t *meaning = NULL;
	const char *row[2];

	while (!meaning && table_next_row(&rest, row, ARRAY_SIZE(row))) {
		if (strlen(row[0]) == length && !strncmp(row[0], name, length))
			meaning = event ? json_sprintf("%s %s", row[1], event->meaning) :
					  json_string(row[1]);
	}
	free(table);
	return meaning;
}

static int add_name(void *context, const char *name)
{
	const struct glossary *glossary = context;
	const struct definition *entry = catalog_find_preferring(name, glossary->set);
	const struct placement *placement = placement_of(name);
	json_t *meaning;

	if (json_object_get(glossary->entries, name))
		return 0;
	meaning = entry ? json_string(entry->meaning ?: "A counter of the GPU.") :
			  meaning_of_input(name);
	if (!meaning)
		return 0;
	json_object_set_new(glossary->entries, name,
			    json_pack("{s:s, s:i, s:o, s:s?, s:s?}", "subject",
				      placement ? placement->subject : OTHER_SUBJECT, "rank",
				      (int)placement_rank(name), "meaning", meaning, "formula",
				      entry ? entry->formula : NULL, "perfdog",
				      entry ? entry->perfdog_name : NULL));
	if (entry && entry->formula)
		expr_free(expr_parse(entry->formula, add_name, context));
	return 0;
}

void glossary_add_words(json_t *entries, const char *set, const char *text)
{
	struct glossary glossary = { entries, set };

	while (text && *text) {
		const size_t length = strspn(text, NAME_LETTERS);
		char word[LABEL_SIZE] = "";

		if (text_append(word, sizeof(word), "%.*s", (int)length, text) &&
		    catalog_find(word, NULL))
			add_name(&glossary, word);
		text += MAX(length, 1U);
	}
}

json_t *glossary_to_json(const struct summary *summary)
{
	struct glossary glossary = { json_object(), gpu_set(summary->capture->description.gpu.id) };

	for (size_t i = 0; i < summary->nr_figures; i++)
		add_name(&glossary, summary->figures[i].name);
	return glossary.entries;
}

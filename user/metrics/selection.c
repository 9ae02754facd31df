// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "metrics/evaluator.h"
#include "metrics/events.h"
#include "metrics/gpu.h"
#include "metrics/offered.h"
#include "metrics/pacing.h"
#include "metrics/selection.h"

#define KEY_SIZE 64
#define SUGGESTIONS 3
/* A log can have no more, and each costs a report some memory. */
#define MAX_SHOWN_EVENTS MAX_SOURCES

/* A name with its case, spaces and punctuation gone. */
struct key {
	char text[KEY_SIZE];
};

static struct key key_of(const char *name)
{
	struct key key = { "" };

	for (size_t length = 0; name && *name && length < KEY_SIZE - 1; name++) {
		if (!ispunct((unsigned char)*name) && *name != ' ')
			key.text[length++] = (char)tolower((unsigned char)*name);
	}
	return key;
}

bool selection_has(const struct selection *selection, const char *name)
{
	for (size_t i = 0; i < selection->count; i++) {
		if (!strcmp(selection->names[i], name))
			return true;
	}
	return false;
}

void selection_add(struct selection *selection, const char *name)
{
	if (selection_has(selection, name))
		return;
	selection->names = array_grow(selection->names, selection->count, sizeof(name));
	selection->names[selection->count++] = name;
}

void selection_add_each(struct selection *selection, const struct selection *other)
{
	for (size_t i = 0; i < other->count; i++)
		selection_add(selection, other->names[i]);
}

void selection_add_kind(struct selection *selection, enum definition_kind kind)
{
	for (const struct definition *entry = catalog(); entry->name; entry++) {
		if (entry->kind == kind)
			selection_add(selection, entry->name);
	}
}

void selection_add_headline(struct selection *selection)
{
	selection_add_kind(selection, DEFINED_HEADLINE);
}

static void add_if_present(struct selection *selection, const struct description *description,
			   bool (*is_wanted)(const struct definition *entry))
{
	struct evaluator *evaluator = evaluator_new(description, &(struct settings){ 0 });

	for (const struct definition *entry = catalog(); entry->name; entry++) {
		if (is_wanted(entry) &&
		    evaluator_has_sources(evaluator, evaluator_add(evaluator, entry->name)))
			selection_add(selection, entry->name);
	}
	evaluator_free(evaluator);
}

static bool is_usual(const struct definition *entry)
{
	return entry->is_usual;
}

static bool is_bytes(const struct definition *entry)
{
	return entry->kind == DEFINED_EXTRA && !strcmp(entry->unit, "B");
}

void selection_add_bytes(struct selection *selection, const struct description *description)
{
	add_if_present(selection, description, is_bytes);
}

void selection_add_present(struct selection *selection, const struct description *description)
{
	const bool has_frames = frame_source(description) >= 0;

	for (const struct definition *entry = catalog(); has_frames && entry->name; entry++) {
		if (entry->kind == DEFINED_FRAMES && !entry->is_last)
			selection_add(selection, entry->name);
	}
	for (size_t i = 0; i < description->nr_sources; i++) {
		const struct definition *entry = catalog_find(description->sources[i].name, NULL);

		if (!traits_of(&description->sources[i])->is_sensor)
			continue;
		/* The GPU's clock is shown with the other clocks, and ahead of them. */
		if (offered_has_clock(description))
			selection_add(selection, "gpu_clock");
		if (entry)
			selection_add(selection, entry->name);
	}
	add_if_present(selection, description, is_usual);
	if (has_frames)
		selection_add_kind(selection, DEFINED_FRAMES);
}

static void add_events(struct selection *selection, const struct description *description,
		       bool wants_all)
{
	size_t count = 0;

	for (size_t i = 0; i < description->nr_sources; i++) {
		const struct source *source = &description->sources[i];

		for (size_t j = 0; traits_of(source)->has_events && j < source->nr_counters; j++) {
			const struct counter *counter = &source->counters[j];

			if ((wants_all || source->from_log || counter->is_named) &&
			    count++ < MAX_SHOWN_EVENTS)
				selection_add(selection, event_of_counter(counter)->name);
		}
	}
}

void selection_add_events(struct selection *selection, const struct description *description)
{
	add_events(selection, description, false);
}

static void add_all(struct selection *selection, const char *set)
{
	selection_add_headline(selection);
	for (const struct definition *entry = catalog(); entry->name; entry++) {
		if (definition_applies(entry, set))
			selection_add(selection, entry->name);
	}
}

/* Levenshtein's distance */
static size_t distance(const char *a, const char *b)
{
	size_t row[KEY_SIZE], length = strlen(b);

	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= length; j++) {
			size_t replace = diagonal + (*a != b[j - 1]);

			diagonal = row[j];
			row[j] = MIN(replace, MIN(row[j], row[j - 1]) + 1);
		}
	}
	return row[length];
}

static size_t distance_to(const struct definition *definition, const char *name)
{
	size_t nearest = distance(key_of(name).text, key_of(definition->name).text);

	if (definition->perfdog_name)
		nearest = MIN(nearest,
			      distance(key_of(name).text, key_of(definition->perfdog_name).text));
	return nearest;
}

int fail_unknown_metric(const char *name)
{
	size_t farthest = strlen(key_of(name).text) / 3 + 1, *distances = NULL, count = 0;
	struct selection near = { 0 };
	char list[256] = "";

	for (const struct definition *entry = catalog(); entry->name; entry++) {
		distances = array_grow(distances, count, sizeof(*distances));
		distances[count++] = distance_to(entry, name);
	}
	for (size_t limit = 0; limit <= farthest; limit++) {
		for (size_t i = 0; i < count && near.count < SUGGESTIONS; i++) {
			if (distances[i] == limit)
				selection_add(&near, catalog()[i].name);
		}
	}
	free(distances);
	for (size_t i = 0; i < near.count; i++)
		text_append_item(list, sizeof(list), near.names[i]);
	selection_free(&near);
	if (!*list)
		return fail_usage("unknown metric '%s'; soctap list shows them all", name);
	return fail_usage("unknown metric '%s'; did you mean %s? soctap list shows them all", name,
			  list);
}

static bool same_key(const char *known, const char *name)
{
	return known && !strcmp(key_of(known).text, key_of(name).text);
}

/* @description is NULL before there is a capture. */
static int add_named(struct selection *selection, const char *name, const char *set,
		     const struct description *description)
{
	const struct definition *exact = catalog_find(name, NULL) ?: event_named(name);
	bool found = false;

	if (exact) {
		selection_add(selection, exact->name);
		return 0;
	}
	if (!strcasecmp(name, "all")) {
		add_all(selection, set);
		if (description)
			add_events(selection, description, true);
		return 0;
	}
	/* One of PerfDog's names can mean two metrics: its own definition and Arm's. */
	for (const struct definition *entry = catalog(); entry->name; entry++) {
		if (same_key(entry->name, name) || same_key(entry->perfdog_name, name)) {
			selection_add(selection, entry->name);
			found = true;
		}
	}
	return found ? 0 : fail_unknown_metric(name);
}

static int add_list(struct selection *selection, const char *list, const char *set,
		    const struct description *description)
{
	char *copy = xstrdup(list), *rest = copy;
	bool named = false;
	int err = 0;

	while (rest && !err) {
		char *name = rest + strspn(rest, " ");

		/* A comma within an event's name does not end it. */
		rest = name + event_name_length(name);
		strsep(&rest, ",");
		named |= *name != '\0';
		err = *name ? add_named(selection, name, set, description) : 0;
	}
	free(copy);
	return named ? err : fail_usage("no metric was named; soctap list shows them all");
}

int selection_parse(struct selection *selection, const char *list, const char *set)
{
	return add_list(selection, list, set, NULL);
}

int selection_choose(struct selection *selection, const char *list,
		     const struct description *description)
{
	int err;

	events_define(description);
	if (!list) {
		selection_add_headline(selection);
		selection_add_present(selection, description);
		selection_add_events(selection, description);
		return 0;
	}
	err = add_list(selection, list, gpu_set(description->gpu.id), description);
	/* The list may have new spellings of events, which need their units. */
	events_define(description);
	return err;
}

void selection_free(struct selection *selection)
{
	free(selection->names);
	*selection = (struct selection){ 0 };
}

bool definition_mentions(const struct definition *definition, const char *word)
{
	struct key wanted = key_of(word);

	return strstr(key_of(definition->name).text, wanted.text) ||
	       strstr(key_of(definition->perfdog_name).text, wanted.text);
}

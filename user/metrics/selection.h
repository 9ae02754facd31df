/* SPDX-License-Identifier: GPL-2.0 */
/* A list of metrics, as the user names them. */
#ifndef METRICS_SELECTION_H
#define METRICS_SELECTION_H

#include "capture/description.h"
#include "metrics/catalog.h"

/* The names point into the catalog, and each is there once. */
struct selection {
	size_t count;
	const char **names;
};

bool selection_has(const struct selection *selection, const char *name);
void selection_add(struct selection *selection, const char *name);
void selection_add_each(struct selection *selection, const struct selection *other);
void selection_add_kind(struct selection *selection, enum definition_kind kind);
void selection_add_headline(struct selection *selection);
/* Adds the metrics beyond the headline's for which @description has sources. */
void selection_add_present(struct selection *selection, const struct description *description);
/* Adds the bytes of each kind of traffic that @description has. They add up where rates do not. */
void selection_add_bytes(struct selection *selection, const struct description *description);
/* Adds the events that -e named, or that a log has. */
void selection_add_events(struct selection *selection, const struct description *description);
/*
 * Adds names that are separated by commas, in any letter case, PerfDog's and perf's too.
 * "all" is all that @set has. An unknown name fails, with the nearest ones.
 */
int selection_parse(struct selection *selection, const char *list, const char *set);
/* Adds those of @list, or if that is NULL the headline metrics, those present and the events. */
int selection_choose(struct selection *selection, const char *list,
		     const struct description *description);
void selection_free(struct selection *selection);

/* Whether @word is in one of its names, in any letter case and whatever the spacing. */
bool definition_mentions(const struct definition *definition, const char *word);
/* Fails for the unknown @name, and suggests the nearest ones. */
int fail_unknown_metric(const char *name);

#endif

/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The catalog has every metric and Mali counter that the files in tables/ define. A name may have
 * several definitions, for different GPUs. So look-ups take a @set: the name of a GPU's counter
 * set, or "" if there is no GPU, or NULL to accept any.
 */
#ifndef METRICS_CATALOG_H
#define METRICS_CATALOG_H

#include "capture/pmu_events.h"

enum definition_kind {
	DEFINED_HEADLINE,
	DEFINED_FRAMES,
	DEFINED_CONTEXT,
	DEFINED_DRAM,
	DEFINED_ENERGY,
	DEFINED_CORES,
	DEFINED_EXTRA,
	DEFINED_DERIVED,
	DEFINED_COUNTER,
	/* A PMU event; see events.h. catalog() does not list these. */
	DEFINED_EVENT,
};

/*
 * A counter has @config and @shift; all else but an event has @formula.
 *
 * @is_usual: a report shows it unasked, if the capture can give it
 * @is_last:  it shows it after the others
 */
struct definition {
	enum definition_kind kind;
	const char *name;
	const char *unit;
	const char *sets;
	const char *formula;
	const char *perfdog_name;
	const char *meaning;
	uint64_t config;
	unsigned int shift;
	bool is_usual, is_last;
};

/* Returns all definitions, in the order of their kinds. The last has no name. */
const struct definition *catalog(void);

bool definition_applies(const struct definition *definition, const char *set);
/* Whether it is a rule of thumb, which must not pass for a measurement. */
bool definition_is_estimate(const struct definition *definition);
const struct definition *catalog_find(const char *name, const char *set);
/* Falls back on another GPU's definition, because a metric that has no value still has a unit. */
const struct definition *catalog_find_preferring(const char *name, const char *set);
const struct definition *catalog_find_counter(uint64_t config, const char *set);

/* The event in a name such as "rate(bus_access)", or NULL. */
const struct pmu_event *catalog_rate_event(const char *name);

/*
 * The raw counters that the formulas of some metrics use, each once. It starts zeroed.
 *
 * @calls: those of function.h, as in "energy(gpu)"
 */
struct needs {
	size_t nr_mali;
	const struct definition **mali;
	size_t nr_events;
	const struct pmu_event **events;
	size_t nr_calls;
	char **calls;
};

/* Adds the counters that @name needs. Returns false if @set lacks @name or one of them. */
bool needs_add(struct needs *needs, const char *name, const char *set);
void needs_add_event(struct needs *needs, const struct pmu_event *event);
bool needs_has_call(const struct needs *needs, const char *call);
void needs_free(struct needs *needs);

#endif

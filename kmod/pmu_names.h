/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SOCTAP_PMU_NAMES_H
#define SOCTAP_PMU_NAMES_H

#include "source.h"

#define SOCTAP_DEFAULT_EVENTS "bus_access,l3d_cache_refill,l3d_cache_wb"

bool soctap_pmu_is_dsu(const char *name);

/* Sets the type of the PMU that @config names; with no name, of the first DSU. */
int soctap_pmu_find(struct soctap_source_config *config, struct soctap_error *error);

/*
 * Reads a list such as "bus_access,event=0x60" or "PMU/event=1/" into @config,
 * which has room for SOCTAP_MAX_PMU_COUNTERS. The name stays empty for the DSU.
 */
int soctap_pmu_parse_events(const char *list, struct soctap_source_config *config,
			    struct soctap_error *error);
/* Gives parsed counters their labels and bytes, once the PMU has been found. */
void soctap_pmu_label_events(struct soctap_source_config *config);

#endif

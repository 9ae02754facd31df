// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "capture/description.h"
#include "capture/dsu.h"

const struct dsu_event dsu_events[] = {
	{ "bus_access", 0x19, DSU_BEAT, true,
	  "Data beats between the CPU cluster and the interconnect, in either direction." },
	{ "bus_access_rd", 0x60, DSU_BEAT, false, "Data beats that the CPU cluster read." },
	{ "bus_access_wr", 0x61, DSU_BEAT, false, "Data beats that the CPU cluster wrote." },
	{ "l3d_cache_refill", 0x2a, DSU_LINE, true, "Cache lines that L3 had to fetch." },
	{ "l3d_cache_wb", 0x2c, DSU_LINE, true, "Cache lines that L3 wrote back." },
	{ "l3d_cache", 0x2b, DSU_OTHER, true, "Accesses to L3." },
	{ "l3d_cache_allocate", 0x29, DSU_OTHER, true,
	  "Whole lines written into L3 with no refill." },
	{ "cycles", 0x11, DSU_OTHER, true, "Cycles of the cluster's clock; DSU-120 lacks it." },
	{ "bus_cycles", 0x1d, DSU_OTHER, true, "Cycles of the bus clock." },
	{ "memory_error", 0x1a, DSU_OTHER, true, "Cycles with an ECC or parity error." },
	{ NULL, 0, DSU_OTHER, false, NULL },
};

const struct dsu_event *dsu_event_by_name(const char *name)
{
	for (const struct dsu_event *event = dsu_events; event->name; event++) {
		if (!strcasecmp(event->name, name))
			return event;
	}
	return NULL;
}

const struct dsu_event *dsu_event_by_code(uint64_t code)
{
	for (const struct dsu_event *event = dsu_events; event->name; event++) {
		if (event->code == code)
			return event;
	}
	return NULL;
}

uint32_t dsu_event_bytes(const struct dsu_event *event, uint32_t beat_bytes)
{
	if (!event || event->unit == DSU_OTHER)
		return 0;
	return event->unit == DSU_BEAT ? beat_bytes : DSU_LINE_BYTES;
}

bool dsu_is_pmu(const char *name)
{
	return text_starts_with(name, "arm_dsu") || text_starts_with(name, "dsu");
}

const struct dsu_event *dsu_event_of_label(const char *label)
{
	char copy[LABEL_SIZE], *rest = copy, *terms;
	const struct dsu_event *event = NULL;
	uint64_t code;

	text_copy(copy, sizeof(copy), label);
	if (!dsu_is_pmu(strsep(&rest, "/")))
		return NULL;
	terms = strsep(&rest, "/");
	while (terms && !event) {
		char *value = strsep(&terms, ",");
		const char *term = strsep(&value, "=");

		if (!value)
			event = dsu_event_by_name(term);
		else if (text_in_list("event,config", term) && parse_u64(value, &code))
			event = dsu_event_by_code(code);
	}
	return event;
}

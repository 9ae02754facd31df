/* SPDX-License-Identifier: GPL-2.0 */
/* The DSU's events, as perf names them. */
#ifndef CAPTURE_DSU_H
#define CAPTURE_DSU_H

#include "base/macros.h"

/* A 256-bit port. Older DSUs may have half that, which no register tells. */
#define DSU_DEFAULT_BEAT_BYTES 32
#define DSU_LINE_BYTES 64
/* Besides the one for cycles. */
#define DSU_COUNTERS 6

enum dsu_unit {
	DSU_OTHER,
	DSU_BEAT,
	DSU_LINE,
};

/* @in_sysfs: Linux's driver knows it by @name; else it must be asked for by @code */
struct dsu_event {
	const char *name;
	uint32_t code;
	enum dsu_unit unit;
	bool in_sysfs;
	const char *meaning;
};

/* Ends with an entry that has no name. */
extern const struct dsu_event dsu_events[];

const struct dsu_event *dsu_event_by_name(const char *name);
const struct dsu_event *dsu_event_by_code(uint64_t code);
uint32_t dsu_event_bytes(const struct dsu_event *event, uint32_t beat_bytes);

/* perf's "r19" or "r0x19", which are both hexadecimal. */
bool parse_raw_code(const char *term, uint64_t *code);

/* Whether a PMU's name, or a label that begins with one, is a DSU's. */
bool dsu_is_pmu(const char *name);
/* The event of a label such as "arm_dsu_0/event=0x19/", or NULL if it is no DSU's. */
const struct dsu_event *dsu_event_of_label(const char *label);

#endif

/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Diagnoses a recording while it runs. A diagnosis has findings only once it is finished, so a new
 * one begins about every second, and the last finished one is kept to be shown.
 */
#ifndef ANALYSIS_LIVE_DIAGNOSIS_H
#define ANALYSIS_LIVE_DIAGNOSIS_H

#include "analysis/diagnosis.h"

/*
 * @open:           the diagnosis that is being fed, which began at @open_since_ns
 * @latest:         the last diagnosis that was finished
 * @latest_span_ns: the time that @latest covers, or 0 while no diagnosis has been finished
 */
struct live_diagnosis {
	const struct description *description;
	struct settings settings;
	struct diagnosis open;
	uint64_t open_since_ns;
	struct diagnosis latest;
	uint64_t latest_span_ns;
};

/* The caller frees @live even after a failure. */
int live_diagnosis_init(struct live_diagnosis *live, const struct description *description,
			const struct settings *settings);
/*
 * Adds the counts of @window, which must begin where the previous window ended. The call may
 * replace @live->latest, and free its old findings. Returns 0 or -1.
 */
int live_diagnosis_take(struct live_diagnosis *live, const struct window *window);
void live_diagnosis_free(struct live_diagnosis *live);

#endif

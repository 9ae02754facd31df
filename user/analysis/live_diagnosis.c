// SPDX-License-Identifier: GPL-2.0
#include "analysis/live_diagnosis.h"

/* A second is long enough for the rules that must last, and for a person to read the findings. */
#define SPAN_NS NS_PER_S

static int open_next(struct live_diagnosis *live)
{
	static const struct thresholds built_in;

	return diagnosis_init(&live->open, live->description, &live->settings, &built_in);
}

int live_diagnosis_init(struct live_diagnosis *live, const struct description *description,
			const struct settings *settings)
{
	*live = (struct live_diagnosis){ .description = description, .settings = *settings };
	return open_next(live);
}

int live_diagnosis_take(struct live_diagnosis *live, const struct window *window)
{
	const struct window_sink sink = diagnosis_sink(&live->open, SPAN_NS);

	if (sink.take(sink.context, window))
		return -1;
	if (window->end_ns - live->open_since_ns < SPAN_NS)
		return 0;

	diagnosis_finish(&live->open);
	diagnosis_free(&live->latest);
	live->latest = live->open;
	live->latest_span_ns = window->end_ns - live->open_since_ns;
	live->open_since_ns = window->end_ns;
	return open_next(live);
}

void live_diagnosis_free(struct live_diagnosis *live)
{
	diagnosis_free(&live->open);
	diagnosis_free(&live->latest);
}

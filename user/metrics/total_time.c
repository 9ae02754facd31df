// SPDX-License-Identifier: GPL-2.0
/* time(), which turns a rate into a total. Sources do not begin together, so each has its own time. */
#include <string.h>

#include "base/alloc.h"
#include "capture/pmu_events.h"
#include "metrics/function.h"

static bool has_event(const struct source *source, const struct pmu_event *event)
{
	for (size_t i = 0; traits_of(source)->has_events && i < source->nr_counters; i++) {
		if (pmu_event_of_label(source->counters[i].label) == event)
			return true;
	}
	return false;
}

static bool is_meant(const struct inputs *inputs, size_t index, const char *what)
{
	const struct source *source = &inputs->description->sources[index];

	if (!strcmp(what, "gpu"))
		return (int)index == inputs->mali;
	return has_event(source, pmu_event_by_name(NULL, what));
}

static void bind_time(struct call *call, const char *what)
{
	if (!strcmp(what, "dram")) {
		function_of("dram(both)")->bind(call, "both");
		return;
	}
	for (size_t i = 0; i < call->inputs->description->nr_sources && !call->nr_sources; i++) {
		if (is_meant(call->inputs, i, what))
			call_add_source(call, i);
	}
	if (!call->nr_sources)
		call->why = xstrdup("its counters were not recorded");
}

static struct value time_of(const struct call *call, const struct window *window)
{
	return time_for_total(call->inputs->description, window, call->sources[0]);
}

const struct function time_functions[] = {
	{ .name = "time", .bind = bind_time, .evaluate = time_of },
	{ 0 },
};

/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A walk is one pass over a span of a capture. A sink is a consumer of the walk, such as the summary
 * or the diagnosis, and each sink gets the span in windows of its own. No window reaches from one
 * stretch of the span into the next.
 *
 * The walk cuts the span into slices at the edges of all sinks' windows, and adds each slice to the
 * open window of every sink. So the file is read only once.
 */
#ifndef METRICS_WALK_H
#define METRICS_WALK_H

#include "metrics/edges.h"
#include "metrics/span.h"
#include "metrics/window.h"

/*
 * @take is called with each window that @edges gives, in order. The window is valid only during the
 * call. @take returns 0, or fails and so ends the walk. It and @edges.next get @context.
 */
struct window_sink {
	struct edge_rule edges;
	int (*take)(void *context, const struct window *window);
	void *context;
};

/* Unless @sum is NULL, the whole span is also added to it. */
int span_walk(struct capture *capture, const struct span *span, const struct window_sink *sinks,
	      size_t nr_sinks, struct window *sum);
/* The same for all the time between two moments, which are counted from the capture's start. */
int windows_walk(struct capture *capture, uint64_t start_ns, uint64_t end_ns,
		 const struct window_sink *sinks, size_t nr_sinks, struct window *sum);

#endif

/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The live feed, for scripts: a line of CSV or JSON for each window, as soon as it ends. The feed
 * never waits for its reader while it records, because that would hold up the sampling. If the
 * reader is too slow, lines are dropped and counted.
 */
#ifndef VIEW_FEED_H
#define VIEW_FEED_H

#include "analysis/budget.h"
#include "base/clock_log.h"
#include "base/line_queue.h"
#include "metrics/summary.h"
#include "view/feed_marks.h"

/*
 * The caller sets the first seven members, and zeroes the rest.
 *
 * @csv_marks: CSV has a row for each mark
 * @metrics:   the value of -m, or NULL for the headline metrics
 * @asked_ns:  the length of window that the user asked for, which the budgets refer to
 * @start_ns:  the BOOTTIME from which the windows' times count
 * @asleep_ns: the system's total time asleep, up to the end of the last window
 * @clocks:    converts times to @time_base; NULL if that is relative
 * @beat_bytes: the DSU's width in the last line, or before the first
 * @lost_marks: how many marks the lines so far have said were lost
 * @whole:     the sum of all windows so far
 * @figures:   the @nr_shown metrics that are printed, and then those that only budgets name
 */
struct feed {
	struct line_queue queue;
	bool is_json;
	bool csv_marks;
	enum time_base time_base;
	const char *metrics;
	struct budgets *budgets;
	uint64_t asked_ns;

	const struct description *description;
	uint64_t start_ns;
	uint64_t asleep_ns;
	uint32_t beat_bytes;
	struct clock_log *clocks;
	struct evaluator *evaluator;
	struct window whole;
	struct feed_marks marks;
	uint64_t lost_marks;
	size_t nr_shown, nr_figures;
	struct figure *figures;
};

/* Chooses the metrics, and prints the heading of CSV. Call feed_close() even after a failure. */
int feed_begin(struct feed *feed, const struct description *description, uint64_t start_ns);
/* Keeps @mark, whose time is from the start, for the line of its window, or else the next. */
void feed_mark(struct feed *feed, const struct mark *mark);
/* Queues the window's line, unless it is long overdue or the system slept throughout. */
void feed_window(struct feed *feed, const struct window *window);
/* Writes what is queued, without waiting. Returns 0, or 1 once the reader has gone, or -1. */
int feed_flush(struct feed *feed);
/* Sends the last marks, and evaluates the budgets. Call it while the description is still valid. */
void feed_end(struct feed *feed);
/* Reports dropped lines and broken budgets, and frees the feed. Returns an exit status, or -1. */
int feed_close(struct feed *feed);

#endif

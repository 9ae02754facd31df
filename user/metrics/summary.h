/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A summary computes the chosen metrics over a span of a capture (see span.h), both for the whole
 * span and window by window. The windows that a report shows are its series.
 *
 * Counters are no finer than their samples, so they may get longer windows than were asked for.
 * Clocks, sensors and frames get the length that was asked for.
 */
#ifndef METRICS_SUMMARY_H
#define METRICS_SUMMARY_H

#include "metrics/condition.h"
#include "metrics/figure.h"
#include "metrics/selection.h"
#include "metrics/walk.h"

/* Times are from the capture's start. @to_ns, @every_ns and @region are 0 if not given. */
struct summary_request {
	uint64_t from_ns;
	uint64_t to_ns;
	uint64_t every_ns;
	const char *region;
	struct settings settings;
};

/*
 * @span_ns:     the span's length, which is less than that of @whole if it has a @region
 * @occurrences: how often that region occurs; 1 if there is none
 * @interval_ns: that of the counters that are sampled least often
 * @asked_ns:    the length of window that was asked for
 * @window_ns:   the length that counters get, and so the series too if it shows a counter
 * @nr_hidden:   figures after the first @nr_figures, which are computed but not shown
 * @on_window:   if set, it is called for each window of the series, while the figures hold it
 */
struct summary {
	struct capture *capture;
	struct settings settings;
	struct evaluator *evaluator;
	const char *region;
	uint64_t span_ns, occurrences;
	uint64_t interval_ns;
	uint64_t asked_ns;
	uint64_t window_ns;
	struct window whole;
	size_t nr_figures;
	size_t nr_hidden;
	struct figure *figures;
	int (*on_window)(void *context, const struct window *window);
	void *context;
};

/* The caller frees @summary even after a failure. */
int summary_init(struct summary *summary, struct capture *capture,
		 const struct selection *selection, const struct summary_request *request);
/* Has summary_run() compute these metrics too, as hidden figures. */
int summary_add_hidden(struct summary *summary, const struct selection *selection);
/* Reads the span, and computes the figures. @other is NULL, or a further sink for this pass. */
int summary_run(struct summary *summary, const struct window_sink *other);
/* Makes a sink for windows of @length_ns, whose edges follow the same rules as the summary's. */
struct window_sink summary_sink(const struct summary *summary, uint64_t length_ns,
				int (*take)(void *context, const struct window *window),
				void *context);
/* Reads the span of a summary that has run once more, for other sinks. */
int summary_walk_again(const struct summary *summary, const struct window_sink *sinks,
		       size_t nr_sinks);
void summary_free(struct summary *summary);

struct span summary_span(const struct summary *summary);
uint64_t summary_span_ns(const struct summary *summary);
struct beat_width summary_beat_width(const struct summary *summary);
/* The length of the windows that are shown, and whether the samples made it longer than asked. */
uint64_t summary_series_ns(const struct summary *summary);
bool summary_is_coarsened(const struct summary *summary);
/* The marks that were lost in or next to the span. */
uint64_t summary_lost_marks(const struct summary *summary);
/* The number of samples in the span, and of the records that all hardware sources lost. */
uint64_t summary_samples(const struct summary *summary);
uint64_t summary_lost(const struct summary *summary);
/* The interval of the counters that are sampled most often. */
uint64_t summary_interval_ns(const struct summary *summary);
const struct definition *figure_definition(const struct summary *summary,
					   const struct figure *figure);

/* Whether a metric of the summary adds up over time, as a count does and a rate does not. */
bool figure_is_total(const struct summary *summary, const struct figure *figure);
/* Whether it is neither a total, nor a rank among the frames, such as the longest. */
bool figure_is_mean(const struct summary *summary, const struct figure *figure);
/*
 * What a budget sees of a summary that has run: null wherever a value would prove nothing. An amount
 * is that of one occurrence of its region, or else of one of the @runs, so that their number does
 * not matter.
 */
struct value summary_term_of_runs(const struct summary *summary, const struct term *term,
				  uint64_t runs);
/* The same for a single run. */
struct value summary_term(const struct summary *summary, const struct term *term);

#endif

/* SPDX-License-Identifier: GPL-2.0 */
/* A plot is all that is drawn of a capture over time. The HTML page and the SVG figure share it. */
#ifndef REPORT_PLOT_PLOT_H
#define REPORT_PLOT_PLOT_H

#include "metrics/envelope.h"
#include "report/plot/gaps.h"
#include "report/plot/marks.h"
#include "report/plot/subjects.h"
#include "report/plot/sums.h"

/* A reader cannot tell more lines apart, least of all in grey. */
#define MAX_LINES 4

/*
 * @curve:   its number in the chart's envelope
 * @mean:    over the whole span
 * @formula: gives it from the plot's sums, if that is zoomable
 */
struct line {
	const char *name;
	size_t curve;
	double mean;
	struct expr formula;
};

/* @title is NULL where only the unit brings the lines together. */
struct chart {
	const char *subject;
	const char *title;
	char unit[NAME_SIZE];
	const struct envelope *envelope;
	size_t nr_lines;
	struct line lines[MAX_LINES];
};

/*
 * @step_ns:    that of --every, or 0
 * @least_ns:   without it, the shortest step that is wanted
 * @max_values: for all lines together, and @max_line_values for each; see envelope_request
 * @zoomable:   the lines get several levels, and the plot its sums
 * @linked:     stretches that should have exact sums, as the regions do
 */
struct plot_request {
	uint64_t step_ns;
	uint64_t least_ns;
	size_t max_values;
	size_t max_line_values;
	size_t max_mark_bytes;
	bool zoomable;
	size_t nr_linked;
	const struct stretch *linked;
};

struct plot {
	const struct summary *summary;
	struct envelope envelopes[RESOLUTIONS];
	size_t nr_charts;
	struct chart *charts;
	struct sums sums;
	struct shown_gaps gaps;
	struct shown_marks marks;
};

/*
 * Reads the capture again, for a summary that has run. The caller frees @plot even after a failure.
 */
int plot_read(struct plot *plot, const struct summary *summary, const struct plot_request *request);
void plot_free(struct plot *plot);

/* How many of a chart's lines have no value while @source is not counted. */
size_t chart_lines_on(const struct chart *chart, size_t source);

#endif

// SPDX-License-Identifier: GPL-2.0
/*
 * Both runs are put on one grid of cells and lined up. Three differences then follow: between the
 * whole runs, between the parts that overlap, and between the cells that face each other. The
 * first less the second is due to the ends, and the second less the third to the phases' lengths.
 */
#include "analysis/margin.h"
#include "analysis/pairing.h"

/* A run that is much shorter than the other still gets this many cells. */
#define MIN_CELLS 16
/* By how much the ends of a run may outweigh the rest in a ratio. */
#define ENDS_FACTOR 1.5
/* Phases are sought in groups of up to this many cells. */
#define WIDEST_GROUP 16

/* A window that straddles two cells is shared out in proportion. */
static void resample(const struct level_series *series, double scale, struct cells *cells)
{
	const double width = (double)series->count / (double)cells->count;

	for (size_t i = 0; i < cells->count; i++) {
		const double start = (double)i * width, end = start + width;
		double sum = 0;

		for (size_t j = (size_t)start; j < series->count && (double)j < end; j++)
			sum += series->levels[j] *
			       (fmin(end, (double)j + 1) - fmax(start, (double)j));
		cells->levels[i] = scale * sum / width;
	}
}

static void blur(struct cells *cells)
{
	double previous = cells->levels[0];

	for (size_t i = 0; i < cells->count; i++) {
		const double own = cells->levels[i];

		cells->levels[i] =
			(previous + 2 * own + cells->levels[MIN(i + 1, cells->count - 1)]) / 4;
		previous = own;
	}
}

/* Returns how many cells a window of the series spans. */
static double fill_cells(const struct level_series *series, double longest_s, double scale,
			 struct cells *cells)
{
	cells->count = (size_t)fmax(round(MAX_CELLS * series->seconds / longest_s), MIN_CELLS);
	resample(series, scale, cells);
	/*
	 * Fine samples show each frame's busy and idle time. A cell with sharp borders holds now
	 * more of the one and now more of the other, which would pass for noise.
	 */
	if (series->count >= 2 * cells->count) {
		blur(cells);
		blur(cells);
	}
	return (double)cells->count / (double)series->count;
}

/*
 * A phase moves the run's value by its area above or below @base, times the share by which its
 * length varies. A stretch on one side of @base is taken for a phase. Returns the sum of the
 * squared areas, with the cells taken @width at a time.
 */
static double squared_areas(const struct cells *cells, double base, size_t width)
{
	double sum = 0, area = 0;

	for (size_t first = 0; first < cells->count; first += width) {
		const size_t count = MIN(width, cells->count - first);
		const double part = (cells_mean(cells, first, first + count - 1) - base) *
				    (double)count / (double)cells->count;

		if (part * area < 0) {
			sum += area * area;
			area = 0;
		}
		area += part;
	}
	return sum + area * area;
}

/* Frames chop a phase into small pieces, which wider groups of cells put together again. */
static double variance_from_lengths(const struct cells *cells, bool is_total)
{
	const double base = is_total ? 0 : cells_mean(cells, 0, cells->count - 1);
	double most = 0;

	for (size_t width = 1; width <= WIDEST_GROUP; width *= 2)
		most = fmax(most, squared_areas(cells, base, width));
	return LENGTH_DEVIATION * LENGTH_DEVIATION * most;
}

static double difference_in_overlap(const struct alignment *alignment)
{
	const struct cell_pair first = alignment->steps[0];
	const struct cell_pair last = alignment->steps[alignment->nr_steps - 1];

	return cells_mean(&alignment->b, first.b, last.b) -
	       cells_mean(&alignment->a, first.a, last.a);
}

static double difference_in_level(const struct alignment *alignment)
{
	double sum = 0;

	for (size_t i = 0; i < alignment->nr_steps; i++)
		sum += alignment->b.levels[alignment->steps[i].b] -
		       alignment->a.levels[alignment->steps[i].a];
	return sum / (double)alignment->nr_steps;
}

/*
 * For a ratio such as overdraw, the levels give what the @ends add only to first order. The error
 * grows with the share of the runs that they hold.
 */
static double margin_of_ends(const struct alignment *alignment, double ends)
{
	return ENDS_FACTOR * fabs(ends) * (1 / alignment_overlap(alignment) - 1);
}

struct run_pairing pair_runs(const struct level_series *a, const struct level_series *b)
{
	const bool is_total = a->is_total || b->is_total;
	const double longest_s = fmax(a->seconds, b->seconds);
	struct alignment alignment = { 0 };
	double scale, in_overlap, ends;

	if (a->why || b->why)
		return (struct run_pairing){ .why = a->why ?: b->why };
	/* A total is compared as if B were as long as A. The rest of it is due to its length. */
	scale = is_total ? a->seconds / b->seconds : 1;
	alignment.sample_cells = fmax(fill_cells(a, longest_s, 1, &alignment.a),
				      fill_cells(b, longest_s, scale, &alignment.b));
	align(&alignment);
	in_overlap = difference_in_overlap(&alignment);
	ends = scale * b->value - a->value - in_overlap;
	return (struct run_pairing){
		.ends = ends,
		.lengths = b->value - a->value - ends - difference_in_level(&alignment),
		.length_margin = LENGTH_FACTOR *
				 sqrt(variance_from_lengths(&alignment.a, is_total) +
				      variance_from_lengths(&alignment.b, is_total)),
		.level_margin = fmax(margin_of_levels(&alignment),
				     margin_of_ends(&alignment, ends)),
	};
}

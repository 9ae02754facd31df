// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/alloc.h"
#include "base/units.h"
#include "metrics/offered.h"
#include "report/plot/sums.h"

/* An edge takes as much room in a page as this many values. */
#define VALUES_PER_EDGE 3
/* One row in this many may be for a linked stretch. */
#define LINKED_DIVISOR 2
/* A page adds up the rows in view at each change of the view. */
#define MAX_ROWS 50000U

static const struct description *description_of(const struct sums *sums)
{
	return &sums->terms.summary->capture->description;
}

void sums_init(struct sums *sums, const struct summary *summary)
{
	*sums = (struct sums){ 0 };
	formula_terms_init(&sums->terms, summary);
}

static void free_columns(float **columns, size_t count)
{
	for (size_t i = 0; columns && i < count; i++)
		free(columns[i]);
	free(columns);
}

void sums_free(struct sums *sums)
{
	free_columns(sums->values, sums->terms.count);
	free_columns(sums->counted_s, description_of(sums)->nr_sources);
	free(sums->edges_ns);
	free(sums->linked);
	formula_terms_free(&sums->terms);
}

void sums_link(struct sums *sums, struct stretch stretch)
{
	sums->linked = array_grow(sums->linked, sums->nr_linked, sizeof(stretch));
	sums->linked[sums->nr_linked++] = stretch;
}

static int longer_first(const void *left, const void *right)
{
	const struct stretch *a = left, *b = right;
	const uint64_t a_ns = a->end_ns - a->start_ns, b_ns = b->end_ns - b->start_ns;

	if (a_ns != b_ns)
		return a_ns > b_ns ? -1 : 1;
	return (a->start_ns > b->start_ns) - (a->start_ns < b->start_ns);
}

/* Returns how many edges it has put into @edges_ns. */
static size_t add_linked_edges(struct sums *sums, uint64_t *edges_ns, size_t most)
{
	const struct window *span = &sums->terms.summary->whole;
	const struct stretch *linked = sums->linked;
	size_t count = 0;

	if (linked)
		qsort(sums->linked, sums->nr_linked, sizeof(*linked), longer_first);
	for (size_t i = 0; linked && i < sums->nr_linked && count + 2 <= most; i++) {
		if (i && !longer_first(&linked[i - 1], &linked[i]))
			continue;
		edges_ns[count++] = MIN(MAX(linked[i].start_ns, span->start_ns), span->end_ns);
		edges_ns[count++] = MIN(MAX(linked[i].end_ns, span->start_ns), span->end_ns);
	}
	return count;
}

static void lay_out_rows(struct sums *sums, size_t most)
{
	const struct summary *summary = sums->terms.summary;
	const uint64_t span_ns = summary_span_ns(summary);
	uint64_t *edges_ns = xcalloc(most + 1, sizeof(*edges_ns));
	size_t count = add_linked_edges(sums, edges_ns, most / LINKED_DIVISOR);
	const uint64_t step_ns = MAX(round_length_ns(howmany(span_ns, most - count)),
				     summary_interval_ns(summary));

	for (uint64_t i = 0; i < howmany(span_ns, step_ns); i++)
		edges_ns[count++] = summary->whole.start_ns + i * step_ns;
	edges_ns[count++] = summary->whole.end_ns;
	qsort(edges_ns, count, sizeof(*edges_ns), compare_u64);
	for (size_t i = 1; i < count; i++) {
		if (edges_ns[i] != edges_ns[sums->nr_rows])
			edges_ns[++sums->nr_rows] = edges_ns[i];
	}
	sums->edges_ns = edges_ns;
}

/* A rate or a reading that has no gap is weighed by the rows' lengths, which saves a column. */
static bool needs_counted_time(const struct sums *sums, size_t source)
{
	const struct tally *tally = &sums->terms.summary->whole.tallies[source];
	const bool has_gaps = tally_counted_ns(tally) < tally->covered_ns || tally->missing_ns;

	for (size_t i = 0; i < sums->terms.count; i++) {
		if (sums->terms.list[i].source == source &&
		    (has_gaps || sums->terms.list[i].is_total))
			return true;
	}
	return false;
}

size_t sums_plan(struct sums *sums, size_t max_values)
{
	const size_t nr_sources = description_of(sums)->nr_sources;
	size_t row_values = sums->terms.count + VALUES_PER_EDGE;

	for (size_t i = 0; i < nr_sources; i++)
		row_values += needs_counted_time(sums, i);
	lay_out_rows(sums, MAX(MIN(max_values / row_values, MAX_ROWS), 1U));

	sums->values = xcalloc(sums->terms.count, sizeof(*sums->values));
	for (size_t i = 0; i < sums->terms.count; i++)
		sums->values[i] = xcalloc(sums->nr_rows, sizeof(float));
	sums->counted_s = xcalloc(nr_sources, sizeof(*sums->counted_s));
	for (size_t i = 0; i < nr_sources; i++) {
		if (needs_counted_time(sums, i))
			sums->counted_s[i] = xcalloc(sums->nr_rows, sizeof(float));
	}
	return sums->nr_rows * row_values;
}

static uint64_t next_edge(void *context, uint64_t start_ns __maybe_unused)
{
	const struct sums *sums = context;

	return sums->done < sums->nr_rows ? sums->edges_ns[sums->done + 1] : UINT64_MAX;
}

/*
 * The evaluator withholds the offered cycles of a short time in which the clock changed, as they are
 * in doubt. But a row is only a part of a stretch, which needs the best guess for each.
 */
static double cycles_of_row(const struct sums *sums, const struct tally *tally)
{
	return offered_cycles(tally->offered, 0, (double)tally_counted_ns(tally),
			      sums->terms.summary->settings.gpu_hz)
		.number;
}

static int take_row(void *context, const struct window *window)
{
	struct sums *sums = context;
	const struct description *description = description_of(sums);
	const struct value *values = evaluator_run(sums->terms.evaluator, window);
	const double awake_s = seconds(window_awake_ns(window, description));

	for (size_t i = 0; i < sums->terms.count; i++) {
		const struct formula_term *term = &sums->terms.list[i];
		const double value = term->is_clock_cycles ?
					     cycles_of_row(sums, &window->tallies[term->source]) :
					     values[term->curve.index].number;

		sums->values[i][sums->done] = (float)(value / (term->curve.per ? awake_s : 1));
	}
	for (size_t i = 0; i < description->nr_sources; i++) {
		if (sums->counted_s[i])
			sums->counted_s[i][sums->done] =
				(float)seconds(tally_counted_ns(&window->tallies[i]));
	}
	sums->done++;
	return 0;
}

struct window_sink sums_sink(struct sums *sums)
{
	return (struct window_sink){ { .next = next_edge }, take_row, sums };
}

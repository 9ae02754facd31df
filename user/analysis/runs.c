// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/runs.h"
#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "metrics/gpu.h"
#include "metrics/region_groups.h"

/* Only metrics in these units add up over work that runs at once, and so have a net value. */
#define ADDITIVE_UNITS "B/s,/s,1/s,mW,J,B"

/* A screen that is on keeps the GPU busy for a few percent of the time; an app at work, for more. */
#define BUSY_GPU_PCT 10
/* A mean and a baseline that are this close are the same. */
#define SAME_WITHIN 0.01

/* The counts of a phase in the @run that is being read, and in @all runs so far. */
struct phase_sum {
	size_t run;
	struct window current, all;
};

/*
 * @region:   the only phase that is wanted, or NULL
 * @played:   the runs, with times from the capture's start
 * @sums:     one for each phase
 * @left_out: the regions that found no room for their phase
 */
struct run_walk {
	struct runs *runs;
	struct capture *capture;
	const struct selection *selection;
	const char *region;
	struct evaluator *evaluator;
	struct regions played;
	struct phase_sum sums[MAX_REGION_GROUPS];
	uint64_t left_out;
};

static void find_spread(struct run_figure *figure, size_t nr_runs)
{
	double sum = 0, squares = 0;

	for (size_t i = 0; i < nr_runs; i++) {
		if (isnan(figure->values[i]))
			continue;
		figure->count++;
		sum += figure->values[i];
		figure->least = fmin(figure->least, figure->values[i]);
		figure->most = fmax(figure->most, figure->values[i]);
	}
	if (!figure->count)
		return;
	/* Rounding must not give equal values a mean of their own, and so a deviation. */
	figure->mean = fmin(fmax(sum / (double)figure->count, figure->least), figure->most);
	for (size_t i = 0; i < nr_runs; i++)
		squares += isnan(figure->values[i]) ? 0 : pow(figure->values[i] - figure->mean, 2);
	if (figure->count > 1)
		figure->deviation = sqrt(squares / (double)(figure->count - 1));
}

/*
 * Subtracting assumes that whatever ran in the idle second went on unchanged. That is no longer
 * likely once the second is seen to have been busy, unless the runs added nothing to it. Returns
 * false if that is why there is no net value.
 */
static bool subtract_baseline(struct run_figure *figure, bool gpu_was_busy)
{
	const double net = figure->mean - figure->baseline;

	if (!text_in_list(ADDITIVE_UNITS, figure->unit) || isnan(net))
		return true;
	if (fabs(net) <= SAME_WITHIN * figure->mean)
		figure->net = fmax(net, 0);
	else if (net > 0 && !gpu_was_busy)
		figure->net = net;
	return !isnan(figure->net);
}

static void forget_values(struct run_figure *figure, size_t nr_runs)
{
	for (size_t i = 0; i < nr_runs; i++)
		figure->values[i] = NAN;
}

static void add_phase(struct run_walk *walk, const char *name)
{
	const struct description *description = &walk->capture->description;
	struct runs *runs = walk->runs;
	struct phase_sum *sum = &walk->sums[runs->nr_phases];
	struct run_phase *phase = &runs->phases[runs->nr_phases++];

	text_copy(phase->name.text, sizeof(phase->name.text), name);
	phase->extents = xcalloc(runs->count, sizeof(*phase->extents));
	phase->figures = xcalloc(runs->nr_figures, sizeof(*phase->figures));
	for (size_t i = 0; i < runs->nr_figures; i++) {
		const char *metric = i ? walk->selection->names[i - 1] : "duration_s";
		const char *set = gpu_set(description->gpu.id);

		phase->figures[i] = (struct run_figure){
			.name = metric,
			.unit = i ? catalog_find_preferring(metric, set)->unit : "s",
			.mean = NAN,
			.deviation = NAN,
			.least = NAN,
			.most = NAN,
			.baseline = NAN,
			.net = NAN,
			.values = xcalloc(runs->count, sizeof(double)),
		};
		forget_values(&phase->figures[i], runs->count);
	}
	sum->run = 0;
	window_init(&sum->current, description);
	window_init(&sum->all, description);
}

/* Gives its index, or -1 if it is new and there is no room. */
static int phase_of(struct run_walk *walk, const char *name)
{
	const struct runs *runs = walk->runs;

	for (size_t i = 0; i < runs->nr_phases; i++) {
		if (!strcmp(runs->phases[i].name.text, name))
			return (int)i;
	}
	if (runs->nr_phases == MAX_REGION_GROUPS)
		return -1;
	add_phase(walk, name);
	return (int)runs->nr_phases - 1;
}

/* Gives the run that @occurrence lies in, or -1: another program's region may reach over several. */
static int run_of(const struct run_walk *walk, const struct occurrence *occurrence)
{
	const struct region *list = walk->played.list;
	size_t next = 1;

	while (next < walk->played.count && list[next].start_ns <= occurrence->start_ns)
		next++;
	if (occurrence->start_ns >= list[next - 1].end_ns ||
	    (next < walk->played.count && occurrence->end_ns > list[next].start_ns))
		return -1;
	return (int)next - 1;
}

/* Gives each figure its value in the run whose regions have been added up. */
static void conclude_run(struct run_walk *walk, struct run_phase *phase, struct phase_sum *sum)
{
	const struct value *values;

	if (!phase->extents[sum->run].count)
		return;
	values = evaluator_run_with_evidence(walk->evaluator, &sum->current);
	for (size_t i = 1; i < walk->runs->nr_figures; i++) {
		struct run_figure *figure = &phase->figures[i];
		const int index = evaluator_add(walk->evaluator, figure->name);
		const struct value checked =
			value_for_purpose((struct value){ 0 },
					  evaluator_evidence(walk->evaluator, index), FOR_REGION);

		if (is_null(checked))
			text_copy(figure->why, sizeof(figure->why), checked.why);
		else
			figure->values[sum->run] = values[index].number;
	}
	window_clear(&sum->current, &walk->capture->description);
}

/* Gives NULL for one that is not wanted. */
static const char *phase_name(const struct run_walk *walk, const struct occurrence *occurrence)
{
	if (!walk->region || !strcmp(occurrence->text.text, RUN_REGION))
		return occurrence->name.text;
	return region_has_name(occurrence->text.text, walk->region) ? walk->region : NULL;
}

static int take_occurrence(void *context, const struct occurrence *occurrence)
{
	struct run_walk *walk = context;
	const char *name = phase_name(walk, occurrence);
	const int run = name ? run_of(walk, occurrence) : -1;
	const int index = run < 0 ? -1 : phase_of(walk, name);
	struct run_extent *extent;
	struct run_phase *phase;
	struct phase_sum *sum;
	double *length_s;

	walk->left_out += run >= 0 && index < 0;
	if (index < 0)
		return 0;
	phase = &walk->runs->phases[index];
	sum = &walk->sums[index];
	if (sum->run != (size_t)run)
		conclude_run(walk, phase, sum);
	sum->run = (size_t)run;
	occurrence_add(&sum->current, occurrence, &walk->capture->description);
	occurrence_add(&sum->all, occurrence, &walk->capture->description);

	extent = &phase->extents[run];
	length_s = &phase->figures->values[run];
	if (!extent->count++) {
		extent->start_ns = occurrence->start_ns;
		*length_s = 0;
	}
	extent->end_ns = occurrence->end_ns;
	*length_s += seconds(occurrence->end_ns - occurrence->start_ns);
	return 0;
}

/* The runs that happened to be long enough are no fair sample of them all. */
static void pool_runs(struct run_walk *walk, struct run_figure *figure, const struct window *all,
		      size_t nr_pooled)
{
	const int index = evaluator_add(walk->evaluator, figure->name);

	forget_values(figure, walk->runs->count);
	figure->mean = evaluator_run_for(walk->evaluator, all, FOR_REGION)[index].number;
	if (evaluator_is_total(walk->evaluator, index, all))
		figure->mean /= (double)nr_pooled;
}

static void conclude_phase(struct run_walk *walk, struct run_phase *phase, struct phase_sum *sum)
{
	conclude_run(walk, phase, sum);
	for (size_t i = 0; i < walk->runs->nr_figures; i++) {
		if (*phase->figures[i].why)
			pool_runs(walk, &phase->figures[i], &sum->all, phase->figures->count);
		else
			find_spread(&phase->figures[i], walk->runs->count);
	}
	window_free(&sum->current, &walk->capture->description);
	window_free(&sum->all, &walk->capture->description);
}

/* One walk gives the runs themselves, which are regions too, and all that lies within them. */
static int read_phases(struct run_walk *walk, bool by_phase)
{
	const struct occurrence_sink sink = { by_phase, .take = take_occurrence, .context = walk };
	struct runs *runs = walk->runs;
	const struct window span = { .start_ns = runs->start_ns, .end_ns = runs->end_ns };
	int err;

	runs_free(runs);
	runs->phases = xcalloc(MAX_REGION_GROUPS, sizeof(*runs->phases));
	walk->left_out = 0;
	add_phase(walk, RUN_REGION);
	err = occurrences_walk(walk->capture, &span, &sink);
	for (size_t i = 0; i < runs->nr_phases; i++)
		conclude_phase(walk, &runs->phases[i], &walk->sums[i]);
	return err;
}

/* A phase is listed when its first region ends, which for an outer one is after those within it. */
static int compare_starts(const void *a, const void *b)
{
	const struct run_extent *first = ((const struct run_phase *)a)->extents;
	const struct run_extent *second = ((const struct run_phase *)b)->extents;

	while (!first->count)
		first++;
	while (!second->count)
		second++;
	return (first->start_ns > second->start_ns) - (first->start_ns < second->start_ns);
}

static void set_baseline(struct run_walk *walk, struct run_phase *phase, const struct value *values,
			 uint64_t idle_ns, bool gpu_was_busy)
{
	for (size_t i = 1; i < walk->runs->nr_figures; i++) {
		struct run_figure *figure = &phase->figures[i];

		figure->baseline = values[evaluator_add(walk->evaluator, figure->name)].number;
		/* This is what the idle device would have used in the phase's time. */
		if (text_in_list("J,B", figure->unit))
			figure->baseline *= phase->figures->mean / seconds(idle_ns);
		/* A phase may well use less than an idle device, which says nothing of the baseline. */
		if (!subtract_baseline(figure, gpu_was_busy) && phase == walk->runs->phases)
			walk->runs->baseline_was_busy = true;
	}
}

/* Nothing ran before the baseline either, so its first readings of levels are not stale. */
static int take_baseline(struct run_walk *walk, struct region region)
{
	const int gpu_util = evaluator_add(walk->evaluator, "gpu_util");
	struct capture *capture = walk->capture;
	struct runs *runs = walk->runs;
	const struct value *values;
	struct window window;
	bool gpu_was_busy;
	int err;

	window_init(&window, &capture->description);
	window.start_ns = capture_relative_ns(capture, region.start_ns);
	window.end_ns = capture_relative_ns(capture, region.end_ns);
	/* The sample in which the baseline ends also has the start of the first run. */
	window.end_ns -= MIN(2 * description_interval_ns(&capture->description),
			     window_length_ns(&window) / 2);
	err = windows_walk(capture, window.start_ns, window.end_ns, NULL, 0, &window);
	values = evaluator_run_for(walk->evaluator, &window, FOR_WINDOW);
	runs->baseline_ns = region.end_ns - region.start_ns;
	gpu_was_busy = values[gpu_util].number >= BUSY_GPU_PCT;
	runs->baseline_was_busy = gpu_was_busy;
	for (size_t i = 0; i < runs->nr_phases; i++)
		set_baseline(walk, &runs->phases[i], values, window_length_ns(&window),
			     gpu_was_busy);
	if (runs->baseline_was_busy)
		warning("the idle second was busy, so some metrics have no net value; stop what else runs, and try again");
	window_free(&window, &capture->description);
	return err;
}

static int take_runs(struct run_walk *walk)
{
	struct regions *played = &walk->played;
	struct runs *runs = walk->runs;

	if (!played->count)
		return fail("it was interrupted before the first run had ended");
	for (struct region *run = played->list; run < played->list + played->count; run++) {
		run->start_ns = capture_relative_ns(walk->capture, run->start_ns);
		run->end_ns = capture_relative_ns(walk->capture, run->end_ns);
	}
	runs->count = played->count;
	runs->start_ns = played->list[0].start_ns;
	runs->end_ns = played->list[played->count - 1].end_ns;
	/* As in a report, beyond a few texts those that differ only in their numbers are joined. */
	if (read_phases(walk, walk->region && strchr(walk->region, '#')) ||
	    (runs->nr_phases > FEW_REGION_TEXTS && read_phases(walk, true)))
		return -1;
	qsort(runs->phases + 1, runs->nr_phases - 1, sizeof(*runs->phases), compare_starts);
	if (walk->left_out)
		warning("the runs have room for %d phases, so %" PRIu64 " regions are in none",
			MAX_REGION_GROUPS - 1, walk->left_out);
	return 0;
}

int runs_measure(struct runs *runs, struct capture *capture, const struct selection *selection,
		 const char *region)
{
	struct run_walk walk = { runs, capture, selection, region,
				 .evaluator = evaluator_new(&capture->description,
							    &(struct settings){ 0 }) };
	struct regions idle = { 0 };
	bool failed;

	*runs = (struct runs){ .nr_figures = selection->count + 1 };
	for (size_t i = 0; i < selection->count; i++)
		evaluator_add(walk.evaluator, selection->names[i]);
	failed = regions_find(&walk.played, capture, RUN_REGION) ||
		 regions_find(&idle, capture, IDLE_REGION) || take_runs(&walk) ||
		 (idle.count && take_baseline(&walk, idle.list[0]));
	evaluator_free(walk.evaluator);
	free(walk.played.list);
	free(idle.list);
	return failed ? -1 : 0;
}

void runs_free(struct runs *runs)
{
	for (size_t i = 0; i < runs->nr_phases; i++) {
		for (size_t j = 0; j < runs->nr_figures; j++)
			free(runs->phases[i].figures[j].values);
		free(runs->phases[i].figures);
		free(runs->phases[i].extents);
	}
	free(runs->phases);
	runs->phases = NULL;
	runs->nr_phases = 0;
}

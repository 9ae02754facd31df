// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "metrics/region_groups.h"
#include "report/rows.h"

int parse_row_kind(const char *text, enum row_kind *kind)
{
	if (!strcmp(text, "region"))
		*kind = ROWS_OF_REGIONS;
	else if (!strcmp(text, "frame"))
		*kind = ROWS_OF_FRAMES;
	else
		return fail_usage("--by takes region or frame, not '%s'", text);
	return 0;
}

/* A row that is too short for the samples gets its share of them. */
static void share_if_null(struct figure *figure, const struct value *values)
{
	figure->is_shared = is_null(figure->value) && !is_null(values[figure->index]);
	if (figure->is_shared)
		figure->value = values[figure->index];
}

/* @found is what frames_next() last returned, so the reader has a frame if it is positive. */
struct frame_rows {
	struct summary *summary;
	struct judge *judge;
	row_taker *take;
	void *context;
	struct frame_reader reader;
	int found;
};

static uint64_t next_frame_edge(void *context, uint64_t start_ns)
{
	struct frame_rows *rows = context;
	const uint64_t origin_ns = rows->summary->capture->start_ns;
	const struct sample *frame = &rows->reader.frame.sample;

	while (rows->found > 0 && frame->end_ns <= origin_ns + start_ns)
		rows->found = frames_next(&rows->reader);
	if (rows->found <= 0)
		return UINT64_MAX;
	return (frame->start_ns > origin_ns + start_ns ? frame->start_ns : frame->end_ns) -
	       origin_ns;
}

/* Gives the rule whose causes a frame gets, or NULL; and sets its @word. */
static const struct rule *root_of(const struct judged_frame *frame, const char **word)
{
	const bool is_jank = frame->length_ns && frame->pace != PACE_STEADY;

	if (frame->lateness == LATE_HITCH) {
		*word = "hitch";
		return rule_by_code(HITCH_RULE);
	}
	*word = frame->lateness == LATE_PAUSE ? "pause" : is_jank ? "jank" : NULL;
	return is_jank ? rule_by_code(JANK_RULE) : NULL;
}

static int take_frame(void *context, const struct window *window)
{
	const struct frame_rows *rows = context;
	struct summary *summary = rows->summary;
	const struct read_frame *read = &rows->reader.frame;
	struct late_frame frame = { 0 };
	struct row row = { window->start_ns, window->end_ns, .frame = &frame };
	const struct value *values = evaluator_run_with_evidence(summary->evaluator, window);
	const struct rule *root = NULL;

	for (size_t i = 0; i < summary->nr_figures; i++) {
		struct figure *figure = &summary->figures[i];

		figure_take(figure, summary->evaluator, values, FOR_WINDOW);
		/* Frames follow one another, so no counts of other work can be among theirs. */
		if (!figure->evidence.mostly_gap)
			share_if_null(figure, values);
	}
	if (rows->found > 0 && read->sample.end_ns == summary->capture->start_ns + window->end_ns) {
		frame = late_frame_of(read, summary->capture, window->start_ns);
		root = root_of(&read->judged, &row.late);
	}
	late_frame_explain(&frame, rows->judge, window, root);
	return rows->take(rows->context, &row);
}

int rows_of_frames(struct summary *summary, struct judge *judge, row_taker *take, void *context)
{
	struct frame_rows rows = { summary, judge, take, context, .found = 1 };
	const struct window_sink sink = { { .next = next_frame_edge }, take_frame, &rows };
	int err;

	frames_open(&rows.reader, summary->capture,
		    (size_t)frame_source(&summary->capture->description));
	err = summary_walk_again(summary, &sink, 1);
	frames_close(&rows.reader);
	return err ?: MIN(rows.found, 0);
}

/* @is_told says, for each phase and each figure, whether that has a value over the whole phase. */
struct region_rows {
	struct summary *summary;
	row_taker *take;
	void *context;
	struct region_groups phases;
	bool *is_told;
};

static bool *told_of(const struct region_rows *rows, const struct region_group *phase)
{
	return rows->is_told + (size_t)(phase - rows->phases.list) * rows->summary->nr_figures;
}

static void judge_phases(struct region_rows *rows)
{
	const struct summary *summary = rows->summary;

	rows->is_told = xcalloc(rows->phases.count * summary->nr_figures + 1, sizeof(bool));
	for (size_t i = 0; i < rows->phases.count; i++) {
		const struct region_group *phase = &rows->phases.list[i];
		const struct value *values = evaluator_run_for(summary->evaluator, &phase->sum,
							       FOR_REGION);

		for (size_t j = 0; j < summary->nr_figures; j++)
			told_of(rows, phase)[j] = !is_null(values[summary->figures[j].index]);
	}
}

/*
 * A token is shorter than a sample of the power rails. But if it runs back to back with others, and
 * their phase as a whole has a value, it gets its share of the samples that they have together.
 */
static int take_occurrence(void *context, const struct occurrence *occurrence)
{
	const struct region_rows *rows = context;
	struct summary *summary = rows->summary;
	const struct region_group *phase = region_groups_find(&rows->phases, occurrence->name.text);
	const struct row row = { occurrence->start_ns, occurrence->end_ns,
				 .region = occurrence->text.text };
	const struct value *values;
	bool is_typical;

	if (summary->region && !region_has_name(row.region, summary->region))
		return 0;
	is_typical = phase && phase->count &&
		     (occurrence->follows ||
		      2 * (row.end_ns - row.start_ns) >= phase->total_ns / phase->count);
	values = evaluator_run_with_evidence(summary->evaluator, &occurrence->counts);
	for (size_t i = 0; i < summary->nr_figures; i++) {
		struct figure *figure = &summary->figures[i];

		figure_take(figure, summary->evaluator, values, FOR_REGION);
		if (is_typical && told_of(rows, phase)[i])
			share_if_null(figure, values);
	}
	return rows->take(rows->context, &row);
}

int rows_of_regions(struct summary *summary, row_taker *take, void *context)
{
	struct region_rows rows = { summary, take, .context = context };
	struct occurrence_sink sink = { .take = take_occurrence, .context = &rows };
	int err = region_groups_read_phases(&rows.phases, summary->capture, &summary->whole);

	judge_phases(&rows);
	sink.by_phase = rows.phases.by_phase;
	if (!err)
		err = occurrences_walk(summary->capture, &summary->whole, &sink);
	region_groups_free(&rows.phases, &summary->capture->description);
	free(rows.is_told);
	return err;
}

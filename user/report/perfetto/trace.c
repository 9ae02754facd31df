// SPDX-License-Identifier: GPL-2.0
/* The Perfetto trace, and its tracks of slices. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/error.h"
#include "report/findings.h"
#include "report/perfetto/tracks.h"
#include "report/plot/marks.h"

/* About a million marks. */
#define MARK_BYTES (80 << 20)

/*
 * Slices on one track must nest, but regions may overlap, so they are spread over lanes. Perfetto
 * shows tracks of the same name as one.
 */
struct lane {
	uint64_t track;
	uint64_t busy_until_ns;
};

struct lanes {
	size_t count;
	struct lane *list;
};

static uint64_t lane_for(struct trace *trace, uint64_t root, struct lanes *lanes,
			 const struct shown_mark *region)
{
	size_t i = 0;

	while (i < lanes->count && lanes->list[i].busy_until_ns > region->start_ns)
		i++;
	if (i == lanes->count) {
		lanes->list = array_grow(lanes->list, lanes->count++, sizeof(*lanes->list));
		lanes->list[i].track = trace_add_named(trace, root, RANK_REGIONS, "regions");
	}
	lanes->list[i].busy_until_ns = region->end_ns;
	return lanes->list[i].track;
}

static int add_marks(struct trace *trace, uint64_t root, const struct summary *summary)
{
	struct shown_marks marks;
	struct lanes lanes = { 0 };
	uint64_t instants = 0;
	const int err = shown_marks_read(&marks, summary, MARK_BYTES);

	for (size_t i = 0; i < marks.count; i++) {
		const struct shown_mark *mark = &marks.list[i];
		const bool is_region = mark->end_ns > mark->start_ns;

		if (!is_region && !instants)
			instants = trace_add_named(trace, root, RANK_MARKS, "marks");
		trace_add_slice(trace, is_region ? lane_for(trace, root, &lanes, mark) : instants,
				mark->start_ns, mark->end_ns, mark->text,
				is_region || mark->kind == MARK_INSTANT ?
					NULL :
					"a region's begin or end, without the other");
	}
	if (marks.left_out)
		warning("%" PRIu64
			" marks of the commonest texts are left out; give --from and --to",
			marks.left_out);
	free(lanes.list);
	shown_marks_free(&marks);
	return err;
}

/* @frames get the track @name. Each is a slice that is called @noun, or @big_noun, with its causes. */
static void add_late_frames(struct trace *trace, uint64_t root, const struct late_frames *frames,
			    const char *name, const char *noun, const char *big_noun)
{
	const uint64_t track = frames->count ? trace_add_named(trace, root, RANK_JANKS, name) : 0;

	for (size_t i = 0; i < frames->count; i++) {
		const struct late_frame *frame = &frames->list[i];
		char *label = xasprintf("%s: %s%s%s", frame->big ? big_noun : noun,
					frame->cause ?: "a freeze or a still screen",
					frame->cpu_cause ? ", " : "", frame->cpu_cause ?: "");

		trace_add_slice(trace, track, frame->start_ns, frame->end_ns, label, NULL);
		free(label);
	}
}

static void add_findings(struct trace *trace, uint64_t root, const struct diagnosis *diagnosis)
{
	const uint64_t parent = diagnosis->nr_findings ?
					trace_add_named(trace, root, RANK_FINDINGS, "findings") :
					0;

	for (size_t i = 0; i < diagnosis->nr_findings; i++) {
		const struct finding *finding = &diagnosis->findings[i];
		const struct rule *rule = finding->rule;
		const uint64_t track = trace_add_track(trace, (struct trace_track){ parent, (int)i,
										    rule->id, NULL,
										    rule->title });
		char evidence[EVIDENCE_TEXT_SIZE];

		evidence_text(evidence, finding);
		for (size_t j = 0; j < finding->nr_stretches; j++)
			trace_add_slice(trace, track, finding->stretches[j].start_ns,
					finding->stretches[j].end_ns, rule->id, evidence);
	}
}

static int perfetto_end(struct report *report)
{
	const struct capture *capture = report->summary.capture;
	struct trace trace;
	uint64_t root;

	if (!trace_begin(&trace, report->out, capture))
		warning("this file has no clocks, so the trace will not line up with another");
	root = trace_add_named(&trace, 0, 0,
			       capture->description.emulated ? "soctap (EMULATED counts)" :
							       "soctap");
	add_late_frames(&trace, root, &report->diagnosis.hitches, "hitches", "hitch", "hitch");
	add_late_frames(&trace, root, &report->diagnosis.pauses, "pauses", "pause", "pause");
	add_late_frames(&trace, root, &report->diagnosis.janks, "janks", "jank", "big jank");
	add_findings(&trace, root, &report->diagnosis);
	return add_marks(&trace, root, &report->summary) ?:
							   add_counter_tracks(&trace, root, report);
}

const struct report_format perfetto_format = {
	.name = "perfetto",
	.end = perfetto_end,
	.extensions = "pftrace,perfetto",
	.warns_of_gaps = true,
	.is_timeline = true,
	.is_binary = true,
};

// SPDX-License-Identifier: GPL-2.0
/* What a page says beside its charts: where the capture's counts come from. */
#include <stdlib.h>

#include "base/text.h"
#include "base/units.h"
#include "metrics/gpu.h"
#include "report/html/data.h"
#include "report/json/value.h"

json_t *shown_text_to_json(const char *text)
{
	char *shown = text_for_terminal(text);
	json_t *string = json_string(shown);

	free(shown);
	return string;
}

static json_t *source_to_json(const struct source *source, const struct tally *tally)
{
	return json_pack("{s:o, s:f, s:f, s:f, s:f, s:o}", "name", shown_text_to_json(source->name),
			 "samples", (double)tally->samples, "lost", (double)tally->lost,
			 "counted_s", seconds(tally_counted_ns(tally)), "scaled_from",
			 source->scaled_from, "gaps_s", gap_times_to_json(source, tally, true));
}

static json_t *gpu_to_json(const struct gpu_facts *gpu)
{
	const struct gpu_model *model = gpu_by_id(gpu->id);

	if (!gpu->id)
		return json_null();
	return json_pack("{s:s, s:i, s:I, s:I, s:o}", "name", model ? model->name : "unknown Mali",
			 "cores", __builtin_popcountll(gpu->core_mask), "l2_slices",
			 (json_int_t)gpu->l2_slices, "bus_bytes", (json_int_t)gpu->bus_bytes,
			 "driver", shown_text_to_json(gpu->driver));
}

json_t *capture_to_json(const struct summary *summary, const char *file)
{
	const struct description *description = &summary->capture->description;
	const struct beat_width width = summary_beat_width(summary);
	json_t *sources = json_array();

	for (size_t i = 0; i < description->nr_sources; i++)
		json_array_append_new(sources, source_to_json(&description->sources[i],
							      &summary->whole.tallies[i]));
	return json_pack("{s:o, s:o, s:o, s:o, s:o, s:b, s:b, s:f, s:f, s:f, s:I, s:s, s:o, s:o}",
			 "file", shown_text_to_json(file), "app",
			 shown_text_to_json(description->app.package), "origin",
			 shown_text_to_json(description->origin), "device",
			 shown_text_to_json(description->device), "kernel",
			 shown_text_to_json(description->kernel), "emulated", description->emulated,
			 "whole", summary->capture->whole, "duration_s",
			 seconds(summary_span_ns(summary)), "samples",
			 (double)summary_samples(summary), "lost", (double)summary_lost(summary),
			 "bytes_per_beat", (json_int_t)width.bytes, "beat_basis",
			 beat_basis_meaning(width.basis), "gpu", gpu_to_json(&description->gpu),
			 "sources", sources);
}

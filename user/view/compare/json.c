// SPDX-License-Identifier: GPL-2.0
#include "analysis/compare/identity.h"
#include "base/text.h"
#include "report/json/value.h"
#include "view/compare/comparison.h"

static json_t *rows_to_json(const struct side_by_side *sides)
{
	json_t *rows = json_object();

	for (const struct row *row = sides->rows; row < sides->rows + sides->nr_rows; row++) {
		const struct value error = row_error_pct(row);

		json_object_set_new(
			rows, row->name,
			json_pack("{s:o, s:o, s:o, s:s, s:o*}", "predicted",
				  number_to_json(row->predicted), "measured",
				  number_to_json(row->measured.number), "error_pct",
				  number_to_json(error.number), "unit", row->unit, "why",
				  is_null(error) && error.why ? text_to_json(error.why) : NULL));
	}
	return rows;
}

static json_t *suggestions_to_json(const struct side_by_side *sides)
{
	json_t *list = json_array();

	for (size_t i = 0; i < sides->nr_suggestions; i++) {
		const struct suggestion *suggestion = &sides->suggestions[i];
		const struct cause *cause = suggestion->cause;

		json_array_append_new(list, json_pack("{s:s, s:s, s:o, s:[s, s*]}", "id", cause->id,
						      "title", cause->title, "evidence",
						      text_to_json(suggestion->evidence), "advice",
						      cause->advice[0], cause->advice[1]));
	}
	return list;
}

static json_t *gpu_to_json(const struct side_by_side *sides)
{
	json_t *name = text_to_json(capture_gpu_name(sides->measurement->description));
	const struct profile *gpu = sides->gpu;

	if (!gpu)
		return json_pack("{s:o, s:n, s:n, s:n, s:n, s:n, s:b}", "name", name, "profile",
				 "cores", "l2_bytes", "bus_bytes", "mhz", "mhz_known", false);
	return json_pack("{s:o, s:o, s:i, s:i, s:i, s:o, s:b}", "name", name, "profile",
			 text_to_json(gpu->name), "cores", gpu->cores, "l2_bytes", gpu->l2_bytes,
			 "bus_bytes", gpu->bus_bytes, "mhz", number_to_json(gpu->clock_mhz),
			 "mhz_known", sides->measurement->mhz > 0);
}

static json_t *regions_to_json(const struct measurement *measurement)
{
	if (measurement->no_counters)
		return json_null();
	return json_pack("{s:o, s:I, s:I, s:I, s:b}", "text",
			 *measurement->region ? text_to_json(measurement->region) : json_null(),
			 "found", (json_int_t)measurement->launches.found, "counted",
			 (json_int_t)measurement->launches.counted, "launches",
			 (json_int_t)measurement->per_region, "baseline",
			 measurement->idle.counted > 0);
}

json_t *comparison_to_json(const struct side_by_side *sides)
{
	const json_t *prediction = sides->prediction;

	return json_pack("{s:o, s:o, s:O?, s:b, s:o, s:o, s:O?, s:O?, s:O?}", "rows",
			 rows_to_json(sides), "findings", suggestions_to_json(sides), "kernel",
			 json_object_get(prediction, "kernel"), "emulated",
			 sides->measurement->description->emulated, "gpu", gpu_to_json(sides),
			 "regions", regions_to_json(sides->measurement), "bottleneck",
			 json_object_get(prediction, "bottleneck"), "lines",
			 json_object_get(prediction, "lines"), "notes",
			 json_object_get(prediction, "notes"));
}

void print_comparison_json(FILE *out, const struct side_by_side *sides)
{
	print_json_document(out, comparison_to_json(sides), JSON_REAL_PRECISION(12));
}

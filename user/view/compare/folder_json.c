// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "analysis/compare/identity.h"
#include "analysis/compare/shares.h"
#include "base/alloc.h"
#include "base/text.h"
#include "report/json/value.h"
#include "view/compare/comparison.h"
#include "view/compare/folder.h"

static json_t *text_or_null(const char *text)
{
	return text ? text_to_json(text) : json_null();
}

static void copy_member(json_t *to, const json_t *from, const char *key)
{
	json_object_set(to, key, json_object_get(from, key) ?: json_null());
}

static json_t *advice_to_json(const struct side_by_side *sides)
{
	char *text = needs_own_run(sides) ?
			     xasprintf("%s; " RUN_ADVICE, sides->rows[CYCLES_ROW].measured.why) :
			     NULL;
	json_t *advice = text_or_null(text);

	free(text);
	return advice;
}

json_t *folder_launch_to_json(const struct launch_index *index, const struct side_by_side *sides,
			      const char *why, const char *warning)
{
	static const char *const first[] = { "kernel", "manifest", "capture",
					     "device", "global",   "local" };
	static const char *const spread[] = { "min_us", "max_us", "spread_pct" };
	const struct indexed_launch *launch = sides->measurement->in_program;
	json_t *item = allocated(json_object());

	for (size_t i = 0; i < ARRAY_SIZE(first); i++)
		copy_member(item, launch->json, first[i]);
	json_object_update_new(item,
			       json_pack("{s:I, s:I, s:o, s:o, s:b, s:o, s:o, s:o}", "count",
					 (json_int_t)launch->count, "timed",
					 (json_int_t)launch->timed, "share_pct",
					 number_to_json(share_pct(index, launch->total_us)),
					 "total_us", number_to_json(launch->total_us), "has_source",
					 launch->has_source, "why", text_or_null(why), "warning",
					 text_or_null(warning), "advice", advice_to_json(sides)));
	for (size_t i = 0; i < ARRAY_SIZE(spread); i++)
		copy_member(item, launch->json, spread[i]);
	json_object_update_missing_new(item, comparison_to_json(sides));
	return item;
}

json_t *folder_device_to_json(const struct description *description, const struct profile *profile)
{
	return json_pack("{s:o, s:o, s:o, s:o, s:b}", "device",
			 text_to_json(description->launch.device), "name",
			 text_to_json(capture_gpu_name(description)), "profile",
			 text_or_null(profile ? profile->name : NULL), "checked_against",
			 text_or_null(profile ? profile->checked_against : NULL), "forced",
			 profile && check_same_gpu(description, profile));
}

static json_t *sum_to_json(const struct launch_sum *sum)
{
	return json_pack("{s:I, s:I, s:I, s:o, s:o, s:o}", "count", (json_int_t)sum->count,
			 "distinct", (json_int_t)sum->distinct, "compared",
			 (json_int_t)sum->compared, "total_us", number_to_json(sum->total_us),
			 "mean_error_pct", number_to_json(sum->mean_error_pct),
			 "weighted_error_pct", number_to_json(sum->weighted_error_pct));
}

static json_t *kernel_to_json(const struct launch_index *index, const struct launch_sum *sum,
			      const json_t *costliest)
{
	json_t *kernel = allocated(json_object());

	copy_member(kernel, costliest, "kernel");
	json_object_set_new(kernel, "share_pct", number_to_json(share_pct(index, sum->total_us)));
	json_object_update_new(kernel, sum_to_json(sum));
	json_object_update_new(
		kernel,
		json_pack("{s:o, s:o, s:o}", "measured_us", number_to_json(sum->measured_us),
			  "predicted_us", number_to_json(sum->predicted_us), "error_pct",
			  number_to_json(100 * (sum->predicted_us / sum->measured_us - 1))));
	copy_member(kernel, costliest, "manifest");
	copy_member(kernel, costliest, "bottleneck");
	return kernel;
}

json_t *folder_to_json(const struct launch_index *index, json_t *devices, json_t *launches)
{
	double *predicted_us = xcalloc(index->nr_launches, sizeof(*predicted_us));
	json_t *report = allocated(json_object()), *kernels = json_array();
	bool emulated = index->emulated;
	struct launch_sum all, *sums;
	size_t nr_kernels;

	for (size_t i = 0; i < index->nr_launches; i++) {
		const json_t *launch = json_array_get(launches, i);

		predicted_us[i] = number_in(time_row_of(launch), "predicted");
		emulated |= json_is_true(json_object_get(launch, "emulated"));
	}
	all = sum_launches(index, predicted_us);
	sums = sum_kernels(index, predicted_us, &nr_kernels);
	for (size_t i = 0; i < nr_kernels; i++)
		json_array_append_new(kernels,
				      kernel_to_json(index, &sums[i],
						     json_array_get(launches, sums[i].first)));
	copy_member(report, index->json, "command");
	copy_member(report, index->json, "exit_status");
	json_object_update_new(report, sum_to_json(&all));
	json_object_update_new(report, json_pack("{s:o, s:b, s:o, s:o, s:o}", "compared_pct",
						 number_to_json(share_pct(index, all.compared_us)),
						 "emulated", emulated, "devices", devices,
						 "kernels", kernels, "launches", launches));
	free(sums);
	free(predicted_us);
	return report;
}

void print_folder_json(FILE *out, const struct folder_report *report)
{
	print_json_document(out, json_incref(report->json), JSON_REAL_PRECISION(12));
}

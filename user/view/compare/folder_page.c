// SPDX-License-Identifier: GPL-2.0
/*
 * A program may have thousands of launches, so the page holds what their rows share only once, and
 * each row as a list. Past the size of a page, the launches with the least time lose their details.
 */
#include <string.h>

#include "metrics/gpu.h"
#include "report/html/data.h"
#include "report/html/page.h"
#include "view/compare/folder.h"

static json_t *shown_member(const json_t *object, const char *key)
{
	return text_in(object, key) ? shown_text_to_json(text_in(object, key)) : json_null();
}

/* Copies the members in the list @keys, which ends with NULL, and makes each text fit to be shown. */
static json_t *pick(const json_t *object, const char *const *keys)
{
	json_t *picked = json_object();

	for (; *keys; keys++)
		json_object_set_new(picked, *keys,
				    text_in(object, *keys) ?
					    shown_member(object, *keys) :
					    json_incref(json_object_get(object, *keys)));
	return picked;
}

#define PICK_MEMBERS(object, ...) pick(object, (const char *const[]){ __VA_ARGS__, NULL })

static void describe_row(json_t *data, const char *set, const char *name, const json_t *row)
{
	json_t *kinds = json_object_get(data, "row_kinds");
	const struct definition *entry;

	if (json_object_get(kinds, name))
		return;
	entry = catalog_find_preferring(name, set);
	json_object_set_new(kinds, name,
			    json_pack("{s:s, s:s?, s:s}", "label", row_label(name), "meaning",
				      entry ? entry->meaning : NULL, "unit", text_in(row, "unit")));
	glossary_add_words(json_object_get(data, "glossary"), set, name);
}

static json_t *details_of(json_t *data, const json_t *launch)
{
	const struct gpu_model *model =
		gpu_by_device_name(text_in(json_object_get(launch, "gpu"), "name"));
	json_t *details = PICK_MEMBERS(launch, "findings", "lines", "notes", "gpu");
	json_t *rows = json_array(), *all = json_object_get(launch, "rows"), *row;
	/* With no counts there is only the time, which the ranked table shows. */
	json_t *counted = json_is_object(json_object_get(launch, "regions")) ? all : NULL;
	const char *name;

	json_object_foreach(counted, name, row) {

		describe_row(data, model && model->set ? model->set : "", name, row);
		json_array_append_new(rows, json_pack("[s, O, O, O, o]", name,
						      json_object_get(row, "predicted"),
						      json_object_get(row, "measured"),
						      json_object_get(row, "error_pct"),
						      shown_member(row, "why")));
	}
	json_object_set_new(details, "rows", rows);
	json_object_set_new(details, "no_counts",
			    counted ? json_null() :
				      shown_member(json_object_get(all, "cycles"), "why"));
	return details;
}

static json_t *launch_data(const json_t *launch)
{
	json_t *data = PICK_MEMBERS(launch, "kernel", "manifest", "global", "local", "count",
				    "timed", "share_pct", "total_us", "has_source", "bottleneck",
				    "why", "warning", "advice");
	const json_t *finding = json_array_get(json_object_get(launch, "findings"), 0);
	const json_t *time = time_row_of(launch);

	json_object_set(data, "predicted_us", json_object_get(time, "predicted"));
	json_object_set(data, "measured_us", json_object_get(time, "measured"));
	json_object_set(data, "error_pct", json_object_get(time, "error_pct"));
	json_object_set_new(data, "finding", shown_member(finding, "id"));
	return data;
}

static void add_details(json_t *data, const json_t *launches)
{
	size_t bytes = page_data_bytes(data);

	for (size_t i = 0; i < json_array_size(launches) && bytes < PAGE_DATA_BYTES; i++) {
		json_t *details = details_of(data, json_array_get(launches, i));

		bytes += page_data_bytes(details) + strlen(",\"details\":");
		json_object_set_new(json_array_get(json_object_get(data, "launches"), i), "details",
				    details);
	}
}

void print_folder_html(FILE *out, const struct folder_report *report)
{
	json_t *data = PICK_MEMBERS(report->json, "exit_status", "emulated", "count", "distinct",
				    "compared", "compared_pct", "total_us", "mean_error_pct",
				    "weighted_error_pct");
	json_t *devices = json_array(), *kernels = json_array(), *launches = json_array(), *item;
	size_t i;

	json_array_foreach(json_object_get(report->json, "devices"), i, item)
		json_array_append_new(devices, PICK_MEMBERS(item, "name", "profile",
							    "checked_against", "forced"));
	json_array_foreach(json_object_get(report->json, "kernels"), i, item)
		json_array_append_new(kernels,
				      PICK_MEMBERS(item, "kernel", "share_pct", "total_us", "count",
						   "distinct", "measured_us", "predicted_us",
						   "error_pct", "bottleneck"));
	json_array_foreach(json_object_get(report->json, "launches"), i, item)
		json_array_append_new(launches, launch_data(item));
	json_object_update_new(data, json_pack("{s:o, s:o, s:o, s:o, s:o, s:{}, s:{}}", "program",
					       shown_text_to_json(report->program), "one_launch",
					       shown_text_to_json(report->one_launch), "devices",
					       devices, "kernels", kernels, "launches", launches,
					       "row_kinds", "glossary"));
	add_details(data, json_object_get(report->json, "launches"));
	page_write(out, PAGE_LAUNCHES, data);
}

/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What `soctap compare` prints for a folder. Each launch is compared in a process of its own, which
 * answers in JSON, so the text and the page are made from the JSON report.
 */
#ifndef VIEW_COMPARE_FOLDER_H
#define VIEW_COMPARE_FOLDER_H

#include <stdio.h>

#include "analysis/compare/comparison.h"

/* @program and @one_launch are command lines: what was recorded, and how to see one launch whole. */
struct folder_report {
	json_t *json;
	char *program, *one_launch;
};

/* @why says why there is no prediction, and @warning what is wrong with one. Either may be NULL. */
json_t *folder_launch_to_json(const struct launch_index *index, const struct side_by_side *sides,
			      const char *why, const char *warning);
/* @profile may be NULL. */
json_t *folder_device_to_json(const struct description *description, const struct profile *profile);
/* It takes over both lists. @launches is in the order of the index. */
json_t *folder_to_json(const struct launch_index *index, json_t *devices, json_t *launches);

void print_folder_text(FILE *out, const struct folder_report *report);
void print_folder_json(FILE *out, const struct folder_report *report);
void print_folder_html(FILE *out, const struct folder_report *report);

/* These give NULL and NaN for a member that is null. */
static inline const char *text_in(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

static inline double number_in(const json_t *object, const char *key)
{
	const json_t *number = json_object_get(object, key);

	return json_is_number(number) ? json_number_value(number) : NAN;
}

static inline const json_t *time_row_of(const json_t *launch)
{
	return json_object_get(json_object_get(launch, "rows"), "time_us");
}

#endif

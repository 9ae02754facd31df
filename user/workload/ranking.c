// SPDX-License-Identifier: GPL-2.0
#include "base/error.h"
#include "base/text.h"
#include "workload/field.h"
#include "workload/ranking.h"

void ranking_put_doubts(json_t *row, json_t *other_work, json_t *may_not_start)
{
	json_object_set_new(row, "other_work", other_work ?: json_null());
	json_object_set_new(row, "may_not_start", may_not_start ?: json_null());
}

bool ranking_can_win(json_t *row)
{
	return json_is_null(json_object_get(row, "other_work")) &&
	       json_is_null(json_object_get(row, "may_not_start"));
}

static json_t *list_sizes(const uint64_t *sizes, unsigned int dimensions)
{
	json_t *list = json_array();

	for (unsigned int i = 0; i < dimensions; i++)
		json_array_append_new(list, json_integer((json_int_t)sizes[i]));
	return list;
}

void ranking_put_launch(json_t *row, const struct manifest *variant, const char *options)
{
	json_t *local = variant->has_local ? list_sizes(variant->local, variant->dimensions) : NULL;

	json_object_set_new(row, "launch",
			    json_pack("{s:o, s:o, s:o?}", "options", text_to_json(options),
				      "global", list_sizes(variant->global, variant->dimensions),
				      "local", local));
}

int ranking_get_launch(struct manifest *variant, json_t *row, const struct manifest *original)
{
	const struct field root = { .json = row }, launch = field_member(&root, "launch");
	const struct field options = field_member(&launch, "options"),
			   list = field_member(&launch, "local");
	uint64_t local[DIMENSIONS];

	*variant = (struct manifest){ 0 };
	if (!json_is_string(options.json))
		return field_expected(&options, "a string");
	if (list.json && manifest_read_local(&list, original->dimensions, local))
		return -1;
	return manifest_vary(variant, original, json_string_value(options.json),
			     list.json ? local : NULL);
}

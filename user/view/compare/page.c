// SPDX-License-Identifier: GPL-2.0
#include "metrics/gpu.h"
#include "report/html/data.h"
#include "report/html/page.h"
#include "view/compare/comparison.h"

void print_comparison_html(FILE *out, const struct side_by_side *sides)
{
	const struct measurement *measurement = sides->measurement;
	const char *set = gpu_set(measurement->description->gpu.id);
	json_t *data = comparison_to_json(sides), *glossary = json_object();

	for (const struct row *row = sides->rows; row < sides->rows + sides->nr_rows; row++) {
		const struct definition *entry = catalog_find_preferring(row->name, set);

		json_object_update_new(json_object_get(json_object_get(data, "rows"), row->name),
				       json_pack("{s:s, s:s?}", "label", row->label, "meaning",
						 entry ? entry->meaning : NULL));
		glossary_add_words(glossary, set, row->name);
	}
	for (size_t i = 0; i < sides->nr_suggestions; i++)
		glossary_add_words(glossary, set, sides->suggestions[i].evidence);
	json_object_set_new(data, "glossary", glossary);
	json_object_set_new(data, "checked_against",
			    shown_text_to_json(sides->gpu->checked_against));
	json_object_set_new(data, "timed_launches", json_integer(measurement->timing.repeats));
	page_write(out, PAGE_COMPARISON, data);
}

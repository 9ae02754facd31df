// SPDX-License-Identifier: GPL-2.0
#include "base/units.h"
#include "report/html/data.h"
#include "report/html/page.h"
#include "view/diff/diff.h"

/* Describes each run for the page's heading. A file's name is escaped as for a terminal. */
static json_t *runs_to_json(const struct side *side)
{
	json_t *runs = json_array();

	for (const struct run *run = side->runs; run < side->runs + side->nr_runs; run++)
		json_array_append_new(runs,
				      json_pack("{s:s, s:o, s:b, s:f, s:f, s:f}", "label",
						run->label, "file", shown_text_to_json(run->name),
						"whole", run->capture->whole, "duration_s",
						seconds(run->span_ns), "samples",
						(double)run->samples, "lost", (double)run->lost));
	return runs;
}

int print_diff_html(FILE *out, const struct diff *diff)
{
	const struct plot_request request = { .max_values = PAGE_VALUES / SIDES,
					      .max_line_values = PAGE_LINE_VALUES,
					      .zoomable = true };
	json_t *data = diff_to_json(diff), *sides = json_array();

	json_object_set_new(data, "sides", sides);
	if (diff->request->region)
		json_object_set_new(data, "region", shown_text_to_json(diff->request->region));
	json_object_set_new(data, "glossary", glossary_to_json(&diff->sides[SIDE_B].summary));
	for (const struct side *side = diff->sides; side < diff->sides + SIDES; side++) {
		json_t *plot = plot_to_json(&side->summary, &request);

		if (!plot) {
			json_decref(data);
			return -1;
		}
		json_array_append_new(sides,
				      json_pack("{s:o, s:o, s:o}", "capture",
						capture_to_json(&side->summary, side->runs[0].name),
						"plot", plot, "runs", runs_to_json(side)));
	}
	page_write(out, PAGE_DIFF, data);
	return 0;
}

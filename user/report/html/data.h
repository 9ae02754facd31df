/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of a page's data that have files of their own. */
#ifndef REPORT_HTML_DATA_H
#define REPORT_HTML_DATA_H

#include <jansson.h>

#include "analysis/diagnosis.h"
#include "report/plot/plot.h"

/* A page stays under 10 MB. This leaves room for its scripts, and for the gaps of its plots. */
#define PAGE_DATA_BYTES 9400000U
/* The values of the plots in a page that has little else. Each takes four bytes. */
#define PAGE_VALUES 2200000U
#define PAGE_LINE_VALUES 400000

/* Reads the summary's capture once more. NULL on failure. */
json_t *plot_to_json(const struct summary *summary, const struct plot_request *request);
/* Where the counts come from. */
json_t *capture_to_json(const struct summary *summary, const char *file);
/* What each of the summary's metrics means, by name, and each name in their formulas. */
json_t *glossary_to_json(const struct summary *summary);
/* Adds the metrics and counters that @text names, as the GPUs of @set define them. */
void glossary_add_words(json_t *entries, const char *set, const char *text);
/* Adds the findings and the late frames to a page's @data, and their names to its "glossary". */
void add_diagnosis_data(json_t *data, const struct diagnosis *diagnosis,
			const struct summary *summary);
/* Text from a file or a user, with what cannot be shown written as \xNN. */
json_t *shown_text_to_json(const char *text);

#endif

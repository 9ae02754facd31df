/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One HTML file that needs no other. All that comes from a capture is in one JSON object, and the
 * page's scripts make only text nodes of it. scripts/types.d.ts describes that object.
 */
#ifndef REPORT_HTML_PAGE_H
#define REPORT_HTML_PAGE_H

#include <jansson.h>
#include <stdio.h>

enum page_kind {
	PAGE_REPORT,
	PAGE_DIFF,
	PAGE_COMPARISON,
	PAGE_LAUNCHES,
};

/* About how many bytes @data will take in a page. */
size_t page_data_bytes(const json_t *data);
/* It frees @data. */
void page_write(FILE *out, enum page_kind kind, json_t *data);

#endif

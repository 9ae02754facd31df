/* SPDX-License-Identifier: GPL-2.0 */
/* A report's series as a table of text. */
#ifndef REPORT_TEXT_ROWS_H
#define REPORT_TEXT_ROWS_H

#include "report/report.h"

void print_row_heading(struct report *report);
void print_series_row(struct report *report, const struct row *row);

#endif

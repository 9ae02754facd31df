/* SPDX-License-Identifier: GPL-2.0 */
/* The metrics of a text report: which of them it shows, and their tables. */
#ifndef REPORT_TEXT_FIGURES_H
#define REPORT_TEXT_FIGURES_H

#include "report/report.h"

/* The places that have a short list of metrics of their own. */
enum figure_place {
	IN_SUMMARY,
	IN_PHASES,
	IN_FRAME_ROWS,
};

/* Whether text shows @figure there: if it was asked for, or is among the few that matter most. */
bool figure_matters(const struct report *report, const struct figure *figure,
		    enum figure_place place);
/* Whether any metric that the summary would show has a value. */
bool figures_have_value(const struct report *report);

/* Prints one table of the means, and another of the totals and of the ranks among frames. */
void print_figures(const struct report *report);
/* Says why those that the summary would show have no value. */
void print_nulls(const struct report *report);

#endif

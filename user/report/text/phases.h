/* SPDX-License-Identifier: GPL-2.0 */
/* The user's marks as text: a table with a column for each phase, and the list of marks. */
#ifndef REPORT_TEXT_PHASES_H
#define REPORT_TEXT_PHASES_H

#include "report/report.h"

int print_phases(struct report *report);
void print_marks(struct report *report);

#endif

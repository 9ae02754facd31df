/* SPDX-License-Identifier: GPL-2.0 */
/* Says where counts come from: which device, and whether it is emulated. */
#ifndef REPORT_TEXT_PROVENANCE_H
#define REPORT_TEXT_PROVENANCE_H

#include <stdio.h>

#include "capture/description.h"

#define EMULATED_NOTICE "these counts are emulated; they do not come from real hardware"
#define EMULATED_BANNER "EMULATED: " EMULATED_NOTICE "."

/* Says so on standard error. It is for CSV, whose fixed columns have no place for it. */
void notice_if_emulated(const struct description *description);
void print_if_emulated(FILE *out, const struct description *description);
/* The device and its GPU, under the banner if they are emulated. */
void print_device(FILE *out, const struct description *description);
/* The same in one line. */
void print_device_briefly(FILE *out, const struct description *description);
/* Says how wide a beat is taken to be, and why. It does not end the line. */
void print_beat_width(FILE *out, struct beat_width width);

#endif

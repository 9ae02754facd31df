/* SPDX-License-Identifier: GPL-2.0 */
/* What `soctap run --sweep` prints. The text is made from the JSON, so the two cannot disagree. */
#ifndef VIEW_SWEEP_H
#define VIEW_SWEEP_H

#include <jansson.h>
#include <stdio.h>

void print_sweep_text(FILE *out, json_t *sweep);

#endif

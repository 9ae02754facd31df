/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A ranking is the JSON that `soctap sim --sweep` prints, with a row for each variant. The simulator
 * writes these parts of a row, and `soctap run` reads them.
 */
#ifndef WORKLOAD_RANKING_H
#define WORKLOAD_RANKING_H

#include "workload/manifest.h"

/* The most --sweep options in one command. */
#define MAX_SWEEPS 8

/* Takes over both reasons, which are NULL where there is no such doubt. */
void ranking_put_doubts(json_t *row, json_t *other_work, json_t *may_not_start);
/* Whether the variant has a time, and no doubt. */
bool ranking_can_win(json_t *row);

/* Adds how to launch @variant, which has @options besides the original's. */
void ranking_put_launch(json_t *row, const struct manifest *variant, const char *options);
/* Makes the row's variant of @original. Call manifest_free() even after a failure. */
int ranking_get_launch(struct manifest *variant, json_t *row, const struct manifest *original);

#endif

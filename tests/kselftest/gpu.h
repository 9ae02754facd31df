/* SPDX-License-Identifier: GPL-2.0 */
/* What a recorder does with kbase, and the fake's own totals to check the result against. */
#ifndef KSELFTEST_GPU_H
#define KSELFTEST_GPU_H

#include "client.h"

/* As in docs/emulation.md. */
struct gpu {
	const char *name;
	uint64_t core_mask;
	uint32_t l2_slices, block_values;
	bool vinstr;
};

extern const struct gpu g715, g710, g78, g72;

void load_gpu(const struct gpu *gpu);
/* Every other counter of every block. */
struct source mali(const struct gpu *gpu, bool per_instance);
/* Sets up and maps a reader of all counters. */
struct soctap_attach open_reader(const struct gpu *gpu);
void close_reader(const struct soctap_attach *reader);
int open_readers(void);

/* Lends this thread until @series has @count more records. A signal ends each run. */
void lend(struct session session, struct series *series, size_t count);

/* The fake's totals in the columns of @source. */
uint64_t *true_totals(const struct source *source);

#endif

/* SPDX-License-Identifier: GPL-2.0 */
/* A window that still has the slices of which it is the sum, so that a part of it can be taken. */
#ifndef ANALYSIS_SLICED_WINDOW_H
#define ANALYSIS_SLICED_WINDOW_H

#include "metrics/window.h"

/* @slices has @nr_made windows, which are used again after a clear. The first @count are in use. */
struct sliced_window {
	struct window sum;
	size_t count;
	size_t nr_made;
	struct window *slices;
};

void sliced_init(struct sliced_window *window, const struct description *description);
void sliced_free(struct sliced_window *window, const struct description *description);
void sliced_clear(struct sliced_window *window, const struct description *description);
/* Adds a copy of @slice, which must begin where the last one ended. */
void sliced_append(struct sliced_window *window, const struct window *slice,
		   const struct description *description);
/* Lengthens @part by the slices of @window that begin from @part's end on, and before @end_ns. */
void sliced_extend(struct window *part, const struct sliced_window *window, uint64_t end_ns,
		   const struct description *description);

#endif

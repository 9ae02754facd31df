// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "analysis/sliced_window.h"
#include "base/alloc.h"

void sliced_init(struct sliced_window *window, const struct description *description)
{
	*window = (struct sliced_window){ 0 };
	window_init(&window->sum, description);
}

void sliced_free(struct sliced_window *window, const struct description *description)
{
	for (size_t i = 0; i < window->nr_made; i++)
		window_free(&window->slices[i], description);
	free(window->slices);
	window_free(&window->sum, description);
}

void sliced_clear(struct sliced_window *window, const struct description *description)
{
	window_clear(&window->sum, description);
	window->count = 0;
}

static void lengthen(struct window *window, const struct window *next,
		     const struct description *description)
{
	window_add(window, next, description);
	window->end_ns = next->end_ns;
}

void sliced_append(struct sliced_window *window, const struct window *slice,
		   const struct description *description)
{
	struct window *copy;

	if (!window->count)
		window->sum.start_ns = slice->start_ns;
	lengthen(&window->sum, slice, description);

	if (window->count == window->nr_made) {
		window->slices = array_grow(window->slices, window->nr_made, sizeof(*slice));
		window_init(&window->slices[window->nr_made++], description);
	}
	copy = &window->slices[window->count++];
	window_clear(copy, description);
	copy->start_ns = slice->start_ns;
	lengthen(copy, slice, description);
}

void sliced_extend(struct window *part, const struct sliced_window *window, uint64_t end_ns,
		   const struct description *description)
{
	if (window->count && part->end_ns == window->sum.start_ns && end_ns >= window->sum.end_ns) {
		lengthen(part, &window->sum, description);
		return;
	}
	for (size_t i = 0; i < window->count && window->slices[i].start_ns < end_ns; i++) {
		if (window->slices[i].start_ns >= part->end_ns)
			lengthen(part, &window->slices[i], description);
	}
}

/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Inputs are the names in formulas that are neither a counter nor another formula, such as
 * TIME_SPAN or JANKS. tables/headline.tsv and tables/frames.tsv explain each of them.
 */
#ifndef METRICS_INPUTS_H
#define METRICS_INPUTS_H

#include "metrics/evidence.h"
#include "metrics/expr.h"

/* What the user knows and the counters do not. A field is 0 if it was not given. */
struct settings {
	double gpu_hz;
	double screen_pixels;
	double fps;
	uint32_t beat_bytes;
};

#define NO_COUNTERS_SIZE (REASON_SIZE + LABEL_SIZE)

/* Says that a capture has no counters of @what, and why, if it knows. @reason may be NULL. */
void explain_no_counters(char why[NO_COUNTERS_SIZE], const char *what, const char *reason);

/*
 * What stays the same from window to window.
 *
 * @set:    the GPU's counter set, or ""
 * @no_gpu: why no GPU metric can have a value, or NULL; it may point to @no_gpu_text
 * @mali, @clock, @frames: the indices of those sources, or NO_SOURCE
 */
struct inputs {
	const struct description *description;
	struct settings settings;
	const char *set;
	const char *no_gpu;
	char no_gpu_text[NO_COUNTERS_SIZE];
	const struct counter *active_cycles;
	int mali;
	int clock;
	int frames;
};

void inputs_init(struct inputs *inputs, const struct description *description,
		 const struct settings *settings);

/* Returns false unless @name is an input that is the same in every window. */
bool inputs_constant(const struct inputs *inputs, const char *name, struct value *value);

/* Whether an input of either kind is called @name. */
bool is_input(const char *name);
/* Whether @formula picks frames by their length, as a percentile does. */
bool inputs_rank_frames(const char *formula);
/* The input that varies from window to window and is called @name, or NULL. */
const struct input *input_by_name(const char *name);
struct value input_value(const struct inputs *inputs, const struct input *input,
			 const struct window *window);

#define NO_SOURCE (-1)
/* The source that @input is taken from, or NO_SOURCE. */
int input_source(const struct inputs *inputs, const struct input *input);
/* Weakens that source's @evidence if @input needs the GPU's clock, and that was partly unknown. */
void input_weaken(const struct inputs *inputs, const struct input *input,
		  const struct window *window, struct evidence *evidence);

#endif

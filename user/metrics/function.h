/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A formula may call a function with one word, as in energy(gpu). A function finds what it needs in
 * a capture once, and then gives a value for each window. So a new kind of source brings its own
 * arithmetic, and the evaluator need not know it.
 */
#ifndef METRICS_FUNCTION_H
#define METRICS_FUNCTION_H

#include "metrics/inputs.h"

/*
 * A function and its argument, bound to one capture.
 *
 * @sources: those that the value rests on, which give it its evidence. With none it has no value.
 * @why:     the reason for that, or else for a division by its zero; or NULL
 * @state:   the function's own. The evaluator frees it and @why, with free().
 */
struct call {
	const struct function *function;
	const struct inputs *inputs;
	size_t nr_sources;
	size_t *sources;
	char *why;
	void *state;
};

/*
 * @bind:     fills in @call
 * @evaluate: is called only if @call has sources
 * @weaken:   makes @evidence weaker than that of the sources; it may be NULL
 */
struct function {
	const char *name;
	void (*bind)(struct call *call, const char *argument);
	struct value (*evaluate)(const struct call *call, const struct window *window);
	void (*weaken)(const struct call *call, const struct window *window,
		       struct evidence *evidence);
};

/* Each list ends with a function that has no name. */
extern const struct function dram_functions[], energy_functions[], cores_functions[],
	time_functions[];

/* The one of those functions that @name calls, as "energy(gpu)" does; or NULL. */
const struct function *function_of(const char *name);
struct call *call_new(const struct function *function, const char *argument,
		      const struct inputs *inputs);
/* A source that is there already is not added again. */
void call_add_source(struct call *call, size_t source);
void call_free(struct call *call);

#endif

// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "metrics/function.h"

static const struct function *const lists[] = { dram_functions, energy_functions, cores_functions,
						time_functions };

const struct function *function_of(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		for (const struct function *function = lists[i]; function->name; function++) {
			if (text_starts_with(name, function->name) &&
			    name[strlen(function->name)] == '(')
				return function;
		}
	}
	return NULL;
}

struct call *call_new(const struct function *function, const char *argument,
		      const struct inputs *inputs)
{
	struct call *call = xcalloc(1, sizeof(*call));

	*call = (struct call){ .function = function, .inputs = inputs };
	function->bind(call, argument);
	return call;
}

void call_add_source(struct call *call, size_t source)
{
	for (size_t i = 0; i < call->nr_sources; i++) {
		if (call->sources[i] == source)
			return;
	}
	call->sources = array_grow(call->sources, call->nr_sources, sizeof(source));
	call->sources[call->nr_sources++] = source;
}

void call_free(struct call *call)
{
	if (!call)
		return;
	free(call->sources);
	free(call->why);
	free(call->state);
	free(call);
}

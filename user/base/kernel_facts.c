// SPDX-License-Identifier: GPL-2.0
#include <jansson.h>

#include "base/alloc.h"
#include "base/kernel_facts.h"
#include "base/text.h"

static void put_if_known(json_t *object, const char *key, uint64_t count, bool is_known)
{
	if (is_known)
		json_object_set_new(object, key, json_integer((json_int_t)count));
}

json_t *kernel_facts_add_to_json(json_t *object, const struct kernel_facts *facts)
{
	put_if_known(object, "registers", facts->registers, facts->registers);
	put_if_known(object, "private_bytes", facts->private_bytes, facts->has_private_bytes);
	put_if_known(object, "max_group", facts->max_group, facts->max_group);
	return object;
}

json_t *driver_facts_to_json(const struct driver_facts *facts)
{
	json_t *object = json_pack("{s:o, s:I}", "device", text_to_json(facts->device),
				   "source_sum", (json_int_t)facts->source_sum);

	return kernel_facts_add_to_json(allocated(object), &facts->kernel);
}

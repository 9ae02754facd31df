// SPDX-License-Identifier: GPL-2.0
#include "workload/driver_facts.h"
#include "base/text.h"

static int read_optional(const struct field *object, const char *key, uint64_t min, uint64_t *count)
{
	const struct field field = field_member(object, key);

	return field.json ? field_count(&field, min, INT32_MAX, count) : 0;
}

int driver_facts_read(struct driver_facts *facts, const struct field *field)
{
	const struct field device = field_member(field, "device");
	const struct field sum = field_member(field, "source_sum");
	struct kernel_facts *kernel = &facts->kernel;
	uint64_t source_sum;

	*facts = (struct driver_facts){ 0 };
	if (!field->json)
		return 0;
	if (field_object(field, "device,source_sum,registers,private_bytes,max_group") ||
	    !field_text(&device) || field_count(&sum, 0, UINT32_MAX, &source_sum) ||
	    read_optional(field, "registers", 1, &kernel->registers) ||
	    read_optional(field, "private_bytes", 0, &kernel->private_bytes) ||
	    read_optional(field, "max_group", 1, &kernel->max_group))
		return -1;
	text_copy(facts->device, sizeof(facts->device), json_string_value(device.json));
	facts->source_sum = (uint32_t)source_sum;
	kernel->has_private_bytes = field_member(field, "private_bytes").json;
	return 0;
}

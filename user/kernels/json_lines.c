// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "kernels/json_lines.h"

json_t *sizes_to_json(const struct runner_launch *range, const uint64_t *sizes)
{
	json_t *list;

	if (!(sizes[0] | sizes[1] | sizes[2]))
		return json_null();
	list = json_array();
	for (size_t i = 0; i < MIN(range->dimensions, ARRAY_SIZE(range->global)); i++)
		json_array_append_new(list, json_integer((json_int_t)sizes[i]));
	return list;
}

/* Nine digits keep a float exactly, and twelve a time. Only a double needs all of them. */
static void print_item(FILE *out, const json_t *item)
{
	const char *type = json_string_value(json_object_get(item, "type"));
	const int digits = !type ? 12 : strncmp(type, "double", strlen("double")) ? 9 : 17;

	json_dumpf(item, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits));
}

int write_json_lines(const struct kernel_folder *folder, const char *name, json_t *object,
		     const char *list)
{
	char *text = NULL;
	size_t size = 0, index;
	FILE *out = allocated(open_memstream(&text, &size));
	const char *key;
	json_t *value;
	int err;

	fputs("{\n", out);
	json_object_foreach(object, key, value) {
		if (!strcmp(key, list))
			continue;
		fprintf(out, "  \"%s\": ", key);
		print_item(out, value);
		fputs(",\n", out);
	}
	fprintf(out, "  \"%s\": [", list);
	json_array_foreach(json_object_get(object, list), index, value) {
		fputs(index ? ",\n    " : "\n    ", out);
		print_item(out, value);
	}
	fputs("\n  ]\n}\n", out);
	fclose(out);
	err = folder_save(folder, name, text, size);
	free(text);
	return err;
}

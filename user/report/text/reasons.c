// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "report/text/print.h"
#include "report/text/reasons.h"

void reasons_add(struct reasons *reasons, const char *lack, const char *why, const char *name)
{
	if (!why)
		return;
	for (size_t i = 0; i < reasons->count; i++) {
		struct reason *reason = &reasons->list[i];
		char *earlier = reason->names;

		if (!strcmp(reason->lack, lack) && !strcmp(reason->why, why)) {
			reason->names = xasprintf("%s, %s", earlier, name);
			free(earlier);
			return;
		}
	}
	reasons->list = array_grow(reasons->list, reasons->count, sizeof(*reasons->list));
	reasons->list[reasons->count++] = (struct reason){ lack, why, xstrdup(name) };
}

void reasons_print(FILE *out, const struct reasons *reasons)
{
	for (size_t i = 0; i < reasons->count; i++) {
		fprintf(out, "%s: %s\n", reasons->list[i].lack, reasons->list[i].why);
		print_wrapped(out, 2, "", reasons->list[i].names);
	}
}

void reasons_free(struct reasons *reasons)
{
	for (size_t i = 0; i < reasons->count; i++)
		free(reasons->list[i].names);
	free(reasons->list);
}

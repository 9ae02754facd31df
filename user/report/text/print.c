// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "report/text/print.h"

#define LINE_WIDTH 100

void print_untrusted(FILE *out, int width, const char *text)
{
	char *safe = text_for_terminal(text);

	fprintf(out, "%s%*s", safe, MAX(width - text_columns(text), 0), "");
	free(safe);
}

void print_wrapped(FILE *out, int indent, const char *label, const char *text)
{
	const int margin = indent + (int)strlen(label);
	int column = margin;

	fprintf(out, "%*s%s", indent, "", label);
	while (*text) {
		int length = (int)strcspn(text, " ");

		if (column > margin && column + 1 + length > LINE_WIDTH) {
			fprintf(out, "\n%*s", margin, "");
			column = margin;
		}
		fprintf(out, "%s%.*s", column > margin ? " " : "", length, text);
		column += (column > margin) + length;
		text += length;
		text += strspn(text, " ");
	}
	fputc('\n', out);
}

// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <utf8proc.h>

#include "base/text.h"
#include "report/svg/drawing.h"

#define COLUMN_WIDTH (0.56 * FONT_SIZE)
/* This is a share of a step, so that rounding in the counts does not add a tick above 100%. */
#define TOLERANCE 0.02

struct scale scale_around(double low, double high, int ticks)
{
	const double rough = (high > low ? high - low : 1) / (ticks + TOLERANCE);
	const double decade = pow(10, floor(log10(rough))), digits = rough / decade;
	const double step = decade * (digits <= 1 ? 1 : digits <= 2 ? 2 : digits <= 5 ? 5 : 10);
	const double first = floor(low / step + TOLERANCE);

	return (struct scale){ first * step, fmax(ceil(high / step - TOLERANCE), first + 1) * step,
			       step, (int)fmax(0, ceil(-log10(step) - TOLERANCE)) };
}

double drawing_x(const struct drawing *drawing, uint64_t ns)
{
	const struct summary *summary = &drawing->report->summary;
	const uint64_t inside_ns = MIN(MAX(ns, summary->whole.start_ns), summary->whole.end_ns);

	return PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) *
				   (double)(inside_ns - summary->whole.start_ns) /
				   (double)MAX(summary_span_ns(summary), 1U);
}

/* Steps through valid UTF-8. Gives 0 at the end. */
static utf8proc_int32_t next_character(const char **text)
{
	utf8proc_int32_t character = 0;

	if (**text)
		*text += utf8proc_iterate((const uint8_t *)*text, -1, &character);
	return character;
}

static void print_cut(FILE *out, const char *text, double room)
{
	char *valid = text_for_terminal(text);
	const char *at = valid, *start = valid;
	utf8proc_int32_t character;
	double width = 0;

	if (text_width(valid) > room)
		room -= 2 * COLUMN_WIDTH;
	for (; (character = next_character(&at)); start = at) {
		width += COLUMN_WIDTH * utf8proc_charwidth(character);
		if (width > room + TOLERANCE) {
			fputs("&#8230;", out);
			break;
		}
		/* XML forbids these two even as references. */
		if (character == 0xfffe || character == 0xffff)
			fputs("&#65533;", out);
		else if (character == '&' || character == '<' || character == '>')
			fputs(character == '&' ? "&amp;" : character == '<' ? "&lt;" : "&gt;", out);
		else
			fwrite(start, 1, (size_t)(at - start), out);
	}
	free(valid);
}

void print_xml_text(FILE *out, const char *text)
{
	print_cut(out, text, INFINITY);
}

void draw_text(const struct drawing *drawing, double x, double y, const char *attributes,
	       const char *text, double room)
{
	fprintf(drawing->out, "<text x=\"%.1f\" y=\"%.1f\"%s%s>", x, y, *attributes ? " " : "",
		attributes);
	print_cut(drawing->out, text, room);
	fputs("</text>\n", drawing->out);
}

double text_width(const char *text)
{
	return COLUMN_WIDTH * text_columns(text);
}

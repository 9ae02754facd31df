// SPDX-License-Identifier: GPL-2.0
/* The rows above the panels: late frames, regions and marks. */
#include "report/svg/drawing.h"

#define REGION_ROWS 3
#define ROW_HEIGHT 12.0
#define PADDING 2.5
/* Less room would show hardly a letter. */
#define LEAST_ROOM 16.0

static void draw_row_name(const struct drawing *drawing, const char *name)
{
	draw_text(drawing, PLOT_LEFT - 2 * PADDING, drawing->y + FONT_SIZE + 0.5,
		  "text-anchor=\"end\" fill=\"" FAINT_INK "\"", name, INFINITY);
}

/* The mark's whole text also becomes its tooltip, as there may be no room to show it. */
static void draw_mark(const struct drawing *drawing, const struct shown_mark *mark, double y,
		      double label_x, double room)
{
	const double x = drawing_x(drawing, mark->start_ns);
	const double width = drawing_x(drawing, mark->end_ns) - x;

	fprintf(drawing->out,
		"<rect class=\"mark\" x=\"%.2f\" y=\"%.1f\" width=\"%.2f\" height=\"%g\" fill=\"#e6e6e6\" stroke=\"%s\" stroke-width=\"0.4\"><title>",
		x, y + 0.5, fmax(width, 0.3), ROW_HEIGHT - 2, FAINT_INK);
	print_xml_text(drawing->out, mark->text);
	fputs("</title></rect>\n", drawing->out);
	if (room >= fmin(LEAST_ROOM, text_width(mark->text)))
		draw_text(drawing, label_x, y + FONT_SIZE + 0.5, "", mark->text, room);
}

static bool is_region(const struct shown_mark *mark)
{
	return mark->end_ns > mark->start_ns;
}

/* A region takes the first row that is free, or else shares the last. */
static void draw_regions(struct drawing *drawing)
{
	const struct shown_marks *marks = &drawing->plot->marks;
	uint64_t busy_until_ns[REGION_ROWS] = { 0 };
	int rows = 0;

	for (size_t i = 0; i < marks->count; i++) {
		const struct shown_mark *mark = &marks->list[i];
		const double x = drawing_x(drawing, mark->start_ns) + PADDING;
		int row = 0;

		if (!is_region(mark))
			continue;
		while (row + 1 < REGION_ROWS && busy_until_ns[row] > mark->start_ns)
			row++;
		busy_until_ns[row] = mark->end_ns;
		rows = MAX(rows, row + 1);
		draw_mark(drawing, mark, drawing->y + row * ROW_HEIGHT, x,
			  drawing_x(drawing, mark->end_ns) - x);
	}
	if (rows)
		draw_row_name(drawing, "regions");
	drawing->y += rows * ROW_HEIGHT;
}

static void draw_instants(struct drawing *drawing)
{
	const struct shown_marks *marks = &drawing->plot->marks;
	double next_x = FIGURE_WIDTH;
	bool any = false;

	for (size_t i = marks->count; i--;) {
		const struct shown_mark *mark = &marks->list[i];
		const double x = drawing_x(drawing, mark->start_ns);

		if (is_region(mark))
			continue;
		draw_mark(drawing, mark, drawing->y, x + PADDING, next_x - x - PADDING);
		next_x = x;
		any = true;
	}
	if (!any)
		return;
	draw_row_name(drawing, "marks");
	drawing->y += ROW_HEIGHT;
}

static void draw_late_frames(struct drawing *drawing, const struct late_frames *frames,
			     const char *name, const char *attributes)
{
	if (!frames->count)
		return;
	for (const struct late_frame *frame = frames->list; frame < frames->list + frames->count;
	     frame++) {
		const double x = drawing_x(drawing, frame->start_ns);

		fprintf(drawing->out,
			"<rect %s x=\"%.2f\" y=\"%.1f\" width=\"%.2f\" height=\"%g\"/>\n",
			attributes, x, drawing->y + 0.5,
			fmax(drawing_x(drawing, frame->end_ns) - x, 0.6), ROW_HEIGHT - 2);
	}
	draw_row_name(drawing, name);
	drawing->y += ROW_HEIGHT;
}

void draw_events(struct drawing *drawing)
{
	const struct diagnosis *diagnosis = &drawing->report->diagnosis;

	draw_late_frames(drawing, &diagnosis->janks, "janks", "class=\"jank\" fill=\"#b3261e\"");
	draw_late_frames(drawing, &diagnosis->hitches, "hitches",
			 "class=\"hitch\" fill=\"#d9655b\"");
	draw_late_frames(drawing, &diagnosis->pauses, "pauses",
			 "class=\"pause\" fill=\"" FAINT_INK "\"");
	draw_regions(drawing);
	draw_instants(drawing);
}

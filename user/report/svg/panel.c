// SPDX-License-Identifier: GPL-2.0
/* One chart: its legend, its axes, and each line over its band. */
#include <string.h>

#include "base/text.h"
#include "report/svg/drawing.h"

#define PANEL_HEIGHT 66.0
#define TICK_LENGTH 2.5
#define VALUE_TICKS 4
#define KEY_LENGTH 18.0

/* In grey, the dashes and the darkness still tell them apart. */
static const struct {
	const char *colour;
	const char *dashes;
} pens[MAX_LINES] = {
	{ "#123f7a", "none" },
	{ "#d55e00", "3.5 1.5" },
	{ "#00805f", "1 1.3" },
	{ "#8a4fa3", "5 1.3 1 1.3" },
};

/* @divisor is that of the unit's prefix, such as 1e6 for M. @scale is already divided by it. */
struct panel {
	const struct drawing *drawing;
	const struct chart *chart;
	double top, bottom;
	double divisor;
	struct scale scale;
};

static struct band band_at(const struct panel *panel, size_t line, size_t step)
{
	const struct envelope *envelope = panel->chart->envelope;

	return envelope_band(envelope, envelope->levels, step, panel->chart->lines[line].curve);
}

static double x_of_edge(const struct panel *panel, size_t step)
{
	const struct envelope *envelope = panel->chart->envelope;

	return drawing_x(panel->drawing, envelope_edge_ns(envelope, envelope->levels, step));
}

static double y_of(const struct panel *panel, double value)
{
	const struct scale *scale = &panel->scale;

	return panel->bottom -
	       PANEL_HEIGHT * (value / panel->divisor - scale->low) / (scale->high - scale->low);
}

/* Returns the axis's label. */
static struct short_text choose_scale(struct panel *panel)
{
	static const char *const prefixes[] = { "", "k", "M", "G", "T", "P" };
	const struct chart *chart = panel->chart;
	const char *unit = strcmp(chart->unit, "percent") != 0 ? chart->unit : "%";
	const bool is_symbol = *unit == 'B' || !strcmp(unit, "Hz");
	double low = strcmp(unit, "°C") != 0 ? 0 : NAN, high = 0;
	struct short_text label = { "" };
	size_t prefix = 0;

	for (size_t line = 0; line < chart->nr_lines; line++) {
		for (size_t step = 0; step < chart->envelope->levels[0].count; step++) {
			low = fmin(low, band_at(panel, line, step).low);
			high = fmax(high, band_at(panel, line, step).high);
		}
	}
	for (panel->divisor = 1; prefix + 1 < ARRAY_SIZE(prefixes) && *unit != 'm' &&
				 high / panel->divisor >= (is_symbol ? 2000 : 10000);
	     prefix++)
		panel->divisor *= 1000;
	panel->scale = scale_around(fmin(low, high) / panel->divisor, high / panel->divisor,
				    VALUE_TICKS);
	text_append(label.text, sizeof(label.text), "%s%s%s", prefixes[prefix],
		    prefix && !is_symbol ? " " : "", unit);
	return label;
}

static void print_pen(FILE *out, size_t line)
{
	fprintf(out, "fill=\"none\" stroke=\"%s\" stroke-width=\"0.9\" stroke-dasharray=\"%s\"",
		pens[line].colour, pens[line].dashes);
}

static void draw_legend(struct drawing *drawing, const struct chart *chart)
{
	const char *title = chart->title ?: "";
	double x = PLOT_LEFT + (*title ? 1.1 * text_width(title) + FONT_SIZE : 0);

	drawing->y += LINE_HEIGHT;
	draw_text(drawing, PLOT_LEFT, drawing->y, "font-weight=\"bold\"", title, INFINITY);
	for (size_t line = 0; line < chart->nr_lines; line++) {
		const double width = KEY_LENGTH + 3 + text_width(chart->lines[line].name);

		if (x + width > PLOT_RIGHT && x > PLOT_LEFT) {
			x = PLOT_LEFT;
			drawing->y += LINE_HEIGHT;
		}
		fprintf(drawing->out, "<path d=\"M%.1f %.1fh%g\" ", x, drawing->y - FONT_SIZE / 3,
			KEY_LENGTH);
		print_pen(drawing->out, line);
		fputs("/>\n", drawing->out);
		draw_text(drawing, x + KEY_LENGTH + 3, drawing->y, "", chart->lines[line].name,
			  PLOT_RIGHT - x - KEY_LENGTH);
		x += width + FONT_SIZE;
	}
	drawing->y += 5;
}

static void draw_value_axis(const struct panel *panel, const char *label)
{
	const struct scale *scale = &panel->scale;
	FILE *out = panel->drawing->out;

	for (long tick = 0; tick <= lround((scale->high - scale->low) / scale->step); tick++) {
		const double value = scale->low + (double)tick * scale->step;
		const double y = y_of(panel, value * panel->divisor);

		fprintf(out, "<path d=\"M%g %.2fH%g\" stroke=\"#dddddd\" stroke-width=\"0.4\"/>\n",
			PLOT_LEFT - TICK_LENGTH, y, PLOT_RIGHT);
		fprintf(out,
			"<text class=\"tick\" x=\"%g\" y=\"%.2f\" dy=\"2.8\" text-anchor=\"end\">%.*f</text>\n",
			PLOT_LEFT - 2 * TICK_LENGTH, y, scale->decimals, value);
	}
	fprintf(out, "<g transform=\"translate(14 %.1f) rotate(-90)\">",
		(panel->top + panel->bottom) / 2);
	draw_text(panel->drawing, 0, 0, "class=\"unit\" text-anchor=\"middle\"", label, INFINITY);
	fputs("</g>\n", out);
}

/* The ticks are even, and round for as long as the report's clock keeps pace with the capture's. */
static void draw_time_axis(const struct panel *panel)
{
	struct report *report = panel->drawing->report;
	const uint64_t start_ns = report->summary.whole.start_ns;
	const double span = seconds(summary_span_ns(&report->summary));
	const double origin = report_seconds(report, start_ns);
	const struct scale scale = scale_around(0, span,
						report->time_base == TIME_BASE_UNIX ? 6 : 10);
	const double first = fmax(ceil(origin / scale.step - 1e-6) * scale.step - origin, 0);
	FILE *out = panel->drawing->out;

	fprintf(out,
		"<path d=\"M%g %.1fV%.1fH%g\" fill=\"none\" stroke=\"%s\" stroke-width=\"0.5\"/>\n",
		PLOT_LEFT, panel->top, panel->bottom, PLOT_RIGHT, INK);
	for (int tick = 0; first + tick * scale.step <= span * (1 + 1e-4); tick++) {
		const uint64_t ns = start_ns +
				    (uint64_t)llround((first + tick * scale.step) * NS_PER_S);
		const double x = drawing_x(panel->drawing, ns);
		char label[32];

		snprintf(label, sizeof(label), "%.*f", scale.decimals, report_seconds(report, ns));
		fprintf(out, "<path d=\"M%.2f %.1fv%g\" stroke=\"%s\" stroke-width=\"0.5\"/>\n", x,
			panel->bottom, TICK_LENGTH, INK);
		draw_text(panel->drawing, fmin(x, FIGURE_WIDTH - text_width(label) / 2),
			  panel->bottom + LINE_HEIGHT, "class=\"time\" text-anchor=\"middle\"",
			  label, INFINITY);
	}
}

/* Traces steps @first up to @end, which all have a value: their means, or else their band. */
static void print_steps(const struct panel *panel, size_t line, size_t first, size_t end,
			bool as_band)
{
	const struct band start = band_at(panel, line, first);
	FILE *out = panel->drawing->out;

	fprintf(out, "M%.2f %.2f", x_of_edge(panel, first),
		y_of(panel, as_band ? start.low : start.mean));
	for (size_t step = first; step < end; step++) {
		const struct band band = band_at(panel, line, step);

		fprintf(out, "V%.2fH%.2f", y_of(panel, as_band ? band.high : band.mean),
			x_of_edge(panel, step + 1));
	}
	if (!as_band)
		return;
	for (size_t step = end; step-- > first;)
		fprintf(out, "V%.2fH%.2f", y_of(panel, band_at(panel, line, step).low),
			x_of_edge(panel, step));
	fputs("Z", out);
}

static void draw_line(const struct panel *panel, size_t line, bool as_band)
{
	const size_t count = panel->chart->envelope->levels[0].count;
	FILE *out = panel->drawing->out;
	size_t first = 0;

	fprintf(out, "<path class=\"%s\" d=\"", as_band ? "band" : "mean");
	for (size_t end = 0; end <= count; end++) {
		if (end < count && isfinite(band_at(panel, line, end).mean))
			continue;
		if (first < end)
			print_steps(panel, line, first, end, as_band);
		first = end + 1;
	}
	fputs("\" ", out);
	if (as_band)
		fprintf(out,
			"fill=\"%s\" fill-opacity=\"0.11\" stroke=\"%s\" stroke-opacity=\"0.45\" stroke-width=\"0.3\"",
			pens[line].colour, pens[line].colour);
	else
		print_pen(out, line);
	fputs("/>\n", out);
}

static void draw_gap(const struct panel *panel, const struct shown_gap *gap, bool hides_lines)
{
	const double x = drawing_x(panel->drawing, gap->start_ns);
	const double width = drawing_x(panel->drawing, gap->end_ns) - x;
	const char *label = text_width(gap->why) < width ? gap->why : "not counted";
	FILE *out = panel->drawing->out;

	for (int layer = hides_lines && width > 1 ? 0 : 1; layer < 2; layer++)
		fprintf(out, "<rect x=\"%.2f\" y=\"%.1f\" width=\"%.2f\" height=\"%g\" %s/>\n", x,
			panel->top, fmax(width, 0.6), PANEL_HEIGHT,
			layer ? "class=\"gap\" fill=\"url(#hatch)\"" : "fill=\"#ffffff\"");
	if (text_width(label) < width)
		draw_text(panel->drawing, x + width / 2, (panel->top + panel->bottom) / 2,
			  "text-anchor=\"middle\"", label, INFINITY);
}

static void draw_gaps(const struct panel *panel)
{
	const struct plot *plot = panel->drawing->plot;

	for (size_t source = 0; source < plot->summary->capture->description.nr_sources; source++) {
		const size_t lines = chart_lines_on(panel->chart, source);

		for (size_t i = 0; lines && i < plot->gaps.count; i++) {
			const struct shown_gap *gap = &plot->gaps.list[i];

			if (gap->source == source)
				draw_gap(panel, gap, gap->total && lines == panel->chart->nr_lines);
		}
	}
}

void draw_panel(struct drawing *drawing, const struct chart *chart, bool is_last)
{
	const enum time_base base = drawing->report->time_base;
	struct panel panel = { .drawing = drawing, .chart = chart };
	const struct short_text unit = choose_scale(&panel);

	fputs("<g class=\"panel\">\n", drawing->out);
	draw_legend(drawing, chart);
	panel.top = drawing->y;
	panel.bottom = panel.top + PANEL_HEIGHT;
	draw_value_axis(&panel, unit.text);
	for (size_t line = 0; line < chart->nr_lines; line++)
		draw_line(&panel, line, true);
	draw_time_axis(&panel);
	for (size_t line = 0; line < chart->nr_lines; line++)
		draw_line(&panel, line, false);
	draw_gaps(&panel);
	drawing->y = panel.bottom + LINE_HEIGHT + 3;
	if (is_last) {
		drawing->y += LINE_HEIGHT - 2;
		fprintf(drawing->out,
			"<text x=\"%g\" y=\"%.1f\" text-anchor=\"middle\">%s%stime (s)</text>\n",
			(PLOT_LEFT + PLOT_RIGHT) / 2, drawing->y,
			base == TIME_BASE_RELATIVE ? "" : time_base_name(base),
			base == TIME_BASE_RELATIVE ? "" : " ");
	}
	fputs("</g>\n", drawing->out);
}

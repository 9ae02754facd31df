// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "metrics/gpu.h"
#include "report/csv.h"
#include "report/json/value.h"
#include "report/text/provenance.h"
#include "report/text/window.h"
#include "view/feed.h"

/* At the end we give up on a reader that accepts nothing for this long. */
#define CLOSE_TIMEOUT_MS 2000
#define OVERDUE_NS (2 * NS_PER_S)

static void add_figures(struct feed *feed, const struct selection *selection)
{
	const char *set = gpu_set(feed->description->gpu.id);

	feed->nr_figures = selection->count;
	feed->figures = xcalloc(selection->count, sizeof(*feed->figures));
	for (size_t i = 0; i < selection->count; i++) {
		const char *name = selection->names[i];

		feed->figures[i] = (struct figure){
			.name = name,
			.unit = catalog_find_preferring(name, set)->unit,
			.index = evaluator_add(feed->evaluator, name),
			.value = null_value("no window ended"),
		};
	}
}

/* Returns whether the queue had room for it. */
static bool send_line(struct feed *feed, const struct window *window,
		      void (*print)(FILE *out, const struct feed *feed,
				    const struct window *window))
{
	const uint64_t dropped = feed->queue.dropped;
	char *line = NULL;
	size_t length = 0;
	FILE *out = allocated(open_memstream(&line, &length));

	print(out, feed, window);
	fclose(out);
	line_queue_add(&feed->queue, allocated(line), length);
	line_queue_flush(&feed->queue, 0);
	free(line);
	return feed->queue.dropped == dropped;
}

static void print_heading(FILE *out, const struct feed *feed,
			  const struct window *window __maybe_unused)
{
	fputs("start_s,end_s", out);
	for (size_t i = 0; i < feed->nr_shown; i++)
		csv_print_heading(out, feed->figures[i].name);
	fputs(feed->csv_marks ? ",mark_kind,mark\n" : "\n", out);
}

int feed_begin(struct feed *feed, const struct description *description, uint64_t start_ns)
{
	struct selection selection = { 0 };
	int err;

	feed->description = description;
	feed->start_ns = start_ns;
	feed->asleep_ns = time_asleep_ns();
	feed->beat_bytes = description->dsu_beat.bytes;
	feed->evaluator = evaluator_new(description, &(struct settings){ 0 });
	window_init(&feed->whole, description);
	err = selection_choose(&selection, feed->metrics, description) ?:
		      budgets_check_events(feed->budgets, description);
	selection_add_events(&selection, description);
	feed->nr_shown = selection.count;
	budgets_select(feed->budgets, &selection);
	add_figures(feed, &selection);
	selection_free(&selection);
	if (!err && feed->time_base != TIME_BASE_RELATIVE) {
		feed->clocks = clock_log_new();
		err = feed->clocks ? 0 : -1;
	}
	if (err || feed->is_json)
		return err;
	notice_if_emulated(description);
	send_line(feed, NULL, print_heading);
	return 0;
}

static void print_time(FILE *out, const struct feed *feed, const char *before, uint64_t ns)
{
	if (feed->clocks)
		ns = clock_log_convert(feed->clocks, feed->start_ns + ns, feed->time_base);
	fprintf(out, "%s%" PRIu64 ".%06" PRIu64, before, ns / NS_PER_S, ns % NS_PER_S / NS_PER_US);
}

/* The rows are those of a report's CSV. */
static void print_csv_marks(FILE *out, const struct feed *feed, const struct window *window)
{
	const size_t count = feed_marks_before(&feed->marks, window->end_ns);

	for (size_t i = 0; i < count; i++) {
		const struct mark *mark = &feed->marks.list[i];
		char *safe = text_for_terminal(mark->text);

		print_time(out, feed, "", mark->time_ns);
		print_time(out, feed, ",", mark->time_ns);
		for (size_t column = 0; column < feed->nr_shown; column++)
			fputc(',', out);
		fprintf(out, ",%s", mark_kind_name(mark->kind));
		csv_print_heading(out, safe);
		free(safe);
		fputc('\n', out);
	}
}

static void print_csv(FILE *out, const struct feed *feed, const struct window *window)
{
	print_csv_marks(out, feed, window);
	print_time(out, feed, "", window->start_ns);
	print_time(out, feed, ",", window->end_ns);
	for (size_t i = 0; i < feed->nr_shown; i++) {
		fputc(',', out);
		if (!is_null(feed->figures[i].value))
			fprintf(out, "%.15g", feed->figures[i].value.number);
	}
	fputs(feed->csv_marks ? ",,\n" : "\n", out);
}

static void print_json_marks(FILE *out, const struct feed *feed, const struct window *window)
{
	const size_t count = feed_marks_before(&feed->marks, window->end_ns);

	fputs(", \"marks\": [", out);
	for (size_t i = 0; i < count; i++) {
		const struct mark *mark = &feed->marks.list[i];
		json_t *text = text_to_json(mark->text);

		print_time(out, feed, i ? ", {\"time_s\": " : "{\"time_s\": ", mark->time_ns);
		fprintf(out, ", \"kind\": \"%s\", \"text\": ", mark_kind_name(mark->kind));
		json_dumpf(text, out, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
		if (mark->lost)
			fprintf(out, ", \"lost_before\": %" PRIu64, mark->lost);
		fputc('}', out);
		json_decref(text);
	}
	fputc(']', out);
}

static void print_json(FILE *out, const struct feed *feed, const struct window *window)
{
	json_t *metrics = json_object();

	for (const struct figure *figure = feed->figures; figure < feed->figures + feed->nr_shown;
	     figure++)
		json_object_set_new(metrics, figure->name,
				    measured_to_json(figure->value, &figure->evidence,
						     figure->unit));
	print_time(out, feed, "{\"start_s\": ", window->start_ns);
	print_time(out, feed, ", \"end_s\": ", window->end_ns);
	fprintf(out, ", \"emulated\": %s, \"metrics\": ",
		feed->description->emulated ? "true" : "false");
	json_dumpf(metrics, out, JSON_REAL_PRECISION(15));
	fprintf(out, ", \"bytes_per_beat\": %" PRIu32 ", \"bytes_per_beat_from\": \"%s\"",
		feed->description->dsu_beat.bytes,
		beat_basis_name(feed->description->dsu_beat.basis));
	print_json_marks(out, feed, window);
	fputs("}\n", out);
	json_decref(metrics);
}

void feed_mark(struct feed *feed, const struct mark *mark)
{
	if (feed->is_json || feed->csv_marks)
		feed_marks_add(&feed->marks, mark);
}

static void retire_marks(struct feed *feed, const struct window *window, bool were_sent)
{
	const size_t count = feed_marks_before(&feed->marks, window->end_ns);

	for (size_t i = 0; were_sent && i < count; i++)
		feed->lost_marks += feed->marks.list[i].lost;
	feed_marks_remove(&feed->marks, count, were_sent);
}

/*
 * A command's last mark may come after the last window, in a time that is too short for another.
 * JSON then gets one more line, whose metrics are null.
 */
static void send_last_marks(struct feed *feed)
{
	struct window rest = { .start_ns = feed->whole.end_ns };

	if (!feed->marks.count)
		return;
	rest.end_ns = MAX(rest.start_ns,
			  feed->marks.list[feed->marks.count - 1].time_ns + NS_PER_US);
	for (size_t i = 0; i < feed->nr_figures; i++) {
		feed->figures[i].value = null_value("the window is too short");
		feed->figures[i].evidence = (struct evidence){ .uncounted = 1 };
	}
	retire_marks(feed, &rest,
		     send_line(feed, &rest, feed->is_json ? print_json : print_csv_marks));
}

static void evaluate_window(struct feed *feed, const struct window *window, uint64_t awake_ns)
{
	const struct value *values = evaluator_run_with_evidence(feed->evaluator, window);

	for (size_t i = 0; i < feed->nr_figures; i++) {
		figure_take(&feed->figures[i], feed->evaluator, values, FOR_WINDOW);
		if (feed->budgets->count)
			figure_add_window(&feed->figures[i], values, awake_ns);
	}
}

/* Time that the system has slept since the window ended does not make its line late. */
static bool is_overdue(const struct feed *feed, const struct window *window)
{
	const uint64_t asleep_ns = time_asleep_ns();
	const uint64_t due_ns = feed->start_ns + window->end_ns +
				2 * feed->description->sources[0].interval_ns;

	return boottime_ns() > due_ns + OVERDUE_NS + asleep_ns - MIN(feed->asleep_ns, asleep_ns);
}

/* CSV has no place to say it. */
static void tell_of_new_width(struct feed *feed)
{
	const struct beat_width width = feed->description->dsu_beat;

	if (!feed->is_json && width.bytes != feed->beat_bytes)
		notice("from here on a DSU beat is %" PRIu32 " bytes, %s", width.bytes,
		       beat_basis_meaning(width.basis));
	feed->beat_bytes = width.bytes;
}

/*
 * A line that is long overdue is dropped, or a slow CPU would fall ever further behind. A window
 * that lies wholly in a suspend gets no line either, as there may be hours of those.
 */
void feed_window(struct feed *feed, const struct window *window)
{
	const uint64_t awake_ns = window_awake_ns(window, feed->description);
	const bool is_late = awake_ns && is_overdue(feed, window);

	tell_of_new_width(feed);
	if (awake_ns && (!is_late || feed->budgets->count))
		evaluate_window(feed, window, awake_ns);
	feed->queue.dropped += is_late;
	if (awake_ns)
		retire_marks(feed, window,
			     !is_late && send_line(feed, window,
						   feed->is_json ? print_json : print_csv));
	feed->asleep_ns += window->end_ns - window->start_ns - awake_ns;
	window_add(&feed->whole, window, feed->description);
	feed->whole.end_ns = window->end_ns;
}

int feed_flush(struct feed *feed)
{
	line_queue_flush(&feed->queue, 0);
	if (feed->queue.error && feed->queue.error != EPIPE)
		return fail("cannot write the feed: %s", strerror(feed->queue.error));
	return feed->queue.error == EPIPE;
}

static struct value value_of_term(void *context, const struct term *term)
{
	const struct feed *feed = context;
	const struct figure *figure = feed->figures;

	while (strcmp(figure->name, term->metric) != 0)
		figure++;
	return figure_for_budget(figure, term->statistic);
}

void feed_end(struct feed *feed)
{
	const struct value *values = evaluator_run_with_evidence(feed->evaluator, &feed->whole);

	send_last_marks(feed);
	for (size_t i = 0; i < feed->nr_figures; i++) {
		figure_take(&feed->figures[i], feed->evaluator, values, FOR_SPAN);
		figure_note_samples(&feed->figures[i], feed->evaluator, feed->asked_ns,
				    feed->description->sources[0].interval_ns,
				    window_samples(&feed->whole, feed->description));
	}
	if (!feed->is_json)
		warn_of_gaps(feed->description, &feed->whole);
	budgets_evaluate(feed->budgets, value_of_term, feed);
	window_free(&feed->whole, feed->description);
}

int feed_close(struct feed *feed)
{
	int status;

	line_queue_flush(&feed->queue, CLOSE_TIMEOUT_MS);
	if (feed->queue.dropped)
		warning("the reader or the CPU was too slow, so %" PRIu64 " windows were left out",
			feed->queue.dropped);
	if (feed->lost_marks + feed->marks.lost)
		warning("%" PRIu64 " marks were lost", feed->lost_marks + feed->marks.lost);
	if (feed->queue.size && !feed->queue.error)
		warning("the reader did not take the last windows");
	status = MIN(feed_flush(feed), 0);
	if (!status && feed->figures)
		status = budgets_conclude(feed->budgets);
	for (size_t i = 0; feed->figures && i < feed->nr_figures; i++)
		histogram_free(&feed->figures[i].spread);
	free(feed->figures);
	feed_marks_free(&feed->marks);
	evaluator_free(feed->evaluator);
	clock_log_free(feed->clocks);
	line_queue_free(&feed->queue);
	return status;
}

// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "metrics/evaluator.h"
#include "metrics/selection.h"
#include "metrics/shown_counter.h"
#include "report/text/print.h"
#include "report/text/window.h"

#define NAME_WIDTH 34
/* A session that gives no more metrics than this was most likely asked for just those. */
#define FEW_METRICS 8
#define MAIN_METRICS \
	"gpu_util,overdraw,gpu_read_bw,gpu_write_bw,cpu_bus_bw,total_bw,dram_bw,cpu_util"

static void print_counter(FILE *out, const struct shown_counter *shown)
{
	uint64_t counted_ns = tally_counted_ns(shown->tally);
	double count = ldexp((double)tally_count(shown->tally, shown->counter), (int)shown->shift);

	print_untrusted(out, NAME_WIDTH, shown->name);
	if (counted_ns)
		fprintf(out, " %16.0f %12s\n", count,
			quantity(count / seconds(counted_ns), "/s").text);
	else
		fprintf(out, " %s\n", tally_why_empty(shown->tally, shown->source));
}

void print_counters(FILE *out, const struct description *description, const struct window *window,
		    bool with_mali)
{
	struct shown_counter shown = { 0 };
	bool first = true;

	while (next_counter(&shown, description, window)) {
		if (!traits_of(shown.source)->has_events && !with_mali)
			continue;
		if (first)
			fprintf(out, "\n%-*s %16s %12s\n", NAME_WIDTH, "counter", "total", "rate");
		first = false;
		print_counter(out, &shown);
	}
}

static void print_block_instances(FILE *out, const struct description *description,
				  const struct window *window, enum mali_block block)
{
	struct shown_counter shown = { 0 };
	bool first = true;

	while (next_counter(&shown, description, window)) {
		const uint64_t *counts = &shown.tally->counts[shown.counter->column];
		uint32_t instances = shown.counter->instances;

		if (instances == 1 || MALI_BLOCK(shown.counter->config) != block ||
		    !tally_count(shown.tally, shown.counter))
			continue;
		if (first) {
			fprintf(out, "\n%-*s", NAME_WIDTH,
				block == BLOCK_CORE ? "core" : "L2 slice");
			for (uint32_t i = 0; i < instances; i++)
				fprintf(out, " %7" PRIu32, i);
			fputc('\n', out);
		}
		first = false;
		print_untrusted(out, NAME_WIDTH, shown.name);
		for (uint32_t i = 0; i < instances; i++)
			fprintf(out, " %7s",
				quantity(ldexp((double)counts[i], (int)shown.shift), "").text);
		fputc('\n', out);
	}
}

void print_instances(FILE *out, const struct description *description, const struct window *window)
{
	print_block_instances(out, description, window, BLOCK_CORE);
	print_block_instances(out, description, window, BLOCK_MEMORY);
}

void print_counted(FILE *out, const struct evidence *evidence)
{
	if (evidence_is_partial(evidence))
		fprintf(out, "  (%g%% counted)", evidence_counted_pct(evidence));
}

void print_caveats(FILE *out, const struct definition *definition, const struct evidence *evidence)
{
	if (definition_is_estimate(definition))
		fputs("  (an estimate)", out);
	print_counted(out, evidence);
}

/* Frees @text. If @out is NULL, the note becomes a warning. */
static void print_note(FILE *out, const struct source *source, char *text)
{
	if (out) {
		fputs("note     ", out);
		print_untrusted(out, 0, source->name);
		fprintf(out, ": %s\n", text);
	} else {
		warning("%s: %s", source->name, text);
	}
	free(text);
}

static void note_source(FILE *out, const struct source *source, const struct tally *tally)
{
	if (tally->lost)
		print_note(out, source,
			   xasprintf("%" PRIu64 " records lost, which costs detail but no counts",
				     tally->lost));
	if (source->scaled_from)
		print_note(out, source,
			   xasprintf("multiplexed; an estimate from %s of the time",
				     quantity(100 * source->scaled_from, "percent").text));
	for (int gap = 0; gap < GAP_KINDS; gap++) {
		if (tally->gap_ns[gap])
			print_note(out, source,
				   xasprintf("%s %s", duration(tally->gap_ns[gap]).text,
					     source_gap_meaning(source, gap)));
	}
	if (source_is_hardware(source) && tally->missing_ns > RAGGED_NS)
		print_note(out, source,
			   xasprintf("%s not counted: it gave no sample for that time",
				     duration(tally->missing_ns).text));
}

void print_gaps(FILE *out, const struct description *description, const struct window *window)
{
	for (size_t i = 0; i < description->nr_sources; i++) {
		const struct source *source = &description->sources[i];

		/* A reading that never had a value is listed with the metrics that have none. */
		if (!traits_of(source)->is_sensor || tally_counted_ns(&window->tallies[i]))
			note_source(out, source, &window->tallies[i]);
	}
}

void warn_of_gaps(const struct description *description, const struct window *window)
{
	print_gaps(NULL, description, window);
}

static void select_with_values(struct selection *known, struct evaluator *evaluator,
			       const struct description *description, const struct window *window)
{
	struct selection usual = { 0 };

	selection_add_headline(&usual);
	selection_add_present(&usual, description);
	for (size_t i = 0; i < usual.count; i++) {
		const int index = evaluator_add(evaluator, usual.names[i]);

		if (!is_null(evaluator_run_for(evaluator, window, FOR_SPAN)[index]))
			selection_add(known, usual.names[i]);
	}
	selection_free(&usual);
}

void print_window(FILE *out, const struct description *description, const struct window *window,
		  bool is_full)
{
	struct evaluator *evaluator = evaluator_new(description, &(struct settings){ 0 });
	struct selection known = { 0 };
	const struct value *values;
	bool shows_all;

	print_gaps(out, description, window);
	select_with_values(&known, evaluator, description, window);
	shows_all = is_full || known.count <= FEW_METRICS;
	values = evaluator_run_for(evaluator, window, FOR_SPAN);
	for (size_t i = 0; i < known.count; i++) {
		const struct definition *definition = catalog_find(known.names[i], NULL);
		const int index = evaluator_add(evaluator, definition->name);

		if (!shows_all && !text_in_list(MAIN_METRICS, definition->name))
			continue;
		fprintf(out, "%-*s %18s", NAME_WIDTH, definition->name,
			quantity(values[index].number, definition->unit).text);
		print_caveats(out, definition, evaluator_evidence(evaluator, index));
		fputc('\n', out);
	}
	if (shows_all)
		print_counters(out, description, window, is_full || !known.count);
	selection_free(&known);
	evaluator_free(evaluator);
}

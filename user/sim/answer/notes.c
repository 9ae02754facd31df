// SPDX-License-Identifier: GPL-2.0
/* The warnings that go with an answer: what was invented, extrapolated or left out. */
#include <stdarg.h>

#include "base/error.h"
#include "base/text.h"
#include "sim/answer/answer.h"
#include "sim/answer/sensitivity.h"

/* About how far the estimate of registers is from a compiler's count. */
#define REGISTER_ERROR 4

static __printf(2, 3) void note(json_t *notes, const char *format, ...)
{
	char text[512];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	json_array_append_new(notes, text_to_json(text));
}

static bool is_invented(const struct mem_region *region)
{
	return region->decides_at && region->argument &&
	       region->argument->contents.fill != FILL_FILE;
}

json_t *list_invented(const struct kernel *kernel)
{
	json_t *names = json_array();

	for (uint32_t i = 1; i < kernel->region_count; i++) {
		if (is_invented(&kernel->regions[i]))
			json_array_append_new(names, text_to_json(kernel->regions[i].name));
	}
	return names;
}

static void note_registers(json_t *notes, const struct prediction *result)
{
	const struct kernel *kernel = result->machine->kernel;

	for (int change = -REGISTER_ERROR; change <= REGISTER_ERROR; change += 2 * REGISTER_ERROR) {
		const unsigned int registers = MAX((int)kernel->least_registers + change, 1);
		const unsigned int resident = resident_with(result, registers);

		if (registers > result->machine->gpu->max_registers ||
		    (change > 0) != (registers > kernel->registers))
			continue;
		if (2 * MIN(resident, result->grid.resident) <=
		    MAX(resident, result->grid.resident))
			note(notes,
			     "The registers are estimated, and near a step: with --registers %u a core would hold %u groups, not %u.",
			     registers, resident, result->grid.resident);
	}
}

static void note_caveats(json_t *notes, const struct kernel *kernel, struct caveats caveats)
{
	const struct source_loc *loc = &kernel->locs[caveats.approximated];

	if (caveats.approximated)
		note(notes,
		     "The loop at %s:%u was too long to run whole. Its end is extrapolated, and bounds were not checked after it.",
		     loc->file, loc->line);
	loc = &kernel->locs[caveats.ran_to_bound];
	if (caveats.ran_to_bound)
		note(notes,
		     "The loop at %s:%u is charged up to its bound. If it ends earlier, the time is far too long.",
		     loc->file, loc->line);
	loc = &kernel->locs[caveats.never_ran];
	if (caveats.never_ran)
		note(notes,
		     "Nothing in the sample ran %s:%u. If a few work-items or iterations do, their cost is missing.",
		     loc->file, loc->line);
}

static void note_counters(json_t *notes, const struct kernel *kernel)
{
	for_each_value(value, kernel) {
		if (is_counter(kernel, value) && value->evaluated && value->uses &&
		    !kernel->regions[value->root].deals_jobs) {
			note(notes,
			     "A path or an address depended on the atomic at %s:%u. Each group was simulated as if it were the first to get there.",
			     kernel->locs[value->loc].file, kernel->locs[value->loc].line);
			return;
		}
	}
}

static void note_history(json_t *notes, double missing)
{
	if (missing > 0)
		note(notes,
		     "Groups steer each other through a buffer. Only the first %.0f %% were run, so later ones find it as those left it.",
		     floor(100 * (1 - missing)));
}

static bool has_wide_ids(const struct manifest *manifest)
{
	for (int i = 0; i < DIMENSIONS; i++) {
		if (manifest->offset[i] + manifest->global[i] > INT32_MAX)
			return true;
	}
	return false;
}

json_t *make_notes(const struct prediction *result, const char *first_note)
{
	const struct kernel *kernel = result->machine->kernel;
	json_t *notes = json_array();
	unsigned int spilled = 0;

	if (first_note)
		note(notes, "%s", first_note);
	for (const struct mem_region *region = kernel->regions;
	     region < kernel->regions + kernel->region_count; region++) {
		if (is_invented(region))
			note(notes,
			     "A path or an address depended on invented data: %s, read at %s:%u. For real data, give it \"init\": \"file\".",
			     region->name, kernel->locs[region->decides_at].file,
			     kernel->locs[region->decides_at].line);
	}
	note_caveats(notes, kernel, result->sample.caveats);
	if (!result->sample.has_history)
		note_counters(notes, kernel);
	note_history(notes, result->sample.history_missing);
	for (uint32_t i = 1; i < kernel->block_count; i++)
		spilled = MAX(spilled, kernel->blocks[i].spilled);
	if (spilled)
		note(notes, "Registers are spilled to memory: about %u.", spilled);
	if (has_arrays_in_registers(kernel))
		note(notes,
		     "The driver keeps the private arrays in registers, so each use of one is guessed to take one instruction.");
	if (grid_check_start(&result->grid, kernel, result->machine->gpu))
		note(notes, "A driver would refuse this launch: %s.", error_text());
	if (!kernel->registers_given)
		note_registers(notes, result);
	if (!kernel->manifest->has_local && !*kernel->required_size)
		note(notes,
		     "The manifest has no local size, and a driver may choose another than this one.");
	if (has_wide_ids(kernel->manifest))
		note(notes,
		     "Ids are simulated in 31 bits, so paths and addresses that use this grid's may be wrong.");
	if (kernel->prints)
		note(notes, "The time of printf is left out.");
	return notes;
}

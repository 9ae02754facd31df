// SPDX-License-Identifier: GPL-2.0
/*
 * generate-capture LENGTH [SPIKE] >FILE: a 1 ms capture of a Mali-G715 and a DSU with the default
 * counters. The counts are noise, and are labelled as emulated. For 10 ms from the time SPIKE, each
 * of the DSU's counts three times the most that the noise does.
 */
#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "capture/writer.h"
#include "record/plan.h"
#include "tools/benchmarks/generate.h"

/* A busy counter's step in a millisecond. Noise this large is the worst case for the format. */
#define MAX_STEP 1000000
#define MAX_JITTER_NS 20000
#define FLUSH_TICKS 250
#define CLOCK_TICKS 10
#define SPIKE_TICKS 10
#define SPIKE_STEP (UINT64_C(3) * MAX_STEP)

enum {
	DSU,
	MALI,
	CLOCK,
	SOURCES
};

static void describe(struct description *description)
{
	struct selection selection = { 0 };
	struct needs needs = { 0 };

	plan_select_default(&selection);
	for (size_t i = 0; i < selection.count; i++)
		needs_add(&needs, selection.names[i], "G715");
	description_add_source(description, SOURCE_PMU, "arm_dsu_0", NS_PER_MS);
	description_add_source(description, SOURCE_MALI, "mali", NS_PER_MS);
	description_add_source(description, SOURCE_GPU_CLOCK, "gpu_clock", CLOCK_TICKS * NS_PER_MS);
	for (size_t i = 0; i < needs.nr_events; i++) {
		char label[LABEL_SIZE] = "";

		text_append(label, sizeof(label), "arm_dsu_0/%s/", needs.events[i]->name);
		add_counter(&description->sources[DSU], label, needs.events[i]->code);
	}
	for (size_t i = 0; i < needs.nr_mali; i++)
		add_counter(&description->sources[MALI], needs.mali[i]->name,
			    needs.mali[i]->config);
	add_counter(&description->sources[CLOCK], "gpu_clock_cycles", 0);
	needs_free(&needs);
	selection_free(&selection);
}

static uint64_t next_step(size_t source, bool in_spike)
{
	if (source == DSU && in_spike)
		return SPIKE_STEP;
	return source == CLOCK ? (uint64_t)CLOCK_TICKS * MAX_STEP : (uint64_t)random() % MAX_STEP;
}

static int write_ticks(struct writer *writer, const struct description *description, uint64_t ticks,
		       uint64_t spike_tick)
{
	static uint64_t totals[SOURCES][MAX_COLUMNS];

	for (uint64_t tick = 0; tick <= ticks; tick++) {
		const bool in_spike = tick > spike_tick && tick <= spike_tick + SPIKE_TICKS;

		for (size_t source = 0; source < (tick % CLOCK_TICKS ? CLOCK : SOURCES); source++) {
			const struct record record = {
				.time_ns = NS_PER_S + tick * NS_PER_MS +
					   (source == CLOCK ? 0 :
							      (uint64_t)random() % MAX_JITTER_NS),
				.totals = totals[source],
			};

			for (uint32_t i = 0; i < description->sources[source].columns; i++)
				totals[source][i] += next_step(source, in_spike);
			if (writer_add(writer, source, &record))
				return -1;
		}
		if (tick % FLUSH_TICKS == 0 && writer_flush(writer))
			return -1;
	}
	return writer_finish(writer);
}

int main(int argc, char **argv)
{
	struct description description = emulated_g715("generate-capture");
	struct writer *writer = NULL;
	uint64_t length_ns, spike_ns = UINT64_MAX;
	int err = parse_duration(argc > 1 ? argv[1] : "", true, &length_ns);

	if (!err && argc > 2)
		err = parse_duration(argv[2], true, &spike_ns);
	describe(&description);
	if (!err) {
		writer = writer_open(STDOUT_FILENO, &description);
		err = writer ? write_ticks(writer, &description, length_ns / NS_PER_MS,
					   spike_ns / NS_PER_MS) :
			       -1;
	}
	if (err)
		notice("%s", error_text());
	writer_free(writer);
	description_free(&description);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}

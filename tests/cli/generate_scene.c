// SPDX-License-Identifier: GPL-2.0
/*
 * generate-scene <SCRIPT >FILE: an emulated capture at 1 ms, whose every count follows from a script.
 * A line is "MICROSECONDS PERCENT EVENT": for that long the GPU is that busy, and then the event
 * happens. That is "frame", "-" for nothing, or a mark such as "B|token".
 *
 * The GPU runs at 1 GHz. While busy it reads 16 bytes in each cycle, and its rail supplies 2 W. The
 * CPUs always move 3.2 GB/s.
 */
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "capture/writer.h"
#include "metrics/catalog.h"
#include "tools/benchmarks/generate.h"

#define G78_ID 0x92020010
#define US_PER_TICK 1000
#define TICKS_PER_RAIL_SAMPLE 160

enum {
	DSU,
	MALI,
	CLOCK,
	RAILS,
	FRAMES,
};

static struct writer *writer;
static uint64_t now_us, busy_ns, frames;

static void describe(struct description *description)
{
	static const char *const names[] = { "MaliGPUActiveCy", "MaliExtBusRdBt",
					     "MaliExtBusWrBt" };
	struct source *mali;

	add_counter(description_add_source(description, SOURCE_PMU, "arm_dsu_0", NS_PER_MS),
		    "arm_dsu_0/bus_access/", 0x19);
	mali = description_add_source(description, SOURCE_MALI, "mali", NS_PER_MS);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		add_counter(mali, names[i], catalog_find(names[i], "G78")->config);
	add_counter(description_add_source(description, SOURCE_GPU_CLOCK, "gpu_clock", NS_PER_MS),
		    "gpu_clock_cycles", 0);
	add_counter(description_add_source(description, SOURCE_RAILS, "gpu_rails",
					   TICKS_PER_RAIL_SAMPLE * NS_PER_MS),
		    "G3D", 0);
	add_counter(description_add_source(description, SOURCE_FRAMES, "frames", NS_PER_S / 60),
		    "frames", 0);
}

static uint64_t now_ns(void)
{
	return NS_PER_S + now_us * NS_PER_US;
}

static int add(size_t source, uint64_t total)
{
	/* Only the Mali has three columns: cycles, beats read and beats written. */
	const uint64_t totals[] = { total, total, 0 };

	return writer_add(writer, source,
			  &(struct record){ .time_ns = now_ns(), .totals = totals });
}

static int tick(bool with_rails)
{
	return add(DSU, now_us * 100) || add(MALI, busy_ns) || add(CLOCK, now_us * NS_PER_US) ||
	       (with_rails && add(RAILS, 2 * busy_ns / NS_PER_US));
}

static int play(uint64_t length_us, uint64_t percent)
{
	while (length_us) {
		const uint64_t step_us = MIN(length_us, US_PER_TICK - now_us % US_PER_TICK);

		now_us += step_us;
		length_us -= step_us;
		busy_ns += step_us * NS_PER_US * percent / 100;
		if (now_us % US_PER_TICK == 0 &&
		    tick(now_us / US_PER_TICK % TICKS_PER_RAIL_SAMPLE == 0))
			return -1;
	}
	return 0;
}

static int happen(const char *event)
{
	struct mark mark = { .time_ns = now_ns() };

	if (!strcmp(event, "frame"))
		return add(FRAMES, ++frames);
	if (strlen(event) < 2)
		return 0;
	mark.kind = *event == 'B' ? MARK_BEGIN : *event == 'E' ? MARK_END : MARK_INSTANT;
	text_copy(mark.text, sizeof(mark.text), event + 2);
	return writer_add_mark(writer, &mark);
}

int main(void)
{
	struct description description = {
		.origin = "generate-scene",
		.emulated = true,
		.dsu_beat = { DSU_DEFAULT_BEAT_BYTES, BEAT_GIVEN },
		.gpu = { .id = G78_ID, .core_mask = 1, .l2_slices = 1, .bus_bytes = 16 },
	};
	char line[2 * MARK_SIZE], *at;
	int err;

	describe(&description);
	writer = writer_open(STDOUT_FILENO, &description);
	err = !writer || tick(true) || add(FRAMES, 0);
	while (!err && fgets(line, sizeof(line), stdin)) {
		const uint64_t length_us = strtoull(line, &at, 10);

		line[strcspn(line, "\n")] = '\0';
		err = play(length_us, strtoull(at, &at, 10)) || happen(at + strspn(at, " "));
	}
	/* The counters end on a tick, and the rails with them. */
	if (!err)
		err = play(US_PER_TICK - now_us % US_PER_TICK, 0) ||
		      (now_us / US_PER_TICK % TICKS_PER_RAIL_SAMPLE &&
		       add(RAILS, 2 * busy_ns / NS_PER_US)) ||
		      writer_finish(writer);
	if (err)
		notice("%s", error_text());
	writer_free(writer);
	description_free(&description);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}

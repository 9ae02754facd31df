// SPDX-License-Identifier: GPL-2.0
/*
 * generate-session LENGTH >FILE: a long game at 120 Hz, labelled as emulated. Each frame comes up to
 * 200 us off its refresh, and every 52nd takes nine refreshes, which makes two hitches a second. From
 * 60 s on, the GPU is throttled for the first 2 s of every 5. Every 20 ms a DSU counts noise, and a
 * Mali-G715 its active cycles.
 */
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "capture/pmu_events.h"
#include "capture/writer.h"
#include "metrics/catalog.h"
#include "tools/benchmarks/generate.h"

#define REFRESH_HZ 120
#define MAX_JITTER_NS 200000
#define HITCH_EVERY 60
#define HITCH_REFRESHES 9
#define TICK_NS (20 * NS_PER_MS)
#define THROTTLE_FROM_NS (60 * NS_PER_S)
#define THROTTLE_EVERY_NS (5 * NS_PER_S)
#define THROTTLE_NS (2 * NS_PER_S)
/* In thousandths of a percent. */
#define THROTTLE 50000
#define MAX_STEP 1000000
#define FLUSH_TICKS 250

enum {
	DSU,
	MALI,
	SENSOR,
	FRAMES,
	SOURCES
};

static void describe(struct description *description)
{
	const struct definition *active = catalog_find("MaliGPUAnyQueueActiveCy", "G715");

	description_add_source(description, SOURCE_PMU, "arm_dsu_0", TICK_NS);
	description_add_source(description, SOURCE_MALI, "mali", TICK_NS);
	description_add_source(description, SOURCE_CONTEXT, "gpu_throttle", TICK_NS);
	description_add_source(description, SOURCE_FRAMES, "frames", NS_PER_S / REFRESH_HZ);
	for (const struct pmu_event *event = pmu_events; event->name; event++) {
		char label[LABEL_SIZE] = "";

		text_append(label, sizeof(label), "arm_dsu_0/%s/", event->name);
		add_counter(&description->sources[DSU], label, event->code);
	}
	add_counter(&description->sources[MALI], active->name, active->config);
	add_counter(&description->sources[SENSOR], "throttle_us", 0);
	add_counter(&description->sources[FRAMES], "frames", 0);
}

static int add_record(struct writer *writer, size_t source, uint64_t ns, const uint64_t *totals)
{
	return writer_add(writer, source,
			  &(struct record){ .time_ns = NS_PER_S + ns, .totals = totals });
}

static int write_frames(struct writer *writer, uint64_t until_ns)
{
	static uint64_t refresh, shown;

	for (; refresh * NS_PER_S / REFRESH_HZ <= until_ns; refresh++) {
		const uint64_t beat = refresh % HITCH_EVERY;

		/* The frame that is due in the middle of the half second is the late one. */
		if (beat > HITCH_EVERY / 2 && beat < HITCH_EVERY / 2 + HITCH_REFRESHES)
			continue;
		if (add_record(writer, FRAMES,
			       refresh * NS_PER_S / REFRESH_HZ + (uint64_t)random() % MAX_JITTER_NS,
			       &shown))
			return -1;
		shown++;
	}
	return 0;
}

static int write_session(struct writer *writer, uint32_t events, uint64_t length_ns)
{
	static uint64_t counts[MAX_COLUMNS];
	uint64_t throttled = 0;

	for (uint64_t ns = 0; ns <= length_ns; ns += TICK_NS) {
		if (add_record(writer, DSU, ns, counts) || add_record(writer, MALI, ns, counts) ||
		    add_record(writer, SENSOR, ns, &throttled) || write_frames(writer, ns) ||
		    (ns / TICK_NS % FLUSH_TICKS == 0 && writer_flush(writer)))
			return -1;
		for (uint32_t i = 0; i < events; i++)
			counts[i] += (uint64_t)random() % MAX_STEP;
		if (ns >= THROTTLE_FROM_NS && ns % THROTTLE_EVERY_NS < THROTTLE_NS)
			throttled += THROTTLE * (TICK_NS / NS_PER_US);
	}
	return writer_finish(writer);
}

int main(int argc, char **argv)
{
	struct description description = emulated_g715("generate-session");
	struct writer *writer = NULL;
	uint64_t length_ns;
	int err = parse_duration(argc > 1 ? argv[1] : "", true, &length_ns);

	describe(&description);
	if (!err) {
		writer = writer_open(STDOUT_FILENO, &description);
		err = writer ? write_session(writer, description.sources[DSU].columns, length_ns) :
			       -1;
	}
	if (err)
		notice("%s", error_text());
	writer_free(writer);
	description_free(&description);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The description says what a capture holds, and where it came from. A capture has sources, a
 * source has counters, and each counter takes one or more columns in that source's records.
 */
#ifndef CAPTURE_DESCRIPTION_H
#define CAPTURE_DESCRIPTION_H

#include "base/kernel_facts.h"
#include "capture/cpus.h"
#include "capture/sample.h"
#include "kmod/common/beat_width.h"

#define MAX_SOURCES 256
#define MAX_COLUMNS 8192
/* This limits all sources together, as a report keeps hundreds of windows with every column. */
#define MAX_CAPTURE_COLUMNS 16384
#define NAME_SIZE 48
#define LABEL_SIZE 96
#define FACT_SIZE 128

enum source_kind {
	SOURCE_PMU,
	SOURCE_MALI,
	/*
	 * It counts the cycles that the GPU's top-level clock offered, and the cores' if they
	 * differ.
	 */
	SOURCE_GPU_CLOCK,
	/* It counts one reading from sysfs, times the microseconds for which that held. */
	SOURCE_CONTEXT,
	/* It counts the load and the events of each of the CPU's cores; see core_events.h. */
	SOURCE_CORES,
	/* It has a record for each frame that an app showed, and some while it showed none. */
	SOURCE_FRAMES,
	/* It only counts its own records, to give a span to a recording with no hardware counters. */
	SOURCE_TICKS,
	/* It counts the microjoules of some power rails, a column each, at their chip's own times. */
	SOURCE_RAILS,
	/* A later release wrote it, and its samples are not read. */
	SOURCE_UNKNOWN,
	SOURCE_KINDS,
};

/*
 * What a reader needs to know about a kind of source.
 *
 * @name:        as a capture stores it
 * @is_hardware: it has hardware counters. These set a capture's span, and the other sources only
 *               accompany them.
 * @has_events:  its counters are PMU events, with perf's names as their labels
 * @stops_first: the recorder stops it before the other hardware
 * @is_level:    it holds readings of a level, such as a clock or a temperature, and no counts
 * @is_sensor:   it holds one such level, and has the name of the metric that shows it
 * @is_meter:    it holds running totals that come seldom and late; see metrics/step.h
 * @unread:      what GAP_UNSCHEDULED means for it, if it has no hardware counters to run out of
 */
struct source_traits {
	const char *name;
	bool is_hardware;
	bool has_events;
	bool stops_first;
	bool is_level;
	bool is_sensor;
	bool is_meter;
	const char *unread;
};

extern const struct source_traits source_traits[SOURCE_KINDS];

enum mali_block {
	BLOCK_FRONTEND,
	BLOCK_TILER,
	BLOCK_MEMORY,
	BLOCK_CORE,
	MALI_BLOCKS,
};

/*
 * The config of a Mali counter has its block above the low 8 bits, and its index in them. Its name
 * comes from the tables, not from its label.
 */
#define MALI_CONFIG(block, index) (((uint64_t)(block) << 8) | (index))
#define MALI_BLOCK(config) ((config) >> 8)
#define MALI_INDEX(config) ((config) % 256)
/*
 * Besides its counters, a Mali's source may have two counts of the top-level clock's cycles. The
 * first stands still while the GPU is powered down. The second grows only in samples in which the
 * GPU had power throughout.
 */
#define MALI_CYCLES MALI_CONFIG(255, 0)
#define MALI_POWERED_CYCLES MALI_CONFIG(255, 1)

/* The blocks' names, as the tables spell them. */
extern const char *const mali_block_names[MALI_BLOCKS];

/*
 * @label:     for a PMU, the event as perf writes it
 * @bytes:     what one count moved, as assumed when recording; or 0
 * @instances: its columns: 1 for a sum, or one for each core or slice
 * @column:    the first of them
 * @shift:     its value is its count times 2 to this power. The module is told; a capture is not.
 * @unlisted:  an imported counter table has no row for it, so its 0 was not measured
 * @is_named:  it is an event that the user gave to -e
 */
struct counter {
	char label[LABEL_SIZE];
	uint64_t config;
	uint64_t config1;
	uint64_t config2;
	uint32_t bytes;
	uint32_t instances;
	uint32_t column;
	uint8_t shift;
	bool unlisted;
	bool is_named;
};

/*
 * Counters that are read together, and so share their times and gaps.
 *
 * @interval_ns: nominal, or 0; rates never use it
 * @scaled_from: if not 0, the counts are an estimate from this share of the time
 * @from_log:    it was imported, so its gaps have a log's causes; a capture does not store this
 */
struct source {
	enum source_kind kind;
	char name[NAME_SIZE];
	uint64_t interval_ns;
	double scaled_from;
	size_t nr_counters;
	struct counter *counters;
	uint32_t columns;
	bool from_log;
};

static inline const struct source_traits *traits_of(const struct source *source)
{
	return &source_traits[source->kind];
}

static inline bool source_is_hardware(const struct source *source)
{
	return traits_of(source)->is_hardware;
}

/* Like gap_meaning(), but it also explains the gaps of logs, sensors and frames. */
const char *source_gap_meaning(const struct source *source, enum gap gap);

/* @id is the GPU_ID register, or 0 if there is no GPU. @l2_slice_bytes is 0 if not known. */
struct gpu_facts {
	uint64_t id;
	uint64_t core_mask;
	uint32_t l2_slices;
	uint32_t l2_slice_bytes;
	uint32_t bus_bytes;
	char driver[FACT_SIZE];
};

struct soctap_gpu_facts;

/* Gives what kbase says in the form that a capture keeps. The caller names the driver. */
struct gpu_facts gpu_facts_from_kbase(const struct soctap_gpu_facts *facts);

/*
 * What the device's DRAM is like. An imported log has none of this.
 *
 * @identifier:  what its memory PMUs have in their sysfs file of that name, or empty
 * @nr_pmus:     how many memory PMUs share the traffic
 * @clock_bytes: what the DRAM can move in a cycle of memory_clock, or 0 if that is not known
 */
struct dram_facts {
	char identifier[NAME_SIZE];
	uint32_t nr_pmus;
	uint32_t clock_bytes;
};

/* The regions that soctap run marks besides its kernel's. No kernel's name has a space. */
#define IDLE_REGION "idle baseline"
#define RESTORE_REGION "restoring only"
/* soctap stat marks each of its repeats with this region. */
#define RUN_REGION "stat run"

/*
 * What soctap run launched. In any other capture @per_region is 0.
 *
 * @cores:      the device's, or 0
 * @source_sum: a checksum of the source and its options
 * @launch_sum: one of the sizes and the arguments
 * @per_region: the launches in each region that has the kernel's name
 * @driver:     what the device's driver said of the kernel
 */
struct launch_facts {
	char kernel[FACT_SIZE];
	char device[FACT_SIZE];
	uint32_t cores;
	uint32_t source_sum;
	uint32_t launch_sum;
	uint32_t per_region;
	struct kernel_facts driver;
};

#define MAX_SCREEN_EDGE 65536

/* The app of --app. The screen's size is 0 if not known. */
struct app_facts {
	char package[FACT_SIZE];
	uint32_t screen_width;
	uint32_t screen_height;
};

/*
 * What decides whether a flight recorder's trigger may replace a file that it has saved. In any
 * other capture @serial is 0.
 *
 * @serial:        one more than the highest among the trigger's files then; a date may be wrong
 * @condition_sum: a checksum of the condition's text
 * @margin:        the most by which the condition held
 */
struct trigger_facts {
	uint64_t serial;
	uint32_t condition_sum;
	double margin;
};

/* An absence has one of these names, or that of a context metric, an event or a Mali's counter. */
#define ABSENT_DSU "dsu"
#define ABSENT_DRAM "dram"
#define ABSENT_GPU "gpu"
#define ABSENT_GPU_CLOCK "gpu_clock"
#define ABSENT_RAILS "power_rails"
#define MAX_ABSENCES 256
#define REASON_SIZE 512

/* Why something that a recording wanted is not in it. The metrics that need it give @reason. */
struct absence {
	char name[NAME_SIZE];
	char *reason;
};

/*
 * A text that is not known is empty.
 *
 * @origin:  "soctap record", "soctap run", or the kind of log that was imported
 * @dsu_beat: if it is stored as assumed, a reader goes by the counts instead where it can
 * @metrics: those named when recording, separated by commas, or NULL
 * @idle_interval_ns: the time between samples while the device was idle, or 0 if they never slow
 */
struct description {
	char origin[FACT_SIZE];
	char device[FACT_SIZE];
	char kernel[FACT_SIZE];
	bool emulated;
	struct beat_width dsu_beat;
	struct gpu_facts gpu;
	struct dram_facts dram;
	struct launch_facts launch;
	struct app_facts app;
	struct cpu_facts cpus;
	struct trigger_facts trigger;
	uint64_t idle_interval_ns;
	char *metrics;
	size_t nr_sources;
	struct source *sources;
	size_t nr_absences;
	struct absence *absences;
};

/* Both may reallocate, which invalidates earlier pointers. They fail past the limits above. */
struct source *description_add_source(struct description *description, enum source_kind kind,
				      const char *name, uint64_t interval_ns);
int source_add_counter(struct source *source, const struct counter *counter);
void source_remove_counter(struct source *source, size_t index);

/* The index of the first source of a kind, or -1. */
int description_find(const struct description *description, enum source_kind kind);
/* The index of the hardware source with the longest interval, or -1 if none has an interval. */
int description_slowest(const struct description *description);
/* The interval of that source, or 0. */
uint64_t description_interval_ns(const struct description *description);
/* The index of the source of a name, or -1. */
int description_find_named(const struct description *description, const char *name);
/* The counter that counts the same thing as @like, or NULL. */
const struct counter *source_find(const struct source *source, const struct counter *like);

/* The first reason for a name stands. It is made safe for a terminal, as reports print it. */
void description_add_absence(struct description *description, const char *name, const char *reason);
void description_add_absences_of(struct description *description, const struct description *other);
/* Why @name was not recorded, or NULL if the capture does not say. */
const char *description_absence(const struct description *description, const char *name);
/* What a message calls it, as in "recording without the GPU". */
const char *absence_title(const struct absence *absence);

#define ASSUMED_BEAT_WIDTH ((struct beat_width){ DSU_DEFAULT_BEAT_BYTES, BEAT_ASSUMED })

/* The width that the user gave, unless @given_bytes is 0; else the description's, or the default. */
struct beat_width description_beat_width(const struct description *description,
					 uint32_t given_bytes);
/* Says where a width comes from, as in "16 B a beat, as given". */
const char *beat_basis_meaning(enum beat_basis basis);
/* Whether any counter counts a DSU's beats, so that the width matters. */
bool description_has_beats(const struct description *description);

/* Whether run or stat marks such regions itself. No other mark, lost or not, begins or ends one. */
bool region_is_own(const struct description *description, const char *text);

void description_set_launch(struct description *description, const struct launch_facts *launch);
void description_remove_source(struct description *description, size_t index);
/* Makes a deep copy, to be freed with description_free(). */
struct description description_copy(const struct description *description);
void description_free(struct description *description);

/* Returns the description as JSON text, which the caller frees. */
char *description_encode(const struct description *description);
/* @description starts zeroed, and is to be freed even after a failure. */
int description_decode(struct description *description, const void *json, size_t size);

#endif

/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The sample model. A source gives records, which hold running totals, and a sample is the
 * difference between two records in a row. So a lost record costs detail, but no counts. Times are
 * on CLOCK_BOOTTIME, or for an imported log are counted from its start.
 */
#ifndef CAPTURE_SAMPLE_H
#define CAPTURE_SAMPLE_H

#include "base/macros.h"

/*
 * A gap is time in which a source did not count, and these are the reasons. The numbers are stored
 * in captures.
 */
enum gap {
	GAP_SUSPEND,
	GAP_HOTPLUG,
	GAP_UNSCHEDULED,
	GAP_RESET,
	GAP_GPU_ERROR,
	GAP_SATURATED,
	GAP_PROTECTED,
	GAP_UNSUPPORTED,
	GAP_KINDS,
};

/* A gap's name is one word, for programs. Its meaning is a clause, for people. */
const char *gap_name(enum gap gap);
const char *gap_meaning(enum gap gap);

/*
 * A source's running totals at one moment, as the writer stores them.
 *
 * @lost: records that are missing just before this one
 */
struct record {
	uint64_t time_ns;
	uint64_t lost;
	uint64_t gap_ns[GAP_KINDS];
	const uint64_t *totals;
};

/*
 * A GPU's clock offers cycles whether or not the GPU uses them: at 800 MHz, 800,000 in a
 * millisecond. These parts say what is known of the offered cycles, and each adds up over time.
 */
enum offered_part {
	/* The cycles, in the time for which the clock is known; and that time. */
	OFFERED_CYCLES,
	OFFERED_KNOWN_NS,
	/* Time in which the clock is not known, but the GPU did nothing. */
	OFFERED_IDLE_NS,
	/* Active cycles in the rest of the time. */
	OFFERED_UNKNOWN_ACTIVE,
	/* Active cycles beyond those that the clock was thought to offer. */
	OFFERED_EXCESS,
	/* The square of how far the cycles may be off, because the clock changed unseen. */
	OFFERED_DOUBT_SQUARED,
	OFFERED_PARTS,
};

/*
 * The difference between two records.
 *
 * @offered: zero, until metrics/offered.h fills it in for a sample of the GPU
 */
struct sample {
	uint64_t start_ns;
	uint64_t end_ns;
	uint64_t lost;
	uint64_t gap_ns[GAP_KINDS];
	uint64_t *counts;
	double offered[OFFERED_PARTS];
};

static inline uint64_t less_gaps_ns(uint64_t ns, const uint64_t gap_ns[GAP_KINDS])
{
	for (int gap = 0; gap < GAP_KINDS; gap++)
		ns -= MIN(gap_ns[gap], ns);
	return ns;
}

static inline uint64_t sample_counted_ns(const struct sample *sample)
{
	return less_gaps_ns(sample->end_ns - sample->start_ns, sample->gap_ns);
}

static inline bool sample_has_gap(const struct sample *sample)
{
	return sample_counted_ns(sample) < sample->end_ns - sample->start_ns;
}

/* A copy of the record that a source gave last. @time_ns is 0 before its first. */
struct last_record {
	uint64_t time_ns;
	uint64_t gap_ns[GAP_KINDS];
	uint64_t *totals;
};

/*
 * Makes @sample the difference between @last and @record, and then copies @record to @last. Both
 * must have room for @columns counts. Returns false for a source's first record, which makes no
 * sample.
 */
bool sample_since(struct sample *sample, struct last_record *last, const struct record *record,
		  uint32_t columns);

/*
 * A mark is a text with a time, which labels a moment of a recording. A MARK_BEGIN and the next
 * MARK_END with the same text enclose a region.
 */
enum mark_kind {
	MARK_INSTANT,
	MARK_BEGIN,
	MARK_END,
	MARK_KINDS,
};

#define MARK_SIZE 256

/* @text is any bytes but NUL. @lost counts the marks missing just before it. */
struct mark {
	uint64_t time_ns;
	uint64_t lost;
	enum mark_kind kind;
	char text[MARK_SIZE];
};

const char *mark_kind_name(enum mark_kind kind);

/* The most launches that one soctap run times, and so the most regions of one text. */
#define MAX_LAUNCHES 1000000

#endif

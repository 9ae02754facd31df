/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A tally is what one source counted in a stretch of time. A sample that straddles an edge is split
 * in proportion, in whole counts, so tallies add up exactly.
 */
#ifndef METRICS_TALLY_H
#define METRICS_TALLY_H

#include "metrics/histogram.h"
#include "metrics/pacing.h"
#include "metrics/step.h"

/*
 * The counts and @lengths, in seconds, are of the frames that ended in the tally's time. @jank_ns is
 * how much of that time lay within janks, wherever those ended, and @late_ns how much of it was
 * spent waiting for a hitch that was overdue.
 */
struct frame_tally {
	uint64_t janks;
	uint64_t big_janks;
	uint64_t hitches;
	uint64_t jank_ns;
	uint64_t late_ns;
	struct histogram lengths;
};

/*
 * Sharing a sample between two windows is a guess, as some of what each side gets was really
 * counted on the other. The blur is the expected amount of that, expressed as time, if counts are
 * equally likely at any moment.
 *
 * @cuts:         how many edges it is the sum of
 * @first_cut_ns, @last_cut_ns: the times of the tally's edges if they cut a sample, or else 0
 * @last_blur_ns: the blur of the last cut, which is taken back when the time after it is added
 */
struct blur {
	uint64_t sum_ns;
	uint64_t cuts;
	uint64_t first_cut_ns;
	uint64_t last_cut_ns;
	uint64_t last_blur_ns;
};

/*
 * @samples:    how many samples ended in the tally's time
 * @covered_ns: the time that its samples span, gaps included
 * @missing_ns: the rest of its time, for which the source has no sample
 */
struct tally {
	uint64_t samples;
	uint64_t lost;
	uint64_t covered_ns;
	uint64_t missing_ns;
	uint64_t gap_ns[GAP_KINDS];
	uint64_t *counts;
	struct blur blur;
	struct frame_tally frames;
	double offered[OFFERED_PARTS];
};

void tally_add(struct tally *sum, const struct tally *part, uint32_t columns);
/* Subtracting leaves the blur as it is. */
void tally_subtract(struct tally *rest, const struct tally *part, uint32_t columns);

void tally_add_sample(struct tally *tally, const struct sample *sample, uint32_t columns);
/*
 * Adds the part of @sample between two moments within it. The counts are shared by time, unless the
 * sample has a @step. What is rounded is the count up to each moment, so the counts between two
 * edges are the same wherever else the sample is cut.
 *
 * A sample's parts must come in order. @taken, with room for @columns, carries the counts so far
 * from one to the next, which saves dividing twice for each edge.
 */
void tally_add_part(struct tally *tally, const struct sample *sample, const struct step *step,
		    uint32_t columns, uint64_t start_ns, uint64_t end_ns, uint64_t *taken);
/*
 * Adds the time between two moments within @sample as a part of @frame, and counts the frame itself
 * if the sample ends there.
 */
void tally_add_frame(struct tally *tally, const struct judged_frame *frame,
		     const struct sample *sample, uint64_t start_ns, uint64_t end_ns);

uint64_t tally_counted_ns(const struct tally *tally);
/* The sum of a counter's instances. */
uint64_t tally_count(const struct tally *tally, const struct counter *counter);
/* Says why nothing was counted, by the longest of its gaps. */
const char *tally_why_empty(const struct tally *tally, const struct source *source);

#endif

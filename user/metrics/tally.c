// SPDX-License-Identifier: GPL-2.0
#include "base/units.h"
#include "metrics/tally.h"

static void add_all(uint64_t *restrict sums, const uint64_t *restrict parts, size_t count)
{
	for (size_t i = 0; i < count; i++)
		sums[i] += parts[i];
}

static void add_offered(double *sums, const double *parts, double factor)
{
	for (int i = 0; i < OFFERED_PARTS; i++)
		sums[i] += factor * parts[i];
}

static void add_blur(struct blur *sum, const struct blur *part, bool is_first)
{
	sum->sum_ns += part->sum_ns;
	sum->cuts += part->cuts;
	if (is_first) {
		sum->first_cut_ns = part->first_cut_ns;
	} else if (sum->last_cut_ns && sum->last_cut_ns == part->first_cut_ns) {
		sum->sum_ns -= MIN(2 * sum->last_blur_ns, sum->sum_ns);
		sum->cuts -= MIN(2, sum->cuts);
	}
	sum->last_cut_ns = part->last_cut_ns;
	sum->last_blur_ns = part->last_blur_ns;
}

void tally_add(struct tally *sum, const struct tally *part, uint32_t columns)
{
	add_blur(&sum->blur, &part->blur, !sum->covered_ns);
	sum->samples += part->samples;
	sum->lost += part->lost;
	sum->covered_ns += part->covered_ns;
	sum->missing_ns += part->missing_ns;
	add_all(sum->gap_ns, part->gap_ns, GAP_KINDS);
	add_all(sum->counts, part->counts, columns);
	add_offered(sum->offered, part->offered, 1);
	sum->frames.janks += part->frames.janks;
	sum->frames.big_janks += part->frames.big_janks;
	sum->frames.hitches += part->frames.hitches;
	sum->frames.jank_ns += part->frames.jank_ns;
	sum->frames.late_ns += part->frames.late_ns;
	histogram_merge(&sum->frames.lengths, &part->frames.lengths);
}

/* Rounding at the edges can give a part a count more than the whole had. */
static void subtract_all(uint64_t *rest, const uint64_t *parts, size_t count)
{
	for (size_t i = 0; i < count; i++)
		rest[i] -= MIN(parts[i], rest[i]);
}

void tally_subtract(struct tally *rest, const struct tally *part, uint32_t columns)
{
	subtract_all(&rest->covered_ns, &part->covered_ns, 1);
	subtract_all(&rest->missing_ns, &part->missing_ns, 1);
	subtract_all(rest->gap_ns, part->gap_ns, GAP_KINDS);
	subtract_all(rest->counts, part->counts, columns);
	add_offered(rest->offered, part->offered, -1);
	subtract_all(&rest->frames.janks, &part->frames.janks, 1);
	subtract_all(&rest->frames.big_janks, &part->frames.big_janks, 1);
	subtract_all(&rest->frames.hitches, &part->frames.hitches, 1);
	subtract_all(&rest->frames.jank_ns, &part->frames.jank_ns, 1);
	subtract_all(&rest->frames.late_ns, &part->frames.late_ns, 1);
	histogram_subtract(&rest->frames.lengths, &part->frames.lengths);
}

uint64_t tally_counted_ns(const struct tally *tally)
{
	return less_gaps_ns(tally->covered_ns, tally->gap_ns);
}

uint64_t tally_count(const struct tally *tally, const struct counter *counter)
{
	uint64_t sum = 0;

	for (uint32_t i = 0; i < counter->instances; i++)
		sum += tally->counts[counter->column + i];
	return sum;
}

const char *tally_why_empty(const struct tally *tally, const struct source *source)
{
	enum gap longest = 0;

	if (!tally->covered_ns)
		return "no sample covers this time";
	for (int gap = 1; gap < GAP_KINDS; gap++) {
		if (tally->gap_ns[gap] > tally->gap_ns[longest])
			longest = gap;
	}
	return source_gap_meaning(source, longest);
}

/* The fraction @part / @whole of @amount, to the nearest whole number. */
static uint64_t share_of(uint64_t amount, uint64_t part, uint64_t whole)
{
	return amount ? (uint64_t)(((__uint128_t)amount * part + whole / 2) / whole) : 0;
}

static bool are_all_zero(const uint64_t *counts, uint32_t columns)
{
	for (uint32_t i = 0; i < columns; i++) {
		if (counts[i])
			return false;
	}
	return true;
}

/*
 * What lies before a moment in a sample. It follows from the whole sample and that moment alone.
 *
 * @part, @whole: the fraction of the counts
 * @blur_ns:      the blur of an edge at that moment
 */
struct cut {
	uint64_t gap_ns[GAP_KINDS];
	uint64_t part, whole;
	uint64_t blur_ns;
};

static struct cut cut_at(const struct sample *sample, const struct step *step, uint32_t columns,
			 uint64_t at_ns)
{
	const uint64_t length_ns = sample->end_ns - sample->start_ns;
	const uint64_t before_ns = at_ns - sample->start_ns;
	uint64_t counted_before_ns = before_ns, counted_ns = length_ns;
	struct cut cut = { .whole = MAX(sample_counted_ns(sample), 1U) };

	if (!before_ns)
		return cut;
	/* Each gap takes its share of what the others left, so that rounding loses no time. */
	for (int gap = 0; gap < GAP_KINDS; gap++) {
		cut.gap_ns[gap] = share_of(sample->gap_ns[gap], counted_before_ns, counted_ns);
		counted_before_ns -= cut.gap_ns[gap];
		counted_ns -= sample->gap_ns[gap];
	}
	if (before_ns == length_ns)
		cut.part = cut.whole;
	else if (step->at_ns) /* A sample with a step has no gap. */
		cut.part = MIN((uint64_t)(step_share(step, sample, at_ns) * (double)length_ns),
			       length_ns);
	else
		cut.part = counted_before_ns;
	/* Gaps hold no counts to blur, and nor do the samples of an idle GPU. */
	if (!are_all_zero(sample->counts, columns))
		cut.blur_ns = (uint64_t)((__uint128_t)before_ns * (counted_ns - counted_before_ns) /
					 length_ns);
	return cut;
}

void tally_add_part(struct tally *tally, const struct sample *sample, const struct step *step,
		    uint32_t columns, uint64_t start_ns, uint64_t end_ns, uint64_t *taken)
{
	const struct cut from = cut_at(sample, step, columns, start_ns);
	const struct cut to = cut_at(sample, step, columns, end_ns);

	tally->covered_ns += end_ns - start_ns;
	for (int gap = 0; gap < GAP_KINDS; gap++)
		tally->gap_ns[gap] += to.gap_ns[gap] - from.gap_ns[gap];
	if (start_ns == sample->start_ns)
		memset(taken, 0, columns * sizeof(*taken));
	for (uint32_t i = 0; i < columns; i++) {
		const uint64_t until_end = to.part == to.whole ?
						   sample->counts[i] :
						   share_of(sample->counts[i], to.part, to.whole);

		tally->counts[i] += until_end - taken[i];
		taken[i] = until_end;
	}
	add_offered(tally->offered, sample->offered,
		    (double)(to.part - from.part) / (double)to.whole);

	tally->blur.sum_ns += from.blur_ns + to.blur_ns;
	if (start_ns > sample->start_ns) {
		tally->blur.first_cut_ns = start_ns;
		tally->blur.cuts++;
	}
	if (end_ns < sample->end_ns) {
		tally->blur.last_cut_ns = end_ns;
		tally->blur.last_blur_ns = to.blur_ns;
		tally->blur.cuts++;
	} else {
		tally->samples++;
		tally->lost += sample->lost;
	}
}

void tally_add_sample(struct tally *tally, const struct sample *sample, uint32_t columns)
{
	tally->samples++;
	tally->lost += sample->lost;
	tally->covered_ns += sample->end_ns - sample->start_ns;
	add_all(tally->gap_ns, sample->gap_ns, GAP_KINDS);
	add_all(tally->counts, sample->counts, columns);
	add_offered(tally->offered, sample->offered, 1);
}

/*
 * A frame is late at its end. In a live view its earlier samples have gone before that is known, so
 * its last sample's first part takes their lateness too.
 */
static uint64_t late_part_ns(const struct judged_frame *frame, const struct sample *sample,
			     uint64_t start_ns, uint64_t end_ns)
{
	const uint64_t late_ns = start_ns > sample->start_ns ?
					 MIN(frame->late_ns, sample->end_ns - start_ns) :
					 frame->late_ns;

	return late_ns - MIN(late_ns, sample->end_ns - end_ns);
}

void tally_add_frame(struct tally *tally, const struct judged_frame *frame,
		     const struct sample *sample, uint64_t start_ns, uint64_t end_ns)
{
	if (frame->pace != PACE_STEADY)
		tally->frames.jank_ns += end_ns - start_ns;
	if (!frame->length_ns)
		return;
	tally->frames.late_ns += late_part_ns(frame, sample, start_ns, end_ns);
	if (end_ns < sample->end_ns)
		return;
	tally->frames.janks += frame->pace != PACE_STEADY;
	tally->frames.big_janks += frame->pace == PACE_BIG_JANK;
	tally->frames.hitches += frame->lateness == LATE_HITCH;
	histogram_add(&tally->frames.lengths, seconds(frame->length_ns));
}

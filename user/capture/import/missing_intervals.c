// SPDX-License-Identifier: GPL-2.0
/*
 * A block gives only the time at which it ends, and its step is the time since the block before. A
 * long step has two explanations. Either intervals were deleted and the block counts only the last
 * one, or the tool was late and the block counts the whole step. A run time tells which. Where the
 * log has none, the size of the counts decides.
 */
#include <math.h>
#include <stdlib.h>

#include "base/units.h"
#include "capture/import/missing.h"

/* The interval is found from this many blocks at the head of a log. */
#define MAX_LENGTHS 4096
/* A step is long from this many intervals on. One deleted interval makes it 2, less any jitter. */
#define LONG_STEP 1.75
/* A busy machine delays a reading by up to two scheduler ticks, moving counts between blocks. */
#define READ_JITTER_NS (8 * NS_PER_MS)
/* A count may pass the range of its event's other counts by this factor. */
#define RANGE_SLACK 1.25
#define NEAR_MEAN 0.05

struct block_lengths {
	size_t left;
	size_t count;
	uint64_t ns[MAX_LENGTHS];
};

/* The range of an event's size_of() over the blocks of the usual length. */
struct size_range {
	double blocks;
	double sum;
	double least;
	double most;
};

/*
 * @ahead_ns: by how much the run times so far exceed their steps, because a block was read late
 * @gaps:     how many gaps were found between blocks
 * @line:     the line of the block after the first gap
 */
struct gap_search {
	struct block_store *store;
	struct size_range ranges[MAX_SOURCES];
	uint64_t ahead_ns;
	size_t gaps;
	size_t line;
};

static uint64_t step_ns(const struct log_block *block)
{
	return block->end_ns - block->start_ns;
}

/* The last block is left out, because perf ends it whenever the command ends. */
static int note_length(struct log_block *block, void *context)
{
	struct block_lengths *lengths = context;

	if (--lengths->left && lengths->count < MAX_LENGTHS)
		lengths->ns[lengths->count++] =
			block->run_ns && block->run_ns < step_ns(block) * 2 / 3 ? block->run_ns :
										  step_ns(block);
	return 0;
}

int find_interval(struct block_store *store)
{
	struct block_lengths lengths = { .left = store->nr_blocks };
	uint64_t quartile_ns;

	if (store_read(store, note_length, &lengths))
		return -1;
	if (!lengths.count)
		return 0;
	/* Deletions and delays make steps longer, so the median is taken of the shorter ones. */
	qsort(lengths.ns, lengths.count, sizeof(*lengths.ns), compare_u64);
	quartile_ns = lengths.ns[(lengths.count - 1) / 4];
	while (lengths.ns[lengths.count - 1] > quartile_ns * 3 / 2)
		lengths.count--;
	store->interval_ns = lengths.ns[lengths.count / 2];
	return 0;
}

static double step_in_intervals(const struct block_store *store, const struct log_block *block)
{
	return store->interval_ns ? (double)step_ns(block) / (double)store->interval_ns : 1;
}

/* A run time grows with a block's length as a count does, but varies less, so it is preferred. */
static double size_of(const struct row_sum *sum)
{
	return sum->run_seconds ? sum->run_seconds * 1e9 : (double)sum->count;
}

static int learn_ranges(struct log_block *block, void *context)
{
	struct gap_search *search = context;
	const double intervals = step_in_intervals(search->store, block);

	for (size_t i = 0; fabs(intervals - 1) < 0.5 && i < block->nr_sums; i++) {
		const double size = size_of(&block->sums[i]) / intervals;
		struct size_range *range = &search->ranges[i];

		if (block->sums[i].state != ROW_COUNTED)
			continue;
		range->least = range->blocks ? fmin(range->least, size) : size;
		range->most = fmax(range->most, size);
		range->sum += size;
		range->blocks++;
	}
	return 0;
}

/*
 * Scores how well @size fits, from 0 to 2. One late reading widens a range a lot, so a size near
 * the mean scores higher than one that is merely in range.
 */
static int fit_score(const struct size_range *range, double size)
{
	const double mean = range->sum / range->blocks;

	if (fabs(size - mean) < NEAR_MEAN * mean)
		return 2;
	return size >= range->least / RANGE_SLACK && size <= range->most * RANGE_SLACK;
}

/*
 * The result is above 0 if the sizes fit one interval better than the whole step, below 0 if worse.
 */
static int votes_for_one_interval(const struct gap_search *search, const struct log_block *block)
{
	const double intervals = step_in_intervals(search->store, block);
	int votes = 0;

	for (size_t i = 0; i < block->nr_sums; i++) {
		const struct size_range *range = &search->ranges[i];
		const double size = size_of(&block->sums[i]);

		if (range->blocks && size)
			votes += fit_score(range, size) - fit_score(range, size / intervals);
	}
	return votes;
}

/* Returns how much of its step a block counts, or 0 if that cannot be told. */
static uint64_t length_by_sizes(const struct gap_search *search, const struct log_block *block)
{
	const struct block_store *store = search->store;
	const double intervals = step_in_intervals(store, block);
	int votes;

	if (intervals < LONG_STEP || step_ns(block) < store->interval_ns + READ_JITTER_NS)
		return step_ns(block);
	votes = votes_for_one_interval(search, block);
	if (votes < 0)
		return step_ns(block);
	/* The last interval may be of any length: it is what the deleted ones leave of the step. */
	if (block->end_ns == store->end_ns)
		return votes ? step_ns(block) -
				       (uint64_t)llround(intervals - 1) * store->interval_ns :
			       0;
	if (votes)
		return store->interval_ns;
	/* Deleted intervals leave a whole multiple of their length, and a delay seldom does. */
	return fabs(intervals - round(intervals)) < 0.05 + 0.02 * intervals ? store->interval_ns :
									      step_ns(block);
}

static uint64_t length_by_run_time(struct gap_search *search, const struct log_block *block)
{
	const uint64_t interval_ns = search->store->interval_ns;
	const uint64_t slack_ns = search->ahead_ns +
				  (interval_ns ? interval_ns : block->run_ns) / 2;

	search->ahead_ns += block->run_ns;
	search->ahead_ns -= MIN(search->ahead_ns, step_ns(block));
	return block->run_ns + slack_ns < step_ns(block) ? block->run_ns : step_ns(block);
}

static int find_start(struct log_block *block, void *context)
{
	struct gap_search *search = context;
	const uint64_t length_ns = block->run_ns ? length_by_run_time(search, block) :
						   length_by_sizes(search, block);

	if (length_ns == step_ns(block))
		return 0;
	search->store->missing_ns += step_ns(block) - length_ns;
	if (!block->start_ns)
		search->store->start_ns = block->end_ns - length_ns;
	else if (!search->gaps++)
		search->line = block->line;
	if (length_ns)
		block->start_ns = block->end_ns - length_ns;
	else
		log_warning(search->store->log,
			    "it does not show when the interval at line %zu began; leaving it out",
			    block->line);
	for (size_t i = 0; i < block->nr_sums; i++) {
		block->sums[i].start_ns = block->start_ns;
		if (!length_ns)
			block->sums[i].state = ROW_ABSENT;
	}
	return 0;
}

int find_missing_intervals(struct block_store *store)
{
	struct gap_search search = { .store = store };

	if (store_read(store, learn_ranges, &search) || store_edit(store, find_start, &search))
		return -1;
	if (store->start_ns)
		log_warning(store->log, "its first intervals are missing; starting at %s",
			    duration(store->start_ns).text);
	if (search.gaps)
		log_warning(store->log,
			    "intervals are missing before line %zu%s; leaving a gap of %s",
			    search.line, search.gaps > 1 ? " and later" : "",
			    duration(store->missing_ns - store->start_ns).text);
	return 0;
}

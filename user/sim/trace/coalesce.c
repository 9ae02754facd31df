// SPDX-License-Identifier: GPL-2.0
/*
 * This code runs for the accesses of every traced warp, so it allocates nothing and sorts nothing.
 * coalesce() collects lines in a small table, in the order in which the lanes reach them.
 * find_conflicts() keeps a linked list of the different words in each bank.
 */
#include <string.h>

#include "sim/trace/coalesce.h"

#define MAX_LINE_WORDS 32

/* The arrays have @count items, one for each line. @last indexes the one that was used last. */
struct lines {
	uint64_t line[MAX_TOUCHES], highest;
	uint16_t sectors[MAX_TOUCHES], bytes[MAX_TOUCHES], checksum[MAX_TOUCHES];
	uint64_t seen[4]; /* a Bloom filter of the lines, which spares most searches */
	unsigned int count, last;
};

/* Returns the index of @line in the table. A new line starts with no sectors and no bytes. */
static unsigned int find_or_add_line(struct lines *lines, uint64_t line)
{
	unsigned int hash = (line * UINT64_C(0x9e3779b97f4a7c15)) >> 56, at = lines->count;

	if (lines->count && lines->line[lines->last] == line)
		return lines->last;
	/* A line above the highest, or whose bit among the 256 of @seen is clear, must be new. */
	if (line <= lines->highest && ((lines->seen[hash / 64] >> (hash % 64)) & 1)) {
		for (at = 0; at < lines->count && lines->line[at] != line;)
			at++;
	}
	if (at == lines->count) {
		lines->line[lines->count++] = line;
		lines->sectors[at] = 0;
		lines->bytes[at] = 0;
		lines->checksum[at] = 0;
		lines->seen[hash / 64] |= UINT64_C(1) << (hash % 64);
		lines->highest = MAX(lines->highest, line);
	}
	lines->last = at;
	return at;
}

unsigned int coalesce(const struct profile *gpu, const uint64_t *addresses, unsigned int count,
		      unsigned int bytes, struct touch *touches)
{
	const int line_shift = __builtin_ctz(gpu->line_bytes),
		  sector_shift = __builtin_ctz(gpu->sector_bytes);
	struct lines lines;

	lines.count = 0;
	lines.highest = 0;
	memset(lines.seen, 0, sizeof(lines.seen));
	for (unsigned int i = 0; i < count; i++) {
		if (i && addresses[i] == addresses[i - 1])
			continue;
		for (uint64_t address = addresses[i], left = bytes; left;) {
			unsigned int at = find_or_add_line(&lines, address >> line_shift);
			unsigned int within = address & (gpu->line_bytes - 1);
			unsigned int here = MIN(left, gpu->line_bytes - within);

			/*
			 * A lane moves at most 16 bytes and a sector has at least 16, so no sector
			 * lies between the first and the last.
			 */
			lines.sectors[at] |= (1 << (within >> sector_shift)) |
					     (1 << ((within + here - 1) >> sector_shift));
			lines.bytes[at] += here;
			lines.checksum[at] += within / WORD_BYTES + 1;
			address += here;
			left -= here;
		}
	}
	/* A touch is partial if the lanes' bytes add up to less than its sectors hold. */
	for (unsigned int at = 0; at < lines.count; at++)
		touches[at] = (struct touch){ .line = lines.line[at],
					      .sectors = lines.sectors[at],
					      .detail = lines.checksum[at],
					      .partial = lines.bytes[at] <
							 (count_sectors(lines.sectors[at])
							  << sector_shift) };
	return lines.count;
}

void count_passes(const struct profile *gpu, const uint64_t *addresses, unsigned int count,
		  struct touch *touches, unsigned int touch_count)
{
	for (struct touch *touch = touches; touch < touches + touch_count; touch++) {
		uint8_t at_word[MAX_LINE_WORDS] = { 0 }, in_sector[MAX_LINE_WORDS] = { 0 };

		touch->detail = 0;
		for (unsigned int i = 0; i < count; i++) {
			uint64_t within = addresses[i] - (uint64_t)touch->line * gpu->line_bytes;

			if (within < gpu->line_bytes &&
			    ++at_word[within / WORD_BYTES] >
				    in_sector[within / gpu->sector_bytes]) {
				in_sector[within / gpu->sector_bytes]++;
				touch->detail++;
			}
		}
	}
}

struct conflicts find_conflicts(unsigned int banks, const uint64_t *addresses, unsigned int count)
{
	/*
	 * Each bank has a list of its different words, and a word is represented by the first lane
	 * that named it. A link, such as @known, is that lane's index plus 1, so that 0 ends a
	 * list.
	 *
	 * By bank: @first is the head of its list, and @words and @lanes count what falls in it. By
	 * lane: @next is the link to the next word.
	 */
	uint8_t first[MAX_WARP_WIDTH] = { 0 }, words[MAX_WARP_WIDTH] = { 0 },
		lanes[MAX_WARP_WIDTH] = { 0 };
	uint8_t next[MAX_WARP_WIDTH];
	struct conflicts most = { 0 };

	for (unsigned int i = 0; i < count; i++) {
		uint64_t word = addresses[i] / WORD_BYTES;
		unsigned int bank = word & (banks - 1), known = first[bank];

		while (known && addresses[known - 1] / WORD_BYTES != word)
			known = next[known - 1];
		if (!known) {
			next[i] = first[bank];
			first[bank] = i + 1;
			most.distinct++;
			most.words = MAX(most.words, ++words[bank]);
		}
		most.lanes = MAX(most.lanes, ++lanes[bank]);
	}
	return most;
}

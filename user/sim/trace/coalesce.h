/* SPDX-License-Identifier: GPL-2.0 */
/* How the addresses of a warp's lanes combine into cache lines, and how they conflict in banks. */
#ifndef SIM_TRACE_COALESCE_H
#define SIM_TRACE_COALESCE_H

#include "sim/trace/trace.h"

/* An access has no more touches than this: each lane's 4 words or texels, on 2 lines each. */
#define MAX_TOUCHES (8 * MAX_WARP_WIDTH)

/*
 * Each of the @count @addresses begins @bytes, at most 16. Writes a touch for each line that has
 * any of those bytes to @touches, which has room for MAX_TOUCHES. Returns how many it wrote.
 */
unsigned int coalesce(const struct profile *gpu, const uint64_t *addresses, unsigned int count,
		      unsigned int bytes, struct touch *touches);

/* Gives each of an atomic's @touches its passes: for each sector, the most @addresses at one word. */
void count_passes(const struct profile *gpu, const uint64_t *addresses, unsigned int count,
		  struct touch *touches, unsigned int touch_count);

struct conflicts {
	unsigned int distinct; /* how many different words the addresses begin in */
	unsigned int words; /* the most different words that fall in one bank */
	unsigned int lanes; /* the most lanes that fall in one bank */
};

/* Successive words lie in successive banks. @banks is a power of two, up to MAX_WARP_WIDTH. */
struct conflicts find_conflicts(unsigned int banks, const uint64_t *addresses, unsigned int count);

#endif

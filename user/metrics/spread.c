// SPDX-License-Identifier: GPL-2.0
/*
 * A histogram on the top 16 bits of a float, which makes 128 buckets an octave.
 * Only the few pages that values fall in are ever touched.
 */
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "metrics/spread.h"

#define BUCKETS 65536
#define SIGN_BIT 0x80000000U

struct bucket {
	uint64_t count;
	double largest;
};

static uint32_t bucket_of(double value)
{
	float narrow = (float)value;
	uint32_t bits;

	memcpy(&bits, &narrow, sizeof(bits));
	/* This makes the bits of floats sort as the floats do. */
	return (bits & SIGN_BIT ? ~bits : bits | SIGN_BIT) >> 16;
}

void spread_add(struct spread *spread, double value)
{
	uint32_t index = bucket_of(value);
	struct bucket *bucket;

	if (!spread->count++) {
		spread->buckets = xcalloc(BUCKETS, sizeof(*bucket));
		spread->lowest = index;
	}
	spread->lowest = MIN(spread->lowest, index);
	spread->highest = MAX(spread->highest, index);
	bucket = &spread->buckets[index];
	if (!bucket->count++ || value > bucket->largest)
		bucket->largest = value;
}

double spread_percentile(const struct spread *spread, unsigned int percent)
{
	uint64_t rank = howmany(spread->count * percent, 100), seen = 0;
	uint32_t index = spread->lowest;

	while (index < spread->highest) {
		seen += spread->buckets[index].count;
		if (seen >= rank)
			break;
		index++;
	}
	return spread->buckets[index].largest;
}

void spread_free(struct spread *spread)
{
	free(spread->buckets);
}

// SPDX-License-Identifier: GPL-2.0
/*
 * A histogram on the top 16 bits of a float, which makes 128 buckets an octave.
 * Only those that values fall in exist, in rising order.
 */
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "metrics/histogram.h"

#define SIGN_BIT 0x80000000U

struct bucket {
	uint32_t key;
	uint64_t count;
	double largest;
};

static uint32_t key_of(double value)
{
	float narrow = (float)value;
	uint32_t bits;

	memcpy(&bits, &narrow, sizeof(bits));
	/* This makes the bits of floats sort as the floats do. */
	return (bits & SIGN_BIT ? ~bits : bits | SIGN_BIT) >> 16;
}

/* The bucket that @value falls in, which is made if need be. */
static struct bucket *bucket_of(struct histogram *histogram, double value)
{
	const uint32_t key = key_of(value);
	size_t low = 0, high = histogram->nr_buckets;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (histogram->buckets[middle].key == key)
			return &histogram->buckets[middle];
		if (histogram->buckets[middle].key < key)
			low = middle + 1;
		else
			high = middle;
	}
	histogram->buckets = array_grow(histogram->buckets, histogram->nr_buckets,
					sizeof(struct bucket));
	memmove(histogram->buckets + low + 1, histogram->buckets + low,
		(histogram->nr_buckets++ - low) * sizeof(struct bucket));
	histogram->buckets[low] = (struct bucket){ .key = key, .largest = value };
	return &histogram->buckets[low];
}

static void add_many(struct histogram *histogram, double value, uint64_t count)
{
	struct bucket *bucket = bucket_of(histogram, value);

	bucket->largest = MAX(bucket->largest, value);
	bucket->count += count;
	histogram->count += count;
}

void histogram_add(struct histogram *histogram, double value)
{
	add_many(histogram, value, 1);
}

void histogram_merge(struct histogram *sum, const struct histogram *part)
{
	for (size_t i = 0; i < part->nr_buckets; i++)
		add_many(sum, part->buckets[i].largest, part->buckets[i].count);
}

void histogram_subtract(struct histogram *rest, const struct histogram *part)
{
	for (size_t i = 0; i < part->nr_buckets; i++) {
		struct bucket *bucket = bucket_of(rest, part->buckets[i].largest);
		const uint64_t count = MIN(bucket->count, part->buckets[i].count);

		bucket->count -= count;
		rest->count -= count;
	}
}

double histogram_percentile(const struct histogram *histogram, unsigned int percent)
{
	const uint64_t rank = howmany(histogram->count * percent, 100);
	const struct bucket *bucket = histogram->buckets;

	for (uint64_t seen = bucket->count; seen < rank; seen += bucket->count)
		bucket++;
	return bucket->largest;
}

double histogram_top_mean(const struct histogram *histogram, unsigned int percent)
{
	const uint64_t wanted = howmany(histogram->count * percent, 100);
	size_t index = histogram->nr_buckets;
	double sum = 0;

	for (uint64_t left = wanted; left;) {
		const struct bucket *bucket = &histogram->buckets[--index];
		const uint64_t count = MIN(bucket->count, left);

		sum += bucket->largest * (double)count;
		left -= count;
	}
	return sum / (double)wanted;
}

void histogram_free(struct histogram *histogram)
{
	free(histogram->buckets);
}

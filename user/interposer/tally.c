// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>

#include "interposer/driver.h"
#include "interposer/hash.h"
#include "interposer/tally.h"

/* Gives the tally with @key. If there is none, it enters @added, which may be NULL, and gives that. */
static struct tally *look_up(struct tally_table *table, uint64_t key, struct tally *added)
{
	for (size_t i = 0; i < TALLY_INDEX_SIZE; i++) {
		atomic_uint *place = &table->index[(key + i) % TALLY_INDEX_SIZE];
		unsigned int number = *place;

		if (!number &&
		    (!added ||
		     atomic_compare_exchange_strong(place, &number,
						    (unsigned int)(added - table->tallies))))
			return added;
		if (number < MAX_TALLIES && table->tallies[number].key == key)
			return &table->tallies[number];
	}
	return NULL;
}

/* If two threads take one for the same key, the loser's is never entered and keeps a count of 0. */
static struct tally *take_unused(struct tally_table *table)
{
	const unsigned int number = table->used < MAX_TALLIES ? table->used++ : MAX_TALLIES;

	return number < MAX_TALLIES ? &table->tallies[number] : NULL;
}

struct tally *tally_of_rest(struct tally_table *table, const struct kernel *kernel,
			    cl_device_id device)
{
	char name[2 * RUNNER_NAME_SIZE] = "";
	struct tally *tally;
	uint64_t key;

	cl.GetDeviceInfo(device, CL_DEVICE_NAME, sizeof(name) - 1, name, NULL);
	key = hash_text(hash_text(0, name), kernel->name);
	tally = look_up(table, key, NULL);
	if (tally)
		return tally;
	tally = take_unused(table);
	if (!tally)
		return table->tallies;
	tally->key = key;
	tally->kind = TALLY_REST_OF_KERNEL;
	tally->has_source = kernel->program.has_source;
	snprintf(tally->kernel, sizeof(tally->kernel), "%s", kernel->name);
	memcpy(tally->device, name, sizeof(tally->device) - 1);
	(void)QUERY(cl.GetDeviceInfo, tally->cores, device, CL_DEVICE_MAX_COMPUTE_UNITS);
	return look_up(table, key, tally) ?: table->tallies;
}

bool tally_has_room(const struct tally_table *table, const struct tally *rest, bool repeats)
{
	return rest->kind == TALLY_REST_OF_KERNEL &&
	       rest->distinct < (repeats ? MAX_REPEATED_OF_KERNEL : MAX_DISTINCT_OF_KERNEL) &&
	       table->distinct < (repeats ? MAX_REPEATED : MAX_DISTINCT);
}

struct tally *tally_of_launch(struct tally_table *table, struct tally *rest, bool repeats,
			      uint64_t hash, const struct kernel *kernel,
			      const struct runner_launch *range)
{
	const uint64_t key = hash_word(rest->key, hash);
	struct tally *tally = look_up(table, key, NULL);

	if (tally)
		return tally;
	tally = tally_has_room(table, rest, repeats) ? take_unused(table) : NULL;
	if (!tally)
		return rest;
	tally->key = key;
	tally->kind = TALLY_LAUNCH;
	tally->has_source = kernel->program.has_source;
	tally->cores = rest->cores;
	tally->range = *range;
	memcpy(tally->kernel, rest->kernel, sizeof(tally->kernel));
	memcpy(tally->device, rest->device, sizeof(tally->device));
	return look_up(table, key, tally) ?: rest;
}

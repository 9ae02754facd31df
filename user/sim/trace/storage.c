// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel's memory. No buffer is allocated: a read computes its bytes from the manifest's
 * description. What the group writes is kept in small chunks that hide those, and is dropped before
 * the next group. Between the two lies what earlier groups wrote, if the launch has a history.
 */
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "sim/trace/tracer.h"
#include "workload/memory.h"

#define CHUNK_BYTES 64
/* A work-item's number goes at this bit of an address: above any offset, and below the region. */
#define ITEM_SHIFT 24

/* Returns up to 8 bytes as they were before the launch. A byte that is in no region is 0. */
static uint64_t initial(const struct kernel *kernel, uint64_t address, unsigned int bytes)
{
	const struct mem_region *region = region_at(kernel, address);
	uint64_t number = 0;

	if (region->argument)
		return memory_initial(kernel->manifest, region->argument->memory,
				      region_offset(address), bytes);
	if (region->initial && region_offset(address) < region->bytes)
		memcpy(&number, region->initial + region_offset(address),
		       MIN(region->bytes - region_offset(address), bytes));
	return number;
}

/* Returns the aligned word at @address as the groups before number @group left it. */
static uint32_t word_before(const struct tracer *tracer, uint64_t address, uint64_t group)
{
	uint32_t word;

	return history_covers(tracer->options->history, address) &&
			       history_read(tracer->options->history, address, group, &word) ?
		       word :
		       (uint32_t)initial(tracer->kernel, address, WORD_BYTES);
}

/* Returns up to 8 bytes as the group finds them. One that makes the history sees its own writes. */
static uint64_t found(const struct tracer *tracer, uint64_t address, unsigned int bytes)
{
	const uint64_t group = tracer->trace->index + tracer->options->makes_history;
	const unsigned int within = address % WORD_BYTES;
	uint32_t words[3] = { 0 };
	uint64_t number = 0;

	if (!history_covers(tracer->options->history, address))
		return initial(tracer->kernel, address, bytes);
	for (unsigned int i = 0; i < howmany(within + bytes, WORD_BYTES); i++)
		words[i] = word_before(tracer, address - within + (uint64_t)i * WORD_BYTES, group);
	memcpy(&number, (uint8_t *)words + within, bytes);
	return number;
}

static void write_history(const struct tracer *tracer, uint64_t address, unsigned int bytes,
			  uint64_t number)
{
	const unsigned int within = address % WORD_BYTES, here = MIN(bytes, WORD_BYTES - within);
	uint32_t word = here < WORD_BYTES ? (uint32_t)found(tracer, address - within, WORD_BYTES) :
					    0;

	memcpy((uint8_t *)&word + within, &number, here);
	history_write(tracer->options->history, address - within, tracer->trace->index, word);
	if (here < bytes && history_covers(tracer->options->history, address + here))
		write_history(tracer, address + here, bytes - here, number >> 8 * here);
}

static uint64_t chunk_key(const struct mem_region *region, uint64_t address, unsigned int item)
{
	return (address + (region->space == SPACE_PRIVATE ? (uint64_t)item << ITEM_SHIFT : 0)) /
	       CHUNK_BYTES;
}

uint64_t storage_read(const struct tracer *tracer, uint64_t address, unsigned int item,
		      unsigned int bytes)
{
	const struct mem_region *region = region_at(tracer->kernel, address);
	const uint8_t *chunk = NULL;
	uint64_t number = 0;

	if (address % CHUNK_BYTES + bytes > CHUNK_BYTES)
		return storage_read(tracer, address, item, 1) |
		       storage_read(tracer, address + 1, item, bytes - 1) << 8;
	if (!region->read_only)
		chunk = (const uint8_t *)map_get(&tracer->written,
						 chunk_key(region, address, item));
	if (!chunk)
		return found(tracer, address, bytes);
	memcpy(&number, chunk + address % CHUNK_BYTES, bytes);
	return number;
}

static uint8_t *new_chunk(const struct tracer *tracer, uint64_t address)
{
	uint8_t *chunk = xcalloc(1, CHUNK_BYTES);

	for (uint64_t i = 0; i < CHUNK_BYTES; i += 8) {
		uint64_t number = found(tracer, address + i, 8);

		memcpy(chunk + i, &number, sizeof(number));
	}
	return chunk;
}

void storage_write(struct tracer *tracer, uint64_t address, unsigned int item, unsigned int bytes,
		   uint64_t number)
{
	const struct mem_region *region = region_at(tracer->kernel, address);
	uint64_t *chunk;

	if (tracer->options->makes_history && history_covers(tracer->options->history, address))
		return write_history(tracer, address, bytes, number);
	if (address % CHUNK_BYTES + bytes > CHUNK_BYTES) {
		storage_write(tracer, address, item, 1, number);
		storage_write(tracer, address + 1, item, bytes - 1, number >> 8);
		return;
	}
	chunk = map_at(&tracer->written, chunk_key(region, address, item));
	if (!*chunk)
		*chunk = (uintptr_t)new_chunk(tracer, address & -CHUNK_BYTES);
	memcpy((uint8_t *)*chunk + address % CHUNK_BYTES, &number, bytes);
}

void storage_reset(struct tracer *tracer)
{
	for (size_t i = 0; i < tracer->written.size; i++)
		free((void *)tracer->written.entries[i].value);
	map_free(&tracer->written);
}

// SPDX-License-Identifier: GPL-2.0
/*
 * Each word has a list of its versions, newest first. A counter may change in every group, so the
 * launch is cut into epochs, and a word keeps only the last version of each.
 */
#include <stdlib.h>

#include "base/alloc.h"
#include "sim/trace/history.h"

#define EPOCHS 32
/* Of all buffers together. A table of versions takes four times its buffer's size. */
#define MAX_BUFFER_BYTES (UINT64_C(1) << 26)

struct version {
	uint32_t word;
	uint32_t seen_from; /* the group after the one that wrote it, or 0 if none has */
	uint32_t older; /* an index into the history's versions, or 0 */
	uint32_t exchanges; /* of the word so far */
};

struct history {
	struct version *newest[MAX_REGIONS]; /* by range of addresses, and then by word */
	uint64_t words[MAX_REGIONS];
	struct version *versions;
	uint32_t version_count;
	uint64_t epoch_groups;
	double exchanges, work;
};

static bool follows_from_memory(const struct kernel *kernel, uint32_t id, bool *visited)
{
	const struct value *value = &kernel->values[id];

	if (is_access(value))
		return true;
	if (visited[id])
		return false;
	visited[id] = true;
	for_each_argument(arg, value) {
		if (follows_from_memory(kernel, arg, visited))
			return true;
	}
	return false;
}

/*
 * Whether other groups are likely to read what @write leaves. A store to a place that follows from
 * the ids is taken to be the work-item's own, and a lone counter only hands out places.
 */
static bool is_for_others(const struct kernel *kernel, const struct value *write)
{
	bool *visited, scatters;

	if (write->op == OP_ATOMIC)
		return !is_counter(kernel, write);
	visited = xcalloc(kernel->value_count, sizeof(*visited));
	scatters = follows_from_memory(kernel, write->args[0], visited);
	free(visited);
	return scatters;
}

static bool is_steering_write(const struct value *value)
{
	return value->block && value->evaluated && value->space == SPACE_GLOBAL &&
	       (value->op == OP_STORE || value->op == OP_ATOMIC);
}

struct history *history_new(const struct kernel *kernel, uint64_t group_count)
{
	struct history *history;
	uint64_t room = MAX_BUFFER_BYTES;
	bool is_needed = false;

	for_each_value(value, kernel)
		is_needed = is_needed || (is_steering_write(value) && is_for_others(kernel, value));
	if (!is_needed)
		return NULL;
	history = xcalloc(1, sizeof(*history));
	history->epoch_groups = howmany(group_count, EPOCHS);
	history->versions = array_grow(NULL, history->version_count++, sizeof(struct version));
	for (uint32_t i = 1; i < kernel->region_count; i++) {
		const struct mem_region *region = &kernel->regions[i];
		const uint64_t range = region_of(region->address);

		if (region->space != SPACE_GLOBAL || !region->decides_at || !region->argument ||
		    region->read_only || history->newest[range] ||
		    region->argument->memory_bytes > room)
			continue;
		room -= region->argument->memory_bytes;
		history->words[range] = howmany(region->argument->memory_bytes, WORD_BYTES);
		history->newest[range] = xcalloc(history->words[range] + 1, sizeof(struct version));
	}
	return history;
}

bool history_covers(const struct history *history, uint64_t address)
{
	return history && region_of(address) < MAX_REGIONS &&
	       region_offset(address) / WORD_BYTES < history->words[region_of(address)];
}

static struct version *newest(const struct history *history, uint64_t address)
{
	return &history->newest[region_of(address)][region_offset(address) / WORD_BYTES];
}

void history_write(struct history *history, uint64_t address, uint64_t group, uint32_t word)
{
	struct version *version = newest(history, address);

	if (version->seen_from && version->word == word)
		return;
	if (version->seen_from &&
	    (version->seen_from - 1) / history->epoch_groups != group / history->epoch_groups) {
		history->versions = array_grow(history->versions, history->version_count,
					       sizeof(*version));
		history->versions[history->version_count] = *version;
		version->older = history->version_count++;
	}
	version->word = word;
	version->seen_from = (uint32_t)group + 1;
}

bool history_read(const struct history *history, uint64_t address, uint64_t group, uint32_t *word)
{
	const struct version *version = newest(history, address);

	while (version->seen_from > group && version->older)
		version = &history->versions[version->older];
	*word = version->word;
	return version->seen_from && version->seen_from <= group;
}

void history_count_exchange(struct history *history, uint64_t address)
{
	if (history_covers(history, address))
		newest(history, address)->exchanges++;
	history->exchanges++;
}

void history_count_work(struct history *history, double work)
{
	history->work += work;
}

double history_share_of_exchanges(const struct history *history, uint64_t address)
{
	const uint32_t count = newest(history, address)->exchanges;

	return count ? (count - 1) / history->exchanges : 0;
}

double history_work_per_exchange(const struct history *history)
{
	return history->work / MAX(history->exchanges, 1.0);
}

// SPDX-License-Identifier: GPL-2.0
/*
 * The memory model. An access goes through its pipe and one of the core's caches, and on a miss
 * through the L2 to DRAM. Each of those is a queue with one server that is used in the order of
 * issue, so an access knows at once when it will end, and no events are needed.
 *
 * Only one core is simulated, so it gets its share of the L2's size and of the shared bandwidths.
 * footprint.c says what part of its lines it must fetch from DRAM itself, and a hash of each line's
 * address decides whether it is one of those.
 */
#include <math.h>

#include "sim/random.h"
#include "sim/timing/memory.h"

/* Warps stall once this many cycles of work are queued at a pipe, at the L2 or at DRAM. */
#define PIPE_QUEUE 8
#define L2_QUEUE 256
#define DRAM_QUEUE 1024
/* DRAM's load is its use over about this many cycles. */
#define LOAD_CYCLES 1500
/* An atomic's request to the L2 costs this much of a store's, and more if it returns a result. */
#define ATOMIC_REQUEST_COST 0.87
#define RETURN_COST 1.33
/* A read holds a slice of the L2 for this much of an atomic's time. */
#define HOT_READ_COST 0.4
/* Which lines share a slice is left to a hash, so the limits of one and of all blend by this power. */
#define BLEND 1.5
/* A store joins an earlier one to its line if the core has written fewer lines than this since. */
#define MERGED_STORES 24
/* A tag has a salt from this bit up, which keeps apart groups that replay the same addresses. */
#define SALT_SHIFT 50

void memory_init(struct memory *memory, const struct machine *machine, const struct grid *grid,
		 const struct group_sample *sample, const struct traffic *traffic, double *tallies)
{
	const struct profile *gpu = machine->gpu;
	double share = (double)sample->per_core / (double)grid->group_count,
	       cycles_per_ns = gpu->clock_mhz / 1000;

	*memory = (struct memory){
		.gpu = gpu,
		.kernel = machine->kernel,
		.traffic = traffic,
		.caches = { [CACHE_L1] = cache_new(l1_capacity(machine, grid) / gpu->line_bytes),
			    [CACHE_CONSTANT] =
				    cache_new(gpu->constant_cache_bytes / gpu->line_bytes),
			    [CACHE_TEXTURE] = cache_new(gpu->texture_cache_bytes / gpu->line_bytes),
			    [CACHE_L2] = cache_new((uint64_t)(share * gpu->l2_usable *
							      gpu->l2_bytes / gpu->line_bytes)) },
		.tallies = tallies,
		.share = share,
		.pace = 1,
		.cycles_per_ns = cycles_per_ns,
		.dram_cycles_per_byte = cycles_per_ns / (gpu->dram_gb_per_s * share),
	};
}

/*
 * Queues @cycles of work at @resource, and returns the cycle at which they begin. While other warps
 * are in shortened loops, a simulated cycle stands for many, so work of less weight takes fewer.
 */
static double queue(struct memory *memory, unsigned int resource, double arrival, double cycles,
		    double weight)
{
	double start = MAX(arrival, memory->free_at[resource]);

	memory->free_at[resource] = start + cycles * MIN(weight / memory->pace, 1.0);
	return start;
}

/* The same, and it counts the time. */
static double serve(struct memory *memory, unsigned int resource, double arrival, double cycles,
		    double weight)
{
	memory->tallies[TALLY_BUSY + resource] += cycles * weight;
	return queue(memory, resource, arrival, cycles, weight);
}

static const struct traffic *traffic_for(const struct memory *memory, struct touch touch)
{
	return &memory->traffic[traffic_index(memory->traffic, memory->kernel,
					      (uint64_t)touch.line * memory->gpu->line_bytes)];
}

/*
 * Each slot has its own local and private memory. A replayed trace stands for another group at
 * other addresses, so it gets new tags too, except in a small table that all groups share.
 */
static uint64_t l1_tag(const struct memory *memory, const struct mem_request *request,
		       struct touch touch)
{
	uint64_t salt = is_per_slot(request->access->space)	? request->slot :
			traffic_for(memory, touch)->stays_in_l1 ? 0 :
								  request->repeat;

	return touch.line + (salt << SALT_SHIFT);
}

/* Returns the L2's line, or NULL if another core, wave or launch pays for moving it. */
static struct cache_line *l2_line(struct memory *memory, const struct mem_request *request,
				  struct touch touch)
{
	double dram_share = traffic_for(memory, touch)->dram_share;
	uint64_t tag;

	if (dram_share == 0)
		return NULL;
	tag = l1_tag(memory, request, touch);
	if (!is_per_slot(request->access->space))
		tag ^= (uint64_t)request->wave << (SALT_SHIFT + 7);
	return random_unit(tag) < dram_share ?
		       cache_use(&memory->caches[CACHE_L2], tag, request->window) :
		       NULL;
}

/* Widens the mask @sectors to whole bursts of DRAM. */
static unsigned int whole_bursts(const struct profile *gpu, unsigned int sectors)
{
	unsigned int width = gpu->dram_burst_bytes / gpu->sector_bytes, whole = 0;

	for (unsigned int burst = low_bits(width); burst <= UINT8_MAX; burst <<= width)
		whole |= sectors & burst ? burst : 0;
	return whole;
}

/* Queues the transfer, and updates DRAM's load. Returns the cycle at which the transfer begins. */
static double use_dram(struct memory *memory, const struct mem_request *request, struct touch touch,
		       double bytes, bool writes)
{
	const struct profile *gpu = memory->gpu;
	double cycles = bytes * memory->dram_cycles_per_byte, start;
	double kept = LOAD_CYCLES / (LOAD_CYCLES + request->now - memory->load_at);

	if (traffic_for(memory, touch)->scattered)
		cycles *= 1 + (gpu->dram_scatter_cost - 1) * gpu->dram_burst_bytes / bytes;
	if (writes)
		cycles *= gpu->dram_mixed_cost;
	start = serve(memory, RESOURCE_DRAM, request->now, cycles, request->weight);
	memory->load_at = request->now;
	memory->read_load = memory->read_load * kept + (writes ? 0 : cycles / LOAD_CYCLES);
	memory->write_load = memory->write_load * kept + (writes ? cycles / LOAD_CYCLES : 0);
	return start;
}

/* Returns cycles: a fixed part, an exponentially random part, and one that grows with the load. */
static double dram_latency(struct memory *memory)
{
	const struct profile *gpu = memory->gpu;
	double spread = -log(1 - random_unit(memory->random_seed++)) * gpu->dram_spread_ns;
	double load = MAX(memory->read_load + memory->write_load, 1.0);

	return memory->cycles_per_ns * (gpu->dram_latency_ns + spread +
					(gpu->dram_read_load_ns * memory->read_load +
					 gpu->dram_write_load_ns * memory->write_load) /
						load);
}

/* Returns the cycle at which the L2 has @sectors, or 0 if this core need not fetch them. */
static double fetch(struct memory *memory, const struct mem_request *request, struct touch touch,
		    unsigned int sectors, enum cache_kind asker)
{
	struct cache_line *line = l2_line(memory, request, touch);
	double bytes;

	memory->tallies[TALLY_LOOKUPS + CACHE_L2] += request->weight * count_sectors(sectors);
	if (!line)
		return 0;
	if (sectors & ~line->valid) {
		memory->tallies[TALLY_MISSES + CACHE_L2] += request->weight *
							    count_sectors(sectors & ~line->valid);
		sectors = whole_bursts(memory->gpu, sectors & ~line->valid);
		bytes = count_sectors(sectors) * memory->gpu->sector_bytes;
		memory->tallies[TALLY_DRAM_READ_FOR + asker] += request->weight * bytes;
		line->valid |= sectors;
		line->ready = use_dram(memory, request, touch, bytes, false) + dram_latency(memory);
	}
	return line->ready;
}

/* Charges DRAM at once for the write-back of the sectors that @touch is the first to dirty. */
static void make_dirty(struct memory *memory, const struct mem_request *request, struct touch touch)
{
	struct cache_line *line = l2_line(memory, request, touch);
	unsigned int sectors = line ? whole_bursts(memory->gpu, touch.sectors) & ~line->dirty : 0;
	double bytes = count_sectors(sectors) * memory->gpu->sector_bytes;

	if (!sectors)
		return;
	if (touch.partial && sectors & ~line->valid && traffic_for(memory, touch)->needs_fill) {
		use_dram(memory, request, touch, bytes, false);
		memory->tallies[TALLY_DRAM_READ_FOR + CACHE_L2] += request->weight * bytes;
	}
	use_dram(memory, request, touch, bytes, true);
	memory->tallies[TALLY_DRAM_WRITTEN] += request->weight * bytes;
	line->dirty |= sectors;
	line->valid |= sectors;
}

/* Some slices of the L2 are further from a core than others, and a line always has the same one. */
static double l2_latency(const struct profile *gpu, struct touch touch)
{
	return gpu->l2_latency + gpu->l2_spread * (random_unit(~(uint64_t)touch.line) - 0.5);
}

/* Returns a number, never 0, that two touches of a line seldom share unless they cover the same words. */
static uint16_t words_of(struct touch touch)
{
	return touch.detail << 8 | touch.sectors;
}

/* Returns the cycle at which the cache @kind has the sectors, fetching those that it lacks. */
static double read_line(struct memory *memory, const struct mem_request *request,
			struct touch touch, enum cache_kind kind, double start)
{
	const struct profile *gpu = memory->gpu;
	struct cache *cache =
		&memory->caches[kind == CACHE_TEXTURE && !gpu->texture_cache_bytes ? CACHE_L1 :
										     kind];
	struct cache_line *line = cache_use(cache, l1_tag(memory, request, touch), request->window);
	/* An L1 that writes through is not kept coherent, so a volatile load has to pass it by. */
	const bool bypasses = request->value->is_volatile && !gpu->l1_write_back &&
			      request->access->space == SPACE_GLOBAL;
	unsigned int missing = touch.sectors & (bypasses ? UINT8_MAX : ~line->valid);
	double bytes = count_sectors(missing) * gpu->sector_bytes, cycles;

	line->valid |= missing;
	memory->tallies[TALLY_LOOKUPS + kind] += request->weight * count_sectors(touch.sectors);
	/* A small table misses only once, so a miss that the weight would multiply is dropped. */
	if (!missing ||
	    (request->weight > 1 && !bypasses && traffic_for(memory, touch)->stays_in_l1))
		return MAX(line->ready,
			   line->stored_words == words_of(touch) ? 0 : line->store_ends);
	memory->tallies[TALLY_MISSES + kind] += request->weight * count_sectors(missing);
	memory->tallies[TALLY_L2_READS] += request->weight;
	cycles = MAX(1 / gpu->l2_read_requests, bytes / gpu->l2_read_bytes) / memory->share;
	if (bypasses)
		cycles = MAX(cycles, HOT_READ_COST * gpu->atomic_interval /
					     traffic_for(memory, touch)->slices / memory->share);
	serve(memory, request->pipe, start,
	      gpu->miss_cycles + gpu->fill_cycles * bytes / gpu->line_bytes, request->weight);
	start = serve(memory, RESOURCE_L2_READ, start, MAX(bytes / gpu->l2_core_read_bytes, 1.0),
		      request->weight);
	start = serve(memory, RESOURCE_L2, start, cycles, request->weight);
	line->ready = MAX(start + l2_latency(gpu, touch),
			  fetch(memory, request, touch, missing, kind));
	/* The L2's latency is as a plain load sees it, and texels have a longer way to go. */
	if (kind == CACHE_TEXTURE)
		line->ready += MAX(gpu->texture_latency - gpu->l1_latency, 0.0);
	return line->ready;
}

/* Sends @bytes from the core's port. The shared L2 is busy with them for @l2_cycles. */
static void send_write(struct memory *memory, const struct mem_request *request, double start,
		       double bytes, double l2_cycles)
{
	serve(memory, RESOURCE_L2_WRITE, start, bytes / memory->gpu->l2_core_write_bytes,
	      request->weight);
	serve(memory, RESOURCE_L2, start, l2_cycles / memory->share, request->weight);
}

static double write_cycles(const struct profile *gpu, double bytes)
{
	return MAX(1 / gpu->l2_write_requests, bytes / gpu->l2_write_bytes);
}

/* A line is charged for its write-back as soon as it is dirtied. Returns the sectors to be sent. */
static unsigned int write_back(struct memory *memory, const struct mem_request *request,
			       struct touch touch, struct cache_line *line, double start)
{
	unsigned int sectors = touch.sectors & ~line->dirty;
	double bytes = count_sectors(sectors) * memory->gpu->sector_bytes;

	line->valid |= sectors;
	line->dirty |= sectors;
	if (!sectors || (request->weight > 1 && traffic_for(memory, touch)->stays_in_l1))
		return 0;
	send_write(memory, request, start, bytes, write_cycles(memory->gpu, bytes));
	return sectors;
}

/*
 * Every store leaves the core, but one that closely follows its warp's last to the line joins that
 * one's request to the L2. A store to part of a sector sends a mask as well, and until the L2 has
 * answered it, only the stored words of the line can be read. Returns the sectors that are sent.
 */
static unsigned int write_through(struct memory *memory, const struct mem_request *request,
				  struct touch touch, struct cache_line *line, double start)
{
	const struct profile *gpu = memory->gpu;
	const bool follows = line->stored_by == request->warp &&
			     memory->stores - line->stored_at < MERGED_STORES;
	const unsigned int waiting = follows ? line->dirty : 0;
	const double bytes = (count_sectors(touch.sectors) + touch.partial) * gpu->sector_bytes;
	const double added = count_sectors(touch.sectors & ~waiting) * gpu->sector_bytes;

	send_write(memory, request, start, bytes,
		   waiting ? added / gpu->l2_write_bytes : write_cycles(gpu, bytes));
	memory->stores++;
	line->stored_at = waiting ? line->stored_at : memory->stores;
	line->dirty = waiting | touch.sectors;
	line->stored_by = request->warp;
	if (touch.partial) {
		line->stored_words = words_of(touch);
		line->store_ends = start + gpu->l2_latency;
	} else {
		line->valid |= touch.sectors;
	}
	return touch.sectors;
}

static void write_line(struct memory *memory, const struct mem_request *request, struct touch touch,
		       double start)
{
	const struct profile *gpu = memory->gpu;
	struct cache_line *line = cache_use(&memory->caches[CACHE_L1],
					    l1_tag(memory, request, touch), request->window);
	unsigned int sectors = gpu->l1_write_back ?
				       write_back(memory, request, touch, line, start) :
				       write_through(memory, request, touch, line, start);
	double bytes = count_sectors(sectors) * gpu->sector_bytes;

	if (!sectors)
		return;
	memory->tallies[TALLY_L2_WRITTEN] += request->weight * bytes;
	memory->tallies[TALLY_L2_WRITES] += request->weight;
	serve(memory, request->pipe, start, gpu->drain_cycles * bytes / gpu->line_bytes,
	      request->weight);
	make_dirty(memory, request, touch);
}

/* Returns the cycles of this core's share of the L2 that the atomics on one line take. */
static double update_cycles(const struct memory *memory, const struct mem_request *request,
			    struct touch touch)
{
	const struct profile *gpu = memory->gpu;
	const double passes = (double)touch.detail;
	const double all_slices = MAX(passes * gpu->sector_bytes / gpu->atomic_bytes,
				      ATOMIC_REQUEST_COST / gpu->l2_write_requests) *
				  (request->value->uses ? RETURN_COST : 1) / memory->share;
	/* No other core touches a group's local memory. */
	const double busiest_slice = passes * gpu->atomic_interval /
				     traffic_for(memory, touch)->slices /
				     (is_per_slot(request->access->space) ? 1 : memory->share);

	return pow(pow(all_slices, BLEND) + pow(busiest_slice, BLEND), 1 / BLEND);
}

/*
 * Atomics are done in the L2, and hold up its other work. Their time there is counted apart, so that
 * the answer can tell which of the two is the limit.
 */
static double update_line(struct memory *memory, const struct mem_request *request,
			  struct touch touch, double start)
{
	const struct profile *gpu = memory->gpu;
	const double cycles = update_cycles(memory, request, touch);
	double ready;

	memory->tallies[TALLY_L2_WRITES] += request->weight;
	queue(memory, RESOURCE_L2, start, cycles, request->weight);
	start = serve(memory, RESOURCE_ATOMIC, start,
		      MAX(cycles, (double)touch.detail / count_sectors(touch.sectors)),
		      request->weight);
	ready = MAX(start + gpu->atomic_latency,
		    fetch(memory, request, touch, touch.sectors, CACHE_L2));
	make_dirty(memory, request, touch);
	return ready;
}

static double hit_latency(const struct profile *gpu, const struct mem_request *request)
{
	if (request->pipe != PIPE_LOAD_STORE)
		return request->pipe == PIPE_TEXTURE ? gpu->texture_latency : gpu->constant_latency;
	return request->access->space == SPACE_LOCAL ? gpu->local_latency : gpu->l1_latency;
}

double memory_access(struct memory *memory, const struct mem_request *request)
{
	const struct access *access = request->access;
	enum cache_kind kind = request->pipe == PIPE_TEXTURE  ? CACHE_TEXTURE :
			       request->pipe == PIPE_CONSTANT ? CACHE_CONSTANT :
								CACHE_L1;
	/* An access that no lane takes part in still passes through the pipe. */
	double cycles = MAX((double)access->cycles, 1.0) *
			(kind == CACHE_CONSTANT ? memory->gpu->constant_interval : 1);
	double start = serve(memory, request->pipe, request->now, cycles, request->weight);
	double ready = access->cycles ? start + cycles + hit_latency(memory->gpu, request) :
					request->now;
	bool reads = request->value->op == OP_LOAD || request->value->op == OP_IMAGE_READ;

	for (uint32_t i = 0; i < access->touch_count; i++) {
		struct touch touch = request->touches[access->first_touch + i];
		enum tally tally = request->value->op == OP_ATOMIC ?
					   TALLY_ATOMIC :
					   (reads ? TALLY_READ_FULL : TALLY_WRITE_FULL) +
						   touch.partial;

		memory->tallies[tally] += kind == CACHE_L1 ? request->weight : 0;
		if (reads)
			ready = MAX(ready, read_line(memory, request, touch, kind, start));
		else if (request->value->op == OP_ATOMIC)
			ready = MAX(ready, update_line(memory, request, touch, start));
		else
			write_line(memory, request, touch, start);
	}
	return ready;
}

double memory_accepts_at(const struct memory *memory, enum pipe pipe)
{
	const double *free_at = memory->free_at;
	double l2 = MAX(MAX(free_at[RESOURCE_L2_READ], free_at[RESOURCE_L2_WRITE]),
			MAX(free_at[RESOURCE_L2], free_at[RESOURCE_ATOMIC]));

	return MAX(free_at[pipe] - PIPE_QUEUE,
		   MAX(l2 - L2_QUEUE, free_at[RESOURCE_DRAM] - DRAM_QUEUE));
}

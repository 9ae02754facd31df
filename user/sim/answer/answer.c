// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "base/alloc.h"
#include "base/text.h"
#include "sim/answer/answer.h"

static json_t *describe_profile(const struct profile *gpu)
{
	json_t *profile = json_pack("{s:o, s:i, s:f, s:o}", "name", text_to_json(gpu->name),
				    "cores", gpu->cores, "mhz", gpu->clock_mhz, "checked_against",
				    text_to_json(gpu->checked_against));

	for (int i = 0; i < ORIGINS; i++)
		json_object_set_new(profile, origin_name(i), json_integer(profile_count(gpu, i)));
	return profile;
}

static const char *registers_origin(const struct kernel *kernel)
{
	if (!kernel->registers_given)
		return "estimate";
	return kernel->driver.registers ? "driver" : "option";
}

static json_t *describe_occupancy(const struct prediction *result)
{
	const struct kernel *kernel = result->machine->kernel;
	const struct profile *gpu = result->machine->gpu;
	unsigned int warps = result->grid.resident * result->grid.group_warps;

	return json_pack("{s:o, s:s, s:i, s:i, s:i, s:s, s:I, s:I, s:f}", "pct",
			 share_to_json((double)warps * gpu->warp_width / gpu->max_threads), "limit",
			 result->grid.limit, "warps", warps, "groups", result->grid.resident,
			 "registers", kernel->registers, "registers_from", registers_origin(kernel),
			 "local_bytes", (json_int_t)kernel->local_bytes, "private_bytes",
			 (json_int_t)kernel->private_bytes, "waves",
			 (double)result->sample.per_core / result->grid.resident);
}

static json_t *describe_utilisation(const struct prediction *result)
{
	json_t *object = json_object();

	for (int i = 0; i < RESOURCES; i++)
		json_object_set_new(object, resource_name(i),
				    share_to_json(result->utilisation[i]));
	return object;
}

static json_t *describe_hits(const struct prediction *result)
{
	static const char *const names[CACHES] = { "l1", "constant", "texture", "l2" };
	json_t *object = json_object();

	for (int i = 0; i < CACHES; i++) {
		double lookups = result->totals[TALLY_LOOKUPS + i];
		double misses = result->totals[TALLY_MISSES + i];
		json_t *hits = lookups > 0 ? share_to_json(1 - misses / lookups) : json_null();

		json_object_set_new(object, names[i], hits);
	}
	return object;
}

static json_t *describe_bytes(const struct prediction *result)
{
	return json_pack("{s:o, s:o, s:o, s:o}", "l2_read",
			 count_to_json(result->totals[TALLY_LOOKUPS + CACHE_L2] *
				       result->machine->gpu->sector_bytes),
			 "l2_write", count_to_json(result->totals[TALLY_L2_WRITTEN]), "dram_read",
			 count_to_json(dram_read_bytes(result)), "dram_write",
			 count_to_json(result->totals[TALLY_DRAM_WRITTEN]));
}

/* The roofline is the simple estimate to beat: arithmetic at the FMA rate, or DRAM at its peak. */
static double roofline_us(const struct prediction *result)
{
	const struct kernel *kernel = result->machine->kernel;
	const struct profile *gpu = result->machine->gpu;
	double bytes = 0, instructions = 0;

	for (uint32_t i = 1; i < kernel->region_count; i++)
		bytes += kernel->regions[i].argument ? (double)region_own_bytes(kernel, i) : 0;
	for (int pipe = 0; pipe < PIPE_CONTROL; pipe++)
		instructions += result->totals[TALLY_INSTRUCTIONS + pipe];
	return gpu->launch_us + fmax(bytes / gpu->dram_gb_per_s / 1e3,
				     instructions * gpu->interval[PIPE_FMA] / gpu->schedulers /
					     gpu->cores / gpu->clock_mhz);
}

static json_t *describe_instructions(const struct prediction *result)
{
	json_t *object = json_object();

	for (int pipe = 0; pipe < PIPES; pipe++)
		json_object_set_new(object, pipe_name(pipe),
				    count_to_json(result->totals[TALLY_INSTRUCTIONS + pipe]));
	return object;
}

json_t *make_answer(const struct prediction *result, const char *first_note)
{
	const struct kernel *kernel = result->machine->kernel;
	const struct profile *gpu = result->machine->gpu;
	json_t *local = json_array(), *answer;

	for (unsigned int i = 0; i < kernel->manifest->dimensions; i++)
		json_array_append_new(local, json_integer((json_int_t)result->grid.local[i]));
	answer = allocated(json_pack(
		"{s:o, s:f, s:o, s:s, s:f, s:f, s:o, s:I, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}",
		"kernel", text_to_json(kernel->manifest->kernel), "time_us", result->time_us,
		"cycles", count_to_json(result->time_us * gpu->clock_mhz), "bottleneck",
		result->bottleneck, "launch_us", gpu->launch_us, "roofline_us", roofline_us(result),
		"local", local, "groups", (json_int_t)result->grid.group_count, "occupancy",
		describe_occupancy(result), "utilisation_pct", describe_utilisation(result),
		"hit_pct", describe_hits(result), "bytes", describe_bytes(result), "instructions",
		describe_instructions(result), "lines", list_lines(result), "invented_data",
		list_invented(kernel), "notes", make_notes(result, first_note), "profile",
		describe_profile(gpu)));
	add_range(answer, result);
	add_counters(answer, result);
	return answer;
}

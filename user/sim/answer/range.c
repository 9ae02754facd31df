// SPDX-License-Identifier: GPL-2.0
/*
 * How far the real time may lie from the predicted one. Each thing that the simulator had to assume
 * is a cause of error, with a size. It counts only as far as this kernel's time hangs on it: a guessed
 * latency matters little while DRAM is the limit. The causes are taken to be independent.
 *
 * Nothing is simulated again, which would cost several times as much. An error is the logarithm of a
 * ratio. The sizes were chosen so that the range holds over 9 in 10 of the kernels that the
 * simulator was tuned on, but for that of a guessed value, which is itself a guess.
 */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/text.h"
#include "sim/answer/answer.h"
#include "sim/answer/sensitivity.h"
#include "workload/profile_keys.h"

#define MAX_CAUSES 10
/* A cause that moves the time by less than this is not listed. */
#define LEAST_LISTED 0.01
/* Beyond this many registers, compilers' choices differ most. */
#define MANY_REGISTERS 64
/* A scheduler with fewer warps than this cannot cover for one that waits. */
#define FEW_WARPS 4

/* The sizes of the errors, where the time hangs on the cause alone. */
#define LAUNCH_ERROR 0.13 /* beyond its value's, since it varies with what ran before */
#define CLOCK_ERROR 0.15
#define INSTRUCTIONS_ERROR 0.17
#define ORDER_ERROR 0.2
#define FEW_WARPS_ERROR 0.55
#define LOADS_IN_FLIGHT_ERROR 0.18
#define MANY_REGISTERS_ERROR 0.3
#define OCCUPANCY_SHARE 0.25 /* of a change in the groups on a core */
#define ARRAY_ERROR 0.6
#define TRAFFIC_ERROR 0.2
#define CAPACITY_ERROR 0.25
#define ATOMIC_ERROR 0.4
#define HISTORY_ERROR 0.5
#define DATA_ERROR 0.08
#define SCATTER_SHARE 0.2 /* of the scatter in the groups' work */
#define EXTRAPOLATION_ERROR 0.15

/* The real time may be shorter by @down, or longer by @up. */
struct cause {
	const char *name;
	double down, up;
	char *advice;
};

struct range {
	const struct prediction *result;
	struct sensitivity sensitivity;
	struct cause causes[MAX_CAUSES];
	size_t count;
};

static const double error_by_origin[ORIGINS] = {
	[ORIGIN_PUBLISHED] = 0.05,
	[ORIGIN_MEASURED] = 0.12,
	[ORIGIN_GUESSED] = 0.4,
};

/* Adds a cause whose errors are of @part_us alone. It takes over @advice. */
static void add_for_part(struct range *range, const char *name, double part_us, double down,
			 double up, char *advice)
{
	const double share = part_us / range->result->time_us;

	range->causes[range->count++] = (struct cause){ name, -log1p(share * expm1(-down)),
							log1p(share * expm1(up)), advice };
}

/* The same, for errors of all but the launch's fixed cost. */
static void add(struct range *range, const char *name, double down, double up, char *advice)
{
	add_for_part(range, name, range->result->time_us - range->result->machine->gpu->launch_us,
		     down, up, advice);
}

static char *advise_on_value(const struct profile *gpu, const void *value)
{
	const size_t key = profile_key_of(gpu, value);

	return xasprintf("The profile's %s is %s. %s", profile_keys[key].name,
			 origin_name(gpu->origins[key]),
			 gpu->origins[key] == ORIGIN_GUESSED ?
				 "soctap calibrate measures it on the device." :
				 "It holds for a steady load; soctap run times this one.");
}

static double error_of(const struct profile *gpu, const void *value)
{
	return error_by_origin[gpu->origins[profile_key_of(gpu, value)]];
}

static void add_profile(struct range *range)
{
	const struct profile *gpu = range->result->machine->gpu;
	const struct limit *limits = range->sensitivity.limits, *worst = limits;
	const double of_launch = LAUNCH_ERROR + error_of(gpu, &gpu->launch_us);
	const double of_clock = CLOCK_ERROR * (1 - limits[RESOURCE_DRAM].weight);
	double error = 0;

	for (const struct limit *limit = limits; limit < limits + LIMITS; limit++) {
		error += limit->weight * error_of(gpu, limit->value);
		if (limit->weight * error_of(gpu, limit->value) >
		    worst->weight * error_of(gpu, worst->value))
			worst = limit;
	}
	add(range, "profile", error, error, advise_on_value(gpu, worst->value));
	add_for_part(range, "launch", gpu->launch_us, of_launch, of_launch,
		     advise_on_value(gpu, &gpu->launch_us));
	if (gpu->origins[profile_key_of(gpu, &gpu->clock_mhz)] == ORIGIN_GUESSED)
		add(range, "clock", of_clock, of_clock,
		    xstrdup("The GPU's clock is guessed. Give --gpu-mhz."));
}

static void add_compiler(struct range *range)
{
	const struct grid *grid = &range->result->grid;
	const double warps = (double)(grid->resident * grid->group_warps) /
			     range->result->machine->gpu->schedulers;
	const double exposed = FEW_WARPS_ERROR * fmax(1 - warps / FEW_WARPS, 0);
	const double error = INSTRUCTIONS_ERROR * range->sensitivity.in_core +
			     ORDER_ERROR * range->sensitivity.waiting;

	/* Our order of the instructions is more often the better one. */
	add(range, "compiler", error + exposed / 2, error + exposed,
	    xstrdup("The driver's compiler may choose other instructions, or another order. Only soctap run settles that."));
}

/* Returns the error that @registers would make through the number of groups on a core. */
static double occupancy_error(const struct range *range, unsigned int registers)
{
	const double ratio = (double)resident_with(range->result, registers) /
			     range->result->grid.resident;

	return OCCUPANCY_SHARE * range->sensitivity.waiting * fabs(log(ratio));
}

static void add_registers(struct range *range)
{
	const struct kernel *kernel = range->result->machine->kernel;
	const unsigned int registers = kernel->registers;
	const bool are_many = registers > MANY_REGISTERS ||
			      registers == range->result->machine->gpu->max_registers;
	const double error = LOADS_IN_FLIGHT_ERROR * range->sensitivity.waiting +
			     (are_many ? MANY_REGISTERS_ERROR : 0);

	if (kernel->registers_given)
		return;
	add(range, "registers", error + occupancy_error(range, registers - registers / 4),
	    error + occupancy_error(range, registers + registers / 4),
	    xasprintf(
		    "The %u registers are an estimate, and decide how many warps and loads overlap. Give --registers, or the driver's facts from soctap run as --driver.",
		    registers));
}

static void add_arrays(struct range *range)
{
	const struct kernel *kernel = range->result->machine->kernel;

	if (kernel->private_bytes)
		add(range, "private_arrays",
		    ARRAY_ERROR / (kernel->driver.has_private_bytes ? 2 : 1), ARRAY_ERROR,
		    xstrdup("A private array may be kept in registers, or may overflow the caches. Index it by constants, or time it with soctap run."));
}

/* Near the L2's size, a few bytes more or less decide whether the buffers come from DRAM. */
static void add_cache(struct range *range)
{
	const struct prediction *result = range->result;
	const struct profile *gpu = result->machine->gpu;
	const double bytes = result->footprint_bytes, dram = result->utilisation[RESOURCE_DRAM];
	const double fill = bytes / (gpu->l2_usable * gpu->l2_bytes);
	const double near_full = fill > 0 ? CAPACITY_ERROR * fmax(1 - fabs(log2(fill)), 0) : 0;
	const double dram_if_cold = bytes / gpu->dram_gb_per_s / 1e3 * gpu->clock_mhz /
				    result->cycles;
	const double if_cold = fmin(fmax(dram_if_cold - dram, 0) + range->sensitivity.waiting, 1);
	const double error = TRAFFIC_ERROR * range->sensitivity.in_memory;

	add(range, "cache", error + near_full * dram, error + near_full * if_cold,
	    xstrdup("The traffic through the caches is estimated from a few groups. soctap compare sets it beside a Mali's counters."));
}

static void add_atomics(struct range *range)
{
	const double error = ATOMIC_ERROR * range->result->utilisation[RESOURCE_ATOMIC];

	add(range, "atomics", error,
	    1.5 * error + HISTORY_ERROR * range->result->sample.history_missing,
	    xstrdup("How atomics collide depends on where the GPU puts their addresses, and on the order of the groups. Only soctap run settles that."));
}

static void add_data(struct range *range)
{
	json_t *names = list_invented(range->result->machine->kernel);

	if (json_array_size(names))
		add(range, "invented_data", DATA_ERROR, DATA_ERROR,
		    xasprintf(
			    "Invented contents of %s decided a path or an address, and real ones may differ by more than this. Give \"init\": \"file\", or take the manifest with soctap kernels.",
			    json_string_value(json_array_get(names, 0))));
	json_decref(names);
}

static void add_sampling(struct range *range)
{
	const struct group_sample *sample = &range->result->sample;
	const double waves = fmax((double)sample->per_core / range->result->grid.resident, 1);
	const double scatter = SCATTER_SHARE * fmin(sample->scatter, 1);
	const double error = scatter + (sample->caveats.approximated ? EXTRAPOLATION_ERROR : 0);

	/*
	 * A loop that was charged up to its bound may end at once. With few waves the longest group
	 * sets the time, and the sample may not have it.
	 */
	add(range, "sampling", sample->caveats.ran_to_bound ? log(100) : error,
	    error + scatter / waves,
	    xstrdup("Only some groups and iterations were traced, and the others may differ. A smaller launch is traced more fully, and soctap run times it whole."));
}

static int by_width(const void *left, const void *right)
{
	const struct cause *a = left, *b = right;

	return (a->down + a->up < b->down + b->up) - (a->down + a->up > b->down + b->up);
}

static json_t *range_to_json(double time_us, double down, double up)
{
	return json_pack("[f, f]", time_us * exp(-down), time_us * exp(up));
}

void add_range(json_t *answer, const struct prediction *result)
{
	struct range range = { .result = result, .sensitivity = find_sensitivity(result) };
	json_t *causes = json_array();
	double down = 0, up = 0;

	add_profile(&range);
	add_compiler(&range);
	add_registers(&range);
	add_arrays(&range);
	add_cache(&range);
	add_atomics(&range);
	add_data(&range);
	add_sampling(&range);
	qsort(range.causes, range.count, sizeof(*range.causes), by_width);
	for (struct cause *cause = range.causes; cause < range.causes + range.count; cause++) {
		down = hypot(down, cause->down);
		up = hypot(up, cause->up);
		if (cause == range.causes || MAX(cause->down, cause->up) >= LEAST_LISTED)
			json_array_append_new(
				causes,
				json_pack("{s:s, s:o, s:o}", "cause", cause->name, "time_range_us",
					  range_to_json(result->time_us, cause->down, cause->up),
					  "advice", text_to_json(cause->advice)));
		free(cause->advice);
	}
	json_object_set_new(answer, "time_range_us", range_to_json(result->time_us, down, up));
	json_object_set_new(answer, "uncertainty", causes);
}

// SPDX-License-Identifier: GPL-2.0
/* The table of soctap compare: each predicted figure beside the Mali's count of it. */
#include <string.h>

#include "analysis/compare/comparison.h"
#include "metrics/gpu.h"

/* Each GPU has only some of these counters, and the simulator predicts just those. */
static const struct {
	const char *name, *label;
} counts[] = {
	{ "MaliCompQueuedCy", "compute queue" },
	{ "MaliNonFragQueueActiveCy", "compute queue" },
	{ "MaliNonFragActiveCy", "cores with compute work" },
	{ "MaliCompOrBinningActiveCy", "cores with compute work" },
	{ "MaliCoreActiveCy", "cores executing" },
	{ "MaliNonFragWarp", "warps" },
	{ "MaliCoreAllRegsWarp", "  of over 32 registers" },
	{ "MaliEngInstr", "instructions" },
	{ "MaliEngFMAInstr", "FMA instructions" },
	{ "MaliEngCVTInstr", "CVT instructions" },
	{ "MaliEngSFUInstr", "SFU instructions" },
	{ "MaliEngDivergedInstr", "diverged instructions" },
	{ "MaliLSIssueCy", "load/store cycles" },
	{ "MaliLSFullRd", "  full reads" },
	{ "MaliLSPartRd", "  partial reads" },
	{ "MaliLSFullWr", "  full writes" },
	{ "MaliLSPartWr", "  partial writes" },
	{ "MaliLSAtomic", "  atomics" },
	{ "MaliTexFiltIssueCy", "texture cycles" },
	{ "MaliSCBusLSL2RdBt", "load beats from the L2" },
	{ "MaliSCBusLSExtRdBt", "  from outside" },
	{ "MaliSCBusTexL2RdBt", "texture beats from the L2" },
	{ "MaliSCBusTexExtRdBt", "  from outside" },
	{ "MaliSCBusLSWrBt", "store beats to the L2" },
	{ "MaliSCBusLSWBWrBt", "  written back" },
	{ "MaliSCBusLSOtherWrBt", "  other" },
	{ "MaliL2CacheRdLookup", "L2 read lookups" },
	{ "MaliL2CacheWrLookup", "L2 write lookups" },
	{ "MaliExtBusRdBy", "external bytes read" },
	{ "MaliExtBusRdBt", "  in beats" },
	{ "MaliExtBusWrBy", "external bytes written" },
	{ "MaliExtBusWrBt", "  in beats" },
};

_Static_assert(ARRAY_SIZE(counts) + 2 <= MAX_ROWS, "there is room for every row");

void comparison_select_metrics(struct selection *selection)
{
	for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
		selection_add(selection, catalog_find(counts[i].name, NULL)->name);
}

const char *row_label(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
		if (!strcmp(name, counts[i].name))
			return counts[i].label;
	}
	return strcmp(name, "time_us") != 0 ? name : "time";
}

static double number_at(const json_t *object, const char *key)
{
	return json_number_value(json_object_get(object, key));
}

/* The driver's own time, or else the time for which the GPU was active. */
static struct value measured_us(const struct measurement *measurement, struct value cycles)
{
	if (measurement->timing.repeats)
		return (struct value){ measurement->timing.median_ns / NS_PER_US, NULL };
	if (measurement->in_program)
		return null_value("none of the program's launches of it was timed");
	if (is_null(cycles))
		return cycles;
	if (!(measurement->mhz > 0))
		return null_value("the GPU's clock is unknown; give --gpu-mhz");
	return (struct value){ cycles.number / measurement->mhz, NULL };
}

/* Adds the figures that Arm derives from the predicted counters. */
static json_t *predicted_counts(const struct side_by_side *sides)
{
	static const char *const accesses[] = { "MaliLSFullRd", "MaliLSPartRd", "MaliLSFullWr",
						"MaliLSPartWr", "MaliLSAtomic" };
	const json_t *bytes = json_object_get(sides->prediction, "bytes");
	json_t *all = json_copy(json_object_get(sides->prediction, "counters"));
	const char *queue = json_object_get(all, "MaliCompQueuedCy") ? "MaliCompQueuedCy" :
								       "MaliNonFragQueueActiveCy";
	double cycles = 0;

	for (size_t i = 0; i < ARRAY_SIZE(accesses); i++)
		cycles += number_at(all, accesses[i]);
	/* The queues count the top-level clock, and the simulator the cores'. */
	if (json_object_get(all, queue))
		json_object_set_new(all, queue,
				    json_real(number_at(all, queue) *
					      top_level_ratio(sides->measurement)));
	json_object_set_new(all, "MaliLSIssueCy", json_real(cycles));
	json_object_set(all, "MaliExtBusRdBy", json_object_get(bytes, "dram_read"));
	json_object_set(all, "MaliExtBusWrBy", json_object_get(bytes, "dram_write"));
	if (json_object_get(all, "MaliSCBusLSWBWrBt"))
		json_object_set_new(all, "MaliSCBusLSWrBt",
				    json_real(number_at(all, "MaliSCBusLSWBWrBt") +
					      number_at(all, "MaliSCBusLSOtherWrBt")));
	return all;
}

static double predicted_at(const json_t *figures, const char *key)
{
	return figures ? number_at(figures, key) : NAN;
}

void make_rows(struct side_by_side *sides)
{
	const json_t *prediction = sides->prediction;
	json_t *predicted = prediction ? predicted_counts(sides) : NULL;
	const struct measurement *measurement = sides->measurement;
	const struct value cycles = measured_count(measurement, "MaliGPUActiveCy");
	struct row *row = sides->rows;

	*row++ = (struct row){ "time_us", "time", "us", predicted_at(prediction, "time_us"),
			       measured_us(measurement, cycles) };
	*row++ = (struct row){ "cycles", "cycles", "cycles",
			       predicted_at(prediction, "cycles") * top_level_ratio(measurement),
			       cycles };
	for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
		const char *name = counts[i].name;

		if (prediction && !json_object_get(predicted, name))
			continue;
		*row = (struct row){ name, counts[i].label, catalog_find(name, NULL)->unit,
				     predicted_at(predicted, name),
				     measured_count(measurement, name) };
		if (prediction || !is_null(row->measured))
			row++;
	}
	sides->nr_rows = (size_t)(row - sides->rows);
	json_decref(predicted);
}

bool lacks_counts(const struct side_by_side *sides)
{
	return is_null(sides->rows[CYCLES_ROW].measured);
}

bool needs_own_run(const struct side_by_side *sides)
{
	const struct indexed_launch *launch = sides->measurement->in_program;

	return launch && launch->manifest && gpu_is_mali(launch->device) && lacks_counts(sides);
}

struct value row_error_pct(const struct row *row)
{
	if (is_null(row->measured))
		return row->measured;
	if (isnan(row->predicted))
		return null_value("there is no prediction");
	if (row->measured.number > 0)
		return (struct value){ 100 * (row->predicted / row->measured.number - 1), NULL };
	return row->predicted > 0 ? null_value("the measured value is 0") : (struct value){ 0 };
}

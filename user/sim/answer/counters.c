// SPDX-License-Identifier: GPL-2.0
/* A Mali's counters: named, and summed over the cores, as soctap's captures have them. */
#include <string.h>

#include "sim/answer/answer.h"

/* The width of the bus between a core and the L2. */
#define BEAT_BYTES 16
#define FULL_OCCUPANCY_REGISTERS 32

struct mali_counts {
	json_t *counts, *hardware_names;
};

static void put(struct mali_counts to, const char *name, const char *hardware_name, double count)
{
	json_object_set_new(to.counts, name, count_to_json(count));
	json_object_set_new(to.hardware_names, name, json_string(hardware_name));
}

static void put_instructions(struct mali_counts to, const struct prediction *result, bool bifrost)
{
	const struct profile *gpu = result->machine->gpu;
	const double *on = &result->totals[TALLY_INSTRUCTIONS];
	double units = gpu->counters_cover_one_unit ? gpu->schedulers : 1;

	put(to, "MaliEngDivergedInstr", "EXEC_INSTR_DIVERGED",
	    result->totals[TALLY_DIVERGED] / units);
	if (bifrost) {
		/* A Bifrost instruction has a slot for each of the two pipes. */
		put(to, "MaliEngInstr", "EXEC_INSTR_COUNT",
		    MAX(on[PIPE_FMA], on[PIPE_CVT] + on[PIPE_SFU]) / units);
		return;
	}
	put(to, "MaliEngFMAInstr", "EXEC_INSTR_FMA", on[PIPE_FMA] / units);
	put(to, "MaliEngCVTInstr", "EXEC_INSTR_CVT", on[PIPE_CVT] / units);
	put(to, "MaliEngSFUInstr", "EXEC_INSTR_SFU", on[PIPE_SFU] / units);
}

static void put_memory(struct mali_counts to, const struct prediction *result, bool bifrost)
{
	const struct profile *gpu = result->machine->gpu;
	const double *totals = result->totals;

	put(to, "MaliLSFullRd", "LS_MEM_READ_FULL", totals[TALLY_READ_FULL]);
	put(to, "MaliLSPartRd", "LS_MEM_READ_SHORT", totals[TALLY_READ_SHORT]);
	put(to, "MaliLSFullWr", "LS_MEM_WRITE_FULL", totals[TALLY_WRITE_FULL]);
	put(to, "MaliLSPartWr", "LS_MEM_WRITE_SHORT", totals[TALLY_WRITE_SHORT]);
	put(to, "MaliLSAtomic", "LS_MEM_ATOMIC", totals[TALLY_ATOMIC]);
	put(to, "MaliTexFiltIssueCy", bifrost ? "TEX_COORD_ISSUE" : "TEX_FILT_NUM_OPERATIONS",
	    totals[TALLY_BUSY + PIPE_TEXTURE]);
	put(to, "MaliSCBusLSL2RdBt", "BEATS_RD_LSC",
	    totals[TALLY_MISSES + CACHE_L1] * gpu->sector_bytes / BEAT_BYTES);
	put(to, "MaliSCBusLSExtRdBt", "BEATS_RD_LSC_EXT",
	    totals[TALLY_DRAM_READ_FOR + CACHE_L1] / BEAT_BYTES);
	put(to, "MaliSCBusTexL2RdBt", "BEATS_RD_TEX",
	    totals[TALLY_MISSES + CACHE_TEXTURE] * gpu->sector_bytes / BEAT_BYTES);
	put(to, "MaliSCBusTexExtRdBt", "BEATS_RD_TEX_EXT",
	    totals[TALLY_DRAM_READ_FOR + CACHE_TEXTURE] / BEAT_BYTES);
	if (bifrost) {
		put(to, "MaliSCBusLSWrBt", "BEATS_WR_LSC", totals[TALLY_L2_WRITTEN] / BEAT_BYTES);
	} else {
		put(to, "MaliSCBusLSWBWrBt", "BEATS_WR_LSC_WB",
		    totals[TALLY_L2_WRITTEN] / BEAT_BYTES);
		put(to, "MaliSCBusLSOtherWrBt", "BEATS_WR_LSC_OTHER", 0);
	}
	put(to, "MaliL2CacheRdLookup", "L2_READ_LOOKUP", totals[TALLY_L2_READS]);
	put(to, "MaliL2CacheWrLookup", "L2_WRITE_LOOKUP", totals[TALLY_L2_WRITES]);
	put(to, "MaliExtBusRdBt", "L2_EXT_READ_BEATS", dram_read_bytes(result) / gpu->bus_bytes);
	put(to, "MaliExtBusWrBt", "L2_EXT_WRITE_BEATS",
	    totals[TALLY_DRAM_WRITTEN] / gpu->bus_bytes);
}

/* Counts the launch's warps. An edge group has fewer if the local size does not divide the grid. */
static double count_warps(const struct prediction *result)
{
	const uint64_t *global = result->machine->kernel->manifest->global,
		       *local = result->grid.local;
	uint64_t warps = 0;

	/* Bit i of @edges picks the partial group at the end of dimension i, or the whole ones. */
	for (int edges = 0; edges < 1 << DIMENSIONS; edges++) {
		uint64_t groups = 1, items = 1;

		for (int i = 0; i < DIMENSIONS; i++) {
			groups *= (edges >> i) & 1 ? 1 : global[i] / local[i];
			items *= (edges >> i) & 1 ? global[i] % local[i] : local[i];
		}
		warps += groups * howmany(items, result->machine->gpu->warp_width);
	}
	return (double)warps;
}

void add_counters(json_t *answer, const struct prediction *result)
{
	const struct profile *gpu = result->machine->gpu;
	bool bifrost = !strcmp(gpu->counters, "bifrost");
	bool fifth_generation = !strcmp(gpu->counters, "5th-gen");
	double cores = (double)result->grid.group_count / (double)result->sample.per_core;
	bool many_registers = result->machine->kernel->registers > FULL_OCCUPANCY_REGISTERS;
	struct mali_counts to = { json_object(), json_object() };

	json_object_set_new(answer, "counters", *gpu->counters ? to.counts : json_null());
	if (!*gpu->counters)
		return;
	json_object_set_new(answer, "hardware_names", to.hardware_names);
	if (fifth_generation || !strcmp(gpu->counters, "valhall-csf"))
		put(to, "MaliCompQueuedCy", "ITER_COMP_ACTIVE", result->cycles);
	else
		put(to, "MaliNonFragQueueActiveCy", "JS1_ACTIVE", result->cycles);
	put(to, fifth_generation ? "MaliCompOrBinningActiveCy" : "MaliNonFragActiveCy",
	    "COMPUTE_ACTIVE", result->cycles * cores);
	put(to, "MaliCoreActiveCy", "EXEC_CORE_ACTIVE", result->cycles * cores);
	put(to, "MaliNonFragWarp", "COMPUTE_WARPS", count_warps(result));
	if (!bifrost)
		put(to, "MaliCoreAllRegsWarp", "WARP_REG_SIZE_64",
		    many_registers ? count_warps(result) : 0);
	put_instructions(to, result, bifrost);
	put_memory(to, result, bifrost);
}

// SPDX-License-Identifier: GPL-2.0
/*
 * The largest difference is the one worth most cycles, not the largest percentage: a counter
 * that is ten times its tiny prediction explains nothing. The limits here are our guesses.
 *
 * For a program's launch, the counts are of one launch that ran alone on a rested GPU, and the time
 * is the median of many. That one began with cold caches, and perhaps at another clock. So what it
 * did is judged, but not how many cycles it took.
 */
#include <string.h>

#include "analysis/compare/causes.h"
#include "base/alloc.h"
#include "base/text.h"
#include "base/units.h"

/* A count, the time, the warps and the clock are said to differ from these ratios on. */
#define COUNT_DIFFERS 1.25
#define TIME_DIFFERS 1.15
#define WARPS_DIFFER 1.05
#define CLOCK_DIFFERS 1.1
/* A difference that is worth less than this share of the launch's cycles is not mentioned. */
#define LEAST_STAKE 0.05
/* Other work disturbs the measurement from this share of the GPU's activity on. */
#define FOREIGN_SHARE 0.1
#define MULTIPLE_TOLERANCE 0.01
/* How many times the profile's cost a driver's launch may well take. */
#define LAUNCH_DOUBT 5
#define CORE_BEAT_BYTES 16

/* The sums over those of the named rows that were measured. With none, NaN fails every comparison. */
struct pair {
	double predicted, measured;
};

static struct pair pair_of(const struct side_by_side *sides, const char *names)
{
	struct pair sum = { 0 };
	bool any = false;

	for (const struct row *row = sides->rows; row < sides->rows + sides->nr_rows; row++) {
		if (text_in_list(names, row->name) && !is_null(row->measured)) {
			sum.predicted += row->predicted;
			sum.measured += row->measured.number;
			any = true;
		}
	}
	return any ? sum : (struct pair){ NAN, NAN };
}

static bool is_more(struct pair pair, double ratio)
{
	return pair.measured > ratio * pair.predicted;
}

static bool is_less(struct pair pair, double ratio)
{
	return pair.predicted > ratio * pair.measured;
}

/* How long the launch was, in cycles of the top-level clock. */
static struct pair length_of(const struct side_by_side *sides)
{
	const struct row *cycles = &sides->rows[CYCLES_ROW], *time = &sides->rows[TIME_ROW];
	const double mhz = sides->gpu->clock_mhz * top_level_ratio(sides->measurement);

	return (struct pair){ cycles->predicted, sides->measurement->in_program ?
							 time->measured.number * mhz :
							 cycles->measured.number };
}

static double launch_cycles(const struct side_by_side *sides)
{
	const struct pair cycles = length_of(sides);

	return fmax(cycles.predicted, cycles.measured);
}

/*
 * Inserts a suggestion after all with at least its stake, and returns the buffer for its evidence.
 */
static char *suggest(struct side_by_side *sides, enum cause_id id, double stake)
{
	size_t at = sides->nr_suggestions++;

	sides->suggestions = array_grow(sides->suggestions, at, sizeof(struct suggestion));
	for (; at && sides->suggestions[at - 1].stake < stake; at--)
		sides->suggestions[at] = sides->suggestions[at - 1];
	sides->suggestions[at] = (struct suggestion){ .cause = &causes[id], .stake = stake };
	return sides->suggestions[at].evidence;
}

#define SUGGEST(sides, id, stake, ...) \
	text_append(suggest(sides, id, stake), sizeof((sides)->suggestions->evidence), __VA_ARGS__)

static void suggest_pair(struct side_by_side *sides, enum cause_id id, double stake,
			 struct pair pair, const char *what)
{
	SUGGEST(sides, id, stake, "%s %s, against %s predicted",
		quantity(round(pair.measured), "").text, what,
		quantity(round(pair.predicted), "").text);
}

/* A launch's warps are known exactly. If they differ, no other count is the kernel's. */
static void judge_warps(struct side_by_side *sides)
{
	const struct pair warps = pair_of(sides, "MaliNonFragWarp");
	const bool is_our_run = sides->measurement->description->launch.per_region;
	const double times = warps.measured / warps.predicted;
	const bool is_multiple = times > 1.5 && fabs(times - round(times)) < MULTIPLE_TOLERANCE;

	if (is_less(warps, WARPS_DIFFER))
		suggest_pair(sides, is_our_run ? GROUP_SIZE : OTHER_KERNEL, INFINITY, warps,
			     "warps");
	else if (is_more(warps, WARPS_DIFFER) && is_our_run && !sides->has_local)
		suggest_pair(sides, GROUP_SIZE, INFINITY, warps, "warps");
	else if (is_multiple && !is_our_run)
		SUGGEST(sides, SEVERAL_LAUNCHES, INFINITY,
			"each region has the warps of %.0f launches",
			times * sides->measurement->per_region);
	else if (is_more(warps, WARPS_DIFFER))
		suggest_pair(sides, FOREIGN_WORK, INFINITY, warps,
			     is_our_run ? "warps" : "warps, of other work or of another kernel");
}

static void judge_foreign_work(struct side_by_side *sides)
{
	const double drawing = measured_in_regions(sides->measurement, "fragment_util").number;
	const double background = background_count(sides->measurement, "MaliGPUActiveCy");

	if (background > FOREIGN_SHARE * fmax(pair_of(sides, "cycles").measured, 0))
		SUGGEST(sides, FOREIGN_WORK, INFINITY,
			"the GPU was active in the idle baseline, at a rate that adds %s cycles to each launch",
			quantity(round(background), "").text);
	else if (drawing > 100 * FOREIGN_SHARE)
		SUGGEST(sides, FOREIGN_WORK, INFINITY,
			"fragment work was queued for %s of the GPU's active cycles",
			quantity(drawing, "percent").text);
}

static void judge_clock(struct side_by_side *sides)
{
	const struct measurement *measurement = sides->measurement;
	const struct indexed_launch *launch = measurement->in_program;
	const double cycles = launch_cycles(sides), mhz = sides->gpu->clock_mhz;

	/* A rested GPU's clock says nothing of the program's. */
	if (launch && !(launch->mhz > 0) && !(launch->core_mhz > 0))
		return;
	if (measurement->drift > CLOCK_DIFFERS)
		SUGGEST(sides, THROTTLING, cycles * (1 - 1 / measurement->drift),
			"the last quarter of the launches took %.0f %% longer than the first",
			100 * (measurement->drift - 1));
	else if (sides->usual_mhz > CLOCK_DIFFERS * mhz)
		SUGGEST(sides, THROTTLING, 0,
			"the clock was %g MHz, against the profile's %g; the prediction allows for that",
			mhz, sides->usual_mhz);
}

static void judge_launch(struct side_by_side *sides)
{
	const struct pair us = pair_of(sides, "time_us");
	const double mhz = sides->measurement->mhz, active = pair_of(sides, "cycles").measured;
	const char *bottleneck =
		json_string_value(json_object_get(sides->prediction, "bottleneck"));
	const double stake = fabs(us.measured - us.predicted) * sides->gpu->clock_mhz;

	if (!sides->measurement->in_program && is_more(us, TIME_DIFFERS) &&
	    us.measured * mhz > COUNT_DIFFERS * active)
		SUGGEST(sides, LAUNCH_OVERHEAD, fmin(stake, us.measured * mhz - active),
			"the GPU was active for only %s of the launch's time",
			quantity(100 * active / (us.measured * mhz), "percent").text);
	else if ((is_more(us, TIME_DIFFERS) || is_less(us, TIME_DIFFERS)) &&
		 !strcmp(bottleneck ?: "", "launch") &&
		 us.measured < LAUNCH_DOUBT * sides->gpu->launch_us)
		SUGGEST(sides, LAUNCH_OVERHEAD, stake,
			"most of the prediction is the profile's %g us for a launch",
			sides->gpu->launch_us);
}

/*
 * Wide registers halve the warps on a core. That matters only if the time has moved the same way.
 */
static void judge_registers(struct side_by_side *sides)
{
	const struct pair wide = pair_of(sides, "MaliCoreAllRegsWarp");
	const struct pair cycles = length_of(sides);
	const double half = pair_of(sides, "MaliNonFragWarp").predicted / 2;
	const double stake = fmin(fabs(cycles.measured - cycles.predicted),
				  launch_cycles(sides) / 2);

	if (wide.measured > wide.predicted + half && is_more(cycles, TIME_DIFFERS))
		suggest_pair(sides, MORE_REGISTERS, stake / 2, wide, "warps of over 32 registers");
	else if (wide.predicted > wide.measured + half && is_less(cycles, TIME_DIFFERS))
		suggest_pair(sides, FEWER_REGISTERS, stake / 2, wide, "warps of over 32 registers");
}

/* @cost is the cycles of the whole GPU for each count. CAUSES stands for no suggestion. */
static void judge_count(struct side_by_side *sides, const char *names, const char *what,
			double cost, enum cause_id more, enum cause_id fewer)
{
	const struct pair pair = pair_of(sides, names);
	const double stake = fabs(pair.measured - pair.predicted) * cost;
	enum cause_id id = is_more(pair, COUNT_DIFFERS) ? more :
			   is_less(pair, COUNT_DIFFERS) ? fewer :
							  CAUSES;

	if (id < CAUSES && stake >= LEAST_STAKE * launch_cycles(sides))
		suggest_pair(sides, id, stake, pair, what);
}

/* A spilled value is stored and loaded again, so a good part of the surplus is stores. */
static bool looks_spilled(const struct side_by_side *sides)
{
	const struct pair reads = pair_of(sides, "MaliLSFullRd,MaliLSPartRd");
	const struct pair writes = pair_of(sides, "MaliLSFullWr,MaliLSPartWr");
	const double more_reads = reads.measured - reads.predicted;
	const double more_writes = writes.measured - writes.predicted;

	return is_more(writes, COUNT_DIFFERS) && more_reads > more_writes / 2 &&
	       more_writes > more_reads / 8;
}

/* If a launch leaves its data in the L2 for the next, a cold one moves up to an L2's worth more. */
static bool cold_start_explains(const struct side_by_side *sides, const char *name)
{
	const struct pair bytes = pair_of(sides, name);

	return sides->measurement->in_program && sides->gpu->l2_stays_warm &&
	       bytes.measured > bytes.predicted &&
	       bytes.measured - sides->gpu->l2_bytes <= COUNT_DIFFERS * bytes.predicted;
}

static void judge_memory(struct side_by_side *sides)
{
	const struct profile *gpu = sides->gpu;
	const double per_core = 1.0 / gpu->cores;
	const double per_byte = gpu->clock_mhz / (1e3 * gpu->dram_gb_per_s);

	if (looks_spilled(sides))
		judge_count(sides, "MaliLSIssueCy", "load/store cycles", per_core, SPILLS, CAUSES);
	else
		judge_count(sides, "MaliLSIssueCy", "load/store cycles", per_core, MORE_ACCESSES,
			    FEWER_ACCESSES);
	judge_count(sides, "MaliTexFiltIssueCy", "texture cycles", per_core, MORE_TEXTURE, CAUSES);
	if (!cold_start_explains(sides, "MaliExtBusRdBy"))
		judge_count(sides, "MaliExtBusRdBy", "external bytes read", per_byte, CACHE_MISSES,
			    FEWER_MISSES);
	if (!cold_start_explains(sides, "MaliExtBusWrBy"))
		judge_count(sides, "MaliExtBusWrBy", "external bytes written", per_byte,
			    MORE_WRITES, CAUSES);
	judge_count(sides, "MaliSCBusLSL2RdBt,MaliSCBusTexL2RdBt", "beats from the L2",
		    CORE_BEAT_BYTES /
			    fmin(gpu->l2_read_bytes, gpu->cores * gpu->l2_core_read_bytes),
		    L1_MISSES, CAUSES);
}

/* Only the pipe with the most at stake is judged, as the advice is the same for each. */
static void judge_instructions(struct side_by_side *sides)
{
	static const struct {
		const char *name, *what;
		enum pipe pipe;
	} pipes[] = {
		{ "MaliEngInstr", "instructions", PIPE_FMA },
		{ "MaliEngFMAInstr", "FMA instructions", PIPE_FMA },
		{ "MaliEngCVTInstr", "CVT instructions", PIPE_CVT },
		{ "MaliEngSFUInstr", "SFU instructions", PIPE_SFU },
	};
	const struct profile *gpu = sides->gpu;
	const double units = gpu->cores * (gpu->counters_cover_one_unit ? 1.0 : gpu->schedulers);
	double most = 0;
	size_t worst = 0;

	for (size_t i = 0; i < ARRAY_SIZE(pipes); i++) {
		struct pair pair = pair_of(sides, pipes[i].name);
		double stake = fabs(pair.measured - pair.predicted) * gpu->interval[pipes[i].pipe];

		if (stake > most &&
		    (is_more(pair, COUNT_DIFFERS) || is_less(pair, COUNT_DIFFERS))) {
			most = stake;
			worst = i;
		}
	}
	judge_count(sides, pipes[worst].name, pipes[worst].what,
		    gpu->interval[pipes[worst].pipe] / units, MORE_INSTRUCTIONS,
		    FEWER_INSTRUCTIONS);
}

static bool has_main_counts(const struct side_by_side *sides)
{
	if (sides->measurement->in_program && lacks_counts(sides))
		return false;
	return !isnan(pair_of(sides, "MaliLSIssueCy").measured +
		      pair_of(sides, "MaliExtBusRdBy,MaliExtBusWrBy").measured +
		      pair_of(sides, "MaliEngInstr,MaliEngFMAInstr,MaliEngCVTInstr").measured);
}

/* With nothing else to say, the time is either right or wrong for a reason that no count shows. */
static void conclude_from_time(struct side_by_side *sides)
{
	const bool by_cycles = is_null(sides->rows[TIME_ROW].measured) &&
			       !sides->measurement->in_program;
	const struct row *row = &sides->rows[by_cycles ? CYCLES_ROW : TIME_ROW];
	const struct pair pair = { row->predicted, row->measured.number };
	const char *bottleneck =
		json_string_value(json_object_get(sides->prediction, "bottleneck"));
	enum cause_id id = has_main_counts(sides) ? PROFILE_RATES : UNEXPLAINED;

	if (is_null(row_error_pct(row)) || (sides->nr_suggestions && sides->suggestions->stake > 0))
		return;
	if (!is_more(pair, TIME_DIFFERS) && !is_less(pair, TIME_DIFFERS))
		id = AGREES;
	SUGGEST(sides, id, 1, "the error in %s is %+.1f %%, and the predicted bottleneck is %s",
		row->label, row_error_pct(row).number, bottleneck ?: "unknown");
}

static void judge_counts(struct side_by_side *sides)
{
	judge_foreign_work(sides);
	if (!sides->nr_suggestions)
		judge_warps(sides);
	if (!sides->nr_suggestions) {
		judge_launch(sides);
		judge_registers(sides);
		judge_memory(sides);
		judge_instructions(sides);
	}
}

void make_suggestions(struct side_by_side *sides)
{
	if (!sides->prediction)
		return;
	/* Other work that drowned one short launch's counts leaves the program's times to judge. */
	if (sides->measurement->in_program && lacks_counts(sides))
		judge_launch(sides);
	else
		judge_counts(sides);
	judge_clock(sides);
	conclude_from_time(sides);
}

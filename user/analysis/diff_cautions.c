// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>

#include "analysis/diff_cautions.h"
#include "base/alloc.h"
#include "base/text.h"
#include "base/units.h"
#include "metrics/gpu.h"

/* Gives a caution if the runs differ in its one respect, and else NULL. */
typedef char *run_check(const struct run *first, const struct run *other);

void diff_add_caution(struct diff *diff, char *text)
{
	diff->cautions = array_grow(diff->cautions, diff->nr_cautions, sizeof(text));
	diff->cautions[diff->nr_cautions++] = text;
}

static char *check_emulation(const struct run *first, const struct run *other)
{
	const bool emulated = first->capture->description.emulated;

	if (emulated == other->capture->description.emulated)
		return NULL;
	return xasprintf(first->label[1] || other->label[1] ?
				 "%s is known to be emulated, and not every run is" :
				 "only %s is known to be emulated",
			 emulated ? first->label : other->label);
}

static struct short_text name_gpu(const struct gpu_facts *gpu)
{
	const struct gpu_model *model = gpu_by_id(gpu->id);
	struct short_text name = { "" };

	text_append(name.text, sizeof(name.text), "%s with %d cores",
		    model ? model->name : "an unknown Mali", __builtin_popcountll(gpu->core_mask));
	return name;
}

static char *check_gpus(const struct run *first, const struct run *other)
{
	const struct gpu_facts *a = &first->capture->description.gpu;
	const struct gpu_facts *b = &other->capture->description.gpu;

	if (!a->id || !b->id || !strcmp(name_gpu(a).text, name_gpu(b).text))
		return NULL;
	return xasprintf("the GPUs differ: %s has %s, and %s has %s", first->label,
			 name_gpu(a).text, other->label, name_gpu(b).text);
}

static char *check_devices(const struct run *first, const struct run *other)
{
	const char *a = first->capture->description.device, *b = other->capture->description.device;

	if (!*a || !*b || !strcmp(a, b))
		return NULL;
	return xasprintf("the devices differ: %s is %s, and %s is %s", first->label, a,
			 other->label, b);
}

static char *check_beats(const struct run *first, const struct run *other)
{
	if (first->beat_bytes == other->beat_bytes)
		return NULL;
	return xasprintf("a DSU beat is %u bytes in %s and %u in %s; give --bytes-per-beat",
			 first->beat_bytes, first->label, other->beat_bytes, other->label);
}

static char *check_launches(const struct run *first, const struct run *other)
{
	const char *a = first->capture->description.launch.device;
	const char *b = other->capture->description.launch.device;

	if (!first->time.count != !other->time.count)
		return xasprintf(
			"%s has a kernel's times and %s has none, so times are not compared",
			(first->time.count ? first : other)->label,
			(first->time.count ? other : first)->label);
	if (!strcmp(a, b))
		return NULL;
	return xasprintf("the kernels ran on different devices: %s on %s, and %s on %s",
			 first->label, a, other->label, b);
}

static char *check_occurrences(const struct run *first, const struct run *other)
{
	if (first->time.count == other->time.count)
		return NULL;
	return xasprintf("the region's count is %" PRIu64 " in %s and %" PRIu64
			 " in %s, so its mean occurrence may be other work",
			 first->time.count, first->label, other->time.count, other->label);
}

/* One caution of a kind is enough. */
static void check_runs(struct diff *diff, run_check *check)
{
	for (const struct side *side = diff->sides; side < diff->sides + SIDES; side++) {
		for (size_t i = 0; i < side->nr_runs; i++) {
			char *caution = check(&diff->sides[SIDE_A].runs[0], &side->runs[i]);

			if (caution) {
				diff_add_caution(diff, caution);
				return;
			}
		}
	}
}

/* Names the metric of which the least was counted. */
static void check_evidence(struct diff *diff, const struct side *side, const struct run *run)
{
	const struct evidence *least = NULL;

	if (!run->capture->whole)
		diff_add_caution(diff, xasprintf("%s is cut or damaged", run->label));
	for (size_t i = 0; i < diff->nr_figures; i++) {
		const struct evidence *evidence = &run->evidence[i];

		if (!is_null(run->values[i]) && evidence_is_partial(evidence) &&
		    (!least || evidence->uncounted > least->uncounted))
			least = evidence;
	}
	if (least)
		diff_add_caution(diff,
				 xasprintf("only %g%% of %s was counted for %s",
					   evidence_counted_pct(least), run->label,
					   side->summary.figures[least - run->evidence].name));
}

static bool has_totals(const struct summary *summary)
{
	for (size_t i = 0; i < summary->nr_figures + summary->nr_hidden; i++) {
		const struct figure *figure = &summary->figures[i];

		if (!is_null(figure->value) && figure_is_total(summary, figure))
			return true;
	}
	return false;
}

void diff_find_cautions(struct diff *diff)
{
	for (const struct side *side = diff->sides; side < diff->sides + SIDES; side++) {
		for (size_t i = 0; i < side->nr_runs; i++)
			check_evidence(diff, side, &side->runs[i]);
	}
	check_runs(diff, check_emulation);
	check_runs(diff, check_gpus);
	check_runs(diff, check_devices);
	check_runs(diff, check_beats);
	check_runs(diff, diff->request->region ? check_occurrences : check_launches);
	if (has_totals(&diff->sides[SIDE_A].summary) && diff_lengths_differ(diff))
		diff_add_caution(
			diff, xstrdup("the lengths differ, and totals grow with time; give --to"));
}

// SPDX-License-Identifier: GPL-2.0
/*
 * The simulator computes no results, so it judges a variant's work by what that writes and reads.
 * Arithmetic is not compared, and nor is the number of reads, since a better variant saves those.
 */
#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/text.h"
#include "sim/answer/doubts.h"
#include "sim/trace/coalesce.h"

/* The parts by which two launches of the same work may seem to differ. */
#define ROUNDING 1e-9
#define EXTRAPOLATION_SLACK 0.05
#define ROUGH_SLACK 0.25
/* Halos and wide loads reach a little further, and the traced groups may miss a range's ends. */
#define READ_SLACK 0.25
/* Apart from private arrays, the H100's compiler uses up to 18 more registers than we estimate. */
#define REGISTER_MARGIN 20

static double length_of(struct byte_range range)
{
	return (double)(range.end - range.start);
}

static bool differ(double a, double b, double slack, double error)
{
	return fabs(a - b) > slack * fmax(a, b) + error;
}

static bool fills_its_range(const struct argument_census *entry)
{
	return entry->use.stored + entry->stored_error >= length_of(entry->use.written);
}

static bool writes_differ(const struct argument_census *a, const struct argument_census *b,
			  bool is_rough)
{
	double slack = a->use.is_extrapolated || b->use.is_extrapolated ? EXTRAPOLATION_SLACK :
									  ROUNDING;

	/* One may store to the same bytes more often, as when it adds to them in more passes. */
	if (length_of(a->use.written) == length_of(b->use.written) && fills_its_range(a) &&
	    fills_its_range(b))
		return false;
	return differ(a->use.stored, b->use.stored, is_rough ? ROUGH_SLACK : slack,
		      a->stored_error + b->stored_error);
}

/*
 * A variant may do without an input, such as a table whose values it computes. Where data decides
 * which groups read one, the range that a sample sees is left to chance.
 */
static bool reads_differ(const struct argument_census *a, const struct argument_census *b,
			 bool is_rough)
{
	return a->use.read.end && b->use.read.end &&
	       !(is_rough && (a->is_skipped || b->is_skipped)) &&
	       differ(length_of(a->use.read), length_of(b->use.read), READ_SLACK, 0);
}

static json_t *describe(const char *verb, double bytes, const char *name, double original)
{
	char *text = xasprintf("it %s %.0f bytes of %s, and the original %.0f", verb, bytes, name,
			       original);
	json_t *reason = text_to_json(text);

	free(text);
	return reason;
}

json_t *find_other_work(const struct census *variant, const struct census *original)
{
	for (size_t i = 0; i < original->argument_count; i++) {
		const struct argument_census *a = &variant->arguments[i],
					     *b = &original->arguments[i];

		if (writes_differ(a, b, variant->is_rough || original->is_rough))
			return describe("writes", a->use.stored, b->name, b->use.stored);
	}
	for (size_t i = 0; i < original->argument_count; i++) {
		const struct argument_census *a = &variant->arguments[i],
					     *b = &original->arguments[i];

		if (reads_differ(a, b, variant->is_rough || original->is_rough))
			return describe("reads across", length_of(a->use.read), b->name,
					length_of(b->use.read));
	}
	return NULL;
}

/* A compiler may keep a private array in registers, even one that is indexed at run time. */
static unsigned int registers_at_worst(const struct kernel *kernel, const struct profile *gpu)
{
	uint64_t with_arrays = kernel->registers + howmany(kernel->private_bytes, WORD_BYTES);
	unsigned int with_margin = MIN(kernel->registers + REGISTER_MARGIN, gpu->max_registers);

	return with_arrays <= gpu->max_registers ? MAX(with_arrays, with_margin) : with_margin;
}

json_t *find_tight_registers(const struct kernel *kernel, const struct grid *grid,
			     const struct profile *gpu)
{
	unsigned int allowed = most_registers_in_group(grid, gpu);

	if (registers_at_worst(kernel, gpu) <= allowed)
		return NULL;
	return json_sprintf(
		"groups of %u allow %u registers, and %u is only an estimate; give --registers",
		grid->group_items, allowed, kernel->registers);
}

// SPDX-License-Identifier: GPL-2.0
/*
 * A variant may add in another order, so floating values need only be close. The error of a sum
 * follows the size of its terms, and not that of a result in which they cancel. So a value that is
 * smaller than is typical of its buffer is allowed the error of a typical one.
 */
#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "launch/outputs.h"
#include "workload/memory.h"
#include "workload/real.h"

#define LEAST_EXPONENT (DBL_MIN_EXP - DBL_MANT_DIG)
#define EXPONENTS (DBL_MAX_EXP - LEAST_EXPONENT)

static const double usual_tolerances[SCALAR_TYPES] = {
	[SCALAR_HALF] = 1e-2,
	[SCALAR_FLOAT] = 1e-4,
	[SCALAR_DOUBLE] = 1e-10,
};

static int copy_chunk(void *context, const void *data, size_t bytes)
{
	uint8_t **end = context;

	*end = mempcpy(*end, data, bytes);
	return 0;
}

/* The caller frees *@data, even after a failure. */
static int fetch(const struct launch *launch, uint32_t index, uint8_t **data)
{
	uint8_t *end = xcalloc(launch->manifest->arguments[index].bytes, 1);

	*data = end;
	return launch_read(launch, index, copy_chunk, (void *)&end);
}

int outputs_fetch(struct outputs *outputs, const struct launch *launch)
{
	const struct manifest *manifest = launch->manifest;

	outputs->manifest = manifest;
	outputs->data = xcalloc(manifest->argument_count, sizeof(*outputs->data));
	for (uint32_t i = 0; i < manifest->argument_count; i++) {
		if (manifest->arguments[i].contents.count &&
		    !launch->kernel->parameters[i].read_only && fetch(launch, i, &outputs->data[i]))
			return -1;
	}
	return 0;
}

void outputs_free(struct outputs *outputs)
{
	for (size_t i = 0; outputs->data && i < outputs->manifest->argument_count; i++)
		free(outputs->data[i]);
	free(outputs->data);
}

static uint64_t element_at(const uint8_t *data, enum scalar_type type, uint64_t index)
{
	uint64_t bits = 0;

	memcpy(&bits, data + index * scalar_bytes(type), scalar_bytes(type));
	return bits;
}

bool outputs_are_untouched(const struct outputs *outputs)
{
	for (size_t i = 0; i < outputs->manifest->argument_count; i++) {
		const struct argument *argument = &outputs->manifest->arguments[i];
		const struct contents *contents = &argument->contents;
		const unsigned int size = scalar_bytes(contents->type);

		for (uint64_t at = 0; outputs->data[i] && at < contents->count; at++) {
			if (element_at(outputs->data[i], contents->type, at) !=
			    memory_initial(outputs->manifest, argument->memory,
					   argument->offset + at * size, size))
				return false;
		}
	}
	return true;
}

/*
 * Returns the median size of the finite values other than 0, rounded down to a power of two. A mean
 * would follow a few huge values, such as those of a mask, and then let any error pass.
 */
static double typical_size(const uint8_t *data, const struct contents *contents)
{
	uint64_t counts[EXPONENTS] = { 0 }, total = 0, below = 0;

	for (uint64_t i = 0; i < contents->count; i++) {
		double real = real_from_bits(contents->type, element_at(data, contents->type, i));

		if (isfinite(real) && real != 0) {
			counts[ilogb(real) - LEAST_EXPONENT]++;
			total++;
		}
	}
	for (int i = 0; total && i < EXPONENTS; i++) {
		below += counts[i];
		if (2 * below >= total)
			return ldexp(1, i + LEAST_EXPONENT);
	}
	return 0;
}

static bool are_close(double real, double original, double typical, double tolerance)
{
	if (!isfinite(real) || !isfinite(original))
		return real == original || (isnan(real) && isnan(original));
	return fabs(real - original) <= tolerance * fmax(fabs(original), typical);
}

static struct short_text element_text(const uint8_t *data, enum scalar_type type, uint64_t index)
{
	uint64_t bits = element_at(data, type, index);
	unsigned int unused = 64 - 8 * scalar_bytes(type);
	struct short_text result = { "" };

	if (scalar_is_real(type))
		text_append(result.text, sizeof(result.text), "%.*g",
			    type == SCALAR_DOUBLE ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG,
			    real_from_bits(type, bits));
	else if (scalar_is_signed(type))
		text_append(result.text, sizeof(result.text), "%" PRId64,
			    (int64_t)(bits << unused) >> unused);
	else
		text_append(result.text, sizeof(result.text), "%" PRIu64, bits);
	return result;
}

/* Returns whether they differ, and then says how in the current error. */
static bool find_difference(const uint8_t *data, const uint8_t *original,
			    const struct contents *contents, double tolerance)
{
	const enum scalar_type type = contents->type;
	double typical = scalar_is_real(type) ? typical_size(original, contents) : 0;
	uint64_t count = 0, first = 0;

	for (uint64_t i = 0; i < contents->count; i++) {
		uint64_t a = element_at(data, type, i), b = element_at(original, type, i);

		if (a == b || (scalar_is_real(type) &&
			       are_close(real_from_bits(type, a), real_from_bits(type, b), typical,
					 tolerance < 0 ? usual_tolerances[type] : tolerance)))
			continue;
		if (!count++)
			first = i;
	}
	if (count)
		error_set("%" PRIu64 " of %" PRIu64 " elements; [%" PRIu64 "] is %s, not %s", count,
			  contents->count, first, element_text(data, type, first).text,
			  element_text(original, type, first).text);
	return count;
}

static int compare_argument(const struct outputs *original, const struct launch *launch,
			    uint32_t index, double tolerance)
{
	const struct contents *contents = &original->manifest->arguments[index].contents;
	uint64_t count = launch->manifest->arguments[index].contents.count;
	uint8_t *data = NULL;
	int result = 1;

	if (count != contents->count)
		error_set("it has %" PRIu64 " elements, not %" PRIu64, count, contents->count);
	else if (fetch(launch, index, &data))
		result = -1;
	else
		result = find_difference(data, original->data[index], contents, tolerance);
	if (result > 0)
		error_prefix("args[%u]: ", index);
	free(data);
	return result;
}

int outputs_compare(const struct outputs *original, const struct launch *launch, double tolerance)
{
	int result = 0;

	for (uint32_t i = 0; !result && i < original->manifest->argument_count; i++) {
		if (original->data[i])
			result = compare_argument(original, launch, i, tolerance);
	}
	return result;
}

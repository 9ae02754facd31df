// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "sim/sweep_axes.h"

#define MAX_VARIANTS 256
#define LOCAL "local"

static bool is_local(const struct axis *axis)
{
	return !strcmp(axis->name, LOCAL);
}

static void add_value(struct axis *axis, char *value)
{
	axis->values = array_grow(axis->values, axis->count, sizeof(value));
	axis->values[axis->count++] = value;
}

/* The grid may be an expression of the local size, so it is worked out for each size. */
static bool divides_grid(const struct manifest *manifest, const uint64_t *local)
{
	struct manifest variant;
	bool divides = !manifest_vary(&variant, manifest, NULL, local);

	for (int i = 0; i < DIMENSIONS; i++)
		divides &= !(variant.global[i] % local[i]);
	manifest_free(&variant);
	return divides;
}

static char *size_text(const uint64_t *local, unsigned int dimensions)
{
	char text[80] = "";

	for (unsigned int i = 0; i < DIMENSIONS && i < dimensions; i++)
		text_append(text, sizeof(text), "%s%" PRIu64, i ? "x" : "", local[i]);
	return xstrdup(text);
}

/* Adds the powers of two that divide the grid, from a warp up to the largest group. */
static void add_sizes_of_depth(struct axis *axis, uint64_t z, const struct manifest *manifest,
			       const struct profile *gpu)
{
	for (uint64_t x = 1; x * z <= gpu->max_group_items; x *= 2) {
		for (uint64_t y = 1; x * y * z <= gpu->max_group_items; y *= 2) {
			const uint64_t local[DIMENSIONS] = { x, y, z };

			if (x * y * z >= gpu->warp_width && divides_grid(manifest, local))
				add_value(axis, size_text(local, manifest->dimensions));
		}
	}
}

/* Three dimensions have many sizes. The deepest are left out if there is only @room for fewer. */
static int add_usual_sizes(struct axis *axis, size_t room, const struct manifest *manifest,
			   const struct profile *gpu)
{
	for (uint64_t z = 1; z <= (gpu->max_group_depth ?: gpu->max_group_items); z *= 2) {
		size_t before = axis->count;

		add_sizes_of_depth(axis, z, manifest, gpu);
		if (before && before <= room && axis->count > room) {
			axis->count = before;
			notice("groups of depth %" PRIu64
			       " and more are left out, to stay within %d variants",
			       z, MAX_VARIANTS);
			break;
		}
	}
	if (!axis->count)
		return fail("no usual size divides the grid; list some, as in --sweep local=10,20");
	return 0;
}

/* Adds the axis that @text gives: "local=64,16x8", "TILE=8,16", "-DTILE=8,16", or an empty "local". */
static int read_axis(struct sweep_axes *axes, const char *text)
{
	struct axis *axis = &axes->axes[axes->count++];
	char *list = xstrdup(text_starts_with(text, "-D") ? text + 2 : text), *value;

	axis->name = strsep(&list, "=");
	for (const struct axis *other = axes->axes; other < axis; other++) {
		if (!strcmp(other->name, axis->name))
			return fail_usage("--sweep names %s twice", axis->name);
	}
	if (!list && is_local(axis))
		return 0;
	while ((value = strsep(&list, ",")) && *value && !strpbrk(value, " \t\r\n\\'\""))
		add_value(axis, value);
	if (value || !axis->count || !*axis->name)
		return fail_usage("--sweep takes local, local=64,128 or NAME=1,2,4, not '%s'",
				  text);
	return 0;
}

static int count_variants(struct sweep_axes *axes, const struct axis *axis)
{
	axes->variants *= axis->count;
	if (axes->variants > MAX_VARIANTS)
		return fail_usage("the sweeps make more than the limit of %d variants",
				  MAX_VARIANTS);
	return 0;
}

int axes_read(struct sweep_axes *axes, char *const *sweeps, size_t count,
	      const struct manifest *manifest, const struct profile *gpu)
{
	struct axis *usual = NULL;

	*axes = (struct sweep_axes){ .variants = 1 };
	for (size_t i = 0; i < count; i++) {
		if (read_axis(axes, sweeps[i]))
			return -1;
		if (!axes->axes[i].count)
			usual = &axes->axes[i];
		else if (count_variants(axes, &axes->axes[i]))
			return -1;
	}
	if (!usual)
		return 0;
	if (add_usual_sizes(usual, MAX_VARIANTS / axes->variants, manifest, gpu))
		return -1;
	return count_variants(axes, usual);
}

static const struct axis *find_local(const struct sweep_axes *axes)
{
	for (const struct axis *axis = axes->axes; axis < axes->axes + axes->count; axis++) {
		if (is_local(axis))
			return axis;
	}
	return NULL;
}

bool axes_have_local(const struct sweep_axes *axes)
{
	return find_local(axes);
}

void axes_choose(struct sweep_axes *axes, size_t number)
{
	for (size_t i = axes->count; i--; number /= axes->axes[i].count)
		axes->axes[i].chosen = number % axes->axes[i].count;
}

/* Adds @word to the end of *@text, and frees it. */
static void append_word(char **text, char *word)
{
	char *longer = xasprintf("%s%s%s", *text, **text ? " " : "", word);

	free(*text);
	free(word);
	*text = longer;
}

char *axes_name(const struct sweep_axes *axes)
{
	char *name = xstrdup("");

	for (const struct axis *axis = axes->axes; axis < axes->axes + axes->count; axis++)
		append_word(&name, xasprintf("%s=%s", axis->name, axis->values[axis->chosen]));
	return name;
}

char *axes_options(const struct sweep_axes *axes)
{
	char *options = xstrdup("");

	for (const struct axis *axis = axes->axes; axis < axes->axes + axes->count; axis++) {
		if (!is_local(axis))
			append_word(&options, xasprintf("-U%s -D%s=%s", axis->name, axis->name,
							axis->values[axis->chosen]));
	}
	return options;
}

/* A size may name a macro that is swept too, as in TILExTILE. */
static bool read_size(const struct sweep_axes *axes, const char **text, uint64_t *size)
{
	char *end;

	for (const struct axis *axis = axes->axes; axis < axes->axes + axes->count; axis++) {
		const char *after = *text + strlen(axis->name);

		if (text_starts_with(*text, axis->name) && (!*after || *after == 'x')) {
			*text = after;
			return parse_u64(axis->values[axis->chosen], size);
		}
	}
	*size = strtoull(*text, &end, 10);
	*text = end;
	return true;
}

/* Reads @text, such as "16x8". A size that is left out is 1. */
static int read_local(const struct sweep_axes *axes, const char *text, unsigned int dimensions,
		      uint64_t *local)
{
	for (unsigned int i = 0; i < DIMENSIONS; i++) {
		local[i] = 1;
		text += i && *text == 'x';
		if (i < dimensions && (*text || !i) &&
		    (!read_size(axes, &text, &local[i]) || !local[i]))
			return fail("a size is a whole number above 0");
	}
	return *text ? fail("the grid has %u dimensions", dimensions) : 0;
}

int axes_apply(const struct sweep_axes *axes, struct manifest *variant,
	       const struct manifest *original)
{
	const struct axis *axis = find_local(axes);
	uint64_t local[DIMENSIONS];
	char *options;
	int err;

	if (axis && read_local(axes, axis->values[axis->chosen], original->dimensions, local))
		return -1;
	options = axes_options(axes);
	err = manifest_vary(variant, original, options, axis ? local : NULL);
	free(options);
	return err;
}

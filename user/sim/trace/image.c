// SPDX-License-Identifier: GPL-2.0
/* Images: samplers, texel formats, and the tiled layout that keeps near texels in one line. */
#include <stdlib.h>
#include <string.h>

#include "sim/trace/tracer.h"
#include "workload/real.h"

#define OUTSIDE (-1)
#define QUAD 4
#define ALPHA 3
/* A tile is this many bytes of each of two rows, and two by two tiles lie together. */
#define TILE_ROW_BYTES 16
#define PAIR_ROW_BYTES (2L * TILE_ROW_BYTES)
/* The texture pipe takes at most this many lanes in a pass, from a square of this many texels. */
#define PASS_LANES 8
#define PASS_TEXELS 8

/* OpenCL's CLK_ constants. */
#define CLK_R 0x10b0
#define CLK_RG 0x10b2
#define CLK_RGBA 0x10b5
#define CLK_SNORM_INT8 0x10d0
#define CLK_UNORM_INT8 0x10d2
#define CLK_SIGNED_INT8 0x10d7
#define CLK_UNSIGNED_INT8 0x10da
#define CLK_HALF_FLOAT 0x10dd

static unsigned int layer_dimension(const struct image *image)
{
	return image->shape == IMAGE_1D_ARRAY ? 1 : image->shape == IMAGE_2D_ARRAY ? 2 : DIMENSIONS;
}

static uint64_t channel_type(const struct argument *argument)
{
	enum scalar_type type = argument->contents.type;
	unsigned int size = __builtin_ctz(scalar_bytes(type));

	if (scalar_is_real(type))
		return CLK_HALF_FLOAT + (type == SCALAR_FLOAT);
	if (argument->image.normalized)
		return (scalar_is_signed(type) ? CLK_SNORM_INT8 : CLK_UNORM_INT8) + size;
	return (scalar_is_signed(type) ? CLK_SIGNED_INT8 : CLK_UNSIGNED_INT8) + size;
}

uint64_t query_image(const struct mem_region *region, enum image_query query)
{
	const struct image *image;

	if (region->space != SPACE_IMAGE)
		return 0;
	image = &region->argument->image;
	if (query == QUERY_ORDER)
		return image->channels == 1 ? CLK_R : image->channels == 2 ? CLK_RG : CLK_RGBA;
	if (query == QUERY_TYPE)
		return channel_type(region->argument);
	return image->size[query == QUERY_LAYERS ? layer_dimension(image) % DIMENSIONS : query];
}

static int64_t wrap(int64_t at, int64_t size, unsigned int sampler)
{
	if (at >= 0 && at < size)
		return at;
	switch (sampler & SAMPLER_ADDRESS_MASK) {
	case SAMPLER_CLAMP_TO_EDGE:
		return at < 0 ? 0 : size - 1;
	case SAMPLER_REPEAT:
		return (at % size + size) % size;
	case SAMPLER_MIRRORED_REPEAT:
		at = (at % (2 * size) + 2 * size) % (2 * size);
		return at < size ? at : 2 * size - 1 - at;
	default:
		return OUTSIDE;
	}
}

/* Finds the texel that a lane names. For a linear filter that is the lowest of those it blends. */
static void find_texel(const struct tracer *tracer, const struct warp *warp,
		       const struct value *value, unsigned int lane, const struct image *image,
		       int64_t *texel)
{
	unsigned int sampler = lanes_of(tracer, warp, value->args[IMAGE_SAMPLER])[lane];

	for (unsigned int i = 0; i < DIMENSIONS; i++) {
		uint64_t bits = lanes_of(tracer, warp, value->args[IMAGE_X + i])[lane];
		double real = float_of_bits(bits);

		if (!tracer->kernel->values[value->args[IMAGE_X + i]].real) {
			texel[i] = sign_extend(bits, 32);
			continue;
		}
		if (i == layer_dimension(image))
			real += 0.5;
		else
			real = real * (sampler & SAMPLER_NORMALIZED ? (double)image->size[i] : 1) -
			       (sampler & SAMPLER_LINEAR ? 0.5 : 0);
		texel[i] = fabs(real) < INT32_MAX ? (int64_t)floor(real) : OUTSIDE;
	}
}

/* Moves @texel into the image as the sampler says. Returns false if it stays outside. */
static bool wrap_texel(const struct image *image, unsigned int sampler, int64_t *texel)
{
	for (unsigned int i = 0; i < DIMENSIONS; i++) {
		texel[i] = wrap(texel[i], (int64_t)image->size[i],
				i == layer_dimension(image) ? SAMPLER_CLAMP_TO_EDGE : sampler);
		if (texel[i] == OUTSIDE)
			return false;
	}
	return true;
}

/*
 * Returns where @texel, of @bytes, lies in memory. Each square of four tiles is stored together,
 * and the squares go row by row. An image with one row is not tiled.
 */
static uint64_t tiled_offset(const struct image *image, const int64_t *texel, unsigned int bytes)
{
	uint64_t x = texel[0] * bytes, y = texel[1] + texel[2] * roundup(image->size[1], QUAD);
	uint64_t column = x / TILE_ROW_BYTES,
		 columns = roundup(howmany(image->size[0] * bytes, TILE_ROW_BYTES), 2);
	uint64_t tile = y / 4 * 2 * columns + column / 2 * 4 + y / 2 % 2 * 2 + column % 2;

	if (image->size[1] == 1)
		return x + texel[2] * image->size[0] * bytes;
	return (2 * tile + y % 2) * TILE_ROW_BYTES + x % TILE_ROW_BYTES;
}

/* Texels are numbered row by row, as in the manifest. */
static uint64_t texel_number(const struct image *image, const int64_t *texel)
{
	return texel[0] + image->size[0] * (texel[1] + image->size[1] * texel[2]);
}

static uint64_t read_channel(const struct argument *argument, const int64_t *texel,
			     const struct value *part)
{
	const struct image *image = &argument->image;
	enum scalar_type type = argument->contents.type;
	unsigned int bits = 8 * scalar_bytes(type), is_signed = scalar_is_signed(type);
	uint64_t index = texel_number(image, texel), number;

	if (part->imm >= image->channels)
		return part->real ? real_to_bits(real_type(part->bits), part->imm == ALPHA) :
				    part->imm == ALPHA;
	number = contents_element(&argument->contents, index * image->channels + part->imm);
	if (scalar_is_real(type))
		return real_to_bits(real_type(part->bits), real_from_bits(type, number));
	number = is_signed ? (uint64_t)sign_extend(number, bits) : number;
	if (!part->real)
		return number & low_bits(part->bits);
	return real_to_bits(real_type(part->bits),
			    (double)(int64_t)number / (double)low_bits(bits - is_signed));
}

static bool is_within(const int64_t *a, const int64_t *b, int64_t texels)
{
	return llabs(a[0] - b[0]) < texels && llabs(a[1] - b[1]) < texels && a[2] == b[2];
}

/*
 * Returns how many pairs of tiles the lanes of @mask take turns at, or 0 if they need no turns
 * because their texels lie in one column of pairs. If some are far apart, each texel has a
 * turn, which it shares only with a near one at the same place in the other four lanes.
 */
static unsigned int count_turns(uint32_t mask, int64_t texels[][DIMENSIONS], unsigned int bytes)
{
	unsigned int distinct = 0;
	bool far = false, one_column = true;

	for_each_lane(lane, mask) {
		const int64_t *a = texels[lane];
		bool seen = false;

		for_each_lane(other, mask & low_bits(lane)) {
			const int64_t *b = texels[other];

			seen |= is_within(a, b, other + QUAD == lane ? PASS_TEXELS : 1);
			far |= !is_within(a, b, PASS_TEXELS);
			one_column &= a[0] * bytes / PAIR_ROW_BYTES ==
				      b[0] * bytes / PAIR_ROW_BYTES;
		}
		distinct += !seen;
	}
	if (far)
		return distinct;
	return one_column ? 0 : 2;
}

/*
 * The pipe serves a few lanes at a time. Wide, filtered and scattered texels take it longer. The
 * lanes of @inside have their texels in @texels, and the rest of @mask read the border.
 */
static unsigned int texture_cycles(const struct profile *gpu, uint32_t mask, uint32_t inside,
				   int64_t texels[][DIMENSIONS], unsigned int bytes, bool filters)
{
	const unsigned int lanes = gpu->texture_tile_bytes && bytes < TILE_ROW_BYTES ? PASS_LANES :
										       QUAD;
	/* A pass of more lanes than four costs as much as one of the widest texels. */
	const unsigned int least = lanes > QUAD ? QUAD * TILE_ROW_BYTES / lanes : WORD_BYTES;
	unsigned int total = 0;

	for (unsigned int first = 0; first < gpu->warp_width; first += lanes) {
		uint32_t pass = mask & (low_bits(lanes) << first);
		unsigned int turns = gpu->texture_tile_bytes ?
					     count_turns(pass & inside, texels, bytes) :
					     0;

		if (pass)
			total += MAX(lanes * MAX(bytes, least),
				     2 * turns * gpu->texture_tile_bytes);
	}
	return howmany(total, gpu->texture_bytes_per_cycle) *
	       (filters ? gpu->texture_filter_cost : 1);
}

void run_image_access(struct tracer *tracer, struct warp *warp, uint32_t id, uint32_t mask)
{
	const struct value *value = &tracer->kernel->values[id];
	uint64_t addresses[QUAD * MAX_WARP_WIDTH];
	int64_t texels[MAX_WARP_WIDTH][DIMENSIONS];
	uint32_t inside = 0;
	unsigned int count = 0, bytes = 1;
	struct access *access;
	bool filters = false;

	for_each_lane(lane,
		      warp->unrecorded && !value->evaluated && !tracer->trace->uses ? 0 : mask) {
		uint64_t base = lanes_of(tracer, warp, value->args[IMAGE_ITSELF])[lane];
		unsigned int sampler = lanes_of(tracer, warp, value->args[IMAGE_SAMPLER])[lane];
		const struct mem_region *region = region_at(tracer->kernel, base);
		const struct argument *argument = region->argument;
		int64_t lowest[DIMENSIONS];

		if (region->space != SPACE_IMAGE)
			continue;
		bytes = argument->image.channels * scalar_bytes(argument->contents.type);
		filters = sampler & SAMPLER_LINEAR &&
			  tracer->kernel->values[value->args[IMAGE_X]].real;
		find_texel(tracer, warp, value, lane, &argument->image, lowest);
		for (int corner = 0; corner < (filters ? QUAD : 1); corner++) {
			int64_t texel[] = { lowest[0] + corner % 2, lowest[1] + corner / 2,
					    lowest[2] };

			if (!wrap_texel(&argument->image, sampler, texel))
				continue;
			addresses[count++] = base + tiled_offset(&argument->image, texel, bytes);
			if (tracer->trace->uses)
				note_use(tracer, warp, value,
					 base + texel_number(&argument->image, texel) * bytes,
					 bytes);
			if (!(inside & (1U << lane)))
				memcpy(texels[lane], texel, sizeof(texel));
			inside |= 1U << lane;
			for_each_id(part, tracer->slots.parts[id])
				lanes_of(tracer, warp,
					 part)[lane] = read_channel(argument, texel,
								    &tracer->kernel->values[part]);
		}
	}
	if (warp->unrecorded)
		return;
	access = record_access(tracer, warp, addresses, count, bytes);
	access->space = SPACE_IMAGE;
	access->cycles = howmany(access->touch_count, tracer->gpu->l1_lines_per_cycle);
	if (value->op == OP_IMAGE_READ)
		access->cycles = MAX(access->cycles, texture_cycles(tracer->gpu, mask, inside,
								    texels, bytes, filters));
}

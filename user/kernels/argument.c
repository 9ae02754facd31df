// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "base/units.h"
#include "kernels/argument.h"
#include "workload/argument.h"
#include "workload/real.h"

/* Reads the type of a value, or of what a pointer points to. */
static bool parse_type(const struct runner_parameter *parameter, enum scalar_type *type,
		       unsigned int *width)
{
	const char *given = parameter->type;
	const bool is_unsigned = text_starts_with(given, "unsigned ");
	char name[RUNNER_NAME_SIZE];

	given += is_unsigned ? strlen("unsigned ") : 0;
	snprintf(name, sizeof(name), "%s%.*s", is_unsigned ? "u" : "", (int)strcspn(given, "* "),
		 given);
	return scalar_parse(name, type, width);
}

static json_t *type_to_json(enum scalar_type type, unsigned int width)
{
	return width > 1 ? json_sprintf("%s%u", scalar_name(type), width) :
			   json_string(scalar_name(type));
}

/* Gives NULL for a NaN, whose bits a number in a manifest would not keep. */
static json_t *scalar_to_json(enum scalar_type type, const uint8_t *value)
{
	const unsigned int unused_bits = 64 - 8 * scalar_bytes(type);
	uint64_t bits = 0;
	double real;

	memcpy(&bits, value, scalar_bytes(type));
	if (!scalar_is_real(type) && scalar_is_signed(type))
		return json_integer((int64_t)(bits << unused_bits) >> unused_bits);
	if (!scalar_is_real(type))
		return bits > INT64_MAX ? json_sprintf("%" PRIu64, bits) :
					  json_integer((json_int_t)bits);
	real = real_from_bits(type, bits);
	if (isinf(real))
		return json_string(real > 0 ? "inf" : "-inf");
	return json_real(real);
}

static json_t *list_to_json(enum scalar_type type, const uint8_t *value, size_t count)
{
	json_t *list = allocated(json_array());

	for (size_t i = 0; i < count; i++) {
		if (json_array_append_new(list,
					  scalar_to_json(type, value + i * scalar_bytes(type)))) {
			json_decref(list);
			return NULL;
		}
	}
	return list;
}

/* The driver does not tell a structure's members, so it is given as its words or its bytes. */
static json_t *value_to_json(const struct saved_argument *saved, const uint8_t *value)
{
	enum scalar_type type;
	json_t *numbers = NULL;
	unsigned int width;
	size_t count;

	if (parse_type(&saved->parameter, &type, &width) &&
	    saved->bytes == (uint64_t)scalar_bytes(type) * padded_width(width))
		numbers = width > 1 ? list_to_json(type, value, width) :
				      scalar_to_json(type, value);
	if (numbers)
		return json_pack("{s:o, s:o}", "type", type_to_json(type, width), "value", numbers);
	type = saved->bytes % sizeof(uint32_t) ? SCALAR_UCHAR : SCALAR_UINT;
	count = saved->bytes / scalar_bytes(type);
	return json_pack("{s:[{s:s, s:I, s:o}]}", "struct", "type", scalar_name(type), "count",
			 (json_int_t)count, "value", list_to_json(type, value, count));
}

static json_t *buffer_to_json(const struct saved_argument *saved)
{
	enum scalar_type type;
	unsigned int width;

	if (!parse_type(&saved->parameter, &type, &width) || saved->bytes % scalar_bytes(type)) {
		type = SCALAR_UCHAR;
		width = 1;
	}
	if (saved->bytes / scalar_bytes(type) % padded_width(width))
		width = 1;
	return json_pack("{s:o, s:I}", "buffer", type_to_json(type, width), "count",
			 (json_int_t)(saved->bytes / scalar_bytes(type) / padded_width(width)));
}

static json_t *image_to_json(const struct runner_image *image)
{
	static const char *const formats[][3] = {
		[RUNNER_UNSIGNED] = { "uchar", "ushort", "uint" },
		[RUNNER_SIGNED] = { "char", "short", "int" },
		[RUNNER_UNORM] = { "unorm8", "unorm16" },
		[RUNNER_SNORM] = { "snorm8", "snorm16" },
		[RUNNER_REAL] = { NULL, "half", "float" },
	};
	json_t *size;

	if (image->shape > RUNNER_3D || image->channel_kind > RUNNER_REAL ||
	    image->channel_bytes > sizeof(float))
		return json_object();
	size = json_array();
	for (size_t i = 0; i < image_shape_sizes[image->shape]; i++)
		json_array_append_new(size, json_integer((json_int_t)image->size[i]));
	return json_pack("{s:s, s:o, s:i, s:s?}", "image", image_shape_names[image->shape], "size",
			 size, "channels", (int)image->channels, "format",
			 formats[image->channel_kind][image->channel_bytes / 2]);
}

static json_t *sampler_to_json(uint32_t bits)
{
	const size_t mode = (bits & SAMPLER_ADDRESS_MASK) / 2;

	return json_pack("{s:{s:b, s:s, s:s}}", "sampler", "normalized", bits & SAMPLER_NORMALIZED,
			 "address", sampler_address_names[MIN(mode, SAMPLER_ADDRESS_MODES - 1U)],
			 "filter", bits & SAMPLER_LINEAR ? "linear" : "nearest");
}

static json_t *describe(const struct saved_argument *saved, const uint8_t *value)
{
	switch (saved->parameter.kind) {
	case RUNNER_BUFFER:
		return buffer_to_json(saved);
	case RUNNER_IMAGE:
		return image_to_json(&saved->image);
	case RUNNER_SAMPLER:
		return sampler_to_json(saved->sampler);
	case RUNNER_LOCAL:
		return json_pack("{s:I}", "local", (json_int_t)saved->bytes);
	default:
		return value ? value_to_json(saved, value) : json_object();
	}
}

json_t *argument_to_json(const struct saved_argument *saved, const uint8_t *value)
{
	json_t *item = allocated(json_pack("{s:o}", "name", text_to_json(saved->parameter.name)));

	json_object_update_new(item, describe(saved, value));
	if (saved->memory)
		json_object_set_new(item, "memory", json_sprintf("m%" PRIu32, saved->memory));
	if (saved->offset)
		json_object_set_new(item, "offset", json_integer((json_int_t)saved->offset));
	return item;
}

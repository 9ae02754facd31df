// SPDX-License-Identifier: GPL-2.0
#include "opencl/formats.h"

/* OpenCL C's CLK_ constants. The API numbers the addressing modes in the same order. */
#define SAMPLER_NORMALIZED 0x1
#define SAMPLER_ADDRESS_MASK 0xe
#define SAMPLER_NEAREST 0x10
#define SAMPLER_LINEAR 0x20

static const cl_channel_order orders[] = { [1] = CL_R, [2] = CL_RG, [4] = CL_RGBA };

/* The columns are for channels of 1, 2 and 4 bytes. */
static const cl_channel_type types[][3] = {
	[RUNNER_UNSIGNED] = { CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32 },
	[RUNNER_SIGNED] = { CL_SIGNED_INT8, CL_SIGNED_INT16, CL_SIGNED_INT32 },
	[RUNNER_UNORM] = { CL_UNORM_INT8, CL_UNORM_INT16 },
	[RUNNER_SNORM] = { CL_SNORM_INT8, CL_SNORM_INT16 },
	[RUNNER_REAL] = { 0, CL_HALF_FLOAT, CL_FLOAT },
};

static const struct shape {
	cl_mem_object_type type;
	unsigned int dimensions;
	bool is_array;
} shapes[] = {
	[RUNNER_1D] = { CL_MEM_OBJECT_IMAGE1D, 1, false },
	[RUNNER_1D_BUFFER] = { CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, false },
	[RUNNER_1D_ARRAY] = { CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, true },
	[RUNNER_2D] = { CL_MEM_OBJECT_IMAGE2D, 2, false },
	[RUNNER_2D_ARRAY] = { CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, true },
	[RUNNER_3D] = { CL_MEM_OBJECT_IMAGE3D, 3, false },
};

cl_image_format image_format(const struct runner_image *image)
{
	return (cl_image_format){ orders[image->channels],
				  types[image->channel_kind][image->channel_bytes / 2] };
}

cl_image_desc image_description(const struct runner_image *image, cl_mem backing)
{
	const struct shape *shape = &shapes[image->shape];

	return (cl_image_desc){
		.image_type = shape->type,
		.image_width = image->size[0],
		.image_height = shape->dimensions > 1 ? image->size[1] : 0,
		.image_depth = shape->dimensions > 2 ? image->size[2] : 0,
		.image_array_size = shape->is_array ? image->size[shape->dimensions] : 0,
		.buffer = backing,
	};
}

static bool find_texel(struct runner_image *image, const cl_image_format *format)
{
	image->channels = 0;
	image->channel_bytes = 0;
	for (uint32_t channels = 1; channels < ARRAY_SIZE(orders); channels *= 2) {
		if (orders[channels] == format->image_channel_order)
			image->channels = channels;
	}
	for (uint32_t kind = 0; kind < ARRAY_SIZE(types); kind++) {
		for (size_t column = 0; column < ARRAY_SIZE(types[kind]); column++) {
			if (types[kind][column] != format->image_channel_data_type)
				continue;
			image->channel_kind = kind;
			image->channel_bytes = 1U << column;
		}
	}
	return image->channels && image->channel_bytes;
}

bool image_from_opencl(struct runner_image *image, const cl_image_format *format,
		       const cl_image_desc *description)
{
	for (uint32_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		const struct shape *shape = &shapes[i];

		if (shape->type != description->image_type)
			continue;
		image->shape = i;
		image->size[0] = description->image_width;
		image->size[1] = shape->dimensions > 1 ? description->image_height : 1;
		image->size[2] = shape->dimensions > 2 ? description->image_depth : 1;
		if (shape->is_array)
			image->size[shape->dimensions] = description->image_array_size;
		return find_texel(image, format);
	}
	return false;
}

struct sampler_settings sampler_to_opencl(uint32_t bits)
{
	return (struct sampler_settings){
		.is_normalized = bits & SAMPLER_NORMALIZED,
		.address = CL_ADDRESS_NONE + (bits & SAMPLER_ADDRESS_MASK) / 2,
		.filter = bits & SAMPLER_LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST,
	};
}

uint32_t sampler_from_opencl(struct sampler_settings settings)
{
	return (settings.is_normalized ? SAMPLER_NORMALIZED : 0) |
	       (2 * (settings.address - CL_ADDRESS_NONE) & SAMPLER_ADDRESS_MASK) |
	       (settings.filter == CL_FILTER_LINEAR ? SAMPLER_LINEAR : SAMPLER_NEAREST);
}

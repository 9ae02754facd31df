/* SPDX-License-Identifier: GPL-2.0 */
/* Translates images and samplers between a manifest's terms and those of OpenCL's API. */
#ifndef OPENCL_FORMATS_H
#define OPENCL_FORMATS_H

#include "opencl/api.h"
#include "opencl/protocol.h"

cl_image_format image_format(const struct runner_image *image);
cl_image_desc image_description(const struct runner_image *image, cl_mem backing);
/* Returns false if a manifest has no such image. */
bool image_from_opencl(struct runner_image *image, const cl_image_format *format,
		       const cl_image_desc *description);

struct sampler_settings {
	cl_bool is_normalized;
	cl_addressing_mode address;
	cl_filter_mode filter;
};

/* The bits are those of OpenCL C's CLK_ constants. */
struct sampler_settings sampler_to_opencl(uint32_t bits);
uint32_t sampler_from_opencl(struct sampler_settings settings);

#endif

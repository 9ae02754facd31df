// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "workload/argument.h"

/* A CPU device has a few MiB of local memory, and a GPU far less. */
#define MAX_LOCAL_BYTES (UINT64_C(16) << 20)

const char *const image_shape_names[IMAGE_SHAPES] = {
	[IMAGE_1D] = "1d", [IMAGE_1D_BUFFER] = "1d_buffer", [IMAGE_1D_ARRAY] = "1d_array",
	[IMAGE_2D] = "2d", [IMAGE_2D_ARRAY] = "2d_array",   [IMAGE_3D] = "3d",
};

const size_t image_shape_sizes[IMAGE_SHAPES] = {
	[IMAGE_1D] = 1, [IMAGE_1D_BUFFER] = 1, [IMAGE_1D_ARRAY] = 2,
	[IMAGE_2D] = 2, [IMAGE_2D_ARRAY] = 3,  [IMAGE_3D] = 3,
};

const char *const sampler_address_names[SAMPLER_ADDRESS_MODES] = {
	"none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat",
};

static int read_result(struct argument *argument, const struct field *field)
{
	const struct field result = field_member(field, "result_crc32");
	uint64_t crc = 0;

	if (result.json && field_count(&result, 0, UINT32_MAX, &crc))
		return -1;
	argument->has_result = result.json;
	argument->result_crc32 = (uint32_t)crc;
	return 0;
}

static int read_memory(struct argument *argument, const struct field *field, uint64_t element_bytes)
{
	const struct field memory = field_member(field, "memory");
	const struct field offset = field_member(field, "offset");

	if (!memory.json)
		return offset.json ?
			       field_fail(
				       &offset,
				       "it needs \"memory\", the name of the allocation that it is an offset in") :
			       0;
	argument->memory_name = field_text(&memory);
	if (!argument->memory_name)
		return -1;
	if (!argument->bytes)
		return field_fail(&memory,
				  "a buffer of no elements is a null pointer, and lies in none");
	if (offset.json &&
	    field_count(&offset, 0, MAX_BUFFER_BYTES - argument->bytes, &argument->offset))
		return -1;
	if (argument->offset % element_bytes)
		return field_fail(&offset,
				  "%" PRIu64
				  " bytes are no whole number of elements, which have %" PRIu64,
				  argument->offset, element_bytes);
	return 0;
}

static int read_buffer(struct argument *argument, const struct field *field, const char *folder)
{
	const struct field type = field_member(field, "buffer"),
			   count = field_member(field, "count");
	struct contents *contents = &argument->contents;
	uint64_t element_bytes;
	unsigned int width;

	argument->kind = ARGUMENT_BUFFER;
	if (field_type(&type, &contents->type, &width))
		return -1;
	element_bytes = (uint64_t)scalar_bytes(contents->type) * padded_width(width);
	contents->count = COUNT_FROM_FILE;
	if (count.json) {
		if (field_count(&count, 0, MAX_BUFFER_BYTES / element_bytes, &contents->count))
			return -1;
		contents->count *= padded_width(width);
	}
	if (argument_read_init(contents, field, "buffer,count,memory,offset,result_crc32", folder))
		return -1;
	if (contents->count == COUNT_FROM_FILE)
		return field_expected(&count, "the number of elements");
	argument->bytes = contents_bytes(contents);
	if (argument->bytes % element_bytes)
		return field_fail(&type,
				  "the file's %" PRIu64 " bytes are no whole number of these",
				  argument->bytes);
	return read_memory(argument, field, element_bytes) ?: read_result(argument, field);
}

static int read_local(struct argument *argument, const struct field *field)
{
	const struct field bytes = field_member(field, "local");

	argument->kind = ARGUMENT_LOCAL;
	if (field_object(field, "local"))
		return -1;
	return field_count(&bytes, 1, MAX_LOCAL_BYTES, &argument->bytes);
}

static int read_texel(struct argument *argument, const struct field *field)
{
	static const char *const formats[] = { "unorm8", "snorm8", "unorm16", "snorm16",
					       "uchar",	 "char",   "ushort",  "short",
					       "uint",	 "int",	   "half",    "float" };
	static const enum scalar_type types[] = { SCALAR_UCHAR,	 SCALAR_CHAR,  SCALAR_USHORT,
						  SCALAR_SHORT,	 SCALAR_UCHAR, SCALAR_CHAR,
						  SCALAR_USHORT, SCALAR_SHORT, SCALAR_UINT,
						  SCALAR_INT,	 SCALAR_HALF,  SCALAR_FLOAT };
	const int normalized_formats = 4;
	const struct field format = field_member(field, "format");
	const struct field channels = field_member(field, "channels");
	int choice = field_choice(&format, formats, ARRAY_SIZE(formats));
	uint64_t count = 4;

	if (choice < 0)
		return -1;
	if (channels.json && (field_count(&channels, 1, 4, &count) || count == 3))
		return field_expected(&channels, "1, 2 or 4");
	argument->contents.type = types[choice];
	argument->image.normalized = choice < normalized_formats;
	argument->image.channels = (unsigned int)count;
	return 0;
}

static int read_image(struct argument *argument, const struct field *field, const char *folder)
{
	const struct field shape = field_member(field, "image"), size = field_member(field, "size");
	int choice = field_choice(&shape, image_shape_names, IMAGE_SHAPES);
	struct image *image = &argument->image;

	argument->kind = ARGUMENT_IMAGE;
	if (choice < 0 || field_list(&size, image_shape_sizes[choice], image_shape_sizes[choice]) ||
	    read_texel(argument, field))
		return -1;
	image->shape = (enum image_shape)choice;
	argument->bytes = (uint64_t)image->channels * scalar_bytes(argument->contents.type);
	for (size_t i = 0; i < DIMENSIONS; i++) {
		const struct field item = field_item(&size, i);

		image->size[i] = 1;
		if (i < image_shape_sizes[choice] &&
		    field_count(&item, 1, INT32_MAX, &image->size[i]))
			return -1;
		if (image->size[i] > MAX_BUFFER_BYTES / argument->bytes)
			return field_fail(&size, "over the limit of %" PRIu64 " bytes",
					  MAX_BUFFER_BYTES);
		argument->bytes *= image->size[i];
	}
	argument->contents.count = argument->bytes / scalar_bytes(argument->contents.type);
	if (argument_read_init(&argument->contents, field,
			       "image,size,channels,format,memory,result_crc32", folder))
		return -1;
	return read_memory(argument, field, 1) ?: read_result(argument, field);
}

static int read_sampler(struct argument *argument, const struct field *field)
{
	static const unsigned int mode_bits[] = { 0, SAMPLER_CLAMP_TO_EDGE, SAMPLER_CLAMP,
						  SAMPLER_REPEAT, SAMPLER_MIRRORED_REPEAT };
	static const char *const filters[] = { "nearest", "linear" };
	const struct field sampler = field_member(field, "sampler");
	const struct field normalized = field_member(&sampler, "normalized");
	const struct field address = field_member(&sampler, "address");
	const struct field filter = field_member(&sampler, "filter");
	bool is_normalized;
	int mode, linear;

	argument->kind = ARGUMENT_SAMPLER;
	if (field_object(field, "sampler") || field_object(&sampler, "normalized,address,filter") ||
	    field_flag(&normalized, &is_normalized))
		return -1;
	mode = address.json ? field_choice(&address, sampler_address_names, SAMPLER_ADDRESS_MODES) :
			      0;
	linear = filter.json ? field_choice(&filter, filters, ARRAY_SIZE(filters)) : 0;
	if (mode < 0 || linear < 0)
		return -1;
	if (mode_bits[mode] >= SAMPLER_REPEAT && !is_normalized)
		return field_fail(&address, "%s needs \"normalized\": true",
				  sampler_address_names[mode]);
	argument->sampler = mode_bits[mode] | (is_normalized ? SAMPLER_NORMALIZED : 0) |
			    (linear ? SAMPLER_LINEAR : SAMPLER_NEAREST);
	return 0;
}

int argument_read(struct argument *argument, const struct field *field, const char *folder)
{
	if (json_object_get(field->json, "buffer"))
		return read_buffer(argument, field, folder);
	if (json_object_get(field->json, "image"))
		return read_image(argument, field, folder);
	if (json_object_get(field->json, "local"))
		return read_local(argument, field);
	if (json_object_get(field->json, "sampler"))
		return read_sampler(argument, field);
	if (json_object_get(field->json, "type") || json_object_get(field->json, "struct"))
		return argument_read_value(argument, field);
	return field_expected(field,
			      "an object with type, struct, buffer, local, image or sampler");
}

void argument_free(struct argument *argument)
{
	if (argument->contents.mapped)
		munmap((void *)argument->contents.mapped, contents_bytes(&argument->contents));
	free(argument->value);
}

const char *image_type_name(enum image_shape shape)
{
	static const char *const names[] = {
		[IMAGE_1D] = "image1d_t",
		[IMAGE_1D_BUFFER] = "image1d_buffer_t",
		[IMAGE_1D_ARRAY] = "image1d_array_t",
		[IMAGE_2D] = "image2d_t",
		[IMAGE_2D_ARRAY] = "image2d_array_t",
		[IMAGE_3D] = "image3d_t",
	};

	return names[shape];
}

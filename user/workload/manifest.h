/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One launch of an OpenCL kernel, as docs/manifest.md describes it. As in OpenCL, @global is the
 * number of work-items in each dimension, and @local the size of a work-group. Each int function
 * returns 0, or -1 after fail().
 */
#ifndef WORKLOAD_MANIFEST_H
#define WORKLOAD_MANIFEST_H

#include <jansson.h>

#include "workload/driver_facts.h"
#include "workload/field.h"

#define DIMENSIONS 3
#define MAX_ARGUMENTS 1024
#define MAX_SOURCE_BYTES (16 << 20)

enum argument_kind {
	ARGUMENT_VALUE, /* a scalar, a vector or a structure */
	ARGUMENT_BUFFER,
	ARGUMENT_LOCAL,
	ARGUMENT_IMAGE,
	ARGUMENT_SAMPLER,
};

enum image_shape {
	IMAGE_1D,
	IMAGE_1D_BUFFER,
	IMAGE_1D_ARRAY,
	IMAGE_2D,
	IMAGE_2D_ARRAY,
	IMAGE_3D,
};

/* The texels are the argument's contents, row by row, with no padding. */
struct image {
	enum image_shape shape;
	uint64_t size[DIMENSIONS]; /* 1 where unused; an array's length follows the last size */
	unsigned int channels; /* 1, 2 or 4 */
	bool normalized; /* integers that read as 0 to 1, or -1 to 1 */
};

/* A sampler has the bits of OpenCL C's CLK_ constants, as clang defines them. */
enum sampler_bits {
	SAMPLER_NORMALIZED = 0x1,
	SAMPLER_CLAMP_TO_EDGE = 0x2,
	SAMPLER_CLAMP = 0x4,
	SAMPLER_REPEAT = 0x6,
	SAMPLER_MIRRORED_REPEAT = 0x8,
	SAMPLER_ADDRESS_MASK = 0xe,
	SAMPLER_NEAREST = 0x10,
	SAMPLER_LINEAR = 0x20,
};

struct argument {
	enum argument_kind kind;
	uint64_t bytes; /* of the value, the buffer, the image or the local memory */
	/* A value, laid out as OpenCL C does. @width is 0 for a structure, which has no @type. */
	uint8_t *value;
	enum scalar_type type;
	unsigned int width;
	/* A buffer or an image. A buffer of no elements is a null pointer. */
	struct contents contents;
	struct image image;
	unsigned int sampler;
	/*
	 * A buffer lies at @offset in an allocation of @memory_bytes, which it shares with those
	 * that have the same @memory_name. @memory is the index of the first of them. An argument
	 * with no such name is alone in its allocation.
	 */
	const char *memory_name;
	size_t memory;
	uint64_t offset, memory_bytes;
	/* The CRC-32 of a buffer or an image after the launch in the program that it came from. */
	bool has_result;
	uint32_t result_crc32;
};

struct manifest {
	char *path;
	json_t *json; /* kept, so that a variant can evaluate the expressions again */
	char *source; /* absolute */
	const char *text; /* the text of a built-in source, for which @source is only a name */
	char *kernel;
	/*
	 * Build options, one word each, all from the allowed list: "-DNAME=VALUE",
	 * "-UNAME", "-I/absolute/folder", "-cl-...", "-w", "-Werror" and vendors' own.
	 */
	char **options;
	size_t option_count;
	unsigned int dimensions;
	/* Unused dimensions have size 1 and offset 0. Without @has_local, @local is all 0. */
	uint64_t global[DIMENSIONS], local[DIMENSIONS], offset[DIMENSIONS];
	bool has_local;
	struct argument *arguments;
	size_t argument_count;
	struct driver_facts driver; /* which may be of another source or other options */
};

/* An error names the file and the field. Call manifest_free() whether or not it succeeds. */
int manifest_read(struct manifest *manifest, const char *path);
/* The same, with the build options of --options after its own, unless they are NULL. */
int manifest_read_with(struct manifest *manifest, const char *path, const char *options);
/*
 * Makes a variant of @original that has more build @options, and the three @local sizes. Either may
 * be NULL. The manifest's expressions follow both. Call manifest_free() even after a failure.
 */
int manifest_vary(struct manifest *variant, const struct manifest *original, const char *options,
		  const uint64_t *local);
/* Makes a manifest for the built-in source @text, which it does not copy. @json has no "source". */
int manifest_built_in(struct manifest *manifest, json_t *json, const char *name, const char *text);
void manifest_free(struct manifest *manifest);
/* Reads a @list of a work-group's sizes into the three of @local. */
int manifest_read_local(const struct field *list, unsigned int dimensions, uint64_t *local);
/* Returns the current error without the manifest's name in front, for a row of a table. */
const char *manifest_error(const struct manifest *manifest);

/* Returns the source's text, for the caller to free, or NULL after a failure. */
char *manifest_source_text(const struct manifest *manifest);
/* Sums the source's text and the options. It leaves out included files, and where files lie. */
int manifest_source_sum(const struct manifest *manifest, uint32_t *sum);

/* Checks and appends the build options in @text. Folders are relative to @folder. */
int manifest_add_options(struct manifest *manifest, const char *text, const char *folder);
/*
 * If only one vendor's driver takes @option, returns the prefix of that vendor's extensions, such
 * as "cl_arm_". Otherwise returns NULL.
 */
const char *option_vendor(const char *option);
/* Whether the options allow a global size that is not a multiple of the local size. */
bool manifest_allows_partial_groups(const struct manifest *manifest);
/* Returns the type's name in OpenCL C, such as "image2d_t". */
const char *image_type_name(enum image_shape shape);

#endif

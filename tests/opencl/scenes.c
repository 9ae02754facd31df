// SPDX-License-Identifier: GPL-2.0
/* What the test program can do. The test library plays "pair", "many", "tuning" and "named", and PoCL all. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "tests/opencl/program.h"

#define ITEMS 1024
#define THREADS 4

static const char plain[] =
	"kernel void scale(global float *x, float by) { x[get_global_id(0)] *= by; }\n"
	"kernel void add(global float *x, global const float *y)\n"
	"{ x[get_global_id(0)] += y[get_global_id(0)]; }\n";

static cl_kernel scaling(cl_program program, cl_mem buffer, float by)
{
	cl_kernel kernel = kernel_of(program, "scale");

	SET(kernel, 0, buffer);
	SET(kernel, 1, by);
	return kernel;
}

/* Five launches of scale by 2, three of add, and one of scale by 3. It ends as its argument says. */
static void play_pair(char **arguments)
{
	cl_program program = build(plain, "");
	cl_mem x = buffer_of(ITEMS, 1, 0), y = buffer_of(ITEMS, 7, 0);
	cl_kernel add = kernel_of(program, "add");

	SET(add, 0, x);
	SET(add, 1, y);
	for (int i = 0; i < 5; i++) {
		cl_kernel scale = scaling(program, x, 2);

		launch(scale, ITEMS, 64);
		MUST(CL(ReleaseKernel)(scale));
		if (i < 3)
			launch(add, ITEMS, 64);
	}
	launch(scaling(program, x, 3), ITEMS, 64);
	dump(x, "pair.out");
	if (*arguments && **arguments == 'k')
		raise(SIGKILL);
	if (*arguments)
		exit((int)strtol(*arguments, NULL, 10));
}

static double now_s(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/*
 * COUNT short launches, which go round VALUES values of the scalar, with a wait after each BATCH.
 * It prints the seconds that they took, after one round that is not counted.
 */
static void play_many(char **arguments)
{
	const long count = strtol(arguments[0], NULL, 10), values = strtol(arguments[1], NULL, 10);
	const long batch = strtol(arguments[2], NULL, 10), warmup = values < count ? values : 0;
	cl_mem x = buffer_of(64, 0, 0);
	cl_kernel scale = scaling(build(plain, ""), x, 1);
	double start_s = now_s();

	for (long i = 0; i < count; i++) {
		const float by = (float)(i % values);

		SET(scale, 0, x);
		SET(scale, 1, by);
		launch(scale, 64, 64);
		if (i % batch == batch - 1 || i == warmup - 1)
			MUST(CL(Finish)(queue));
		if (i == warmup - 1)
			start_s = now_s();
	}
	MUST(CL(Finish)(queue));
	printf("%.6f\n", now_s() - start_s);
}

/* Tries groups of 600 down to 1 work-items, whether or not they are taken, and then uses the last 10 times. */
static void play_tuning(char **arguments __attribute__((__unused__)))
{
	cl_kernel scale = scaling(build(plain, ""), buffer_of(ITEMS, 0, 0), 2);

	for (size_t local = 600; local; local--)
		CL(EnqueueNDRangeKernel)(queue, scale, 1, NULL, &local, &local, 0, NULL, NULL);
	for (int i = 0; i < 10; i++)
		launch(scale, 1, 1);
}

/* Builds one source with each argument as the text of its header, and launches it. */
static void play_headers(char **arguments)
{
	cl_mem x = buffer_of(64, 0, 0);

	for (; *arguments; arguments++) {
		FILE *header = fopen("made.h", "we");
		cl_kernel kernel;

		if (!header || fputs(*arguments, header) < 0 || fclose(header))
			exit(EXIT_FAILURE);
		kernel = kernel_of(
			build("#include \"made.h\"\nkernel void k(global float *x) { *x += V; }",
			      "-I."),
			"k");
		SET(kernel, 0, x);
		launch(kernel, 1, 1);
	}
}

/* A kernel for each argument, which is its name. */
static void play_named(char **arguments)
{
	cl_mem x = buffer_of(64, 0, 0);

	for (; *arguments; arguments++) {
		char source[1024];
		cl_kernel kernel;

		snprintf(source, sizeof(source), "kernel void %s(global float *x) { *x = 1; }",
			 *arguments);
		kernel = kernel_of(build(source, ""), *arguments);
		SET(kernel, 0, x);
		launch(kernel, 64, 0);
	}
}

static const char varied[] =
	"#include \"factor.h\"\n"
	"typedef float real;\n"
	"typedef float4 real4;\n"
	"typedef struct { int n; float f; } pair;\n"
	"kernel void values(global real4 *out, real r, int3 v, pair p, char c, ulong big,\n"
	"                   local float *scratch, global float *none, global const float *hidden)\n"
	"{\n"
	"	size_t i = get_global_id(0) - get_global_offset(0);\n"
	"	scratch[get_local_id(0)] = hidden[i] * FACTOR;\n"
	"	barrier(CLK_LOCAL_MEM_FENCE);\n"
	"	out[i] += (float4)(scratch[15 - get_local_id(0)] * r, v.x + v.z * p.n, p.f * c,\n"
	"	                   (big >> 60) + (none != 0) + get_global_id(0) + SUM(1, 2));\n"
	"}\n"
	"kernel void shared(global float *a, global float *b, global float *c)\n"
	"{\n"
	"	size_t i = get_global_id(0);\n"
	"	a[i + 256] += 1; b[i] *= 2; c[i] += a[i + 256];\n"
	"}\n"
	"kernel void picture(global float4 *out, read_only image2d_t in, sampler_t how)\n"
	"{\n"
	"	size_t i = get_global_id(0);\n"
	"	out[i] = read_imagef(in, how, (float2)(i / 10.f, 0.7f));\n"
	"}\n"
	"kernel void twice(write_only image2d_t used, write_only image2d_t unused)\n"
	"{ write_imagef(used, (int2)(get_global_id(0), 1), 0.5f); }\n";

static void launch_values(cl_program program)
{
	const struct {
		cl_int n;
		cl_float f;
	} pair = { -3, 0.25F };
	const size_t global = 64, local = 16, offset = 32;
	const cl_int3 vector = { { 1, 2, -5 } };
	const cl_ulong big = UINT64_MAX - 1;
	const cl_float real = 0.1F;
	const cl_char small = -7;
	cl_mem out = buffer_of(4 * global, 0, 0), none = NULL;
	cl_mem hidden = buffer_of(global, 5, CL_MEM_HOST_NO_ACCESS);
	cl_kernel kernel = kernel_of(program, "values");

	SET(kernel, 0, out);
	SET(kernel, 1, real);
	SET(kernel, 2, vector);
	SET(kernel, 3, pair);
	SET(kernel, 4, small);
	SET(kernel, 5, big);
	MUST(CL(SetKernelArg)(kernel, 6, local * sizeof(float), NULL));
	SET(kernel, 7, none);
	SET(kernel, 8, hidden);
	MUST(CL(EnqueueNDRangeKernel)(queue, kernel, 1, &offset, &global, &local, 0, NULL, NULL));
	dump(out, "values.out");
}

static cl_mem part_of(cl_mem whole, size_t first, size_t count)
{
	const cl_buffer_region region = { first * sizeof(float), count * sizeof(float) };
	cl_int status;
	cl_mem part = CL(CreateSubBuffer)(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);

	MUST(status);
	return part;
}

/* First with two parts of a buffer that overlap and one that does not, then with one buffer thrice. */
static void launch_shared(cl_program program)
{
	cl_mem whole = buffer_of(4096, 0, 0);
	cl_mem parts[] = { part_of(whole, 256, 512), part_of(whole, 512, 512),
			   part_of(whole, 2048, 256) };
	cl_kernel kernel = kernel_of(program, "shared");

	for (cl_uint i = 0; i < 3; i++)
		SET(kernel, i, parts[i]);
	launch(kernel, 256, 64);
	dump(parts[2], "shared.out");
	for (cl_uint i = 0; i < 3; i++)
		SET(kernel, i, whole);
	launch(kernel, 256, 64);
	dump(whole, "shared-2.out");
}

static void launch_picture(cl_program program)
{
	const cl_image_format format = { CL_BGRA, CL_UNORM_INT8 };
	const cl_image_desc shape = { .image_type = CL_MEM_OBJECT_IMAGE2D,
				      .image_width = 5,
				      .image_height = 3,
				      .image_row_pitch = 32 };
	cl_kernel kernel = kernel_of(program, "picture");
	cl_mem out = buffer_of(64, 0, 0), image;
	cl_sampler sampler;
	uint8_t texels[96];
	cl_int status;

	for (size_t i = 0; i < sizeof(texels); i++)
		texels[i] = (uint8_t)(i * 37);
	image = CL(CreateImage)(context, CL_MEM_COPY_HOST_PTR, &format, &shape, texels, &status);
	MUST(status);
	sampler = CL(CreateSampler)(context, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST,
				    &status);
	MUST(status);
	SET(kernel, 0, out);
	SET(kernel, 1, image);
	SET(kernel, 2, sampler);
	launch(kernel, 16, 0);
	dump(out, "picture.out");
	kernel = kernel_of(program, "twice");
	SET(kernel, 0, image);
	SET(kernel, 1, image);
	launch(kernel, 4, 0);
}

/* Every kind of argument. Its own has the build options. Each launch's output goes to NAME.out. */
static void play_varied(char **arguments)
{
	cl_program program = build(varied, *arguments);

	launch_values(program);
	launch_shared(program);
	launch_picture(program);
}

/* Three launches of a program that is built from another's binary, each with a new buffer. */
static void play_binary(char **arguments __attribute__((__unused__)))
{
	cl_program program = build(plain, "");
	unsigned char *binary;
	cl_int status;
	size_t bytes;

	MUST(CL(GetProgramInfo)(program, CL_PROGRAM_BINARY_SIZES, sizeof(bytes), &bytes, NULL));
	binary = malloc(bytes);
	MUST(CL(GetProgramInfo)(program, CL_PROGRAM_BINARIES, sizeof(binary), &binary, NULL));
	program = CL(CreateProgramWithBinary)(context, 1, &device, &bytes,
					      (const unsigned char **)&binary, NULL, &status);
	free(binary);
	MUST(status);
	MUST(CL(BuildProgram)(program, 1, &device, "", NULL, NULL));
	for (int i = 0; i < 3; i++)
		launch(scaling(program, buffer_of(ITEMS, 0, 0), 2), ITEMS, 64);
}

/* A launch that the driver refuses, then one that waits for an event which is set only afterwards. */
static void play_awkward(char **arguments __attribute__((__unused__)))
{
	static const float late[ITEMS] = { 5, 6 };
	const size_t global = ITEMS, odd = 7;
	cl_mem x = buffer_of(ITEMS, 0, 0);
	cl_kernel scale = scaling(build(plain, ""), x, 2);
	cl_event gate = CL(CreateUserEvent)(context, NULL), own;

	printf("%d\n",
	       CL(EnqueueNDRangeKernel)(queue, scale, 1, NULL, &global, &odd, 0, NULL, NULL));
	MUST(CL(EnqueueWriteBuffer)(queue, x, CL_FALSE, 0, sizeof(late), late, 1, &gate, NULL));
	MUST(CL(EnqueueNDRangeKernel)(queue, scale, 1, NULL, &global, NULL, 0, NULL, &own));
	MUST(CL(SetUserEventStatus)(gate, CL_COMPLETE));
	MUST(CL(WaitForEvents)(1, &own));
	MUST(CL(ReleaseEvent)(own));
	dump(x, "awkward.out");
}

static void *launch_in_thread(void *program)
{
	cl_mem x = buffer_of(ITEMS, 0, 0);

	for (int i = 0; i < 300; i++) {
		cl_kernel scale = scaling(program, x, (float)(i % 3));

		launch(scale, ITEMS, 64);
		MUST(CL(ReleaseKernel)(scale));
	}
	return NULL;
}

/* Four threads each launch scale by 0, 1 and 2 a hundred times. */
static void play_threads(char **arguments __attribute__((__unused__)))
{
	cl_program program = build(plain, "");
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, launch_in_thread, program);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
}

/* Prints the library that has each symbol, searching from this program on. */
static void play_next(char **arguments)
{
	for (; *arguments; arguments++) {
		Dl_info found = { .dli_fname = "none" };

		dladdr(dlsym(RTLD_NEXT, *arguments), &found);
		printf("%s %s\n", found.dli_fname, dlsym(RTLD_DEFAULT, *arguments) ? "yes" : "no");
	}
}

const struct scene scenes[] = {
	{ "pair", play_pair },
	{ "many", play_many },
	{ "named", play_named },
	{ "varied", play_varied },
	{ "binary", play_binary },
	{ "awkward", play_awkward },
	{ "threads", play_threads },
	{ "next", play_next },
	{ "tuning", play_tuning },
	{ "headers", play_headers },
	{ 0 },
};

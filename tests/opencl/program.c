// SPDX-License-Identifier: GPL-2.0
/* usage: PROGRAM SCENE [ARGUMENT]... Unless it is LINKED, it opens $OPENCL_LIBRARY, or the usual one. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/opencl/program.h"

cl_device_id device;
cl_context context;
cl_command_queue queue;

void *find_function(const char *name)
{
	void *library = dlopen(getenv("OPENCL_LIBRARY") ?: "libOpenCL.so.1", RTLD_NOW);
	void (*enable)(void) = library ? dlsym(library, "enableOpenCL") : NULL;
	void *(*load)(const char *name) = library ? dlsym(library, "loadOpenCLPointer") : NULL;
	void *function;

	if (enable)
		enable();
	function = load ? load(name) : library ? dlsym(library, name) : NULL;
	if (!function) {
		fprintf(stderr, "no %s\n", name);
		exit(EXIT_FAILURE);
	}
	return function;
}

/* As an engine does that looks for OpenCL before it loads it for good. */
static void probe(const char *name)
{
	void *library = dlopen(name, RTLD_NOW);

	if (!library || !dlsym(library, "clFinish") || dlerror() || dlclose(library))
		exit(EXIT_FAILURE);
}

void must(cl_int status, int line)
{
	if (status == CL_SUCCESS)
		return;
	fprintf(stderr, "line %d: OpenCL error %d\n", line, status);
	exit(EXIT_FAILURE);
}

cl_program build(const char *source, const char *options)
{
	cl_int status;
	cl_program program = CL(CreateProgramWithSource)(context, 1, &source, NULL, &status);

	MUST(status);
	MUST(CL(BuildProgram)(program, 1, &device, options, NULL, NULL));
	return program;
}

cl_kernel kernel_of(cl_program program, const char *name)
{
	cl_int status;
	cl_kernel kernel = CL(CreateKernel)(program, name, &status);

	MUST(status);
	return kernel;
}

cl_mem buffer_of(size_t count, float first, cl_mem_flags flags)
{
	float *data = calloc(count, sizeof(*data));
	cl_int status;
	cl_mem buffer;

	for (size_t i = 0; i < count; i++)
		data[i] = first + (float)i;
	buffer = CL(CreateBuffer)(context, flags | CL_MEM_COPY_HOST_PTR, count * sizeof(*data),
				  data, &status);
	free(data);
	MUST(status);
	return buffer;
}

void launch(cl_kernel kernel, size_t global, size_t local)
{
	MUST(CL(EnqueueNDRangeKernel)(queue, kernel, 1, NULL, &global, local ? &local : NULL, 0,
				      NULL, NULL));
}

void dump(cl_mem buffer, const char *name)
{
	FILE *file = fopen(name, "we");
	size_t bytes;
	void *data;

	MUST(CL(GetMemObjectInfo)(buffer, CL_MEM_SIZE, sizeof(bytes), &bytes, NULL));
	data = malloc(bytes);
	MUST(CL(EnqueueReadBuffer)(queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL));
	if (!file || fwrite(data, 1, bytes, file) != bytes || fclose(file)) {
		perror(name);
		exit(EXIT_FAILURE);
	}
	free(data);
}

int main(int argc, char **argv)
{
	const struct scene *scene = scenes;
	cl_platform_id platform;
	cl_uint found;
	cl_int status;

	while (scene->name && (argc < 2 || strcmp(argv[1], scene->name) != 0))
		scene++;
	if (!scene->name) {
		fputs("no such scene\n", stderr);
		return EXIT_FAILURE;
	}
	if (getenv("PROBED_LIBRARY"))
		probe(getenv("PROBED_LIBRARY"));
	MUST(CL(GetPlatformIDs)(1, &platform, &found));
	MUST(CL(GetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, &found));
	context = CL(CreateContext)(NULL, 1, &device, NULL, NULL, &status);
	MUST(status);
	queue = CL(CreateCommandQueue)(context, device, 0, &status);
	MUST(status);
	scene->play(argv + 2);
	MUST(CL(Finish)(queue));
	return EXIT_SUCCESS;
}

// SPDX-License-Identifier: GPL-2.0
/* Calls three of CLBlast's routines, and writes what each gave to a file. usage: blas [SIZE] */
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <stdio.h>
#include <stdlib.h>

static cl_context context;
static cl_command_queue queue;

static void must(int status)
{
	if (!status)
		return;
	fprintf(stderr, "error %d\n", status);
	exit(EXIT_FAILURE);
}

static cl_mem filled(size_t count, size_t period)
{
	float *data = calloc(count, sizeof(*data));
	cl_int status;
	cl_mem buffer;

	for (size_t i = 0; i < count; i++)
		data[i] = (float)(i % period) / 7;
	buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, count * sizeof(*data), data,
				&status);
	free(data);
	must(status);
	return buffer;
}

static void dump(cl_mem buffer, size_t count, const char *name)
{
	float *data = calloc(count, sizeof(*data));
	FILE *file = fopen(name, "we");

	must(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, count * sizeof(*data), data, 0, NULL,
				 NULL));
	must(!file || fwrite(data, sizeof(*data), count, file) != count || fclose(file));
	free(data);
}

static void call_routines(size_t n)
{
	cl_mem a = filled(n * n, 11), b = filled(n * n, 13), c = filled(n * n, 3);
	cl_mem x = filled(n, 5), y = filled(n, 9);

	must(CLBlastSaxpy(n * n, 1.5F, a, 0, 1, b, 0, 1, &queue, NULL));
	dump(b, n * n, "axpy.out");
	must(CLBlastSgemv(CLBlastLayoutRowMajor, CLBlastTransposeNo, n, n, 2, a, 0, n, x, 0, 1,
			  0.5F, y, 0, 1, &queue, NULL));
	dump(y, n, "gemv.out");
	must(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, n, n, n, 2,
			  a, 0, n, b, 0, n, 0.5F, c, 0, n, &queue, NULL));
	dump(c, n * n, "gemm.out");
}

int main(int argc, char **argv)
{
	cl_platform_id platform;
	cl_device_id device;
	cl_int status;

	must(clGetPlatformIDs(1, &platform, NULL));
	must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
	context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
	must(status);
	queue = clCreateCommandQueue(context, device, 0, &status);
	must(status);
	call_routines(argc > 1 ? strtoul(argv[1], NULL, 10) : 40);
	return EXIT_SUCCESS;
}

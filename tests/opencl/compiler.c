// SPDX-License-Identifier: GPL-2.0
/*
 * The test library's programs and kernels. It reads a kernel's parameters from the text between the
 * brackets after "void NAME", and understands scalars and pointers to them.
 */
#include <stdio.h>

#include "tests/opencl/driver.h"

#define WARP_WIDTH 16
#define ROUNDS_ARGUMENT 2
#define TEXT_SIZE 256

/* Its kernels hold references too. */
struct _cl_program {
	char *source, *options;
	unsigned int references;
};

cl_program clCreateProgramWithSource(cl_context context, cl_uint nr_texts, const char **texts,
				     const size_t *lengths, cl_int *status)
{
	cl_program program = calloc(1, sizeof(*program));
	size_t size;
	FILE *source = open_memstream(&program->source, &size);

	for (cl_uint i = 0; i < nr_texts; i++)
		fwrite(texts[i], 1, lengths && lengths[i] ? lengths[i] : strlen(texts[i]), source);
	fclose(source);
	program->references = 1;
	object(status);
	return program;
}

cl_int clBuildProgram(cl_program program, cl_uint nr_devices, const cl_device_id *devices,
		      const char *options, void (*notify)(cl_program, void *), void *data)
{
	free(program->options);
	program->options = strdup(options ?: "");
	return getenv("FAKE_CL_NO_BUILD") ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info what,
			     size_t room, void *to, size_t *size)
{
	const char *log = getenv("FAKE_CL_NO_BUILD") ?: getenv("FAKE_CL_LOG");

	return answer_text((what == CL_PROGRAM_BUILD_OPTIONS ? program->options : log) ?: "", room,
			   to, size);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info what, size_t room, void *to,
			size_t *size)
{
	if (what == CL_PROGRAM_CONTEXT)
		return answer_number((size_t)object(NULL), room, to);
	return what == CL_PROGRAM_SOURCE ? answer_text(program->source, room, to, size) :
					   CL_INVALID_VALUE;
}

cl_int clReleaseProgram(cl_program program)
{
	if (--program->references)
		return CL_SUCCESS;
	free(program->source);
	free(program->options);
	free(program);
	return CL_SUCCESS;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status)
{
	cl_kernel kernel = calloc(1, sizeof(*kernel));
	char head[TEXT_SIZE];
	const char *found;

	snprintf(head, sizeof(head), "void %s(", name);
	found = getenv("FAKE_CL_ARGUMENTS") ? NULL : strstr(program->source, head);
	*kernel = (struct _cl_kernel){ program, strdup(name),
				       .parameters = found ? found + strlen(head) : NULL };
	program->references++;
	object(status);
	return kernel;
}

cl_int clReleaseKernel(cl_kernel kernel)
{
	clReleaseProgram(kernel->program);
	free(kernel->name);
	free(kernel);
	return CL_SUCCESS;
}

/* Returns 0 if there is no such parameter. */
static int copy_parameter(cl_kernel kernel, cl_uint index, char text[TEXT_SIZE])
{
	const char *at = kernel->parameters;

	for (; at && index; index--) {
		at += strcspn(at, ",)");
		at = *at == ',' ? at + 1 : NULL;
	}
	return at ? snprintf(text, TEXT_SIZE, "%.*s", (int)strcspn(at, ",)"), at) : 0;
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info what, size_t room, void *to, size_t *size)
{
	char text[TEXT_SIZE];
	cl_uint count = 0;

	switch (what) {
	case CL_KERNEL_FUNCTION_NAME:
		return answer_text(kernel->name, room, to, size);
	case CL_KERNEL_PROGRAM:
		return answer_number((size_t)kernel->program, room, to);
	case CL_KERNEL_NUM_ARGS:
		while (copy_parameter(kernel, count, text))
			count++;
		return answer_number(kernel->parameters ? count : setting("FAKE_CL_ARGUMENTS", 1),
				     room, to);
	default:
		return CL_INVALID_VALUE;
	}
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info what, size_t room,
			  void *to, size_t *size)
{
	char text[TEXT_SIZE], words[TEXT_SIZE], full_type[TEXT_SIZE];
	const char *type = "", *name = "", *word;

	if (!copy_parameter(kernel, index, text))
		return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
	memcpy(words, text, sizeof(words));
	for (char *rest = words; (word = strsep(&rest, " \t\n*"));) {
		if (*word && !strstr(word, "restrict") && strcmp(word, "const") != 0) {
			type = name;
			name = word;
		}
	}
	snprintf(full_type, sizeof(full_type), "%s%s", type, strchr(text, '*') ? "*" : "");
	switch (what) {
	case CL_KERNEL_ARG_NAME:
		return answer_text(name, room, to, size);
	case CL_KERNEL_ARG_TYPE_NAME:
		return answer_text(full_type, room, to, size);
	case CL_KERNEL_ARG_TYPE_QUALIFIER:
		return answer_number(strstr(text, "const") ? CL_KERNEL_ARG_TYPE_CONST : 0, room,
				     to);
	case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
		return answer_number(!strchr(text, '*')	    ? CL_KERNEL_ARG_ADDRESS_PRIVATE :
				     strstr(text, "local ") ? CL_KERNEL_ARG_ADDRESS_LOCAL :
							      CL_KERNEL_ARG_ADDRESS_GLOBAL,
				     room, to);
	default:
		return answer_number(CL_KERNEL_ARG_ACCESS_NONE, room, to);
	}
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
				cl_kernel_work_group_info what, size_t room, void *to, size_t *size)
{
	if (what == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)
		return answer_number(WARP_WIDTH, room, to);
	if (what == CL_KERNEL_WORK_GROUP_SIZE && getenv("FAKE_CL_GROUP_ITEMS"))
		return answer_number(setting("FAKE_CL_GROUP_ITEMS", 0), room, to);
	if (what == CL_KERNEL_PRIVATE_MEM_SIZE && getenv("FAKE_CL_PRIVATE_BYTES"))
		return answer_number(setting("FAKE_CL_PRIVATE_BYTES", 0), room, to);
	if (what == CL_KERNEL_LOCAL_MEM_SIZE)
		return answer_number(setting("FAKE_CL_LOCAL_BYTES", 0), room, to);
	return CL_INVALID_VALUE;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void *value)
{
	if (!index && bytes == sizeof(cl_mem) && value)
		kernel->output = *(const cl_mem *)value;
	if (index == ROUNDS_ARGUMENT && bytes == sizeof(kernel->rounds) && value)
		kernel->rounds = *(const cl_uint *)value;
	return CL_SUCCESS;
}

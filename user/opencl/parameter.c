// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "opencl/parameter.h"

#define TEXT_SIZE 4096

static void copy_parameter_text(char *to, cl_kernel kernel, cl_uint index, cl_kernel_arg_info what)
{
	char text[TEXT_SIZE] = "";

	cl.GetKernelArgInfo(kernel, index, what, sizeof(text), text, NULL);
	snprintf(to, RUNNER_NAME_SIZE, "%.*s", RUNNER_NAME_SIZE - 1, text);
}

void describe_parameter(struct runner_parameter *parameter, cl_kernel kernel, cl_uint index)
{
	cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
	cl_kernel_arg_type_qualifier qualifiers = 0;
	cl_kernel_arg_address_qualifier space;

	parameter->kind = RUNNER_UNKNOWN;
	if (cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof(space),
				&space, NULL) != CL_SUCCESS)
		return;
	cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof(access), &access,
			    NULL);
	cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof(qualifiers),
			    &qualifiers, NULL);
	copy_parameter_text(parameter->name, kernel, index, CL_KERNEL_ARG_NAME);
	copy_parameter_text(parameter->type, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
	if (!strcmp(parameter->type, "sampler_t")) {
		parameter->kind = RUNNER_SAMPLER;
	} else if (access != CL_KERNEL_ARG_ACCESS_NONE && !strchr(parameter->type, '*')) {
		parameter->kind = RUNNER_IMAGE;
		parameter->read_only = access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
		parameter->write_only = access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
	} else if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
		parameter->kind = RUNNER_VALUE;
	} else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
		parameter->kind = RUNNER_LOCAL;
	} else {
		parameter->kind = RUNNER_BUFFER;
		parameter->read_only = space == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
				       (qualifiers & CL_KERNEL_ARG_TYPE_CONST);
	}
}

// SPDX-License-Identifier: GPL-2.0
/* Builds a program, and describes its kernel. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "opencl/kernel_facts.h"
#include "opencl/parameter.h"
#include "opencl/state.h"

static void release_kernel(struct runner_state *state)
{
	for (size_t i = 0; i < state->argument_count; i++)
		release_argument(&state->arguments[i]);
	free(state->arguments);
	if (state->kernel)
		cl.ReleaseKernel(state->kernel);
	state->arguments = NULL;
	state->argument_count = 0;
	state->kernel = NULL;
}

/*
 * Drivers split the options at spaces, and disagree about quotes. So an include folder with either
 * in its name is passed as a descriptor in /proc. That stays open, because a driver may compile
 * again later.
 */
static void put_option(FILE *out, const char *option)
{
	int fd;

	if (!strpbrk(option, " \t\"'\\")) {
		fprintf(out, " %s", option);
		return;
	}
	fd = strncmp(option, "-I", 2) != 0 ? -1 :
					     open(option + 2, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (fd >= 0)
		fprintf(out, " -I/proc/%d/fd/%d", getpid(), fd);
}

static char *join_options(cl_device_id device, const char *option, const char *end)
{
	char *text = NULL;
	size_t length;
	FILE *out = open_memstream(&text, &length);

	if (!out)
		return NULL;
	fprintf(out, "-cl-kernel-arg-info -I.%s", kernel_facts_options(device));
	for (; option < end; option += strlen(option) + 1)
		put_option(out, option);
	fclose(out);
	return text;
}

static char *read_log(const struct runner_state *state, cl_program program)
{
	return QUERY_TEXT(cl.GetProgramBuildInfo, program, state->device, CL_PROGRAM_BUILD_LOG) ?:
		       allocate(1);
}

static int fail_with_log(const struct runner_state *state, cl_program program, cl_int status)
{
	char *log = read_log(state, program);

	if (status == CL_BUILD_PROGRAM_FAILURE && *log)
		failure_set("%s", log);
	else
		failure_set("%s\n%s (%d)", log, status_name(status), status);
	free(log);
	return -1;
}

/* Some drivers search the working directory first, so it has to be the source's own. */
static cl_int build_in(const struct runner_state *state, cl_program program, const char *folder,
		       const char *end)
{
	int previous = open(".", O_PATH | O_DIRECTORY | O_CLOEXEC);
	cl_int status = CL_INVALID_BUILD_OPTIONS;
	char *options = NULL;

	if (folder < end && !chdir(folder))
		options = join_options(state->device, folder + strlen(folder) + 1, end);
	if (options)
		status = cl.BuildProgram(program, 1, &state->device, options, NULL, NULL);
	free(options);
	if (previous >= 0) {
		if (fchdir(previous))
			perror("soctap-cl: cannot return to the working directory");
		close(previous);
	}
	return status;
}

int build_program(struct runner_state *state, struct call *call)
{
	const char *source = call->payload, *folder = source + strlen(source) + 1;
	cl_program program;
	cl_int status;

	release_kernel(state);
	if (state->program)
		cl.ReleaseProgram(state->program);
	state->program = NULL;
	program = cl.CreateProgramWithSource(state->context, 1, &source, NULL, &status);
	if (check(status, "pass the source to the driver"))
		return -1;
	status = build_in(state, program, folder, source + call->request.bytes);
	if (status != CL_SUCCESS) {
		fail_with_log(state, program, status);
		cl.ReleaseProgram(program);
		return -1;
	}
	state->program = program;
	call->reply = read_log(state, program);
	call->reply_bytes = strlen(call->reply);
	return 0;
}

static void describe_kernel(const struct runner_state *state, const char *name,
			    struct runner_kernel *info)
{
	size_t required[3] = { 0 }, multiple = 0;

	cl.GetKernelWorkGroupInfo(state->kernel, state->device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
				  sizeof(required), required, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(required); i++)
		info->required_local[i] = required[i];
	cl.GetKernelWorkGroupInfo(state->kernel, state->device, CL_KERNEL_LOCAL_MEM_SIZE,
				  sizeof(info->local_bytes), &info->local_bytes, NULL);
	cl.GetKernelWorkGroupInfo(state->kernel, state->device,
				  CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof(multiple),
				  &multiple, NULL);
	info->preferred_multiple = multiple;
	kernel_facts_read(&info->facts, state->program, state->kernel, name, state->device);
	info->parameter_count = state->argument_count;
	for (cl_uint i = 0; i < state->argument_count; i++)
		describe_parameter(&info->parameters[i], state->kernel, i);
}

static int fail_with_names(const struct runner_state *state, const char *wanted)
{
	char *names = QUERY_TEXT(cl.GetProgramInfo, state->program, CL_PROGRAM_KERNEL_NAMES);

	failure_set("the source has no kernel '%s'; it has %s", wanted,
		    names && *names ? names : "none");
	free(names);
	return -1;
}

int select_kernel(struct runner_state *state, struct call *call)
{
	cl_int status;
	cl_uint count;

	release_kernel(state);
	state->kernel = cl.CreateKernel(state->program, call->payload, &status);
	if (status == CL_INVALID_KERNEL_NAME)
		return fail_with_names(state, call->payload);
	if (check(status, "create the kernel") ||
	    check(cl.GetKernelInfo(state->kernel, CL_KERNEL_NUM_ARGS, sizeof(count), &count, NULL),
		  "count the kernel's parameters"))
		return -1;
	state->arguments = allocate(count * sizeof(*state->arguments));
	state->argument_count = count;
	describe_kernel(state, call->payload,
			make_reply(call, sizeof(struct runner_kernel) +
						 count * sizeof(struct runner_parameter)));
	return 0;
}

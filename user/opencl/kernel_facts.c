// SPDX-License-Identifier: GPL-2.0
/*
 * OpenCL has queries for a kernel's private memory and its largest group, but none for its
 * registers. NVIDIA's compiler writes them in the build log when asked. Arm's driver says how many
 * warps of the kernel a core can hold, which follows from how many registers it allocated to each.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "opencl/kernel_facts.h"

/* The queries of cl_arm_scheduling_controls, which older headers lack. */
#define ARM_KERNEL_MAX_WARP_COUNT 0x41e9
#define ARM_DEVICE_MAX_WARP_COUNT 0x41ea
#define ARM_DEVICE_REGISTER_ALLOCATIONS 0x41eb
#define MAX_ALLOCATIONS 16
#define MALI_MOST_REGISTERS 64

#define PTX_ENTRY ".entry "
#define NVIDIA_ENTRY "Compiling entry function '"

static bool has_extension(cl_device_id device, const char *name)
{
	char *list = QUERY_TEXT(cl.GetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
	const bool found = list && strstr(list, name);

	free(list);
	return found;
}

const char *kernel_facts_options(cl_device_id device)
{
	return has_extension(device, "cl_nv_compiler_options") ? " -cl-nv-verbose" : "";
}

/* Returns the part of @log that is about the kernel @name, and ends the log there. */
static char *cut_nvidia_entry(char *log, const char *name)
{
	size_t length = strlen(name);

	for (char *at = log, *next; (at = strstr(at, NVIDIA_ENTRY));) {
		at += strlen(NVIDIA_ENTRY);
		if (strncmp(at, name, length) != 0 || at[length] != '\'')
			continue;
		next = strstr(at, NVIDIA_ENTRY);
		if (next)
			*next = '\0';
		return at;
	}
	return NULL;
}

/* Reads the number that stands before the first @words in @text. */
static bool read_number_before(const char *text, const char *words, uint64_t *number)
{
	const char *end = strstr(text, words), *start = end;

	while (start && start > text && start[-1] >= '0' && start[-1] <= '9')
		start--;
	if (start != end)
		*number = strtoull(start, NULL, 10);
	return start != end;
}

/*
 * ptxas info    : Compiling entry function 'scale' for 'sm_90a'
 * ptxas info    : Function properties for scale
 * ptxas         .     48 bytes stack frame, 16 bytes spill stores, 8 bytes spill loads
 * ptxas info    : Used 42 registers, used 0 barriers
 */
static void read_nvidia_log(struct kernel_facts *facts, cl_program program, const char *name,
			    cl_device_id device)
{
	char *log = QUERY_TEXT(cl.GetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
	const char *entry = log ? cut_nvidia_entry(log, name) : NULL;

	if (entry) {
		read_number_before(entry, " registers", &facts->registers);
		if (read_number_before(entry, " bytes stack frame", &facts->private_bytes))
			facts->has_private_bytes = true;
	}
	free(log);
}

/* Gives the PTX of a program for one device, with a comment that no cache has seen, or NULL. */
static char *read_ptx(cl_program program)
{
	const size_t comment_bytes = 64;
	struct timespec now;
	size_t bytes = 0;
	char *ptx;

	cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(bytes), &bytes, NULL);
	ptx = bytes ? calloc(bytes + comment_bytes, 1) : NULL;
	if (!ptx)
		return NULL;
	cl.GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(ptx), &ptx, NULL);
	clock_gettime(CLOCK_REALTIME, &now);
	snprintf(ptx + strlen(ptx), comment_bytes, "\n// %lld.%ld\n", (long long)now.tv_sec,
		 now.tv_nsec);
	return ptx;
}

/* Gives the end of the PTX declaration that begins at @at: its semicolon, or its last brace. */
static char *skip_declaration(char *at)
{
	int depth = 0;

	while (*at) {
		depth += (*at == '{') - (*at == '}');
		if (strchr(";}", *at++) && !depth)
			break;
	}
	return at;
}

static void blank_other_entries(char *ptx, const char *name)
{
	const size_t length = strlen(name);

	for (char *at = ptx, *end; (at = strstr(at, PTX_ENTRY)); at = end) {
		const char *own = at + strlen(PTX_ENTRY);

		end = skip_declaration(at);
		if (!strncmp(own, name, length) && own[length] == '(')
			continue;
		while (at > ptx && at[-1] != '\n')
			at--;
		memset(at, ' ', (size_t)(end - at));
	}
}

/* The log is cut at 4 KB, after about a dozen kernels. So a later one is assembled again, alone. */
static void read_nvidia_alone(struct kernel_facts *facts, cl_program program, const char *name,
			      cl_device_id device)
{
	char *ptx = cl.CreateProgramWithBinary ? read_ptx(program) : NULL;
	const size_t bytes = ptx ? strlen(ptx) + 1 : 0;
	cl_program alone = NULL;
	cl_context context;

	if (ptx &&
	    !cl.GetProgramInfo(program, CL_PROGRAM_CONTEXT, sizeof(cl_context), &context, NULL)) {
		blank_other_entries(ptx, name);
		alone = cl.CreateProgramWithBinary(context, 1, &device, &bytes,
						   (const unsigned char **)&ptx, NULL, NULL);
	}
	/* Only the log is wanted, and that is there even if the driver then refuses the binary. */
	if (alone) {
		cl.BuildProgram(alone, 1, &device, kernel_facts_options(device), NULL, NULL);
		read_nvidia_log(facts, alone, name, device);
		cl.ReleaseProgram(alone);
	}
	free(ptx);
}

static void read_nvidia(struct kernel_facts *facts, cl_program program, const char *name,
			cl_device_id device)
{
	read_nvidia_log(facts, program, name, device);
	if (!facts->registers)
		read_nvidia_alone(facts, program, name, device);
}

/*
 * A core is full at the smallest allocation, and holds half the warps at twice that. Returns 0 if
 * the driver is too old for the queries, or if its answers fit no allocation.
 */
static uint64_t arm_registers(cl_kernel kernel, cl_device_id device)
{
	cl_int allocations[MAX_ALLOCATIONS] = { 0 }, least = INT32_MAX;
	cl_uint device_warps = 0, kernel_warps = 0;

	cl.GetDeviceInfo(device, ARM_DEVICE_REGISTER_ALLOCATIONS, sizeof(allocations), allocations,
			 NULL);
	cl.GetDeviceInfo(device, ARM_DEVICE_MAX_WARP_COUNT, sizeof(device_warps), &device_warps,
			 NULL);
	cl.GetKernelInfo(kernel, ARM_KERNEL_MAX_WARP_COUNT, sizeof(kernel_warps), &kernel_warps,
			 NULL);
	for (size_t i = 0; i < MAX_ALLOCATIONS && allocations[i] > 0; i++)
		least = MIN(least, allocations[i]);
	for (size_t i = 0; kernel_warps && i < MAX_ALLOCATIONS && allocations[i] > 0; i++) {
		if ((uint64_t)device_warps * (uint64_t)least / (uint64_t)allocations[i] ==
		    kernel_warps)
			return (uint64_t)allocations[i];
	}
	return 0;
}

/*
 * An older driver tells only this much: on a Mali-G, a kernel whose largest group is half the
 * device's has the larger of the two allocations. Any other may have either.
 */
static bool mali_limits_group(cl_kernel kernel, cl_device_id device, size_t items)
{
	size_t device_items = 0, required[3] = { 0 };
	char name[128] = "";

	cl.GetDeviceInfo(device, CL_DEVICE_NAME, sizeof(name) - 1, name, NULL);
	cl.GetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(device_items), &device_items,
			 NULL);
	cl.GetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
				  sizeof(required), required, NULL);
	return (strstr(name, "Mali-G") || strstr(name, "Immortalis-G")) && !*required && items &&
	       2 * items == device_items;
}

void kernel_facts_read(struct kernel_facts *facts, cl_program program, cl_kernel kernel,
		       const char *name, cl_device_id device)
{
	cl_ulong private_bytes = 0;
	size_t items = 0;

	*facts = (struct kernel_facts){ 0 };
	cl.GetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof(items), &items,
				  NULL);
	facts->max_group = items;
	facts->has_private_bytes = cl.GetKernelWorkGroupInfo(kernel, device,
							     CL_KERNEL_PRIVATE_MEM_SIZE,
							     sizeof(private_bytes), &private_bytes,
							     NULL) == CL_SUCCESS;
	facts->private_bytes = private_bytes;
	if (has_extension(device, "cl_nv_compiler_options"))
		read_nvidia(facts, program, name, device);
	else if (has_extension(device, "cl_arm_scheduling_controls"))
		facts->registers = arm_registers(kernel, device);
	if (!facts->registers && mali_limits_group(kernel, device, items))
		facts->registers = MALI_MOST_REGISTERS;
	/* A driver that talks nonsense must not make a manifest or a capture that cannot be read. */
	if (MAX(MAX(facts->registers, facts->private_bytes), facts->max_group) > INT32_MAX)
		*facts = (struct kernel_facts){ 0 };
}

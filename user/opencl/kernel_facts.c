// SPDX-License-Identifier: GPL-2.0
/*
 * OpenCL has queries for a kernel's private memory and its largest group, but none for its
 * registers. NVIDIA's compiler writes them in the build log when asked. Arm's driver says how many
 * warps of the kernel a core can hold, which follows from how many registers it allocated to each.
 */
#include <stdlib.h>
#include <string.h>

#include "opencl/kernel_facts.h"

/* The queries of cl_arm_scheduling_controls, which older headers lack. */
#define ARM_KERNEL_MAX_WARP_COUNT 0x41e9
#define ARM_DEVICE_MAX_WARP_COUNT 0x41ea
#define ARM_DEVICE_REGISTER_ALLOCATIONS 0x41eb
#define MAX_ALLOCATIONS 16
#define MALI_MOST_REGISTERS 64

#define NVIDIA_ENTRY "Compiling entry function '"

static bool has_extension(cl_device_id device, const char *name)
{
	size_t bytes = 0;
	char *list;
	bool found;

	cl.GetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, NULL, &bytes);
	list = calloc(bytes + 1, 1);
	if (list)
		cl.GetDeviceInfo(device, CL_DEVICE_EXTENSIONS, bytes, list, NULL);
	found = list && strstr(list, name);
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
	size_t bytes = 0;
	char *log, *entry;

	cl.GetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
	log = calloc(bytes + 1, 1);
	if (!log)
		return;
	cl.GetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
	entry = cut_nvidia_entry(log, name);
	if (entry) {
		read_number_before(entry, " registers", &facts->registers);
		if (read_number_before(entry, " bytes stack frame", &facts->private_bytes))
			facts->has_private_bytes = true;
	}
	free(log);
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
		read_nvidia_log(facts, program, name, device);
	else if (has_extension(device, "cl_arm_scheduling_controls"))
		facts->registers = arm_registers(kernel, device);
	if (!facts->registers && mali_limits_group(kernel, device, items))
		facts->registers = MALI_MOST_REGISTERS;
	/* A driver that talks nonsense must not make a manifest or a capture that cannot be read. */
	if (MAX(MAX(facts->registers, facts->private_bytes), facts->max_group) > INT32_MAX)
		*facts = (struct kernel_facts){ 0 };
}

// SPDX-License-Identifier: GPL-2.0
/*
 * For each name we add a small kernel to the source. Its required group size is a constant that
 * depends on the type, and the driver tells that size without a launch. The kernel has a parameter,
 * because NVIDIA's compiler fails on one with none.
 */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "interposer/driver.h"
#include "interposer/typedefs.h"

#define PROBE "soctap_type_%zu"

static const char *const scalars[] = { "char", "uchar", "short", "ushort", "int", "uint",
				       "long", "ulong", "float", "double", "half" };
static const char *const widths[] = { "", "2", "3", "4", "8", "16" };

cl_program rebuild_with(const struct rebuild *rebuild, const char *source, const char *options)
{
	const char *parts[3] = { rebuild->source, "\n\n", source };
	cl_program copy = cl.CreateProgramWithSource(rebuild->context, *source ? 3 : 1, parts, NULL,
						     NULL);
	char *all = NULL;

	if (copy && (asprintf(&all, "%s -cl-kernel-arg-info -w%s", rebuild->options, options) < 0 ||
		     cl.BuildProgram(copy, 1, &rebuild->device, all, NULL, NULL) != CL_SUCCESS)) {
		cl.ReleaseProgram(copy);
		copy = NULL;
	}
	free(all);
	return copy;
}

/* Copies the name in a parameter's type, and returns whether it may be a typedef. */
static bool take_name(char name[RUNNER_NAME_SIZE], const struct runner_parameter *parameter)
{
	const size_t length = strcspn(parameter->type, "*");

	snprintf(name, RUNNER_NAME_SIZE, "%.*s", (int)length, parameter->type);
	if ((parameter->kind != RUNNER_VALUE && parameter->kind != RUNNER_BUFFER) || !length ||
	    !strcmp(name, "void"))
		return false;
	for (size_t i = 0; i < length; i++) {
		if (!isalnum((unsigned char)name[i]) && name[i] != '_')
			return false;
	}
	for (size_t i = 0; i < ARRAY_SIZE(scalars); i++) {
		const size_t stem = strlen(scalars[i]);

		if (!strncmp(name, scalars[i], stem) &&
		    stem + strspn(name + stem, "0123456789") == length)
			return false;
	}
	return true;
}

static struct known_typedef *find(struct typedefs *typedefs, const char *name)
{
	for (size_t i = 0; i < typedefs->count; i++) {
		if (!strcmp(typedefs->list[i].name, name))
			return &typedefs->list[i];
	}
	return NULL;
}

/* SOCTAP_CODE(T) is 1 for an unknown type, and else 2 more than the type's place in our tables. */
static void write_macros(FILE *out)
{
	for (size_t i = 0; i < ARRAY_SIZE(scalars); i++) {
		const char *extension = !strcmp(scalars[i], "double") ? "cl_khr_fp64" :
					!strcmp(scalars[i], "half")   ? "cl_khr_fp16" :
									NULL;

		if (extension)
			fprintf(out, "#ifdef %s\n#pragma OPENCL EXTENSION %s : enable\n", extension,
				extension);
		fprintf(out, "#define SOCTAP_%s(T)", scalars[i]);
		for (size_t j = 0; j < ARRAY_SIZE(widths); j++)
			fprintf(out, " + %zu * __builtin_types_compatible_p(T, %s%s)",
				1 + i * ARRAY_SIZE(widths) + j, scalars[i], widths[j]);
		if (extension)
			fprintf(out, "\n#else\n#define SOCTAP_%s(T)\n#endif", scalars[i]);
		fputc('\n', out);
	}
	fputs("#define SOCTAP_CODE(T) (1", out);
	for (size_t i = 0; i < ARRAY_SIZE(scalars); i++)
		fprintf(out, " SOCTAP_%s(T)", scalars[i]);
	fputs(")\n", out);
}

static void read_probe(struct known_typedef *known, cl_program program, size_t index,
		       cl_device_id device)
{
	size_t size[3] = { 0 }, code;
	cl_kernel kernel;
	char name[RUNNER_NAME_SIZE];

	snprintf(name, sizeof(name), PROBE, index);
	kernel = cl.CreateKernel(program, name, NULL);
	if (!kernel)
		return;
	(void)QUERY(cl.GetKernelWorkGroupInfo, size, kernel, device,
		    CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
	code = size[0] - 2;
	if (code < ARRAY_SIZE(scalars) * ARRAY_SIZE(widths))
		snprintf(known->type, sizeof(known->type), "%s%s",
			 scalars[code / ARRAY_SIZE(widths)], widths[code % ARRAY_SIZE(widths)]);
	cl.ReleaseKernel(kernel);
}

static void ask_compiler(struct typedefs *typedefs, size_t first)
{
	char *probes = NULL;
	size_t length;
	FILE *out = open_memstream(&probes, &length);
	cl_program program;

	if (!out)
		return;
	write_macros(out);
	for (size_t i = first; i < typedefs->count; i++)
		fprintf(out,
			"kernel __attribute__((reqd_work_group_size(SOCTAP_CODE(%s), 1, 1))) void " PROBE
			"(global int *soctap_out) { *soctap_out = 0; }\n",
			typedefs->list[i].name, i);
	program = fclose(out) ? NULL : rebuild_with(typedefs->rebuild, probes, "");
	free(probes);
	if (!program)
		return;
	for (size_t i = first; i < typedefs->count; i++)
		read_probe(&typedefs->list[i], program, i, typedefs->rebuild->device);
	cl.ReleaseProgram(program);
}

void typedefs_resolve(struct typedefs *typedefs, struct runner_parameter *parameters, size_t count)
{
	const size_t first = typedefs->count;
	char name[RUNNER_NAME_SIZE];

	for (size_t i = 0; i < count && typedefs->count < MAX_TYPEDEFS; i++) {
		if (take_name(name, &parameters[i]) && !find(typedefs, name))
			memcpy(typedefs->list[typedefs->count++].name, name, sizeof(name));
	}
	if (typedefs->count > first)
		ask_compiler(typedefs, first);
	for (size_t i = 0; i < count; i++) {
		const struct known_typedef *known = take_name(name, &parameters[i]) ?
							    find(typedefs, name) :
							    NULL;

		if (known && *known->type)
			snprintf(parameters[i].type, sizeof(parameters[i].type), "%s%s",
				 known->type, parameters[i].kind == RUNNER_BUFFER ? "*" : "");
	}
}

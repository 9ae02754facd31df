// SPDX-License-Identifier: GPL-2.0
/*
 * A driver describes a kernel's parameters only if it was built with -cl-kernel-arg-info. Adding
 * that to the program's own build would change its log and the binaries that it caches. So we build
 * a copy, when one of its kernels is first launched, and describe all of them from that.
 */
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "interposer/driver.h"
#include "interposer/hash.h"
#include "interposer/link.h"
#include "interposer/program.h"
#include "interposer/typedefs.h"
#include "opencl/kernel_facts.h"
#include "opencl/parameter.h"

#define KNOWN_PROGRAMS 4096
#define FUNCTION_BUCKETS 1024
/* Past so many functions, a program's other kernels are described only when they are launched. */
#define MAX_SPARE_FUNCTIONS 4096

/*
 * The programs that were built or used last. Some libraries make a kernel object for each launch, and
 * hashing the source each time is slow. Some drivers give back other options than they would take.
 */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct known_program {
	struct program_identity identity;
	char *options;
	uint64_t built_ns;
} known[KNOWN_PROGRAMS];

static const struct function *_Atomic functions[FUNCTION_BUCKETS];
static atomic_uint function_count;

/* A program that is not known takes the place of another. */
static struct known_program *place_of(cl_program program)
{
	struct known_program *place = &known[hash_handle(0, program) % KNOWN_PROGRAMS];

	if (place->identity.handle != program) {
		free(place->options);
		*place = (struct known_program){ .identity.handle = program };
	}
	return place;
}

static void note_build(cl_program program, const char *options)
{
	struct known_program *place;

	pthread_mutex_lock(&lock);
	place = place_of(program);
	free(place->options);
	*place = (struct known_program){ .identity.handle = program,
					 .options = options ? strdup(options) : NULL,
					 .built_ns = boottime_ns() };
	pthread_mutex_unlock(&lock);
}

void program_forget(cl_program program)
{
	note_build(program, NULL);
}

static bool has_includes(const char *source)
{
	for (const char *at = source; at && (at = strchr(at, '#')); at++) {
		if (!strncmp(at + 1 + strspn(at + 1, " \t"), "include", strlen("include")))
			return true;
	}
	return false;
}

char *program_source(cl_program program)
{
	return QUERY_TEXT(cl.GetProgramInfo, program, CL_PROGRAM_SOURCE);
}

char *program_options(cl_program program, cl_device_id device)
{
	char *options;

	pthread_mutex_lock(&lock);
	options = place_of(program)->options;
	options = options ? strdup(options) : NULL;
	pthread_mutex_unlock(&lock);
	return options ?:
			 QUERY_TEXT(cl.GetProgramBuildInfo, program, device,
				    CL_PROGRAM_BUILD_OPTIONS);
}

/* Asking for a binary can make a driver compile again, so only its build tells it apart. */
static void identify(struct program_identity *identity, cl_program program, cl_device_id device,
		     uint64_t built_ns)
{
	char *source = program_source(program), *options = program_options(program, device);

	*identity = (struct program_identity){ program, .has_source = source && *source };
	if (identity->has_source && !has_includes(source))
		identity->hash = hash_text(hash_text(0, source), options ?: "");
	else
		identity->hash = hash_handle(hash_seed(built_ns), program);
	free(source);
	free(options);
	pthread_mutex_lock(&lock);
	place_of(program)->identity = *identity;
	pthread_mutex_unlock(&lock);
}

static uint64_t recall(struct program_identity *identity, cl_program program)
{
	uint64_t built_ns;

	pthread_mutex_lock(&lock);
	*identity = place_of(program)->identity;
	built_ns = place_of(program)->built_ns;
	pthread_mutex_unlock(&lock);
	return built_ns;
}

bool program_identify(struct program_identity *identity, cl_program program, cl_command_queue queue)
{
	const uint64_t built_ns = recall(identity, program);
	cl_device_id device;

	if (!identity->hash && QUERY(cl_extra.GetCommandQueueInfo, device, queue, CL_QUEUE_DEVICE))
		identify(identity, program, device, built_ns);
	return identity->hash;
}

static uint64_t function_key(const struct program_identity *program, const char *name,
			     cl_device_id device)
{
	return hash_handle(hash_text(program->hash, name), device);
}

const struct function *function_find(const struct program_identity *program, const char *name,
				     cl_device_id device)
{
	const uint64_t key = function_key(program, name, device);
	const struct function *function = functions[key % FUNCTION_BUCKETS];

	while (function && function->key != key)
		function = function->next;
	return function;
}

/* @built is the program that has @kernel, and @typedefs may be NULL. */
static void add_function(const struct program_identity *program, cl_program built, cl_kernel kernel,
			 const char *name, cl_device_id device, struct typedefs *typedefs)
{
	struct function *function;
	cl_uint count = 0;
	size_t bucket;

	(void)QUERY(cl.GetKernelInfo, count, kernel, CL_KERNEL_NUM_ARGS);
	function = calloc(1, sizeof(*function) + count * sizeof(*function->parameters));
	if (!function)
		return;
	function->key = function_key(program, name, device);
	function->device = device;
	function->parameter_count = count;
	kernel_facts_read(&function->facts, built, kernel, name, device);
	for (cl_uint i = 0; i < count; i++)
		describe_parameter(&function->parameters[i], kernel, i);
	if (typedefs)
		typedefs_resolve(typedefs, function->parameters, count);
	bucket = function->key % FUNCTION_BUCKETS;
	function->next = functions[bucket];
	while (!atomic_compare_exchange_weak(&functions[bucket], &function->next, function))
		;
	function_count++;
}

/* The driver's cache goes by the compiled code, so a kernel that is new each time avoids it. */
static cl_program build_copy(const struct rebuild *rebuild)
{
	const char *options = kernel_facts_options(rebuild->device);
	char novelty[128] = "";

	if (*options)
		snprintf(novelty, sizeof(novelty),
			 "kernel void soctap_new(global ulong *soctap_out) { *soctap_out = %" PRIu64
			 "UL; }",
			 clock_ns(CLOCK_REALTIME));
	return rebuild_with(rebuild, novelty, options);
}

static void describe_rebuilt(const struct program_identity *program, const struct rebuild *rebuild,
			     const char *wanted)
{
	cl_program copy = build_copy(rebuild);
	char *names = copy ? QUERY_TEXT(cl.GetProgramInfo, copy, CL_PROGRAM_KERNEL_NAMES) : NULL;
	struct typedefs typedefs = { .rebuild = rebuild };
	const char *name;

	for (char *rest = names; (name = strsep(&rest, ";"));) {
		cl_kernel kernel = function_count < MAX_SPARE_FUNCTIONS || !strcmp(name, wanted) ?
					   cl.CreateKernel(copy, name, NULL) :
					   NULL;

		if (!kernel)
			continue;
		add_function(program, copy, kernel, name, rebuild->device, &typedefs);
		cl.ReleaseKernel(kernel);
	}
	free(names);
	if (copy)
		cl.ReleaseProgram(copy);
}

static void describe_copy(const struct program_identity *program, cl_device_id device,
			  const char *wanted)
{
	struct rebuild rebuild = { .device = device,
				   .source = program_source(program->handle),
				   .options = program_options(program->handle, device) };

	if (rebuild.source && rebuild.options &&
	    QUERY(cl.GetProgramInfo, rebuild.context, program->handle, CL_PROGRAM_CONTEXT))
		describe_rebuilt(program, &rebuild, wanted);
	free(rebuild.source);
	free(rebuild.options);
}

const struct function *function_describe(const struct program_identity *program, cl_kernel kernel,
					 const char *name, cl_device_id device)
{
	if (program->has_source)
		describe_copy(program, device, name);
	/* With no copy, some drivers still describe the program's own kernel. */
	if (!function_find(program, name, device))
		add_function(program, program->handle, kernel, name, device, NULL);
	return function_find(program, name, device);
}

/* By the first launch, the included files may be others, or gone. */
static void describe_if_it_includes(cl_program program, cl_uint count, const cl_device_id *devices)
{
	char *source = program_source(program);
	struct program_identity identity;
	cl_device_id only;

	if (!devices && QUERY(cl.GetProgramInfo, only, program, CL_PROGRAM_DEVICES)) {
		devices = &only;
		count = 1;
	}
	for (cl_uint i = 0;
	     devices && i < count && function_count < MAX_SPARE_FUNCTIONS && has_includes(source);
	     i++) {
		identify(&identity, program, devices[i], recall(&identity, program));
		describe_copy(&identity, devices[i], "");
	}
	free(source);
}

/* A build that is refused leaves the last one in place, whose options the driver still knows. */
cl_int watch_build(__typeof__(clBuildProgram) *next, cl_program program, cl_uint count,
		   const cl_device_id *devices, const char *options, build_callback *notify,
		   void *data)
{
	cl_int status;

	program_forget(program);
	status = next(program, count, devices, options, notify, data);
	if (status != CL_SUCCESS)
		return status;
	note_build(program, options ?: "");
	if (link_table() && driver_bind())
		describe_if_it_includes(program, count, devices);
	return status;
}

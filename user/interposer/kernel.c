// SPDX-License-Identifier: GPL-2.0
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "interposer/driver.h"
#include "interposer/hash.h"
#include "interposer/kernel.h"

#define BUCKETS 1024
/* Arguments are allocated so many at a time. */
#define ARGUMENT_STEP 16

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct kernel *buckets[BUCKETS];

/* A thread sets one kernel's arguments in a row, and need not lock for each unless one was freed. */
static atomic_ulong kernels_freed;
static __thread struct {
	cl_kernel handle;
	struct kernel *kernel;
	unsigned long kernels_freed;
} last_used;

static struct kernel **link_to(cl_kernel handle)
{
	struct kernel **link = &buckets[hash_handle(0, handle) % BUCKETS];

	while (*link && (*link)->handle != handle)
		link = &(*link)->next;
	return link;
}

/* A kernel that we meet for the first time has the one reference that its creation gave it. */
static struct kernel *find_or_add(cl_kernel handle)
{
	struct kernel **link = link_to(handle);

	if (*link)
		return *link;
	*link = malloc(sizeof(**link));
	if (*link)
		**link = (struct kernel){ handle, .references = 1 };
	return *link;
}

static struct kernel *kernel_of(cl_kernel handle)
{
	const unsigned long freed = kernels_freed;
	struct kernel *kernel;

	if (last_used.handle == handle && last_used.kernels_freed == freed)
		return last_used.kernel;
	pthread_mutex_lock(&lock);
	kernel = find_or_add(handle);
	pthread_mutex_unlock(&lock);
	last_used = (__typeof__(last_used)){ handle, kernel, freed };
	return kernel;
}

void kernel_retain(cl_kernel handle)
{
	struct kernel *kernel;

	pthread_mutex_lock(&lock);
	kernel = find_or_add(handle);
	if (kernel)
		kernel->references++;
	pthread_mutex_unlock(&lock);
}

void kernel_release(cl_kernel handle)
{
	struct kernel **link, *kernel;

	pthread_mutex_lock(&lock);
	link = link_to(handle);
	kernel = *link && !--(*link)->references ? *link : NULL;
	if (kernel) {
		*link = kernel->next;
		kernels_freed++;
	}
	pthread_mutex_unlock(&lock);
	if (!kernel)
		return;
	for (size_t i = 0; i < kernel->argument_count; i++)
		free(kernel->arguments[i].large);
	free(kernel->arguments);
	free(kernel->name);
	free(kernel);
}

static bool make_room(struct kernel *kernel, size_t index, size_t value_bytes)
{
	struct kernel_argument *argument;

	if (index >= kernel->argument_count) {
		const size_t count = roundup(index + 1, ARGUMENT_STEP);

		argument = realloc(kernel->arguments, count * sizeof(*argument));
		if (!argument)
			return false;
		memset(argument + kernel->argument_count, 0,
		       (count - kernel->argument_count) * sizeof(*argument));
		kernel->arguments = argument;
		kernel->argument_count = count;
	}
	argument = &kernel->arguments[index];
	if (value_bytes <= sizeof(argument->small))
		return true;
	free(argument->large);
	argument->large = malloc(value_bytes);
	return argument->large;
}

static inline __attribute__((__always_inline__)) void set(cl_kernel handle, size_t index,
							  enum setting setting, size_t bytes,
							  const void *value)
{
	const size_t value_bytes = setting == SET_VALUE ? bytes : 0;
	struct kernel *kernel = kernel_of(handle);
	struct kernel_argument *argument;

	if (!kernel)
		return;
	if ((index >= kernel->argument_count || value_bytes > sizeof(argument->small)) &&
	    !make_room(kernel, index, value_bytes)) {
		kernel->is_lost = true;
		return;
	}
	argument = &kernel->arguments[index];
	argument->setting = setting;
	argument->bytes = bytes;
	if (value_bytes)
		memcpy(bytes > sizeof(argument->small) ? argument->large : argument->small, value,
		       bytes);
	kernel->hash -= argument->hash;
	argument->hash = hash_bytes(hash_seed((uint64_t)bytes << 16 ^ index << 2 ^ setting), value,
				    value_bytes);
	if (!value_bytes)
		argument->hash = hash_word(argument->hash, 0);
	kernel->hash += argument->hash;
}

/* Nearly all arguments are of four or eight bytes, and with a constant size no copy is a call. */
void kernel_set(cl_kernel handle, cl_uint index, size_t bytes, const void *value)
{
	if (value && bytes == sizeof(uint32_t))
		set(handle, index, SET_VALUE, sizeof(uint32_t), value);
	else if (value && bytes == sizeof(uint64_t))
		set(handle, index, SET_VALUE, sizeof(uint64_t), value);
	else
		set(handle, index, value ? SET_VALUE : SET_NULL, bytes, value);
}

void kernel_set_shared(cl_kernel handle, cl_uint index)
{
	set(handle, index, SET_SHARED_POINTER, 0, NULL);
}

void kernel_clone(cl_kernel handle, cl_kernel original)
{
	const struct kernel *kernel = handle && handle != original ? kernel_of(original) : NULL;

	for (size_t i = 0; kernel && i < kernel->argument_count; i++) {
		const struct kernel_argument *argument = &kernel->arguments[i];

		if (argument->setting != SET_NEVER)
			set(handle, i, argument->setting, argument->bytes,
			    argument_value(argument));
	}
}

/* Two threads may launch one kernel at once. */
static void identify(struct kernel *kernel, cl_command_queue queue)
{
	char *name = QUERY_TEXT(cl.GetKernelInfo, kernel->handle, CL_KERNEL_FUNCTION_NAME);
	struct program_identity identity;
	cl_program program;

	if (name && QUERY(cl.GetKernelInfo, program, kernel->handle, CL_KERNEL_PROGRAM) &&
	    program_identify(&identity, program, queue)) {
		pthread_mutex_lock(&lock);
		if (!kernel->identity) {
			kernel->name = name;
			kernel->program = identity;
			kernel->identity = hash_text(identity.hash, name) | 1;
			name = NULL;
		}
		pthread_mutex_unlock(&lock);
	}
	free(name);
}

struct kernel *kernel_identify(cl_kernel handle, cl_command_queue queue)
{
	struct kernel *kernel = handle ? kernel_of(handle) : NULL;

	if (!kernel || kernel->is_lost)
		return NULL;
	if (!kernel->identity)
		identify(kernel, queue);
	return kernel->identity ? kernel : NULL;
}

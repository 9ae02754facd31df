// SPDX-License-Identifier: GPL-2.0
/*
 * The interposer's entry points. A program reaches OpenCL in one of three ways:
 *
 * - It links the library. Ours is preloaded and exports the same names, so it gets ours.
 * - It opens the library, and asks dlsym(). We replace dlsym(), and give it our functions.
 * - It asks a Pixel's loader, whose loadOpenCLPointer() it gets from dlsym(). We wrap that too.
 *
 * An engine may do both of the first two: it exports wrappers under OpenCL's names, which call what
 * dlsym() gave. So each hook has two entry points, each with its own next function, and a call that
 * comes through both is watched only once.
 */
#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

#include "interposer/driver.h"
#include "interposer/hash.h"
#include "interposer/kernel.h"
#include "interposer/launch.h"
#include "interposer/queues.h"
#include "interposer/save.h"
#include "interposer/timer.h"

#define EXPORTED __attribute__((__visibility__("default")))
#define LIST(...) __VA_ARGS__
#define WAITS cl_uint count, const cl_event *waits, cl_event *event
#define CALL_SITES 64
#define PIXEL_FINDER "loadOpenCLPointer"

/*
 * Each row has the type, the name, the parameters, the arguments, and how the call is watched.
 * The last is an expression that calls next, and gives its result.
 */
/* clang-format off */
#define AFTER(action, ...) ({ __auto_type returned = next(__VA_ARGS__); action; returned; })
#define BEFORE(action, ...) ({ action; next(__VA_ARGS__); })
#define IF_DONE(action, ...) AFTER(if (returned == CL_SUCCESS) action, __VA_ARGS__)
#define HOOKS(HOOK)                                                                                \
	HOOK(cl_command_queue, CreateCommandQueue,                                                 \
	     (cl_context context, cl_device_id device, cl_bitfield flags, cl_int *status),         \
	     (context, device, flags, status), queue_create, next)                                 \
	HOOK(cl_command_queue, CreateCommandQueueWithProperties,                                   \
	     (cl_context context, cl_device_id device, const cl_bitfield *list, cl_int *status),   \
	     (context, device, list, status), queue_create_with, next)                             \
	HOOK(cl_int, RetainCommandQueue, (cl_command_queue queue), (queue),                        \
	     IF_DONE, queue_retain(queue))                                                         \
	HOOK(cl_int, ReleaseCommandQueue, (cl_command_queue queue), (queue),                       \
	     BEFORE, (collect(), queue_release(queue), forget_handles()))                          \
	HOOK(cl_int, ReleaseMemObject, (cl_mem memory), (memory), BEFORE, forget_handles())        \
	HOOK(cl_int, ReleaseSampler, (cl_sampler sampler), (sampler), BEFORE, forget_handles())    \
	HOOK(cl_int, BuildProgram,                                                                 \
	     (cl_program program, cl_uint count, const cl_device_id *devices, const char *options, \
	      build_callback *notify, void *data),                                                 \
	     (program, count, devices, options, notify, data),                                    \
	     watch_build, next)                                                                    \
	HOOK(cl_program, LinkProgram,                                                              \
	     (cl_context context, cl_uint count, const cl_device_id *devices, const char *options, \
	      cl_uint nr_parts, const cl_program *parts, build_callback *notify, void *data,       \
	      cl_int *status),                                                                     \
	     (context, count, devices, options, nr_parts, parts, notify, data, status),            \
	     AFTER, program_forget(returned))                                                      \
	HOOK(cl_int, RetainKernel, (cl_kernel kernel), (kernel), IF_DONE, kernel_retain(kernel))   \
	HOOK(cl_int, ReleaseKernel, (cl_kernel kernel), (kernel), BEFORE, kernel_release(kernel))  \
	HOOK(cl_kernel, CloneKernel, (cl_kernel kernel, cl_int *status), (kernel, status),         \
	     AFTER, kernel_clone(returned, kernel))                                                \
	HOOK(cl_int, SetKernelArg,                                                                 \
	     (cl_kernel kernel, cl_uint index, size_t bytes, const void *value),                   \
	     (kernel, index, bytes, value), IF_DONE, kernel_set(kernel, index, bytes, value))      \
	HOOK(cl_int, SetKernelArgSVMPointer, (cl_kernel kernel, cl_uint index, const void *value), \
	     (kernel, index, value), IF_DONE, kernel_set_shared(kernel, index))                    \
	HOOK(cl_int, EnqueueNDRangeKernel,                                                         \
	     (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,  \
	      const size_t *global, const size_t *local, WAITS),                                   \
	     (queue, kernel, dimensions, offset, global, local, count, waits, event),              \
	     watch_range, next)                                                                    \
	HOOK(cl_int, EnqueueTask, (cl_command_queue queue, cl_kernel kernel, WAITS),               \
	     (queue, kernel, count, waits, event), watch_task, next)                               \
	HOOK(cl_event, CreateUserEvent, (cl_context context, cl_int *status), (context, status),   \
	     AFTER, count_user_event(returned ? 1 : 0))                                            \
	HOOK(cl_int, SetUserEventStatus, (cl_event event, cl_int status), (event, status),         \
	     IF_DONE, count_user_event(-1))                                                        \
	HOOK(cl_int, GetEventInfo,                                                                 \
	     (cl_event event, cl_event_info what, size_t room, void *to, size_t *size),            \
	     (event, what, room, to, size), AFTER, collect())                                      \
	HOOK(cl_int, EnqueueSVMMap,                                                                \
	     (cl_command_queue queue, cl_bool blocks, cl_map_flags flags, void *at, size_t bytes,  \
	      WAITS),                                                                              \
	     (queue, blocks, flags, at, bytes, count, waits, event), AFTER, collect())             \
	HOOK(cl_int, EnqueueReadBufferRect,                                                        \
	     (cl_command_queue queue, cl_mem buffer, cl_bool blocks, const size_t *origin,         \
	      const size_t *to_origin, const size_t *region, size_t row, size_t slice,             \
	      size_t to_row, size_t to_slice, void *to, WAITS),                                    \
	     (queue, buffer, blocks, origin, to_origin, region, row, slice, to_row, to_slice, to,  \
	      count, waits, event), AFTER, collect())                                              \
	HOOK(void *, EnqueueMapImage,                                                              \
	     (cl_command_queue queue, cl_mem image, cl_bool blocks, cl_map_flags flags,            \
	      const size_t *origin, const size_t *region, size_t *row, size_t *slice, WAITS,       \
	      cl_int *status),                                                                     \
	     (queue, image, blocks, flags, origin, region, row, slice, count, waits, event,        \
	      status), AFTER, collect())                                                           \
	HOOK(cl_int, Finish, (cl_command_queue queue), (queue), AFTER, collect())                  \
	HOOK(cl_int, WaitForEvents, (cl_uint count, const cl_event *waits), (count, waits),        \
	     AFTER, collect())                                                                     \
	HOOK(cl_int, EnqueueReadBuffer,                                                            \
	     (cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t bytes,  \
	      void *to, WAITS),                                                                    \
	     (queue, buffer, blocks, offset, bytes, to, count, waits, event), AFTER, collect())    \
	HOOK(cl_int, EnqueueReadImage,                                                             \
	     (cl_command_queue queue, cl_mem image, cl_bool blocks, const size_t *origin,          \
	      const size_t *region, size_t row, size_t slice, void *to, WAITS),                    \
	     (queue, image, blocks, origin, region, row, slice, to, count, waits, event),          \
	     AFTER, collect())                                                                     \
	HOOK(void *, EnqueueMapBuffer,                                                             \
	     (cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,           \
	      size_t offset, size_t bytes, WAITS, cl_int *status),                                 \
	     (queue, buffer, blocks, flags, offset, bytes, count, waits, event, status),           \
	     AFTER, collect())
/* clang-format on */

enum hook {
	NO_HOOK,
#define NUMBER(type, name, ...) HOOK_##name,
	HOOKS(NUMBER) FINDING,
	HOOK_COUNT,
};

static _Atomic(void *) next_linked[HOOK_COUNT], next_opened[HOOK_COUNT];
/* The hook that this thread is in. A callback of the program's may enter another. */
static __thread enum hook current_hook;

/* The program has waited, so launches may have ended. We make no calls when it exits. */
static void collect(void)
{
	timer_collect();
	save_collect();
}

/*
 * Gives what @caller would have called without us, or NULL. On Android a driver's calls to itself
 * come here too, from a namespace in which we cannot search.
 */
static void *find_linked(enum hook hook, const char *name, const void *caller)
{
	static __thread struct call_site {
		const void *caller;
		enum hook hook;
		void *next;
	} sites[CALL_SITES];
	struct call_site *site;

	if (next_linked[hook])
		return next_linked[hook];
	site = &sites[hash_handle(hook, caller) % CALL_SITES];
	if (site->next && site->caller == caller && site->hook == hook)
		return site->next;
	next_linked[hook] = driver_find_global(name);
	*site = (struct call_site){ caller, hook,
				    next_linked[hook]			    ?:
					    driver_find_local(name, caller) ?:
									      next_opened[hook] };
	return site->next;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define APPLY(how, ...) how(__VA_ARGS__)
#define WATCH(own, arguments, how, with)                                                   \
	({                                                                                 \
		const enum hook outer = current_hook;                                      \
		__typeof__(next arguments) result;                                         \
		current_hook = own;                                                        \
		result = outer == own ? next arguments : APPLY(how, with, LIST arguments); \
		current_hook = outer;                                                      \
		result;                                                                    \
	})
#define DEFINE_WATCH(type, name, parameters, arguments, how, with)        \
	static type watch_##name(type(*next) parameters, LIST parameters) \
	{                                                                 \
		return WATCH(HOOK_##name, arguments, how, with);          \
	}
#define DEFINE_OPENED(type, name, parameters, arguments, ...)                  \
	static type opened_##name parameters                                   \
	{                                                                      \
		return watch_##name(next_opened[HOOK_##name], LIST arguments); \
	}
/* A program that tests a weak symbol finds ours, even with no OpenCL. */
#define FAILURE(type)                                                                           \
	__builtin_choose_expr(__builtin_types_compatible_p(type, cl_int), CL_INVALID_OPERATION, \
			      NULL)
#define CALL_LINKED(type, name, arguments)                                                      \
	({                                                                                      \
		void *next = find_linked(HOOK_##name, "cl" #name, __builtin_return_address(0)); \
		next ? watch_##name(next, LIST arguments) : FAILURE(type);                      \
	})
#define DEFINE_LINKED(type, name, parameters, arguments, ...) \
	static type linked_##name parameters                  \
	{                                                     \
		return CALL_LINKED(type, name, arguments);    \
	}
#define EXPORT(type, name, parameters, ...) \
	EXPORTED type cl##name parameters __attribute__((__alias__("linked_" #name)));
/* NOLINTEND(bugprone-macro-parentheses) */

HOOKS(DEFINE_WATCH)
HOOKS(DEFINE_OPENED)
HOOKS(DEFINE_LINKED)
HOOKS(EXPORT)

static const struct {
	const char *name;
	void *linked, *opened;
} entries[] = {
#define ROW(type, name, ...) { "cl" #name, linked_##name, opened_##name },
	{ 0 }, HOOKS(ROW)
};

static enum hook hook_named(const char *name)
{
	for (enum hook hook = 1; name[0] == 'c' && hook < ARRAY_SIZE(entries); hook++) {
		if (!strcmp(name, entries[hook].name))
			return hook;
	}
	return NO_HOOK;
}

/* A program that asks whether it has OpenCL must not get a yes because of us. This sets dlerror(). */
static void *not_found(const char *name)
{
	real_dlsym()(RTLD_NEXT, name);
	return NULL;
}

static void note_opened(symbol_finder *find, void *handle)
{
	for (enum hook hook = 1; hook < ARRAY_SIZE(entries); hook++) {
		void *function = next_opened[hook] ? NULL : find(handle, entries[hook].name);

		if (!function || function == entries[hook].opened ||
		    function == entries[hook].linked)
			continue;
		driver_pin(function);
		next_opened[hook] = function;
	}
	dlerror();
}

/* Gives what the program gets in place of @find's answer. */
static void *replace(enum hook hook, symbol_finder *find, void *handle)
{
	const char *name = entries[hook].name;
	const bool is_followed = driver_follow_opened(find, handle);
	void *function = find(handle, name);

	if (function == entries[hook].linked)
		return find_linked(hook, name, NULL) ? function : not_found(name);
	if (!function || !is_followed || function == entries[hook].opened)
		return function;
	if (!next_opened[hook])
		note_opened(find, handle);
	next_opened[hook] = function;
	return entries[hook].opened;
}

static void *(*_Atomic pixel_finder)(const char *name);

static void *ask_pixel(void *handle __maybe_unused, const char *name)
{
	const enum hook outer = current_hook;
	void *function;

	current_hook = FINDING;
	function = pixel_finder(name);
	current_hook = outer;
	return function;
}

static void *find_through_pixel(const char *name)
{
	const enum hook hook = hook_named(name);

	return hook ? replace(hook, ask_pixel, NULL) : pixel_finder(name);
}

static void *wrap_pixel_finder(void *handle)
{
	void *finder = real_dlsym()(handle, PIXEL_FINDER);

	if (!finder)
		return NULL;
	pixel_finder = finder;
	return find_through_pixel;
}

/*
 * What is looked up from within a hook is for the layers below us, and must not lead back here. On
 * Android the first use of a thread's variable allocates, which a lookup of malloc() must not do.
 */
static __attribute__((__noinline__)) bool is_in_hook(void)
{
	return current_hook;
}

/*
 * The real dlsym() goes by its return address for RTLD_NEXT and RTLD_DEFAULT. So the last call has
 * to be a jump, which it is in an optimised build, and a test checks that.
 */
EXPORTED void *dlsym(void *handle, const char *name)
{
	const enum hook hook = hook_named(name);

	if (hook && handle != RTLD_NEXT && !is_in_hook())
		return replace(hook, real_dlsym(), handle);
	if (hook && handle == RTLD_NEXT && !find_linked(hook, name, NULL))
		return not_found(name);
	if (handle != RTLD_NEXT && !strcmp(name, PIXEL_FINDER) && !is_in_hook())
		return wrap_pixel_finder(handle);
	return real_dlsym()(handle, name);
}

// SPDX-License-Identifier: GPL-2.0
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "interposer/driver.h"

#ifdef __BIONIC__
#define DLSYM_VERSION "LIBC"
#else
#define DLSYM_VERSION "GLIBC_2.34"
#endif
/* Two handles are of the same OpenCL library if they agree on this function. */
#define WITNESS "clSetKernelArg"

struct extra_api cl_extra;

/* WITNESS in the library that the program opened. */
static _Atomic(void *) opened_witness;

/* While a thread binds to a library that the program has just asked, and so still holds open. */
static __thread struct {
	symbol_finder *find;
	void *handle;
} opened;

symbol_finder *real_dlsym(void)
{
	static symbol_finder *_Atomic found;

	if (!found)
		found = dlvsym(RTLD_NEXT, "dlsym", DLSYM_VERSION);
	return found;
}

static bool is_our_own(const void *function)
{
	Dl_info ours, theirs;

	return dladdr(&opened_witness, &ours) && dladdr(function, &theirs) &&
	       ours.dli_fbase == theirs.dli_fbase;
}

struct loaded_object {
	size_t to_skip;
	char path[PATH_MAX];
};

static int take_nth_object(struct dl_phdr_info *info, size_t size __maybe_unused, void *context)
{
	struct loaded_object *object = context;

	if (object->to_skip--)
		return 0;
	snprintf(object->path, sizeof(object->path), "%s", info->dlpi_name ?: "");
	return 1;
}

void *driver_find_global(const char *name)
{
	void *function = real_dlsym()(RTLD_NEXT, name);

	/* The program must not see the errors of our search as its own. */
	dlerror();
	return function;
}

/* Searches the loaded object @path and what it links. With @follows, our own calls go there too. */
static void *find_from(const char *path, const char *name, bool follows)
{
	void *handle = *path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
	void *function = handle ? real_dlsym()(handle, name) : NULL;

	if (function && is_our_own(function))
		function = NULL;
	if (function)
		driver_pin(function);
	if (function && follows)
		driver_follow_opened(real_dlsym(), handle);
	if (handle)
		dlclose(handle);
	dlerror();
	return function;
}

static void *find_in_opencl_library(const char *name)
{
	struct loaded_object object;
	void *function = NULL;

	for (size_t i = 1; !function; i++) {
		object.to_skip = i;
		if (!dl_iterate_phdr(take_nth_object, &object))
			break;
		if (strstr(object.path, "libOpenCL") || strstr(object.path, "mali.so"))
			function = find_from(object.path, name, false);
	}
	return function;
}

/* A caller that jumped to us has left no address of its own. Then OpenCL's library is the best guess. */
void *driver_find_local(const char *name, const void *caller)
{
	Dl_info plugin;
	void *function = caller && dladdr(caller, &plugin) ?
				 find_from(plugin.dli_fname, name, true) :
				 NULL;

	return function ?: find_in_opencl_library(name);
}

void driver_pin(const void *function)
{
	Dl_info library;

	/* This fails for a library in another of Android's namespaces, which nobody unloads. */
	if (dladdr(function, &library) && !dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD))
		dlerror();
}

bool driver_follow_opened(symbol_finder *find, void *handle)
{
	void *witness = find(handle, WITNESS), *first = NULL;

	if (witness && is_our_own(witness))
		return true;
	if (!witness || !atomic_compare_exchange_strong(&opened_witness, &first, witness))
		return witness && witness == first;
	opened = (__typeof__(opened)){ find, handle };
	driver_bind();
	opened.find = NULL;
	return true;
}

/* Some engines export thin wrappers under OpenCL's names, so a library that was opened comes first. */
static void *find_real(void *context __maybe_unused, const char *name)
{
	void *function = opened.find ? opened.find(opened.handle, name) : NULL;

	if (function)
		driver_pin(function);
	return function ?: driver_find_global(name) ?: find_in_opencl_library(name);
}

static bool is_bound;

static void bind_all(void)
{
	static const struct api_function extra[] = {
		API_FUNCTION(cl_extra, EnqueueCopyImageToBuffer),
		API_FUNCTION(cl_extra, EnqueueMarkerWithWaitList),
		API_FUNCTION(cl_extra, Flush),
		API_FUNCTION(cl_extra, GetCommandQueueInfo),
		API_FUNCTION(cl_extra, GetImageInfo),
		API_FUNCTION(cl_extra, GetMemObjectInfo),
		API_FUNCTION(cl_extra, GetSamplerInfo),
		API_FUNCTION(cl_extra, RetainEvent),
		API_FUNCTION(cl_extra, WaitForEvents),
		{ 0 },
	};

	is_bound = !api_bind(api_functions, find_real, NULL) && !api_bind(extra, find_real, NULL);
}

bool driver_bind(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, bind_all);
	return is_bound;
}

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

/*
 * A plug-in that links OpenCL calls us too, but its libraries are hidden from RTLD_NEXT. The one
 * that has the function is kept open, because we keep the address.
 */
static void *find_in_plugins(const char *name)
{
	struct loaded_object object;

	for (size_t i = 1; object.to_skip = i, dl_iterate_phdr(take_nth_object, &object); i++) {
		void *handle = *object.path ? dlopen(object.path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
		void *function = handle ? real_dlsym()(handle, name) : NULL;

		if (function && !is_our_own(function))
			return function;
		if (handle)
			dlclose(handle);
	}
	return NULL;
}

void *driver_find_linked(const char *name)
{
	void *function = real_dlsym()(RTLD_NEXT, name) ?: find_in_plugins(name);

	/* The program must not see the errors of our search as its own. */
	dlerror();
	return function;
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
	return function ?: driver_find_linked(name);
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

/* SPDX-License-Identifier: GPL-2.0 */
/* The names that clang gives OpenCL's overloaded built-in functions. */
#ifndef SIM_FRONT_MANGLE_H
#define SIM_FRONT_MANGLE_H

#include "base/macros.h"

#define MAX_BUILTIN_ARGUMENTS 6

struct signature {
	char name[64];
	/* Of each argument, or of what it points to. LLVM's types do not say. */
	bool is_unsigned[MAX_BUILTIN_ARGUMENTS];
	unsigned int pointee_bytes; /* of the first pointer */
};

/* A name that is not mangled stands for itself. */
struct signature demangle(const char *symbol);

#endif

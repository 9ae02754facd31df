/* SPDX-License-Identifier: GPL-2.0 */
/* Stores a launch's source with the files that it includes, so that the folder stands alone. */
#ifndef KERNELS_PROGRAM_H
#define KERNELS_PROGRAM_H

#include <jansson.h>

#include "kernels/folder.h"

/* What the program gave to the driver. Relative includes were found from its @working_folder. */
struct program_texts {
	const char *kernel, *source, *options, *working_folder;
};

/* Sets the manifest's source, kernel and options, and a comment on options that it cannot have. */
int store_program(json_t *manifest, const struct kernel_folder *folder,
		  const struct program_texts *texts);

#endif

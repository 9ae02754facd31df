/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel as the instructions that one GPU would issue. An instruction here computes nothing: it
 * says only which pipe it takes and which earlier results it waits for.
 */
#ifndef SIM_MACHINE_H
#define SIM_MACHINE_H

#include "sim/ir.h"

#define INSTRUCTION_SOURCES 4
/* The scoreboard's entries below this are scratch, and hold none of the kernel's values. */
#define FIRST_VALUE_ENTRY 3

enum instruction_kind {
	ARITHMETIC,
	BRANCH, /* the next instruction waits for it */
	ACCESS, /* takes the trace's next access */
	SPILL,
	BARRIER,
	JOIN, /* not issued: its result is ready when its sources are */
	BLOCK_END,
};

/*
 * A warp's scoreboard holds the time at which each result is ready, and @result and @sources are
 * indices into it. Entry 0 is always ready. @value is the IR value that the instruction came from.
 */
struct instruction {
	uint8_t kind, pipe;
	uint16_t idle; /* the scheduler's issue slots that it takes besides its own */
	uint32_t result, sources[INSTRUCTION_SOURCES];
	uint32_t value, loc;
};

struct machine_block {
	struct instruction *instructions;
	uint32_t count;
	uint32_t issued; /* @count less the joins and the BLOCK_END */
	uint32_t on_pipe[PIPES], idle;
	double fetch_interval; /* the fewest cycles between two instructions of a warp */
	struct id_list accesses; /* the IR values of its ACCESS instructions, in order */
};

/* A kernel's machine code for @gpu. It describes the program, and holds no state of a run. */
struct machine {
	const struct kernel *kernel;
	const struct profile *gpu;
	struct machine_block *blocks;
	uint32_t scoreboard_size;
};

/* @kernel must have been through analyse(). The result's blocks have the kernel's numbers. */
struct machine assemble(const struct kernel *kernel, const struct profile *gpu);

#endif

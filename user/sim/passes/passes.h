/* SPDX-License-Identifier: GPL-2.0 */
/* The passes over the simulator's IR, in the order in which they run. */
#ifndef SIM_PASSES_PASSES_H
#define SIM_PASSES_PASSES_H

#include "sim/ir.h"

/* Numbers the blocks so that every edge but a loop's leads forward, and finds the loops. */
void order_blocks(struct kernel *kernel);
/* Turns short branches into guarded instructions. The blocks must then be ordered again. */
void predicate(struct kernel *kernel, const struct profile *gpu);
/* Drops what has no effect, and marks what must be evaluated to know paths and addresses. */
void prune(struct kernel *kernel);
/* Decides which private arrays are kept in registers. */
void place_arrays(struct kernel *kernel, const struct profile *gpu);
/* Finds each loop's induction variables, and the comparison that ends it. */
void find_bounds(struct kernel *kernel);
/* Finds the counters that deal out jobs. */
void find_queues(struct kernel *kernel);
/* Finds the addresses that are at a fixed distance from an earlier one, and merges neighbours. */
void reuse_addresses(struct kernel *kernel, const struct profile *gpu);
/* Lets two scalar operations on halves share an instruction and a register. */
void pair_halves(struct kernel *kernel);
/* Decides which operations are instructions of their own, and of which class. */
void select_instructions(struct kernel *kernel, const struct profile *gpu);
/* Orders each block to hide latency, and counts registers. @registers overrides that, if not 0. */
void schedule(struct kernel *kernel, const struct profile *gpu, unsigned int registers);

/* Runs all of the passes above, which rewrite @kernel in place. None of them can fail. */
void analyse(struct kernel *kernel, const struct profile *gpu, unsigned int registers);

#endif

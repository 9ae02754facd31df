/* SPDX-License-Identifier: GPL-2.0 */
/* What a compiler looks at to decide how to unroll a loop. LLVM's C interface finds no loops. */
#ifndef SIM_FRONT_LOOP_BODY_H
#define SIM_FRONT_LOOP_BODY_H

#include "sim/front/llvm.h"
#include "workload/profile.h"

struct loop_body {
	uint64_t size; /* about its machine instructions */
	bool loads_memory; /* other than local memory */
	bool indexes_array; /* a private one */
	bool is_simple; /* it has no inner loop, and is left only at its latch */
	bool has_branches;
	/* The rest is about the latch's test. */
	LLVMValueRef test; /* NULL unless it compares integers */
	bool has_constant_step;
};

/* Returns false unless @latch ends a loop of at most @most instructions with a test. */
bool find_loop_body(struct loop_body *body, LLVMBasicBlockRef latch, const struct profile *gpu,
		    uint64_t most);
/* Returns the constant in @latch's test, which is about a loop's trip count, or 0. */
uint64_t constant_bound(LLVMBasicBlockRef latch);

#endif

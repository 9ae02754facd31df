// SPDX-License-Identifier: GPL-2.0
/*
 * This file unrolls nothing itself. It picks loops by their size, gives them the
 * metadata that an unroll pragma would, and runs LLVM's passes again.
 */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "sim/front/llvm_passes.h"
#include "sim/front/loop_body.h"
#include "sim/front/unroll.h"
#include "sim/map.h"

#define UNROLL_FACTOR 4
#define WHOLLY 0
#define MAX_ARRAY_DEPTH 3

static bool forbids_unrolling(LLVMBasicBlockRef block)
{
	LLVMValueRef loop = LLVMGetMetadata(LLVMGetBasicBlockTerminator(block),
					    metadata_kind("llvm.loop"));

	for (int i = 1; loop && i < LLVMGetNumOperands(loop); i++) {
		LLVMValueRef hint = LLVMGetOperand(loop, i);
		unsigned int length;
		const char *name;

		if (!hint || !LLVMIsAMDNode(hint) || !LLVMGetNumOperands(hint) ||
		    !LLVMGetOperand(hint, 0))
			continue;
		name = LLVMGetMDString(LLVMGetOperand(hint, 0), &length);
		if (name && memmem(name, length, "unroll.disable", strlen("unroll.disable")))
			return true;
	}
	return false;
}

static void ask_to_unroll(LLVMBasicBlockRef block, unsigned int factor)
{
	const char *name = factor == WHOLLY ? "llvm.loop.unroll.full" : "llvm.loop.unroll.count";
	LLVMContextRef context = LLVMGetGlobalContext();
	LLVMMetadataRef hint[] = {
		LLVMMDStringInContext2(context, name, strlen(name)),
		LLVMValueAsMetadata(LLVMConstInt(LLVMInt32Type(), factor, false)),
	};
	LLVMMetadataRef parts[] = { LLVMTemporaryMDNode(context, NULL, 0),
				    LLVMMDNodeInContext2(context, hint, factor == WHOLLY ? 1 : 2) };
	LLVMMetadataRef loop = LLVMMDNodeInContext2(context, parts, 2);

	LLVMMetadataReplaceAllUsesWith(parts[0], loop);
	LLVMSetMetadata(LLVMGetBasicBlockTerminator(block), metadata_kind("llvm.loop"),
			LLVMMetadataAsValue(context, loop));
}

/*
 * LLVM knows that a loop up to min(n, 16) is short, and would copy its body 16 times with a test
 * after each. Drivers' older compilers do not, and start all of the copies' loads together.
 */
static void hide_bound(LLVMValueRef test)
{
	LLVMValueRef bound = LLVMIsAInstruction(LLVMGetOperand(test, 1)), next;
	LLVMBuilderRef builder;

	if (!bound || LLVMGetInstructionParent(bound) == LLVMGetInstructionParent(test))
		return;
	for (next = LLVMGetNextInstruction(bound); LLVMIsAPHINode(next);)
		next = LLVMGetNextInstruction(next);
	builder = LLVMCreateBuilder();
	LLVMPositionBuilderBefore(builder, next);
	LLVMSetOperand(test, 1, LLVMBuildFreeze(builder, bound, ""));
	LLVMDisposeBuilder(builder);
}

/*
 * Returns how many copies of @body a driver makes. NVIDIA's compiles in two stages, and each may
 * unroll: the second only if it can count the iterations too.
 */
static unsigned int choose_factor(const struct loop_body *body, const struct profile *gpu)
{
	/* Less is gained where there is no wait for memory to hide. */
	if (!body->is_simple || (!body->loads_memory && gpu->unrolls_only_for_loads))
		return 1;
	if (body->has_constant_step && !body->has_branches &&
	    body->size * (body->loads_memory ? 1 : 2) <= gpu->unroll_twice_size)
		return UNROLL_FACTOR * UNROLL_FACTOR;
	return body->size <= gpu->unroll_size ? UNROLL_FACTOR : UNROLL_FACTOR / 2;
}

/*
 * Unrolls the loops that call for at least @least copies, by at most @most, and returns
 * how many, or -1. It skips those in @refused, and adds to that. The metadata cannot serve instead,
 * because LLVM marks a loop that it has unrolled just as a pragma that forbids unrolling would.
 */
static int unroll_by(LLVMValueRef kernel, const struct profile *gpu, struct map *refused,
		     unsigned int least, unsigned int most)
{
	int count = 0;

	for_each_block(block, kernel) {
		struct loop_body body;
		unsigned int factor;

		if (map_get(refused, (uintptr_t)block) ||
		    !find_loop_body(&body, block, gpu,
				    MAX(2 * gpu->unroll_size, gpu->unroll_twice_size)))
			continue;
		factor = choose_factor(&body, gpu);
		if (factor < least)
			continue;
		if (body.test)
			hide_bound(body.test);
		ask_to_unroll(block, MIN(factor, most));
		*map_at(refused, (uintptr_t)block) = true;
		count++;
	}
	return count && run_llvm_passes(LLVMGetGlobalParent(kernel), gpu,
					"function(loop-unroll<O2>)") ?
		       -1 :
		       count;
}

/* The second round also unrolls the loops that the first left for the remaining iterations. */
int unroll_small_loops(LLVMValueRef kernel, const struct profile *gpu)
{
	struct map refused = { 0 };
	int smallest, small;

	for_each_block(block, kernel)
		*map_at(&refused, (uintptr_t)block) = forbids_unrolling(block);
	smallest = unroll_by(kernel, gpu, &refused, UNROLL_FACTOR + 1, UINT32_MAX);
	small = smallest < 0 ? -1 : unroll_by(kernel, gpu, &refused, 2, UNROLL_FACTOR);
	map_free(&refused);
	if (small < 0 || smallest + small == 0)
		return small;
	return run_llvm_passes(
		LLVMGetGlobalParent(kernel), gpu,
		"function(instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm))");
}

/* Whether @latch ends a loop over a private array that is small enough to unroll whole. */
static bool ends_array_loop(LLVMBasicBlockRef latch, const struct profile *gpu)
{
	const uint64_t bound = constant_bound(latch);
	struct loop_body body;

	return bound && find_loop_body(&body, latch, gpu, gpu->array_unroll_size / bound) &&
	       body.indexes_array;
}

int unroll_over_arrays(LLVMValueRef kernel, const struct profile *gpu)
{
	for (int depth = 0; depth < MAX_ARRAY_DEPTH; depth++) {
		bool asked = false;

		for_each_block(block, kernel) {
			if (forbids_unrolling(block) || !ends_array_loop(block, gpu))
				continue;
			ask_to_unroll(block, WHOLLY);
			asked = true;
		}
		if (!asked)
			break;
		if (run_llvm_passes(LLVMGetGlobalParent(kernel), gpu, "default<O2>"))
			return -1;
	}
	return 0;
}

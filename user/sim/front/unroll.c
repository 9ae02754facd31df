// SPDX-License-Identifier: GPL-2.0
/*
 * This file unrolls nothing itself. It picks loops by their size, gives them the
 * metadata that an unroll pragma would, and runs LLVM's passes again.
 */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "sim/front/llvm_passes.h"
#include "sim/front/unroll.h"
#include "sim/map.h"

#define UNROLL_FACTOR 4
#define WHOLLY 0
#define MAX_ARRAY_DEPTH 3

static bool loops_to_itself(LLVMBasicBlockRef block)
{
	LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);

	return LLVMIsABranchInst(branch) && LLVMIsConditional(branch) &&
	       (LLVMGetSuccessor(branch, 0) == block || LLVMGetSuccessor(branch, 1) == block);
}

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

/* Estimates the block's machine instructions. Sets *@loads_memory if it loads other than local. */
static unsigned int body_size(LLVMBasicBlockRef block, bool *loads_memory)
{
	unsigned int size = 0;

	for_each_instruction(instruction, block) {
		unsigned int width = width_of(LLVMTypeOf(instruction));

		switch (LLVMGetInstructionOpcode(instruction)) {
		case LLVMLoad:
			if (address_space_of(LLVMGetOperand(instruction, 0)) != AS_LOCAL)
				*loads_memory = true;
			size++;
			break;
		case LLVMCall:
			if (strstr(name_of(LLVMGetCalledValue(instruction)), "read_image")) {
				*loads_memory = true;
				size++;
				break;
			}
			size += width *
				(LLVMGetIntrinsicID(LLVMGetCalledValue(instruction)) ? 1 : 10);
			break;
		case LLVMSDiv ... LLVMFRem:
		case LLVMUDiv:
			size += width * 4;
			break;
		case LLVMTrunc ... LLVMSExt:
		case LLVMExtractElement ... LLVMInsertValue:
		case LLVMPHI:
		case LLVMBr:
		case LLVMGetElementPtr:
			break;
		default:
			size += width;
		}
	}
	return size;
}

/*
 * Unrolls the one-block loops of up to @limit instructions by @factor, and returns how many, or -1.
 * It skips those in @refused, and adds to that. The metadata cannot serve instead, because LLVM
 * marks a loop that it has unrolled just as a pragma that forbids unrolling would.
 */
static int unroll_up_to(LLVMValueRef kernel, const struct profile *gpu, struct map *refused,
			unsigned int limit, unsigned int factor)
{
	int count = 0;

	for_each_block(block, kernel) {
		bool loads_memory = false;
		unsigned int size;

		if (!loops_to_itself(block) || map_get(refused, (uintptr_t)block))
			continue;
		size = body_size(block, &loads_memory);
		/* Less is gained where there is no wait for memory to hide. */
		if (!loads_memory && gpu->unrolls_only_for_loads)
			continue;
		if (size * (loads_memory || factor == UNROLL_FACTOR ? 1 : 2) > limit)
			continue;
		ask_to_unroll(block, factor);
		*map_at(refused, (uintptr_t)block) = true;
		count++;
	}
	return count && run_llvm_passes(LLVMGetGlobalParent(kernel), gpu,
					"function(loop-unroll<O2>)") ?
		       -1 :
		       count;
}

int unroll_small_loops(LLVMValueRef kernel, const struct profile *gpu)
{
	struct map refused = { 0 };
	int smallest, small;

	for_each_block(block, kernel)
		*map_at(&refused, (uintptr_t)block) = forbids_unrolling(block);
	smallest = unroll_up_to(kernel, gpu, &refused, gpu->unroll_twice_size,
				UNROLL_FACTOR * UNROLL_FACTOR);
	small = smallest < 0 ? -1 :
			       unroll_up_to(kernel, gpu, &refused, gpu->unroll_size, UNROLL_FACTOR);
	map_free(&refused);
	if (small < 0 || smallest + small == 0)
		return small;
	return run_llvm_passes(
		LLVMGetGlobalParent(kernel), gpu,
		"function(instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm))");
}

static bool indexes_private_array(LLVMBasicBlockRef block)
{
	for_each_instruction(instruction, block) {
		LLVMValueRef base = instruction;

		while (LLVMIsAGetElementPtrInst(base))
			base = LLVMGetOperand(base, 0);
		if (base != instruction && LLVMIsAAllocaInst(base))
			return true;
	}
	return false;
}

/* Returns the constant in the loop's test, which is about its trip count, or 0 if there is none. */
static uint64_t constant_bound(LLVMBasicBlockRef block)
{
	LLVMValueRef test = LLVMIsAICmpInst(LLVMGetCondition(LLVMGetBasicBlockTerminator(block)));
	LLVMValueRef bound = test ? LLVMIsAConstantInt(LLVMGetOperand(test, 1)) : NULL;

	return bound && LLVMGetIntTypeWidth(LLVMTypeOf(bound)) <= 64 ?
		       LLVMConstIntGetZExtValue(bound) :
		       0;
}

struct loop_body {
	struct map blocks;
	uint64_t size;
	bool indexes_array;
};

/* Adds the blocks that lead from @header to @block. Returns false if one can be reached without it. */
static bool gather_body(struct loop_body *body, LLVMBasicBlockRef header, LLVMBasicBlockRef block,
			uint64_t most)
{
	LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
	bool loads_memory;

	if ((*map_at(&body->blocks, (uintptr_t)block))++)
		return true;
	body->size += MAX(body_size(block, &loads_memory), 1U);
	body->indexes_array |= indexes_private_array(block);
	if (!use || body->size > most)
		return false;
	for (; use && block != header; use = LLVMGetNextUse(use)) {
		if (!LLVMIsAInstruction(LLVMGetUser(use)) ||
		    !gather_body(body, header, LLVMGetInstructionParent(LLVMGetUser(use)), most))
			return false;
	}
	return true;
}

/* Whether @latch ends a loop over a private array that is small enough to unroll whole. */
static bool ends_array_loop(LLVMBasicBlockRef latch, const struct profile *gpu)
{
	LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch);
	uint64_t bound = LLVMIsABranchInst(branch) && LLVMIsConditional(branch) ?
				 constant_bound(latch) :
				 0;
	bool found = false;

	for (unsigned int i = 0; bound && !found && i < 2; i++) {
		struct loop_body body = { 0 };

		found = gather_body(&body, LLVMGetSuccessor(branch, i), latch,
				    gpu->array_unroll_size / bound) &&
			body.indexes_array;
		map_free(&body.blocks);
	}
	return found;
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

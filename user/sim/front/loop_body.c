// SPDX-License-Identifier: GPL-2.0
/*
 * A branch ends a loop if every way back from it leads to one of its own targets, the header. The
 * blocks on those ways are the body.
 */
#include <string.h>

#include "sim/front/loop_body.h"
#include "sim/ir.h"
#include "sim/map.h"

#define CALL_SIZE 10
#define DIVISION_SIZE 4

enum visit {
	UNSEEN,
	ON_PATH,
	DONE
};

struct body_search {
	struct loop_body *body;
	const struct profile *gpu;
	LLVMBasicBlockRef header;
	struct map visits;
	uint64_t most;
	/* The edges that leave the body's blocks, and those that the search has come back along. */
	unsigned int edges, inner_edges;
};

/* A vector that is not aligned takes a load for each piece that is, on a GPU which needs that. */
static unsigned int pieces_of(LLVMValueRef load, const struct profile *gpu)
{
	const unsigned int width = width_of(LLVMTypeOf(load));

	if (width == 1 || !gpu->needs_aligned_vectors)
		return 1;
	return MIN(width, howmany(width * bits_of(LLVMTypeOf(load)),
				  8 * MIN(LLVMGetAlignment(load), WIDEST_ACCESS)));
}

static unsigned int size_of_call(struct loop_body *body, LLVMValueRef call)
{
	LLVMValueRef callee = LLVMGetCalledValue(call);

	if (strstr(name_of(callee), "read_image")) {
		body->loads_memory = true;
		return 1;
	}
	if (strstr(name_of(callee), "sampler_initializer"))
		return 0;
	if (strstr(name_of(callee), "soctap_mad24"))
		return 2 * width_of(LLVMTypeOf(call));
	return width_of(LLVMTypeOf(call)) * (LLVMGetIntrinsicID(callee) ? 1 : CALL_SIZE);
}

static unsigned int size_of(const struct body_search *search, LLVMValueRef instruction)
{
	const unsigned int width = width_of(LLVMTypeOf(instruction));

	switch (LLVMGetInstructionOpcode(instruction)) {
	case LLVMLoad:
		if (address_space_of(LLVMGetOperand(instruction, 0)) != AS_LOCAL)
			search->body->loads_memory = true;
		return pieces_of(instruction, search->gpu);
	case LLVMCall:
		return size_of_call(search->body, instruction);
	case LLVMSDiv ... LLVMFRem:
	case LLVMUDiv:
		return width * DIVISION_SIZE;
	case LLVMTrunc ... LLVMSExt:
	case LLVMExtractElement ... LLVMInsertValue:
	case LLVMPHI:
	case LLVMBr:
	case LLVMGetElementPtr:
		return 0;
	default:
		return width;
	}
}

static bool indexes_private_array(LLVMValueRef instruction)
{
	LLVMValueRef base = instruction;

	while (LLVMIsAGetElementPtrInst(base))
		base = LLVMGetOperand(base, 0);
	return base != instruction && LLVMIsAAllocaInst(base);
}

/* Adds the blocks that lead from the header to @block. Returns false if one can be reached without it. */
static bool gather(struct body_search *search, LLVMBasicBlockRef block)
{
	LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
	const enum visit visit = map_get(&search->visits, (uintptr_t)block);
	struct loop_body *body = search->body;
	unsigned int size = 0;

	body->is_simple &= visit != ON_PATH;
	if (visit != UNSEEN)
		return true;
	*map_at(&search->visits, (uintptr_t)block) = ON_PATH;
	for_each_instruction(instruction, block) {
		size += size_of(search, instruction);
		body->indexes_array |= indexes_private_array(instruction);
	}
	body->size += MAX(size, 1U);
	search->edges += LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block));
	if (!use || body->size > search->most)
		return false;
	for (; use && block != search->header; use = LLVMGetNextUse(use)) {
		search->inner_edges++;
		if (!LLVMIsAInstruction(LLVMGetUser(use)) ||
		    !gather(search, LLVMGetInstructionParent(LLVMGetUser(use))))
			return false;
	}
	*map_at(&search->visits, (uintptr_t)block) = DONE;
	return true;
}

static LLVMValueRef test_of(LLVMBasicBlockRef latch)
{
	LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch);

	return LLVMIsABranchInst(branch) && LLVMIsConditional(branch) ?
		       LLVMIsAICmpInst(LLVMGetCondition(branch)) :
		       NULL;
}

uint64_t constant_bound(LLVMBasicBlockRef latch)
{
	LLVMValueRef test = test_of(latch);
	LLVMValueRef bound = test ? LLVMIsAConstantInt(LLVMGetOperand(test, 1)) : NULL;

	return bound && LLVMGetIntTypeWidth(LLVMTypeOf(bound)) <= 64 ?
		       LLVMConstIntGetZExtValue(bound) :
		       0;
}

/* The test compares the counter's phi, or that with its step added. Any other counts as constant. */
static bool has_constant_step(LLVMValueRef test, LLVMBasicBlockRef latch)
{
	LLVMValueRef phi = LLVMGetOperand(test, 0);

	while (LLVMIsACastInst(phi))
		phi = LLVMGetOperand(phi, 0);
	if (LLVMIsABinaryOperator(phi))
		phi = LLVMGetOperand(phi, LLVMIsAPHINode(LLVMGetOperand(phi, 0)) ? 0 : 1);
	for (unsigned int i = 0; LLVMIsAPHINode(phi) && i < LLVMCountIncoming(phi); i++) {
		LLVMValueRef next = LLVMGetIncomingValue(phi, i);

		if (LLVMGetIncomingBlock(phi, i) == latch && LLVMIsABinaryOperator(next))
			return LLVMIsAConstantInt(LLVMGetOperand(next, 1));
	}
	return true;
}

bool find_loop_body(struct loop_body *body, LLVMBasicBlockRef latch, const struct profile *gpu,
		    uint64_t most)
{
	LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch);
	bool found = false;

	if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch))
		return false;
	for (unsigned int i = 0; !found && i < 2; i++) {
		struct body_search search = { .body = body,
					      .gpu = gpu,
					      .header = LLVMGetSuccessor(branch, i),
					      .most = most };

		*body = (struct loop_body){ .is_simple = true, .test = test_of(latch) };
		found = gather(&search, latch);
		/* The latch's own two edges are the only ones that the search does not follow. */
		body->is_simple &= search.edges == search.inner_edges + 2;
		body->has_branches = search.inner_edges;
		map_free(&search.visits);
	}
	body->has_constant_step = found && body->test && has_constant_step(body->test, latch);
	return found;
}

// SPDX-License-Identifier: GPL-2.0
/*
 * If only the low half of a 64-bit result is used, LLVM's -O2 does the whole computation in 32 bits,
 * even round a loop. A compiler with only the plain instruction combiner narrows just the values
 * that have one use. LLVM's C API cannot leave a pass out of -O2, so the plain combiner runs first,
 * and the truncations that remain are disguised as calls until -O2 is over.
 */
#include <llvm-c/DebugInfo.h>

#include "sim/front/llvm_passes.h"
#include "sim/front/wide_products.h"

#define DISGUISE "soctap.low_half"
/* How many operations before a truncation are searched for a product. */
#define SEARCH_DEPTH 4

static bool is_wide_product(LLVMValueRef value)
{
	return LLVMGetInstructionOpcode(value) == LLVMMul && LLVMTypeOf(value) == LLVMInt64Type();
}

static bool has_wide_product(LLVMModuleRef module)
{
	for_each_function(function, module) {
		for_each_block(block, function) {
			for_each_instruction(instruction, block) {
				if (is_wide_product(instruction))
					return true;
			}
		}
	}
	return false;
}

static bool comes_from_product(LLVMValueRef value, int depth)
{
	if (!depth || !(LLVMIsABinaryOperator(value) || LLVMIsAPHINode(value)))
		return false;
	for (int i = 0; i < LLVMGetNumOperands(value); i++) {
		if (comes_from_product(LLVMGetOperand(value, i), depth - 1))
			return true;
	}
	return is_wide_product(value);
}

/* The function touches no memory, so a call of it can be moved or dropped as a truncation can. */
static LLVMValueRef declare_disguise(LLVMModuleRef module)
{
	LLVMTypeRef wide = LLVMInt64Type();
	LLVMValueRef function = LLVMAddFunction(module, DISGUISE,
						LLVMFunctionType(LLVMInt32Type(), &wide, 1, false));

	add_attribute(function, "memory");
	add_attribute(function, "nounwind");
	add_attribute(function, "willreturn");
	add_attribute(function, "speculatable");
	return function;
}

/* Makes @old's operand the argument of @disguise, or truncates it if that is NULL. */
static LLVMValueRef replace(LLVMValueRef old, LLVMValueRef disguise)
{
	LLVMBuilderRef builder = LLVMCreateBuilder();
	LLVMValueRef wide = LLVMGetOperand(old, 0), narrow;

	LLVMPositionBuilderBefore(builder, old);
	LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(old));
	narrow = disguise ? LLVMBuildCall2(builder, LLVMGlobalGetValueType(disguise), disguise,
					   &wide, 1, "") :
			    LLVMBuildTrunc(builder, wide, LLVMInt32Type(), "");
	LLVMDisposeBuilder(builder);
	LLVMReplaceAllUsesWith(old, narrow);
	LLVMInstructionEraseFromParent(old);
	return narrow;
}

int hide_truncations(LLVMValueRef kernel, const struct profile *gpu)
{
	LLVMModuleRef module = LLVMGetGlobalParent(kernel);
	LLVMValueRef disguise;

	if (!has_wide_product(module))
		return 0;
	if (run_llvm_passes(
		    module, gpu,
		    "always-inline,globaldce,function(sroa,instcombine<no-verify-fixpoint>)"))
		return -1;
	disguise = declare_disguise(module);
	for_each_block(block, kernel) {
		for_each_instruction(instruction, block) {
			if (LLVMIsATruncInst(instruction) &&
			    LLVMTypeOf(instruction) == LLVMInt32Type() &&
			    comes_from_product(LLVMGetOperand(instruction, 0), SEARCH_DEPTH))
				instruction = replace(instruction, disguise);
		}
	}
	return 0;
}

void restore_truncations(LLVMValueRef kernel)
{
	LLVMValueRef disguise = LLVMGetNamedFunction(LLVMGetGlobalParent(kernel), DISGUISE);

	while (disguise && LLVMGetFirstUse(disguise))
		replace(LLVMGetUser(LLVMGetFirstUse(disguise)), NULL);
}

// SPDX-License-Identifier: GPL-2.0
/*
 * The order of LLVM's passes. Built-ins get their bodies first, so that -O2 inlines them. Loops are
 * unrolled next, and addresses are simplified after that, when the copies of a loop's body can
 * share them.
 */
#include <string.h>

#include "base/text.h"
#include "sim/front/builtins.h"
#include "sim/front/llvm_passes.h"
#include "sim/front/optimize.h"
#include "sim/front/unroll.h"
#include "sim/front/wide_products.h"

#define VECTOR_ALIGNMENT 16

static const char address_passes[] =
	"function(sroa,infer-address-spaces,separate-const-offset-from-gep,slsr,early-cse)";
static const char induction_passes[] =
	"function(nary-reassociate,early-cse,loop-simplify,loop(loop-reduce),early-cse,infer-alignment)";
static const char last_passes[] =
	"function(instsimplify,adce,lower-switch,fix-irreducible,loop-simplify,lcssa)";

static void remove_attribute(LLVMValueRef function, const char *name)
{
	unsigned int kind = attribute_kind(name);

	LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind);
	for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
		if (LLVMIsACallInst(LLVMGetUser(use)))
			LLVMRemoveCallSiteEnumAttribute(LLVMGetUser(use),
							LLVMAttributeFunctionIndex, kind);
	}
}

/* Clang takes any call for a possible barrier, which would keep every loop from unrolling. */
static void prepare_function(LLVMValueRef function, LLVMValueRef kernel)
{
	const char *name = name_of(function);

	remove_attribute(function, "noinline");
	remove_attribute(function, "optnone");
	if (!LLVMIsDeclaration(function) && function != kernel) {
		LLVMSetLinkage(function, LLVMInternalLinkage);
		add_attribute(function, "alwaysinline");
	}
	/* LLVM counts the iterations of no loop that might be left from within a call. */
	if (LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function)) {
		add_attribute(function, "nounwind");
		add_attribute(function, "willreturn");
	}
	if (!LLVMIsDeclaration(function) || (!strstr(name, "barrier") && !strstr(name, "_group_")))
		remove_attribute(function, "convergent");
}

static bool has_narrow_elements(LLVMTypeRef type)
{
	while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
		type = LLVMGetElementType(type);
	return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) < 32;
}

/*
 * The compiler places these itself, and so can align them for vector loads. One that needs the
 * alignment joins only whole words.
 */
static void align_variables(LLVMValueRef kernel, const struct profile *gpu)
{
	for (LLVMValueRef variable = LLVMGetFirstGlobal(LLVMGetGlobalParent(kernel)); variable;
	     variable = LLVMGetNextGlobal(variable)) {
		if (LLVMIsDeclaration(variable) || text_starts_with(name_of(variable), "llvm."))
			continue;
		LLVMSetLinkage(variable, LLVMInternalLinkage);
		if (!gpu->needs_aligned_vectors ||
		    !has_narrow_elements(LLVMGlobalGetValueType(variable)))
			LLVMSetAlignment(variable,
					 MAX(LLVMGetAlignment(variable), VECTOR_ALIGNMENT));
	}
	for_each_instruction(slot, LLVMGetEntryBasicBlock(kernel)) {
		if (LLVMIsAAllocaInst(slot))
			LLVMSetAlignment(slot, MAX(LLVMGetAlignment(slot), VECTOR_ALIGNMENT));
	}
}

/*
 * LLVM merges only what is aligned, so on a GPU that needs no alignment that chooses what is merged.
 * A Mali's published times show merging in global memory, but not in local memory.
 */
static void mark_mergeable(LLVMValueRef kernel, const struct profile *gpu)
{
	for_each_block(block, kernel) {
		for_each_instruction(access, block) {
			const bool stores = LLVMIsAStoreInst(access);
			bool is_local;

			if (!stores && !LLVMIsALoadInst(access))
				continue;
			is_local = address_space_of(LLVMGetOperand(access, stores)) == AS_LOCAL;
			LLVMSetAlignment(access,
					 is_local && !gpu->local_bytes ? 1 : VECTOR_ALIGNMENT);
		}
	}
}

/* LLVM 22 also merges across gaps, into masked accesses, which the simulator needs split again. */
static int merge_accesses(LLVMValueRef kernel, const struct profile *gpu)
{
	LLVMModuleRef module = LLVMGetGlobalParent(kernel);

	if (!gpu->needs_aligned_vectors)
		mark_mergeable(kernel, gpu);
	return run_llvm_passes(module, gpu, "function(load-store-vectorizer)") ||
	       run_llvm_passes(module, NULL, "function(scalarize-masked-mem-intrin)");
}

int optimize(LLVMValueRef kernel, const struct profile *gpu)
{
	LLVMModuleRef module = LLVMGetGlobalParent(kernel);

	define_builtins(module, gpu);
	for_each_function(function, module)
		prepare_function(function, kernel);
	align_variables(kernel, gpu);
	if ((gpu->keeps_wide_products && hide_truncations(kernel, gpu)) ||
	    run_llvm_passes(module, gpu, "globaldce,default<O2>") ||
	    unroll_over_arrays(kernel, gpu))
		return -1;
	restore_truncations(kernel);
	/* Else a stride that is a variable may be 0. Any earlier, and an endless loop would vanish. */
	add_attribute(kernel, "mustprogress");
	if (unroll_small_loops(kernel, gpu))
		return -1;
	align_variables(kernel, gpu);
	if (run_llvm_passes(module, gpu, address_passes) ||
	    run_llvm_passes(module, gpu, induction_passes) ||
	    (gpu->merges_accesses && merge_accesses(kernel, gpu)))
		return -1;
	return run_llvm_passes(module, gpu, last_passes);
}

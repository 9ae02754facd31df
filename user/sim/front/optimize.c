// SPDX-License-Identifier: GPL-2.0
/* Does to the IR what a GPU's compiler would: inline, simplify, unroll and strength-reduce. */
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "sim/front/builtins.h"
#include "sim/front/compile.h"
#include "sim/map.h"

#define UNROLL_FACTOR 4
#define VECTOR_ALIGNMENT 16

static const char address_passes[] =
	"function(sroa,infer-address-spaces,separate-const-offset-from-gep,slsr,early-cse)";
static const char induction_passes[] =
	"function(nary-reassociate,early-cse,loop-simplify,loop(loop-reduce),early-cse,infer-alignment)";
static const char last_passes[] =
	"function(instsimplify,adce,lower-switch,fix-irreducible,loop-simplify,lcssa)";

static LLVMTargetMachineRef target_machine(LLVMModuleRef module, const struct profile *gpu)
{
	static LLVMTargetMachineRef machine;
	char *threshold, *message;
	LLVMTargetRef target;

	/* LLVM takes its options only once in a process. */
	if (machine)
		return machine;
	threshold = xasprintf("-unroll-threshold=%u", gpu->full_unroll_size);
	LLVMParseCommandLineOptions(5,
				    (const char *[]){ "soctap-sim", threshold,
						      "-unroll-runtime=false",
						      "-unroll-allow-partial=false",
						      "-unroll-runtime-epilog" },
				    NULL);
	free(threshold);
	LLVMInitializeNVPTXTargetInfo();
	LLVMInitializeNVPTXTarget();
	LLVMInitializeNVPTXTargetMC();
	if (LLVMGetTargetFromTriple(LLVMGetTarget(module), &target, &message))
		return NULL;
	/* In a smaller model, tables of pointers become 32-bit offsets, which span no regions. */
	machine = LLVMCreateTargetMachine(target, LLVMGetTarget(module), "sm_90", "+ptx80",
					  LLVMCodeGenLevelDefault, LLVMRelocDefault,
					  LLVMCodeModelLarge);
	return machine;
}

static int run_passes(LLVMModuleRef module, const struct profile *gpu, const char *passes)
{
	LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
	LLVMErrorRef error;

	LLVMPassBuilderOptionsSetLoopVectorization(options, false);
	LLVMPassBuilderOptionsSetLoopInterleaving(options, false);
	LLVMPassBuilderOptionsSetSLPVectorization(options, false);
	error = LLVMRunPasses(module, passes, target_machine(module, gpu), options);
	LLVMDisposePassBuilderOptions(options);
	return error ? fail("LLVM cannot optimise the kernel: %s", LLVMGetErrorMessage(error)) : 0;
}

static void add_attribute(LLVMValueRef function, const char *name)
{
	LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
				LLVMCreateEnumAttribute(LLVMGetGlobalContext(),
							attribute_kind(name), 0));
}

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
	if (!LLVMIsDeclaration(function) || (!strstr(name, "barrier") && !strstr(name, "_group_")))
		remove_attribute(function, "convergent");
}

/* The compiler places these itself, and so can align them for vector loads. */
static void align_variables(LLVMValueRef kernel)
{
	for (LLVMValueRef variable = LLVMGetFirstGlobal(LLVMGetGlobalParent(kernel)); variable;
	     variable = LLVMGetNextGlobal(variable)) {
		if (LLVMIsDeclaration(variable) || text_starts_with(name_of(variable), "llvm."))
			continue;
		LLVMSetLinkage(variable, LLVMInternalLinkage);
		LLVMSetAlignment(variable, MAX(LLVMGetAlignment(variable), VECTOR_ALIGNMENT));
	}
	for_each_instruction(slot, LLVMGetEntryBasicBlock(kernel)) {
		if (LLVMIsAAllocaInst(slot))
			LLVMSetAlignment(slot, MAX(LLVMGetAlignment(slot), VECTOR_ALIGNMENT));
	}
}

static bool is_own_loop(LLVMBasicBlockRef block)
{
	LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);

	return LLVMIsABranchInst(branch) && LLVMIsConditional(branch) &&
	       (LLVMGetSuccessor(branch, 0) == block || LLVMGetSuccessor(branch, 1) == block);
}

static bool has_unroll_pragma(LLVMBasicBlockRef block)
{
	LLVMValueRef loop = LLVMGetMetadata(LLVMGetBasicBlockTerminator(block),
					    LLVMGetMDKindID("llvm.loop", strlen("llvm.loop")));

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
	static const char count[] = "llvm.loop.unroll.count";
	LLVMContextRef context = LLVMGetGlobalContext();
	LLVMMetadataRef hint[] = {
		LLVMMDStringInContext2(context, count, strlen(count)),
		LLVMValueAsMetadata(LLVMConstInt(LLVMInt32Type(), factor, false)),
	};
	LLVMMetadataRef parts[] = { LLVMTemporaryMDNode(context, NULL, 0),
				    LLVMMDNodeInContext2(context, hint, 2) };
	LLVMMetadataRef loop = LLVMMDNodeInContext2(context, parts, 2);

	LLVMMetadataReplaceAllUsesWith(parts[0], loop);
	LLVMSetMetadata(LLVMGetBasicBlockTerminator(block),
			LLVMGetMDKindID("llvm.loop", strlen("llvm.loop")),
			LLVMMetadataAsValue(context, loop));
}

/* A rough count of machine instructions. */
static unsigned int body_size(LLVMBasicBlockRef block, bool *loads_memory)
{
	unsigned int size = 0;

	for_each_instruction(instruction, block) {
		unsigned int width = width_of(LLVMTypeOf(instruction));

		switch (LLVMGetInstructionOpcode(instruction)) {
		case LLVMLoad:
			if (LLVMGetPointerAddressSpace(
				    LLVMTypeOf(LLVMGetOperand(instruction, 0))) != AS_LOCAL)
				*loads_memory = true;
			size++;
			break;
		case LLVMCall:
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
 * Asks for loops of up to @limit instructions to be unrolled, and gives how many. LLVM marks
 * what it leaves of a loop as a pragma would, so the kernel's own pragmas are in @refused.
 */
static int unroll_small(LLVMValueRef kernel, const struct profile *gpu, struct map *refused,
			unsigned int limit, unsigned int factor)
{
	int count = 0;

	for_each_block(block, kernel) {
		bool loads_memory = false;
		unsigned int size;

		if (!is_own_loop(block) || map_get(refused, (uintptr_t)block))
			continue;
		size = body_size(block, &loads_memory);
		/* Less is gained where there is no wait for memory to hide. */
		if (size * (loads_memory || factor == UNROLL_FACTOR ? 1 : 2) > limit)
			continue;
		ask_to_unroll(block, factor);
		*map_at(refused, (uintptr_t)block) = true;
		count++;
	}
	return count && run_passes(LLVMGetGlobalParent(kernel), gpu, "function(loop-unroll<O2>)") ?
		       -1 :
		       count;
}

/* Small innermost loops are unrolled, and the smallest the most. */
static int unroll(LLVMValueRef kernel, const struct profile *gpu)
{
	struct map refused = { 0 };
	int smallest, small;

	/* Else a stride that is a variable may be 0. Any earlier, and an endless loop would vanish. */
	add_attribute(kernel, "mustprogress");
	for_each_block(block, kernel)
		*map_at(&refused, (uintptr_t)block) = has_unroll_pragma(block);
	smallest = unroll_small(kernel, gpu, &refused, gpu->unroll_twice_size,
				UNROLL_FACTOR * UNROLL_FACTOR);
	small = smallest < 0 ? -1 :
			       unroll_small(kernel, gpu, &refused, gpu->unroll_size, UNROLL_FACTOR);
	map_free(&refused);
	if (small < 0 || smallest + small == 0)
		return small;
	return run_passes(LLVMGetGlobalParent(kernel), gpu,
			  "function(instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm))");
}

int optimize(LLVMValueRef kernel, const struct profile *gpu)
{
	LLVMModuleRef module = LLVMGetGlobalParent(kernel);

	define_builtins(module, gpu);
	for_each_function(function, module)
		prepare_function(function, kernel);
	align_variables(kernel);
	if (run_passes(module, gpu, "globaldce,default<O2>") || unroll(kernel, gpu))
		return -1;
	align_variables(kernel);
	if (run_passes(module, gpu, address_passes) || run_passes(module, gpu, induction_passes) ||
	    (gpu->merges_accesses && run_passes(module, gpu, "function(load-store-vectorizer)")))
		return -1;
	return run_passes(module, gpu, last_passes);
}

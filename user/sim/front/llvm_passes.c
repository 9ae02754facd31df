// SPDX-License-Identifier: GPL-2.0
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/error.h"
#include "sim/front/llvm_passes.h"

static LLVMTargetMachineRef target_machine(LLVMModuleRef module, const struct profile *gpu)
{
	static LLVMTargetMachineRef machine;
	char *threshold, *message;
	LLVMTargetRef target;

	/* LLVM takes its options only once in a process. */
	if (machine)
		return machine;
	threshold = xasprintf("-unroll-threshold=%u", gpu->full_unroll_size);
	/* The vector combiner would load the parts of a vector one by one if not all are used. */
	LLVMParseCommandLineOptions(6,
				    (const char *[]){
					    "soctap-sim", threshold, "-unroll-runtime=false",
					    "-unroll-allow-partial=false", "-unroll-runtime-epilog",
					    "-disable-vector-combine" },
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

int run_llvm_passes(LLVMModuleRef module, const struct profile *gpu, const char *passes)
{
	LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
	LLVMErrorRef error;

	LLVMPassBuilderOptionsSetLoopVectorization(options, false);
	LLVMPassBuilderOptionsSetLoopInterleaving(options, false);
	LLVMPassBuilderOptionsSetSLPVectorization(options, false);
	error = LLVMRunPasses(module, passes, gpu ? target_machine(module, gpu) : NULL, options);
	LLVMDisposePassBuilderOptions(options);
	return error ? fail("LLVM cannot optimise the kernel: %s", LLVMGetErrorMessage(error)) : 0;
}

/* SPDX-License-Identifier: GPL-2.0 */
/* A kernel's parameters, as clang's metadata describes them. */
#ifndef SIM_FRONT_PARAMETER_H
#define SIM_FRONT_PARAMETER_H

#include "sim/front/llvm.h"
#include "workload/manifest.h"

struct parameter {
	char *name;
	char *type; /* with no typedefs: "float4", "float*", "image2d_t", "struct particle" */
	enum argument_kind kind;
	bool is_const, is_restrict;
	bool is_constant; /* it points to constant memory */
	LLVMTypeRef structure; /* its type if it is a structure passed by value, else NULL */
};

struct parameter parameter_at(LLVMValueRef kernel, unsigned int index);
/* Reads the kernel's reqd_work_group_size into @size, which is all 0 if it has none. */
void required_size(LLVMValueRef kernel, uint64_t *size);

#endif

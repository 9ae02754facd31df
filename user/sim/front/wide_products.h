/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps LLVM from narrowing 64-bit products, for a GPU whose own compiler does not. */
#ifndef SIM_FRONT_WIDE_PRODUCTS_H
#define SIM_FRONT_WIDE_PRODUCTS_H

#include "sim/front/llvm.h"
#include "workload/profile.h"

/* Call this before the optimiser. Returns 0, or -1 after a failure. */
int hide_truncations(LLVMValueRef kernel, const struct profile *gpu);
/* Undoes that. It does nothing if there is nothing to undo. */
void restore_truncations(LLVMValueRef kernel);

#endif

/* SPDX-License-Identifier: GPL-2.0 */
/* What the lowering of variables, of accesses and of atomics share. */
#ifndef SIM_FRONT_LOWER_MEMORY_H
#define SIM_FRONT_LOWER_MEMORY_H

#include "sim/front/lower.h"

#define MAX_PRIVATE_BYTES (512 << 10)

/* The target of an access: the value @address plus a constant @offset. */
struct location {
	uint32_t address;
	int64_t offset;
	unsigned int alignment;
	enum space space;
	bool is_volatile;
};

/* Constants that are added to @pointer become the offset. */
struct location locate(struct lowering *ctx, LLVMValueRef pointer, unsigned int alignment);
/* Loads or stores @ids, in as few instructions as the widest access and the alignment allow. */
void emit_transfer(struct lowering *ctx, enum opcode op, LLVMTypeRef type, struct location where,
		   uint32_t *ids);

#endif

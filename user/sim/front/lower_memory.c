// SPDX-License-Identifier: GPL-2.0
/* Addresses, loads, stores and moves of whole blocks. */
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "sim/front/lower_memory.h"

uint32_t lower_address(struct lowering *ctx, LLVMValueRef user)
{
	LLVMTypeRef type = LLVMGetGEPSourceElementType(user);
	uint32_t address = operand(ctx, user, 0, 0);
	uint64_t offset = 0;

	for (int i = 1; i < LLVMGetNumOperands(user); i++) {
		uint32_t index = operand(ctx, user, i, 0);
		const struct value *value = value_at(ctx, index);
		int64_t stride;

		if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
			offset += member_offset(ctx, type, value->imm);
			type = member_type(type, value->imm);
			continue;
		}
		type = i > 1 ? LLVMGetElementType(type) : type;
		stride = (int64_t)LLVMABISizeOfType(ctx->layout, type);
		if (value->op == OP_CONST)
			offset += (uint64_t)sign_extend(value->imm, value->bits) * stride;
		else
			address = emit(ctx, (struct value){ .op = OP_INDEX,
							    .bits = 64,
							    .imm = stride,
							    ARGS(address, index) });
	}
	return emit_offset(ctx, address, (int64_t)offset);
}

struct location locate(struct lowering *ctx, LLVMValueRef pointer, unsigned int alignment)
{
	unsigned int space = address_space_of(pointer);
	struct location location = { .address = *parts_of(ctx, pointer), .alignment = alignment };
	const struct value *sum = value_at(ctx, location.address);

	if (space)
		location.space = space == AS_LOCAL ? SPACE_LOCAL : SPACE_GLOBAL;
	for (; sum->op == OP_ADD && value_at(ctx, sum->args[1])->op == OP_CONST;
	     sum = value_at(ctx, location.address)) {
		location.offset += value_at(ctx, sum->args[1])->imm;
		location.address = sum->args[0];
	}
	return location;
}

static struct location moved(struct location location, uint64_t bytes)
{
	location.offset += (int64_t)bytes;
	if (bytes)
		location.alignment = MIN(location.alignment, bytes & -bytes);
	return location;
}

/*
 * A load of constant data from a fixed address costs nothing: it is an operand, like an argument.
 */
static bool fold_load(struct lowering *ctx, struct location from, LLVMTypeRef type, uint32_t *out)
{
	const struct value *address = value_at(ctx, from.address);
	const struct mem_region *region = &ctx->kernel->regions[address->root];
	uint64_t offset = address->imm - region_address(address->root) + from.offset;
	size_t bytes = howmany(bits_of(type), 8);

	if (region->space != SPACE_CONSTANT || offset > region->bytes ||
	    offset + bytes * width_of(type) > region->bytes || !region->initial)
		return false;
	for (unsigned int i = 0; i < width_of(type); i++) {
		struct value value = typed(OP_UNIFORM, type);

		memcpy(&value.imm, region->initial + offset + i * bytes, bytes);
		out[i] = kernel_add(ctx->kernel, value);
	}
	return true;
}

static void emit_access(struct lowering *ctx, struct value access, struct location where,
			uint32_t *ids)
{
	uint32_t args[1 + MAX_ELEMENTS] = { where.address }, id;

	access.imm = where.offset;
	access.space = where.space;
	access.is_volatile = where.is_volatile;
	access.args = args;
	access.arg_count = access.op == OP_STORE ? 1 + access.elements : 1;
	memcpy(args + 1, ids, (access.arg_count - 1) * sizeof(*ids));
	id = emit(ctx, access);
	if (access.op == OP_LOAD)
		emit_parts(ctx, id, ids);
}

void emit_transfer(struct lowering *ctx, enum opcode op, LLVMTypeRef type, struct location where,
		   uint32_t *ids)
{
	struct value access = typed(op, type);
	unsigned int bytes = howmany(access.bits, 8);

	if (is_aggregate(type)) {
		for (unsigned int i = 0; i < member_count(type); i++) {
			emit_transfer(ctx, op, member_type(type, i),
				      moved(where, member_offset(ctx, type, i)), ids);
			ids += scalar_count(member_type(type, i));
		}
		return;
	}
	if (op == OP_LOAD && fold_load(ctx, where, type, ids))
		return;
	for (unsigned int i = 0; i < width_of(type); i += access.elements) {
		struct location piece = moved(where, (uint64_t)i * bytes);
		unsigned int widest = ctx->gpu->needs_aligned_vectors ? piece.alignment :
									WIDEST_ACCESS;

		access.elements = MIN(MAX(MIN(widest, WIDEST_ACCESS) / bytes, 1U),
				      width_of(type) - i);
		emit_access(ctx, access, piece, ids + i);
	}
}

void lower_load(struct lowering *ctx, LLVMValueRef load, uint32_t *out)
{
	struct location from = locate(ctx, LLVMGetOperand(load, 0), LLVMGetAlignment(load));

	from.is_volatile = LLVMGetVolatile(load);
	emit_transfer(ctx, OP_LOAD, LLVMTypeOf(load), from, out);
}

void lower_store(struct lowering *ctx, LLVMValueRef store)
{
	emit_transfer(ctx, OP_STORE, operand_type(store, 0),
		      locate(ctx, LLVMGetOperand(store, 1), LLVMGetAlignment(store)),
		      (uint32_t *)parts_of(ctx, LLVMGetOperand(store, 0)));
}

static struct location locate_argument(struct lowering *ctx, LLVMValueRef call, unsigned int which)
{
	LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(call, which + 1,
								  attribute_kind("align"));

	return locate(ctx, LLVMGetOperand(call, which),
		      alignment ? LLVMGetEnumAttributeValue(alignment) : 1);
}

bool lower_block_move(struct lowering *ctx, const struct call *call)
{
	bool fills = !strcmp(call->name, "memset");
	struct location to, from;
	uint64_t bytes, unit;
	LLVMTypeRef type;
	uint32_t *ids;

	if (!text_in_list("memcpy,memmove,memset", call->name) || call->arg_count != 4)
		return false;
	bytes = value_at(ctx, argument(ctx, call, 2))->imm;
	if (value_at(ctx, argument(ctx, call, 2))->op != OP_CONST || bytes > MAX_PRIVATE_BYTES) {
		refuse(ctx, "%s of more than %d bytes is not supported", call->name,
		       MAX_PRIVATE_BYTES);
		return true;
	}
	to = locate_argument(ctx, call->instruction, 0);
	from = fills ? to : locate_argument(ctx, call->instruction, 1);
	unit = bytes % 4 || MIN(to.alignment, from.alignment) < 4 ? 1 : 4;
	type = LLVMVectorType(LLVMIntType(8 * unit), MAX(bytes / unit, 1U));
	ids = xcalloc(width_of(type), sizeof(*ids));
	if (fills) {
		uint32_t byte = argument(ctx, call, 1);
		uint32_t repeated = emit(ctx, (struct value){ .op = OP_PACK,
							      .bits = 32,
							      ARGS(byte, byte, byte, byte) });

		for (unsigned int i = 0; i < width_of(type); i++)
			ids[i] = unit == 1 ? byte : repeated;
	} else {
		emit_transfer(ctx, OP_LOAD, type, from, ids);
	}
	emit_transfer(ctx, OP_STORE, type, to, ids);
	return true;
}

/* Lowers to_global and its like. A generic pointer's space may be known only at run time. */
bool lower_space_test(struct lowering *ctx, const struct call *call)
{
	if (!text_in_list("__to_global,__to_local,__to_private", call->name))
		return false;
	*call->out =
		emit(ctx,
		     (struct value){ .op = OP_IN_SPACE,
				     .bits = 64,
				     .variant = !strcmp(call->name, "__to_global") ? SPACE_GLOBAL :
						!strcmp(call->name, "__to_local")  ? SPACE_LOCAL :
										     SPACE_PRIVATE,
				     ARGS(argument(ctx, call, 0)) });
	return true;
}

// SPDX-License-Identifier: GPL-2.0
/* Operands and constants, and the making of values. */
#include <stdarg.h>

#include "base/alloc.h"
#include "sim/front/lower.h"
#include "workload/real.h"

void refuse(struct lowering *ctx, const char *format, ...)
{
	char message[400];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	if (!ctx->failed)
		error_at(ctx->kernel, ctx->loc, "%s", message);
	ctx->failed = true;
}

bool is_aggregate(LLVMTypeRef type)
{
	return LLVMGetTypeKind(type) == LLVMStructTypeKind ||
	       LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

unsigned int member_count(LLVMTypeRef aggregate)
{
	if (LLVMGetTypeKind(aggregate) == LLVMStructTypeKind)
		return LLVMCountStructElementTypes(aggregate);
	return is_vector(aggregate) ? width_of(aggregate) : LLVMGetArrayLength(aggregate);
}

LLVMTypeRef member_type(LLVMTypeRef aggregate, unsigned int index)
{
	if (LLVMGetTypeKind(aggregate) == LLVMStructTypeKind)
		return LLVMStructGetTypeAtIndex(aggregate, index);
	return LLVMGetElementType(aggregate);
}

uint64_t member_offset(const struct lowering *ctx, LLVMTypeRef aggregate, unsigned int index)
{
	if (LLVMGetTypeKind(aggregate) == LLVMStructTypeKind)
		return LLVMOffsetOfElement(ctx->layout, aggregate, index);
	return index * LLVMABISizeOfType(ctx->layout, LLVMGetElementType(aggregate));
}

size_t scalar_count(LLVMTypeRef type)
{
	size_t count = 0;

	if (!is_aggregate(type))
		return width_of(type);
	for (unsigned int i = 0; i < member_count(type); i++)
		count += scalar_count(member_type(type, i));
	return count;
}

uint32_t *new_parts(struct lowering *ctx, LLVMValueRef value)
{
	uint32_t *ids = xcalloc(scalar_count(LLVMTypeOf(value)) + 1, sizeof(*ids));

	*map_at(&ctx->parts, (uintptr_t)value) = (uintptr_t)ids;
	return ids;
}

static uint32_t lower_scalar_constant(struct lowering *ctx, LLVMValueRef constant)
{
	struct value value = typed(OP_CONST, LLVMTypeOf(constant));
	LLVMBool inexact;

	if (LLVMIsAConstantInt(constant))
		value.imm = (int64_t)LLVMConstIntGetZExtValue(constant);
	else if (LLVMIsAConstantFP(constant))
		value.imm = (int64_t)real_to_bits(real_type(value.bits),
						  LLVMConstRealGetDouble(constant, &inexact));
	else if (!LLVMIsNull(constant) && !LLVMIsUndef(constant))
		refuse(ctx, "the address of a function or a block is not supported");
	return kernel_add(ctx->kernel, value);
}

static void lower_constant(struct lowering *ctx, LLVMValueRef constant, uint32_t *out)
{
	LLVMTypeRef type = LLVMTypeOf(constant);

	if (LLVMIsAGlobalVariable(constant)) {
		lower_variable(ctx, constant, out);
	} else if (LLVMIsAConstantExpr(constant)) {
		lower_operation(ctx, constant, LLVMGetConstOpcode(constant), out);
		/* If it did not fold, it is in a block that its next user may not come after. */
		if (!is_fixed(value_at(ctx, *out)))
			*map_at(&ctx->parts, (uintptr_t)constant) = 0;
	} else if (is_aggregate(type) || is_vector(type)) {
		for (unsigned int i = 0; i < member_count(type); i++) {
			size_t count = scalar_count(member_type(type, i));

			out = mempcpy(out, parts_of(ctx, LLVMGetAggregateElement(constant, i)),
				      count * sizeof(*out));
		}
	} else if (is_wide(type)) {
		lower_wide_constant(ctx, constant, out);
	} else {
		*out = lower_scalar_constant(ctx, constant);
	}
}

const uint32_t *parts_of(struct lowering *ctx, LLVMValueRef value)
{
	uint32_t *ids = (uint32_t *)map_get(&ctx->parts, (uintptr_t)value);

	if (!ids) {
		ids = new_parts(ctx, value);
		lower_constant(ctx, value, ids);
	}
	return ids;
}

uint32_t operand(struct lowering *ctx, LLVMValueRef user, unsigned int which, unsigned int index)
{
	LLVMValueRef value = LLVMGetOperand(user, which);

	return parts_of(ctx, value)[index < width_of(LLVMTypeOf(value)) ? index : 0];
}

struct value typed(enum opcode op, LLVMTypeRef like)
{
	return (struct value){ .op = op, .bits = bits_of(like), .real = is_real(like) };
}

bool shares_instruction(const struct lowering *ctx, LLVMTypeRef type, unsigned int index)
{
	unsigned int bits = bits_of(type);

	if (bits == 16)
		return (is_real(type) || ctx->gpu->packs_narrow_types) && index % 2;
	return bits == 8 && ctx->gpu->packs_narrow_types && index % 4;
}

uint32_t emit(struct lowering *ctx, struct value value)
{
	value.block = ctx->block;
	value.loc = ctx->loc;
	value.packed = ctx->packed;
	value.may_approximate |= ctx->may_approximate;
	return kernel_add(ctx->kernel, value);
}

uint32_t emit_binary(struct lowering *ctx, enum opcode op, uint32_t a, uint32_t b)
{
	const struct value *like = value_at(ctx, a);

	return emit(ctx,
		    (struct value){ .op = op, .bits = like->bits, .real = like->real, ARGS(a, b) });
}

uint32_t emit_compare(struct lowering *ctx, unsigned int relation, uint32_t a, uint32_t b)
{
	return emit(ctx,
		    (struct value){ .op = OP_ICMP, .bits = 1, .variant = relation, ARGS(a, b) });
}

uint32_t emit_select(struct lowering *ctx, uint32_t condition, uint32_t then, uint32_t otherwise)
{
	const struct value *like = value_at(ctx, then);

	return emit(ctx, (struct value){ .op = OP_SELECT,
					 .bits = like->bits,
					 .real = like->real,
					 ARGS(condition, then, otherwise) });
}

uint32_t emit_cast(struct lowering *ctx, enum opcode op, unsigned int bits, uint32_t a)
{
	return emit(ctx, (struct value){ .op = op, .bits = bits, ARGS(a) });
}

uint32_t emit_offset(struct lowering *ctx, uint32_t address, int64_t offset)
{
	struct value moved = *value_at(ctx, address);

	if (!offset)
		return address;
	if (!is_fixed(&moved))
		return emit_binary(ctx, OP_ADD, address, kernel_constant(ctx->kernel, 64, offset));
	moved.imm = (int64_t)((uint64_t)moved.imm + offset);
	return kernel_add(ctx->kernel, moved);
}

void emit_parts(struct lowering *ctx, uint32_t read, uint32_t *out)
{
	const struct value *whole = value_at(ctx, read);
	struct value part = { .op = OP_PART, .bits = whole->bits, .real = whole->real, ARGS(read) };

	for (unsigned int count = whole->elements; part.imm < count; part.imm++)
		out[part.imm] = emit(ctx, part);
}

uint32_t emit_region(struct lowering *ctx, struct mem_region region)
{
	uint32_t index = kernel_add_region(ctx->kernel, region);

	if (index >= MAX_REGIONS)
		refuse(ctx, "more than the limit of %d arrays and buffers", MAX_REGIONS);
	return kernel_add(ctx->kernel,
			  (struct value){ .op = OP_UNIFORM,
					  .bits = 64,
					  .imm = (int64_t)ctx->kernel->regions[index].address,
					  .root = index });
}

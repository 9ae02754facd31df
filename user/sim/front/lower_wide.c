// SPDX-License-Identifier: GPL-2.0
/*
 * Integers of more than 64 bits. Clang makes them of long long, and the optimiser of sums in
 * closed form and of a vector that is stored and read back in pieces. The bits of the top limb
 * that lie beyond the type are kept zero.
 */
#include <string.h>

#include "sim/front/lower.h"

#define MAX_LIMBS 32

/* The last limb stands for all those above the number: it is zero, or the sign. */
struct wide {
	unsigned int count;
	uint32_t limbs[MAX_LIMBS + 1];
};

void lower_wide_constant(struct lowering *at, LLVMValueRef constant, uint32_t *out)
{
	LLVMBuilderRef folder = LLVMCreateBuilder();
	LLVMTypeRef type = LLVMTypeOf(constant);

	for (uint64_t i = 0; i < width_of(type); i++) {
		LLVMValueRef shift = LLVMConstInt(type, i * LIMB_BITS, false);
		LLVMValueRef rest = LLVMBuildLShr(folder, constant, shift, "");

		out[i] = *parts_of(at, LLVMConstTrunc(rest, LLVMInt32Type()));
	}
	LLVMDisposeBuilder(folder);
}

static uint32_t limb(struct lowering *at, uint32_t number)
{
	return kernel_constant(at->kernel, LIMB_BITS, number);
}

static bool is_zero(const struct lowering *at, uint32_t id)
{
	return value_at(at, id)->op == OP_CONST && !value_at(at, id)->imm;
}

static uint32_t limb_at(struct lowering *at, const struct wide *x, int64_t index)
{
	return index < 0 ? limb(at, 0) : x->limbs[MIN(index, (int64_t)x->count)];
}

static void extend(struct lowering *at, struct wide *x, bool is_signed)
{
	x->limbs[x->count] = is_signed ? emit_binary(at, OP_ASHR, x->limbs[x->count - 1],
						     limb(at, LIMB_BITS - 1)) :
					 limb(at, 0);
}

static struct wide split(struct lowering *at, uint32_t id, bool is_signed)
{
	struct wide x = { .count = howmany(value_at(at, id)->bits, LIMB_BITS) };

	id = emit_cast(at, is_signed ? OP_SEXT : OP_COPY, x.count * LIMB_BITS, id);
	for (int64_t i = 0; i < x.count; i++)
		x.limbs[i] = emit(at, (struct value){ .op = OP_FIELD,
						      .bits = LIMB_BITS,
						      .imm = i * LIMB_BITS,
						      ARGS(id) });
	extend(at, &x, is_signed);
	return x;
}

static struct wide read_number(struct lowering *at, LLVMValueRef value, bool is_signed)
{
	LLVMTypeRef type = LLVMTypeOf(value);
	struct wide x = { .count = width_of(type) };
	unsigned int top_bits;
	uint32_t *top = &x.limbs[x.count - 1];

	if (!is_wide(type))
		return split(at, *parts_of(at, value), is_signed);
	memcpy(x.limbs, parts_of(at, value), x.count * sizeof(*x.limbs));
	top_bits = LLVMGetIntTypeWidth(type) % LIMB_BITS;
	if (is_signed && top_bits)
		*top = emit_cast(at, OP_SEXT, LIMB_BITS, emit_cast(at, OP_COPY, top_bits, *top));
	extend(at, &x, is_signed);
	return x;
}

static uint32_t low_half(struct lowering *at, const struct wide *x)
{
	return emit(at,
		    (struct value){ .op = OP_PACK, .bits = 64, ARGS(x->limbs[0], x->limbs[1]) });
}

static void write_number(struct lowering *at, const struct wide *x, LLVMTypeRef type, uint32_t *out)
{
	unsigned int bits = LLVMGetIntTypeWidth(type), top = width_of(type) - 1;

	if (!is_wide(type)) {
		*out = emit_cast(at, OP_COPY, bits,
				 bits > LIMB_BITS ? low_half(at, x) : x->limbs[0]);
		return;
	}
	for (unsigned int i = 0; i <= top; i++)
		out[i] = limb_at(at, x, i);
	if (bits % LIMB_BITS)
		out[top] = emit_binary(at, OP_AND, out[top], limb(at, low_bits(bits % LIMB_BITS)));
}

static uint32_t widen(struct lowering *at, uint32_t id)
{
	return emit_cast(at, OP_COPY, 64, id);
}

/* Adds the 64-bit @term and the limb *@carry to the limb *@to, and leaves the new carry. */
static void accumulate(struct lowering *at, uint32_t *to, uint32_t term, uint32_t *carry)
{
	struct wide sum;

	if (!is_zero(at, *to))
		term = emit_binary(at, OP_ADD, term, widen(at, *to));
	if (!is_zero(at, *carry))
		term = emit_binary(at, OP_ADD, term, widen(at, *carry));
	sum = split(at, term, false);
	*to = sum.limbs[0];
	*carry = sum.limbs[1];
}

static struct wide add(struct lowering *at, struct wide a, const struct wide *b, bool subtracts)
{
	uint32_t carry = limb(at, subtracts);

	for (unsigned int i = 0; i < a.count; i++) {
		uint32_t term = subtracts ?
					emit_binary(at, OP_XOR, b->limbs[i], limb(at, UINT32_MAX)) :
					b->limbs[i];

		accumulate(at, &a.limbs[i], widen(at, term), &carry);
	}
	return a;
}

static struct wide zero_like(struct lowering *at, const struct wide *x)
{
	struct wide zero = { .count = x->count };

	for (unsigned int i = 0; i <= zero.count; i++)
		zero.limbs[i] = limb(at, 0);
	return zero;
}

static struct wide multiply(struct lowering *at, const struct wide *a, const struct wide *b)
{
	struct wide product = zero_like(at, a);

	for (unsigned int i = 0; i < a->count; i++) {
		uint32_t carry = limb(at, 0);

		for (unsigned int j = 0; i + j < a->count && !is_zero(at, a->limbs[i]); j++) {
			uint32_t x = widen(at, a->limbs[i]), y = widen(at, b->limbs[j]);

			accumulate(at, &product.limbs[i + j],
				   is_zero(at, b->limbs[j]) ? y : emit_binary(at, OP_MUL, x, y),
				   &carry);
		}
	}
	return product;
}

static struct wide choose(struct lowering *at, uint32_t condition, struct wide then,
			  const struct wide *otherwise)
{
	for (unsigned int i = 0; i < then.count; i++)
		then.limbs[i] = emit_select(at, condition, then.limbs[i], otherwise->limbs[i]);
	return then;
}

/* To the right; a negative @distance is to the left. */
static struct wide shift_by(struct lowering *at, const struct wide *x, int64_t distance)
{
	int64_t bits = distance & (LIMB_BITS - 1), limbs = (distance - bits) / LIMB_BITS;
	struct wide shifted = *x;

	for (unsigned int i = 0; i < x->count; i++) {
		uint32_t low = limb_at(at, x, i + limbs), high = limb_at(at, x, i + limbs + 1);
		struct value funnel = { .op = OP_FSHR,
					.bits = LIMB_BITS,
					ARGS(high, low, limb(at, bits)) };

		shifted.limbs[i] = bits ? emit(at, funnel) : low;
	}
	return shifted;
}

static struct wide shift(struct lowering *at, struct wide x, uint32_t distance, int direction)
{
	if (value_at(at, distance)->op == OP_CONST)
		return shift_by(at, &x, direction * value_at(at, distance)->imm);
	for (uint32_t step = 1; step < x.count * LIMB_BITS; step *= 2) {
		uint32_t bit = emit_binary(at, OP_AND, distance, limb(at, step));
		uint32_t moves = emit_compare(at, GREATER, bit, 0);

		x = choose(at, moves, shift_by(at, &x, (int64_t)direction * step), &x);
	}
	return x;
}

/* The highest limb that differs decides, and only the top one has a sign. */
static uint32_t compare(struct lowering *at, unsigned int relation, const struct wide *a,
			const struct wide *b)
{
	uint32_t result = emit_compare(at, relation & ~SIGNED, a->limbs[0], b->limbs[0]);

	for (unsigned int i = 1; i < a->count; i++) {
		uint32_t x = a->limbs[i], y = b->limbs[i];
		uint32_t here = emit_compare(at, i + 1 < a->count ? relation & ~SIGNED : relation,
					     x, y);

		result = emit_select(at, emit_compare(at, EQUAL, x, y), result, here);
	}
	return result;
}

static bool takes_sign(const struct value *operation)
{
	switch (operation->op) {
	case OP_SDIV:
	case OP_SREM:
	case OP_ASHR:
	case OP_SMIN:
	case OP_SMAX:
	case OP_ABS:
	case OP_SEXT:
	case OP_FTOS:
		return true;
	default:
		return operation->op == OP_ICMP && operation->variant & SIGNED;
	}
}

static struct wide compute(struct lowering *at, const struct value *operation, LLVMValueRef user)
{
	bool is_signed = takes_sign(operation);
	enum opcode op = operation->op;
	unsigned int sign = is_signed ? SIGNED : 0;
	struct wide a, b;
	uint32_t low;

	if (op == OP_FTOS || op == OP_FTOU)
		return split(at, emit_cast(at, op, 64, operand(at, user, 0, 0)), is_signed);
	a = read_number(at, LLVMGetOperand(user, 0), is_signed);
	if (op == OP_COPY || op == OP_SEXT)
		return a;
	b = op == OP_ABS ? add(at, zero_like(at, &a), &a, true) :
			   read_number(at, LLVMGetOperand(user, 1), is_signed);
	switch (op) {
	case OP_ADD:
	case OP_SUB:
		return add(at, a, &b, op == OP_SUB);
	case OP_MUL:
		return multiply(at, &a, &b);
	case OP_SHL ... OP_ASHR:
		return shift(at, a, b.limbs[0], op == OP_SHL ? -1 : 1);
	case OP_UMIN:
	case OP_SMIN:
		return choose(at, compare(at, sign | LESS, &a, &b), a, &b);
	case OP_UMAX:
	case OP_SMAX:
	case OP_ABS:
		return choose(at, compare(at, sign | GREATER, &a, &b), a, &b);
	case OP_ICMP:
		return split(at, compare(at, operation->variant, &a, &b), false);
	default:
		/* A division, of what its author took for 64-bit numbers. */
		low = low_half(at, &a);
		return split(at, emit_binary(at, op, low, low_half(at, &b)), is_signed);
	}
}

static bool is_computed(enum opcode op)
{
	return (op >= OP_ADD && op <= OP_ABS) || op == OP_ICMP || op == OP_COPY || op == OP_SEXT ||
	       op == OP_FTOS || op == OP_FTOU;
}

bool lower_wide(struct lowering *at, LLVMValueRef user, struct value operation, uint32_t *out)
{
	LLVMTypeRef to = LLVMTypeOf(user), from = operand_type(user, 0);
	enum opcode op = operation.op;
	struct wide x;

	if ((!is_wide(to) && !is_wide(from)) || op == OP_SELECT || (op >= OP_AND && op <= OP_XOR))
		return false;
	if (MAX(width_of(to), width_of(from)) > MAX_LIMBS) {
		refuse(at, "integers of more than %d bits are not supported",
		       MAX_LIMBS * LIMB_BITS);
	} else if (op == OP_STOF || op == OP_UTOF || LLVMIsAIntToPtrInst(user)) {
		x = read_number(at, LLVMGetOperand(user, 0), false);
		x.limbs[0] = low_half(at, &x);
		operation.args = x.limbs;
		operation.arg_count = 1;
		*out = emit(at, operation);
	} else if (is_computed(op)) {
		x = compute(at, &operation, user);
		write_number(at, &x, to, out);
	} else {
		refuse(at, "the operation %s is not supported on long long", opcode_name(op));
	}
	return true;
}

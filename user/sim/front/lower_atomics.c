// SPDX-License-Identifier: GPL-2.0
/* Atomic functions, in OpenCL 1's forms and in C11's. */
#include <string.h>

#include "base/text.h"
#include "sim/front/lower_memory.h"

static uint32_t emit_atomic(struct lowering *ctx, const struct call *call, enum opcode op,
			    uint32_t a, uint32_t b)
{
	struct location where = locate(ctx, LLVMGetOperand(call->instruction, 0), 1);
	struct value atomic = { .op = OP_ATOMIC,
				.bits = value_at(ctx, a)->bits,
				.real = value_at(ctx, a)->real,
				.variant = op,
				.elements = 1,
				.space = where.space,
				.imm = where.offset,
				ARGS(where.address, a, b) };

	return emit(ctx, atomic);
}

/* C11's form takes the expected value by address, and leaves the old one there. */
static uint32_t compare_exchange(struct lowering *ctx, const struct call *call)
{
	struct location where = locate(ctx, LLVMGetOperand(call->instruction, 1), 4);
	LLVMTypeRef type = operand_type(call->instruction, 2);
	uint32_t expected = 0, old;

	emit_transfer(ctx, OP_LOAD, type, where, &expected);
	old = emit_atomic(ctx, call, OP_SELECT, expected, argument(ctx, call, 2));
	emit_transfer(ctx, OP_STORE, type, where, &old);
	return emit_compare(ctx, EQUAL, old, expected);
}

/* An aligned access is atomic as it is. */
static void load_or_store(struct lowering *ctx, const struct call *call, bool stores)
{
	LLVMTypeRef type = stores ? operand_type(call->instruction, 1) : call->type;
	struct location where = locate(ctx, LLVMGetOperand(call->instruction, 0),
				       bits_of(type) / 8);
	uint32_t stored = argument(ctx, call, stores);

	where.is_volatile = true;
	emit_transfer(ctx, stores ? OP_STORE : OP_LOAD, type, where, stores ? &stored : call->out);
}

bool lower_atomic(struct lowering *ctx, const struct call *call)
{
	static const struct {
		const char *names;
		enum opcode with_sign, without_sign;
	} atomics[] = {
		{ "add,inc", OP_ADD, OP_ADD },
		{ "sub,dec", OP_SUB, OP_SUB },
		{ "and", OP_AND, OP_AND },
		{ "or", OP_OR, OP_OR },
		{ "xor", OP_XOR, OP_XOR },
		{ "min", OP_SMIN, OP_UMIN },
		{ "max", OP_SMAX, OP_UMAX },
		{ "xchg,exchange,test,clear", OP_COPY, OP_COPY },
		{ "cmpxchg", OP_SELECT, OP_SELECT },
	};
	char verb[16] = "";
	uint32_t a;

	/* The verb is "add" in atomic_fetch_add_explicit, atomic_add and atom_add alike. */
	if (!call->arg_count || (sscanf(call->name, "atomic_fetch_%15[a-z]", verb) != 1 &&
				 sscanf(call->name, "atomic_flag_%15[a-z]", verb) != 1 &&
				 sscanf(call->name, "atomic_%15[a-z]", verb) != 1 &&
				 sscanf(call->name, "atom_%15[a-z]", verb) != 1))
		return false;
	if (!strcmp(verb, "compare") && call->arg_count >= 3) {
		*call->out = compare_exchange(ctx, call);
		return true;
	}
	if (text_in_list("load,store,init", verb)) {
		load_or_store(ctx, call, strcmp(verb, "load") != 0);
		return true;
	}
	a = argument(ctx, call, 1);
	if (text_in_list("inc,dec", verb))
		a = kernel_constant(ctx->kernel, bits_of(call->type), 1);
	else if (text_in_list("test,clear", verb))
		a = word(ctx, strcmp(verb, "clear") != 0);
	for (size_t i = 0; i < ARRAY_SIZE(atomics); i++) {
		enum opcode op = call->signature.is_unsigned[0] ? atomics[i].without_sign :
								  atomics[i].with_sign;

		if (!text_in_list(atomics[i].names, verb))
			continue;
		if (value_at(ctx, a)->real && (op == OP_ADD || op == OP_SUB))
			op = op == OP_ADD ? OP_FADD : OP_FSUB;
		*call->out = emit_atomic(ctx, call, op, a,
					 op == OP_SELECT ? argument(ctx, call, 2) : 0);
		if (!strcmp(verb, "test"))
			*call->out = emit_compare(ctx, GREATER, *call->out, 0);
		return true;
	}
	return false;
}

// SPDX-License-Identifier: GPL-2.0
/* Intrinsics and the built-in functions that stand for one operation. */
#include <string.h>

#include "base/text.h"
#include "sim/front/lower.h"
#include "sim/functions.h"

#define REDUCE "vector.reduce."

static const char hints[] =
	"lifetime,dbg,assume,experimental,invariant,donothing,sideeffect,prefetch,trap";
static const char fences[] =
	"mem_fence,read_mem_fence,write_mem_fence,atomic_work_item_fence,sub_group_barrier";

static const struct {
	const char *name;
	enum opcode with_sign, without_sign;
	unsigned int arg_count;
} elementwise[] = {
	{ "fmuladd", OP_FMA, OP_FMA, 3 },
	{ "fma", OP_FMA, OP_FMA, 3 },
	{ "fabs", OP_FABS, OP_FABS, 1 },
	{ "smin", OP_SMIN, OP_SMIN, 2 },
	{ "smax", OP_SMAX, OP_SMAX, 2 },
	{ "umin", OP_UMIN, OP_UMIN, 2 },
	{ "umax", OP_UMAX, OP_UMAX, 2 },
	{ "abs", OP_ABS, OP_ABS, 1 },
	{ "ctpop", OP_CTPOP, OP_CTPOP, 1 },
	{ "ctlz", OP_CTLZ, OP_CTLZ, 1 },
	{ "cttz", OP_CTTZ, OP_CTTZ, 1 },
	{ "bswap", OP_BSWAP, OP_BSWAP, 1 },
	{ "bitreverse", OP_BITREVERSE, OP_BITREVERSE, 1 },
	{ "fshl", OP_FSHL, OP_FSHL, 3 },
	{ "fshr", OP_FSHR, OP_FSHR, 3 },
	{ "uadd.sat", OP_UADD_SAT, OP_UADD_SAT, 2 },
	{ "sadd.sat", OP_SADD_SAT, OP_SADD_SAT, 2 },
	{ "usub.sat", OP_USUB_SAT, OP_USUB_SAT, 2 },
	{ "ssub.sat", OP_SSUB_SAT, OP_SSUB_SAT, 2 },
	{ "canonicalize", OP_COPY, OP_COPY, 1 },
	{ "mul_hi", OP_SMULHI, OP_UMULHI, 2 },
	{ "mad_sat", OP_SMAD_SAT, OP_UMAD_SAT, 3 },
	{ "soctap_to_signed", OP_FTOS, OP_FTOS, 1 },
	{ "soctap_to_unsigned", OP_FTOU, OP_FTOU, 1 },
	{ "__translate_sampler_initializer", OP_COPY, OP_COPY, 1 },
};

static bool emit_each(struct lowering *ctx, const struct call *call, struct value value)
{
	uint32_t args[3] = { 0 };

	if (value.arg_count > call->arg_count)
		return false;
	if (lower_wide(ctx, call->instruction, value, call->out))
		return true;
	value.args = args;
	for (unsigned int i = 0; i < width_of(call->type); i++) {
		for (unsigned int which = 0; which < value.arg_count; which++)
			args[which] = operand(ctx, call->instruction, which, i);
		ctx->packed = shares_instruction(ctx, call->type, i);
		call->out[i] = emit(ctx, value);
	}
	return true;
}

static bool lower_elementwise(struct lowering *ctx, const struct call *call)
{
	for (size_t i = 0; i < ARRAY_SIZE(elementwise); i++) {
		struct value value = typed(call->signature.is_unsigned[0] ?
						   elementwise[i].without_sign :
						   elementwise[i].with_sign,
					   call->type);

		value.arg_count = elementwise[i].arg_count;
		if (!strcmp(elementwise[i].name, call->name))
			return emit_each(ctx, call, value);
	}
	return false;
}

static bool lower_math(struct lowering *ctx, const struct call *call)
{
	bool native = text_starts_with(call->name, "native_") ||
		      text_starts_with(call->name, "half_");
	int index = function_find(native ? strchr(call->name, '_') + 1 : call->name);
	struct value value = typed(OP_MATH, call->type);

	if (index < 0)
		return false;
	value.variant = index;
	value.arg_count = functions[index].of_two ? 2 : 1;
	value.may_approximate = native;
	return emit_each(ctx, call, value);
}

uint32_t packed_bytes(struct lowering *ctx, const struct call *call, unsigned int which)
{
	LLVMValueRef vector = LLVMGetOperand(call->instruction, which);
	struct value pack = { .op = OP_PACK,
			      .bits = 32,
			      .args = (uint32_t *)parts_of(ctx, vector),
			      .arg_count = width_of(LLVMTypeOf(vector)) };

	return pack.arg_count == 1 ? *pack.args : emit(ctx, pack);
}

static bool lower_dot(struct lowering *ctx, const struct call *call)
{
	const char *signs = strstr(call->name, "4x8packed_");
	struct value dot = { .op = OP_DOT8, .bits = 32, ARGS(0, 0, 0) };

	if ((!text_starts_with(call->name, "dot") && !text_starts_with(call->name, "arm_dot")) ||
	    call->arg_count < 2)
		return false;
	for (unsigned int i = 0; i < 2; i++) {
		if (signs ? signs[strlen("4x8packed_") + i] == 's' :
			    !call->signature.is_unsigned[i])
			dot.variant |= DOT_FIRST_SIGNED << i;
		dot.args[i] = packed_bytes(ctx, call, i);
	}
	dot.args[2] = argument(ctx, call, 2);
	dot.variant |= strstr(call->name, "_sat") ? DOT_SATURATES : 0;
	*call->out = emit(ctx, dot);
	return true;
}

static uint32_t emit_mad24(struct lowering *ctx, uint32_t a, uint32_t b, uint32_t c)
{
	const struct value *x = value_at(ctx, a), *y = value_at(ctx, b), *z = value_at(ctx, c);

	if (x->op == OP_CONST && y->op == OP_CONST && z->op == OP_CONST)
		return kernel_constant(ctx->kernel, 32,
				       (uint32_t)((uint64_t)x->imm * y->imm + z->imm));
	return emit(ctx, (struct value){ .op = OP_ADD,
					 .bits = 32,
					 .is_opaque = true,
					 ARGS(emit_binary(ctx, OP_MUL, a, b), c) });
}

static bool lower_mad24(struct lowering *ctx, const struct call *call)
{
	if (strcmp(call->name, "soctap_mad24") != 0)
		return false;
	for (unsigned int i = 0; i < width_of(call->type); i++)
		call->out[i] = emit_mad24(ctx, operand(ctx, call->instruction, 0, i),
					  operand(ctx, call->instruction, 1, i),
					  operand(ctx, call->instruction, 2, i));
	return true;
}

/* The optimiser turns a check for overflow into an intrinsic that gives a result and a flag. */
static bool lower_overflow(struct lowering *ctx, const struct call *call)
{
	uint32_t a, b, other, *out = call->out;
	bool is_signed = *call->name == 's';

	if (!strstr(call->name, ".with.overflow") || is_wide(operand_type(call->instruction, 0)) ||
	    is_vector(operand_type(call->instruction, 0)))
		return false;
	a = argument(ctx, call, 0);
	b = argument(ctx, call, 1);
	if (text_starts_with(call->name + 1, "mul")) {
		unsigned int bits = value_at(ctx, a)->bits;

		out[0] = emit_binary(ctx, OP_MUL, a, b);
		other = is_signed ? emit_binary(ctx, OP_ASHR, out[0],
						kernel_constant(ctx->kernel, bits, bits - 1)) :
				    0;
		out[1] = emit_compare(ctx, LESS | GREATER,
				      emit_binary(ctx, is_signed ? OP_SMULHI : OP_UMULHI, a, b),
				      other);
	} else {
		bool adds = text_starts_with(call->name + 1, "add");

		out[0] = emit_binary(ctx, adds ? OP_ADD : OP_SUB, a, b);
		other = is_signed ? emit_binary(ctx, adds ? OP_SADD_SAT : OP_SSUB_SAT, a, b) : 0;
		out[1] = is_signed ? emit_compare(ctx, LESS | GREATER, out[0], other) :
				     emit_compare(ctx, LESS, adds ? out[0] : a, adds ? a : b);
	}
	return true;
}

/* The optimiser turns an operation over all of a vector's elements into one intrinsic. */
static bool lower_reduction(struct lowering *ctx, const struct call *call)
{
	static const struct {
		const char *name;
		enum opcode op;
	} reductions[] = {
		{ "add", OP_ADD },   { "mul", OP_MUL },	  { "and", OP_AND },   { "or", OP_OR },
		{ "xor", OP_XOR },   { "smin", OP_SMIN }, { "smax", OP_SMAX }, { "umin", OP_UMIN },
		{ "umax", OP_UMAX }, { "fadd", OP_FADD }, { "fmul", OP_FMUL },
	};
	/* A reduction of real numbers takes the value to start from before its vector. */
	unsigned int vector = call->arg_count - 1;

	if (!text_starts_with(call->name, REDUCE) || is_wide(call->type))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(reductions); i++) {
		if (strcmp(call->name + strlen(REDUCE), reductions[i].name) != 0)
			continue;
		*call->out = argument(ctx, call, 0);
		for (unsigned int n = !vector;
		     n < width_of(operand_type(call->instruction, vector)); n++)
			*call->out = emit_binary(ctx, reductions[i].op, *call->out,
						 operand(ctx, call->instruction, vector, n));
		return true;
	}
	return false;
}

static bool lower_other(struct lowering *ctx, const struct call *call)
{
	if (!strcmp(call->name, "is.fpclass")) {
		struct value test = { .op = OP_CLASSIFY, .bits = 1, .arg_count = 2 };

		return emit_each(ctx, call, test);
	}
	if (!strcmp(call->name, "soctap_id")) {
		struct value id = { .op = OP_ID, .bits = 32, ARGS(argument(ctx, call, 1)) };
		uint32_t kind = argument(ctx, call, 0);

		id.variant = value_at(ctx, kind)->imm;
		*call->out = emit(ctx, id);
	} else if (text_in_list("barrier,work_group_barrier", call->name)) {
		emit(ctx, (struct value){ .op = OP_BARRIER, .bits = 1 });
	} else if (!strcmp(call->name, "printf")) {
		ctx->kernel->prints = true;
	} else {
		return false;
	}
	return true;
}

/* Cuts a name such as "llvm.uadd.sat.v4i32" down to "uadd.sat". */
static void name_intrinsic(struct call *call)
{
	char *name = call->signature.name + strlen("llvm.");
	char *dot = strchr(text_starts_with(name, REDUCE) ? name + strlen(REDUCE) : name, '.');

	while (dot && (text_starts_with(dot, ".sat") || text_starts_with(dot, ".with") ||
		       text_starts_with(dot, ".overflow") || text_starts_with(dot, ".fpclass")))
		dot = strchr(dot + 1, '.');
	if (dot)
		*dot = 0;
	call->name = name;
}

/* Clang gives every other built-in function a mangled name. */
static bool is_built_in(LLVMValueRef callee)
{
	return LLVMGetIntrinsicID(callee) || text_starts_with(name_of(callee), "_Z") ||
	       text_starts_with(name_of(callee), "__") || !strcmp(name_of(callee), "printf");
}

static bool lower_built_in(struct lowering *ctx, const struct call *call)
{
	return text_in_list(hints, call->name) || text_in_list(fences, call->name) ||
	       lower_elementwise(ctx, call) || lower_math(ctx, call) || lower_dot(ctx, call) ||
	       lower_mad24(ctx, call) || lower_block_move(ctx, call) ||
	       lower_space_test(ctx, call) || lower_atomic(ctx, call) || lower_image(ctx, call) ||
	       lower_sub_group(ctx, call) || lower_overflow(ctx, call) ||
	       lower_reduction(ctx, call) || lower_other(ctx, call);
}

static void refuse_built_in(struct lowering *ctx, const char *name)
{
	if (strstr(name, "_pipe"))
		refuse(ctx, "pipes are not supported");
	else if (strstr(name, "enqueue_") || strstr(name, "ndrange") || strstr(name, "_queue") ||
		 strstr(name, "_event"))
		refuse(ctx, "device-side enqueue is not supported");
	else
		refuse(ctx, "the function %s is not supported", name);
}

void lower_call(struct lowering *ctx, LLVMValueRef instruction, uint32_t *out)
{
	LLVMValueRef callee = LLVMGetCalledValue(instruction);
	struct call call = { .instruction = instruction,
			     .type = LLVMTypeOf(instruction),
			     .arg_count = LLVMGetNumArgOperands(instruction),
			     .out = out };

	if (!LLVMIsAFunction(callee)) {
		refuse(ctx, "%s is not supported",
		       LLVMIsAInlineAsm(callee) ? "inline assembly" : "a call through a pointer");
		return;
	}
	call.signature = demangle(name_of(callee));
	call.name = call.signature.name;
	if (LLVMGetIntrinsicID(callee))
		name_intrinsic(&call);
	if (!LLVMIsDeclaration(callee))
		refuse(ctx, "recursion is not supported, and %s calls itself", call.name);
	else if (!is_built_in(callee))
		refuse(ctx, "the function %s is declared but not defined", call.name);
	else if (!lower_built_in(ctx, &call))
		refuse_built_in(ctx, LLVMGetIntrinsicID(callee) ? name_of(callee) : call.name);
}

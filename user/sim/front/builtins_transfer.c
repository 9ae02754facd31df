// SPDX-License-Identifier: GPL-2.0
/* Functions that move data: conversions, vector loads and stores, shuffles and copies. */
#include <string.h>

#include "base/text.h"
#include "sim/front/builtins.h"

/* get_fence() can return this for any pointer, since no fence is simulated. */
#define GLOBAL_MEM_FENCE 2

/* Keeps @x within the range of the result, which may differ from it in width and in sign. */
static LLVMValueRef saturate(struct body *body, LLVMValueRef x, bool to_unsigned)
{
	bool from_unsigned = body->signature.is_unsigned[0];
	LLVMTypeRef type = LLVMTypeOf(x);
	unsigned int from = bits_of(type) - !from_unsigned,
		     to = bits_of(body->result) - !to_unsigned;
	LLVMValueRef greatest =
		build_splat(body, LLVMConstInt(element_of(type), low_bits(to), false), type);

	if (!from_unsigned && (to_unsigned || to < from))
		x = build_intrinsic(body, "llvm.smax", x,
				    to_unsigned ? LLVMConstNull(type) :
						  LLVMBuildNot(body->to, greatest, ""),
				    NULL);
	if (to < from)
		x = build_intrinsic(body, from_unsigned ? "llvm.umin" : "llvm.smin", x, greatest,
				    NULL);
	return x;
}

static LLVMValueRef real_to_integer(struct body *body, LLVMValueRef x, bool to_unsigned)
{
	const char *name = body->signature.name;
	const char *rounding = strstr(name, "_rte") ? "llvm.rint" :
			       strstr(name, "_rtp") ? "llvm.ceil" :
			       strstr(name, "_rtn") ? "llvm.floor" :
						      NULL;

	if (rounding)
		x = build_intrinsic(body, rounding, x, NULL, NULL);
	/* LLVM leaves a result that is out of range undefined; the simulator saturates it. */
	if (strstr(name, "_sat"))
		return build_call(body, to_unsigned ? "soctap_to_unsigned" : "soctap_to_signed",
				  body->result, &x, 1);
	return LLVMBuildCast(body->to, to_unsigned ? LLVMFPToUI : LLVMFPToSI, x, body->result, "");
}

static LLVMValueRef convert(struct body *body, LLVMValueRef x)
{
	bool to_unsigned = text_starts_with(body->signature.name, "convert_u");
	bool from_unsigned = body->signature.is_unsigned[0];

	if (is_real(LLVMTypeOf(x)))
		return is_real(body->result) ? LLVMBuildFPCast(body->to, x, body->result, "") :
					       real_to_integer(body, x, to_unsigned);
	if (is_real(body->result))
		return LLVMBuildCast(body->to, from_unsigned ? LLVMUIToFP : LLVMSIToFP, x,
				     body->result, "");
	if (strstr(body->signature.name, "_sat"))
		x = saturate(body, x, to_unsigned);
	return LLVMBuildIntCast2(body->to, x, body->result, !from_unsigned, "");
}

/* Builds vloadN, vstoreN and their forms for half. @stored is NULL for a load. */
static LLVMValueRef transfer(struct body *body, LLVMValueRef stored, LLVMValueRef offset,
			     LLVMValueRef pointer)
{
	LLVMTypeRef type = stored ? LLVMTypeOf(stored) : body->result;
	bool aligned = strstr(body->signature.name, "a_half");
	unsigned int stride = aligned ? padded_width(width_of(type)) : width_of(type);
	LLVMValueRef access;

	if (strstr(body->signature.name, "_half"))
		type = shaped_like(LLVMHalfType(), type);
	offset = LLVMBuildMul(body->to, offset, build_constant(LLVMTypeOf(offset), stride), "");
	pointer = LLVMBuildInBoundsGEP2(body->to, element_of(type), pointer, &offset, 1, "");
	if (stored && LLVMTypeOf(stored) != type)
		stored = LLVMBuildFPCast(body->to, stored, type, "");
	access = stored ? LLVMBuildStore(body->to, stored, pointer) :
			  LLVMBuildLoad2(body->to, type, pointer, "");
	/* NVIDIA's library moves even the aligned forms a half at a time. Arm's needs no alignment. */
	LLVMSetAlignment(access, bits_of(type) / 8);
	if (stored || type == body->result)
		return access;
	return LLVMBuildFPCast(body->to, access, body->result, "");
}

static LLVMValueRef shuffle(struct body *body)
{
	LLVMValueRef mask = body->args[body->arg_count - 1], result = LLVMGetPoison(body->result);
	unsigned int width = width_of(LLVMTypeOf(body->args[0]));
	LLVMTypeRef type = element_of(LLVMTypeOf(mask));
	LLVMBuilderRef to = body->to;

	for (unsigned int i = 0; i < width_of(body->result); i++) {
		LLVMValueRef index = build_element(body, mask, i);
		LLVMValueRef within = LLVMBuildAnd(to, index, build_constant(type, width - 1), "");
		LLVMValueRef second = LLVMBuildAnd(to, index, build_constant(type, width), "");
		LLVMValueRef element =
			LLVMBuildSelect(to, LLVMBuildIsNotNull(to, second, ""),
					LLVMBuildExtractElement(to, body->args[body->arg_count - 2],
								within, ""),
					LLVMBuildExtractElement(to, body->args[0], within, ""), "");

		result = LLVMBuildInsertElement(to, result, element, int32(i), "");
	}
	return result;
}

/* Builds a loop over the bytes. memmove starts from the end if the target is above the source. */
static LLVMValueRef move_bytes(struct body *body)
{
	LLVMValueRef target = body->args[0], source = body->args[1], byte = source, index;
	LLVMBuilderRef to = body->to;
	LLVMValueRef count = LLVMBuildTrunc(to, body->args[2], LLVMInt32Type(), "");
	struct counted_loop loop = begin_loop(body, int32(0), count);

	index = loop.counter;
	if (is_named(body, "memmove")) {
		LLVMValueRef up = LLVMBuildICmp(to, LLVMIntUGT,
						LLVMBuildPtrToInt(to, target, LLVMInt64Type(), ""),
						LLVMBuildPtrToInt(to, source, LLVMInt64Type(), ""),
						"");

		index = LLVMBuildSelect(to, up,
					LLVMBuildAdd(to, count, LLVMBuildNot(to, index, ""), ""),
					index, "");
	}
	if (!is_named(body, "memset"))
		byte = LLVMBuildLoad2(to, LLVMInt8Type(),
				      element_at(body, LLVMInt8Type(), source, index), "");
	LLVMBuildStore(to, byte, element_at(body, LLVMInt8Type(), target, index));
	end_loop(body, &loop, int32(1));
	return count;
}

LLVMValueRef build_transfer(struct body *body)
{
	const char *name = body->signature.name;

	if (text_starts_with(name, "convert_") && body->arg_count == 1)
		return convert(body, body->args[0]);
	if (text_starts_with(name, "vload") && body->arg_count == 2)
		return transfer(body, NULL, body->args[0], body->args[1]);
	if (text_starts_with(name, "vstore") && body->arg_count == 3)
		return transfer(body, body->args[0], body->args[1], body->args[2]);
	if (text_in_list("shuffle,shuffle2", name) && body->arg_count >= 2)
		return shuffle(body);
	if (text_in_list("memcpy,memmove,memset", name) && body->arg_count == 4)
		return move_bytes(body);
	if (is_named(body, "get_fence"))
		return int32(GLOBAL_MEM_FENCE);
	return is_named(body, "prefetch") ? int32(0) : NULL;
}

// SPDX-License-Identifier: GPL-2.0
/* Integer, common, geometric and relational functions. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "sim/front/builtins.h"
#include "workload/real.h"

static const struct {
	const char *name;
	unsigned int arg_count;
	const char *real, *with_sign, *without_sign;
} intrinsics[] = {
	{ "min", 2, "llvm.minnum", "llvm.smin", "llvm.umin" },
	{ "max", 2, "llvm.maxnum", "llvm.smax", "llvm.umax" },
	{ "fmin", 2, "llvm.minnum", NULL, NULL },
	{ "fmax", 2, "llvm.maxnum", NULL, NULL },
	{ "fabs", 1, "llvm.fabs", NULL, NULL },
	{ "mad", 3, "llvm.fmuladd", NULL, NULL },
	{ "fma", 3, "llvm.fma", NULL, NULL },
	{ "floor", 1, "llvm.floor", NULL, NULL },
	{ "ceil", 1, "llvm.ceil", NULL, NULL },
	{ "trunc", 1, "llvm.trunc", NULL, NULL },
	{ "rint", 1, "llvm.rint", NULL, NULL },
	{ "sqrt", 1, "llvm.sqrt", NULL, NULL },
	{ "copysign", 2, "llvm.copysign", NULL, NULL },
	{ "add_sat", 2, NULL, "llvm.sadd.sat", "llvm.uadd.sat" },
	{ "sub_sat", 2, NULL, "llvm.ssub.sat", "llvm.usub.sat" },
	{ "bit_reverse", 1, NULL, "llvm.bitreverse", "llvm.bitreverse" },
	{ "popcount", 1, NULL, "llvm.ctpop", "llvm.ctpop" },
};

static const struct {
	const char *name;
	LLVMRealPredicate predicate;
} relations[] = {
	{ "isequal", LLVMRealOEQ },	  { "isnotequal", LLVMRealUNE },
	{ "isgreater", LLVMRealOGT },	  { "isgreaterequal", LLVMRealOGE },
	{ "isless", LLVMRealOLT },	  { "islessequal", LLVMRealOLE },
	{ "islessgreater", LLVMRealONE }, { "isordered", LLVMRealORD },
	{ "isunordered", LLVMRealUNO },	  { "isnan", LLVMRealUNO },
};

static LLVMValueRef by_intrinsic(struct body *body, const char *name, LLVMValueRef a,
				 LLVMValueRef b, LLVMValueRef c)
{
	for (size_t i = 0; i < ARRAY_SIZE(intrinsics); i++) {
		const char *intrinsic = is_real(LLVMTypeOf(a)) ? intrinsics[i].real :
					body->signature.is_unsigned[0] ?
								 intrinsics[i].without_sign :
								 intrinsics[i].with_sign;

		if (intrinsic && !strcmp(intrinsics[i].name, name) &&
		    intrinsics[i].arg_count == 1U + !!b + !!c)
			return build_intrinsic(body, intrinsic, a, b, c);
	}
	return NULL;
}

static LLVMValueRef clamp(struct body *body, LLVMValueRef x, LLVMValueRef low, LLVMValueRef high)
{
	return by_intrinsic(body, "min", by_intrinsic(body, "max", x, low, NULL), high, NULL);
}

static LLVMTypeRef integer_like(LLVMTypeRef type)
{
	return shaped_like(LLVMIntType(bits_of(type)), type);
}

static LLVMValueRef is_negative(struct body *body, LLVMValueRef x)
{
	LLVMTypeRef type = integer_like(LLVMTypeOf(x));

	return LLVMBuildICmp(body->to, LLVMIntSLT, LLVMBuildBitCast(body->to, x, type, ""),
			     LLVMConstNull(type), "");
}

static LLVMValueRef halving_add(struct body *body, LLVMValueRef a, LLVMValueRef b, bool round_up)
{
	LLVMBuilderRef to = body->to;
	LLVMValueRef half = LLVMBuildBinOp(to, body->signature.is_unsigned[0] ? LLVMLShr : LLVMAShr,
					   LLVMBuildXor(to, a, b, ""),
					   build_constant(body->result, 1), "");

	return round_up ? LLVMBuildSub(to, LLVMBuildOr(to, a, b, ""), half, "") :
			  LLVMBuildAdd(to, LLVMBuildAnd(to, a, b, ""), half, "");
}

/* Builds a mask of the low @count bits, which may be all of them. */
static LLVMValueRef field_mask(struct body *body, LLVMValueRef count)
{
	LLVMValueRef all = LLVMConstAllOnes(body->result);
	LLVMValueRef is_whole = LLVMBuildICmp(body->to, LLVMIntUGE, count,
					      build_constant(body->result, bits_of(body->result)),
					      "");

	return LLVMBuildSelect(body->to, is_whole, all,
			       LLVMBuildNot(body->to, LLVMBuildShl(body->to, all, count, ""), ""),
			       "");
}

static LLVMValueRef like_result(struct body *body, LLVMValueRef scalar)
{
	return build_splat(body,
			   LLVMBuildIntCast2(body->to, scalar, element_of(body->result), false, ""),
			   body->result);
}

static LLVMValueRef build_bitfield(struct body *body)
{
	LLVMValueRef offset = like_result(body, body->args[body->arg_count - 2]);
	LLVMValueRef mask = field_mask(body, like_result(body, body->args[body->arg_count - 1]));
	LLVMValueRef base = body->args[0], field, sign;
	LLVMBuilderRef to = body->to;

	/* An empty field may begin just past the last bit. */
	offset = LLVMBuildAnd(to, offset, build_constant(body->result, bits_of(body->result) - 1),
			      "");
	if (is_named(body, "bitfield_insert")) {
		field = LLVMBuildXor(to, base, LLVMBuildShl(to, body->args[1], offset, ""), "");
		return LLVMBuildXor(to, base,
				    LLVMBuildAnd(to, field, LLVMBuildShl(to, mask, offset, ""), ""),
				    "");
	}
	field = LLVMBuildAnd(to, LLVMBuildLShr(to, base, offset, ""), mask, "");
	if (is_named(body, "bitfield_extract_unsigned"))
		return field;
	sign = LLVMBuildXor(to, mask, LLVMBuildLShr(to, mask, build_constant(body->result, 1), ""),
			    "");
	return LLVMBuildSub(to, LLVMBuildXor(to, field, sign, ""), sign, "");
}

/* Builds the dot product of two pairs of shorts. Bytes have an instruction, and stay a call. */
static LLVMValueRef dot_of_shorts(struct body *body, LLVMValueRef a, LLVMValueRef b,
				  LLVMValueRef sum)
{
	bool is_signed = !body->signature.is_unsigned[0];

	for (unsigned int i = 0; i < 2; i++) {
		LLVMValueRef x = LLVMBuildIntCast2(body->to, build_element(body, a, i),
						   body->result, is_signed, "");
		LLVMValueRef y = LLVMBuildIntCast2(body->to, build_element(body, b, i),
						   body->result, is_signed, "");

		sum = LLVMBuildAdd(body->to, sum, LLVMBuildMul(body->to, x, y, ""), "");
	}
	return sum;
}

/*
 * Where this is one instruction, the driver's optimiser does not look into it. So an index made of it
 * is computed anew for each access, and an array that it indexes stays in memory.
 */
static LLVMValueRef multiply_24(struct body *body, LLVMValueRef a, LLVMValueRef b, LLVMValueRef c)
{
	if (body->gpu->fuses_integers)
		return build_call(body, "soctap_mad24", body->result, (LLVMValueRef[]){ a, b, c },
				  3);
	return LLVMBuildAdd(body->to, LLVMBuildMul(body->to, a, b, ""), c, "");
}

static LLVMValueRef build_integer(struct body *body, LLVMValueRef a, LLVMValueRef b, LLVMValueRef c)
{
	LLVMValueRef no = LLVMConstNull(LLVMInt1Type());
	LLVMTypeRef type = body->result;
	LLVMBuilderRef to = body->to;

	if (is_named(body, "abs"))
		return body->signature.is_unsigned[0] ?
			       a :
			       build_intrinsic(body, "llvm.abs", a, no, NULL);
	if (is_named(body, "clz") || is_named(body, "ctz"))
		return build_intrinsic(body, is_named(body, "clz") ? "llvm.ctlz" : "llvm.cttz", a,
				       no, NULL);
	if (!b)
		return NULL;
	if (is_named(body, "abs_diff"))
		return LLVMBuildSub(to, by_intrinsic(body, "max", a, b, NULL),
				    by_intrinsic(body, "min", a, b, NULL), "");
	if (is_named(body, "hadd") || is_named(body, "rhadd"))
		return halving_add(body, a, b, is_named(body, "rhadd"));
	if (is_named(body, "rotate"))
		return build_intrinsic(body, "llvm.fshl", a, a, b);
	if (is_named(body, "mul24"))
		return multiply_24(body, a, b, LLVMConstNull(type));
	if (is_named(body, "upsample"))
		return LLVMBuildOr(to,
				   LLVMBuildShl(to, LLVMBuildZExt(to, a, type, ""),
						build_constant(type, bits_of(LLVMTypeOf(a))), ""),
				   LLVMBuildZExt(to, b, type, ""), "");
	if (!c)
		return NULL;
	if (is_named(body, "arm_dot_acc") && bits_of(LLVMTypeOf(a)) == 16)
		return dot_of_shorts(body, a, b, c);
	if (is_named(body, "mad24"))
		return multiply_24(body, a, b, c);
	if (is_named(body, "mad_hi"))
		return LLVMBuildAdd(to, build_call(body, "mul_hi", type, body->args, 2), c, "");
	if (is_named(body, "mad_sat"))
		return build_call(body, "mad_sat", type, body->args, 3);
	return NULL;
}

static LLVMValueRef smoothstep(struct body *body, LLVMValueRef low, LLVMValueRef high,
			       LLVMValueRef x)
{
	LLVMTypeRef type = body->result;
	LLVMBuilderRef to = body->to;
	LLVMValueRef t = LLVMBuildFDiv(to, LLVMBuildFSub(to, x, low, ""),
				       LLVMBuildFSub(to, high, low, ""), "");

	t = clamp(body, t, build_constant(type, 0), build_constant(type, 1));
	return LLVMBuildFMul(to, LLVMBuildFMul(to, t, t, ""),
			     by_intrinsic(body, "mad", t, build_constant(type, -2),
					  build_constant(type, 3)),
			     "");
}

static LLVMValueRef build_common(struct body *body, LLVMValueRef a, LLVMValueRef b, LLVMValueRef c)
{
	LLVMValueRef zero = build_constant(body->result, 0), one = build_constant(body->result, 1);
	LLVMBuilderRef to = body->to;

	if (is_named(body, "degrees") || is_named(body, "radians"))
		return LLVMBuildFMul(to, a,
				     build_constant(body->result, is_named(body, "degrees") ?
									  180 / M_PI :
									  M_PI / 180),
				     "");
	if (is_named(body, "sign"))
		return LLVMBuildSelect(to, LLVMBuildFCmp(to, LLVMRealONE, a, zero, ""),
				       by_intrinsic(body, "copysign", one, a, NULL), zero, "");
	if (is_named(body, "nan"))
		return build_constant(body->result, NAN);
	if (b && is_named(body, "step"))
		return LLVMBuildSelect(to, LLVMBuildFCmp(to, LLVMRealOLT, b, a, ""), zero, one, "");
	if (c && is_named(body, "mix"))
		return by_intrinsic(body, "mad", LLVMBuildFSub(to, b, a, ""), c, a);
	return c && is_named(body, "smoothstep") ? smoothstep(body, a, b, c) : NULL;
}

static void store_integer(struct body *body, LLVMValueRef real)
{
	LLVMTypeRef type = shaped_like(LLVMInt32Type(), body->result);

	LLVMBuildStore(body->to, build_call(body, "soctap_to_signed", type, &real, 1),
		       body->args[body->arg_count - 1]);
}

/* Builds the functions that store a second result through their last argument. */
static LLVMValueRef build_pair(struct body *body)
{
	static const char *const pairs[][3] = {
		{ "sincos", "sin", "soctap_cos" },
		{ "frexp", "soctap_mantissa", "soctap_exponent" },
		{ "lgamma_r", "lgamma", "soctap_gamma_sign" },
		{ "fract", NULL, "floor" },
		{ "modf", NULL, "trunc" },
	};
	LLVMValueRef x = body->args[0], second;

	if (is_named(body, "remquo") && body->arg_count == 3) {
		store_integer(body,
			      build_call(body, "soctap_quotient", body->result, body->args, 2));
		return build_call(body, "remainder", body->result, body->args, 2);
	}
	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++) {
		if (!is_named(body, pairs[i][0]) || body->arg_count != 2)
			continue;
		second = by_intrinsic(body, pairs[i][2], x, NULL, NULL) ?:
				 build_call(body, pairs[i][2], body->result, &x, 1);
		if (text_in_list("frexp,lgamma_r", pairs[i][0]))
			store_integer(body, second);
		else
			LLVMBuildStore(body->to, second, body->args[1]);
		return pairs[i][1] ? build_call(body, pairs[i][1], body->result, &x, 1) :
				     LLVMBuildFSub(body->to, x, second, "");
	}
	return NULL;
}

static LLVMValueRef dot(struct body *body, LLVMValueRef a, LLVMValueRef b)
{
	LLVMValueRef sum = LLVMBuildFMul(body->to, build_element(body, a, 0),
					 build_element(body, b, 0), "");

	for (unsigned int i = 1; i < width_of(LLVMTypeOf(a)); i++)
		sum = by_intrinsic(body, "mad", build_element(body, a, i),
				   build_element(body, b, i), sum);
	return sum;
}

static LLVMValueRef cross(struct body *body, LLVMValueRef a, LLVMValueRef b)
{
	LLVMValueRef result = LLVMConstNull(body->result);

	for (unsigned int i = 0; i < 3; i++) {
		unsigned int j = (i + 1) % 3, k = (i + 2) % 3;
		LLVMValueRef plus = LLVMBuildFMul(body->to, build_element(body, a, j),
						  build_element(body, b, k), "");
		LLVMValueRef minus = LLVMBuildFMul(body->to, build_element(body, a, k),
						   build_element(body, b, j), "");

		result = LLVMBuildInsertElement(body->to, result,
						LLVMBuildFSub(body->to, plus, minus, ""), int32(i),
						"");
	}
	return result;
}

static LLVMValueRef build_geometric(struct body *body, LLVMValueRef a, LLVMValueRef b)
{
	bool fast = text_starts_with(body->signature.name, "fast_");
	const char *name = body->signature.name + (fast ? strlen("fast_") : 0);
	LLVMValueRef square;

	if (b && is_named(body, "dot"))
		return dot(body, a, b);
	if (b && is_named(body, "cross"))
		return cross(body, a, b);
	if (!text_in_list("length,distance,normalize", name))
		return NULL;
	if (b)
		a = LLVMBuildFSub(body->to, a, b, "");
	square = dot(body, a, a);
	/* The exact forms scale their argument against overflow, which costs more. */
	if (strcmp(name, "normalize") != 0)
		return build_call(body, fast ? "sqrt" : "soctap_scaled_sqrt", body->result, &square,
				  1);
	square = build_call(body, fast ? "rsqrt" : "soctap_scaled_rsqrt", LLVMTypeOf(square),
			    &square, 1);
	return LLVMBuildFMul(body->to, a, build_splat(body, square, body->result), "");
}

static LLVMValueRef build_test(struct body *body, LLVMValueRef a, LLVMValueRef b)
{
	LLVMTypeRef type = LLVMTypeOf(a);
	double least = least_normal(real_type(bits_of(type)));
	LLVMValueRef size, finite;

	for (size_t i = 0; i < ARRAY_SIZE(relations); i++) {
		if (is_named(body, relations[i].name))
			return LLVMBuildFCmp(body->to, relations[i].predicate, a, b ?: a, "");
	}
	if (is_named(body, "signbit"))
		return is_negative(body, a);
	if (!text_in_list("isinf,isfinite,isnormal", body->signature.name))
		return NULL;
	size = by_intrinsic(body, "fabs", a, NULL, NULL);
	finite = LLVMBuildFCmp(body->to, is_named(body, "isinf") ? LLVMRealOEQ : LLVMRealONE, size,
			       build_constant(type, INFINITY), "");
	if (!is_named(body, "isnormal"))
		return finite;
	return LLVMBuildAnd(body->to, finite,
			    LLVMBuildFCmp(body->to, LLVMRealOGE, size, build_constant(type, least),
					  ""),
			    "");
}

static LLVMValueRef build_choice(struct body *body, LLVMValueRef a, LLVMValueRef b, LLVMValueRef c)
{
	LLVMTypeRef bits = integer_like(body->result);
	LLVMBuilderRef to = body->to;
	LLVMValueRef result;

	if (is_named(body, "any") || is_named(body, "all")) {
		result = build_element(body, a, 0);
		for (unsigned int i = 1; i < width_of(LLVMTypeOf(a)); i++)
			result = LLVMBuildBinOp(to, is_named(body, "any") ? LLVMOr : LLVMAnd,
						result, build_element(body, a, i), "");
		return LLVMBuildZExt(to, is_negative(body, result), body->result, "");
	}
	if (c && is_named(body, "select"))
		return LLVMBuildSelect(to,
				       is_vector(bits) ? is_negative(body, c) :
							 LLVMBuildIsNotNull(to, c, ""),
				       b, a, "");
	if (!c || !is_named(body, "bitselect"))
		return NULL;
	a = LLVMBuildBitCast(to, a, bits, "");
	result = LLVMBuildXor(to, a, LLVMBuildBitCast(to, b, bits, ""), "");
	result = LLVMBuildAnd(to, result, LLVMBuildBitCast(to, c, bits, ""), "");
	return LLVMBuildBitCast(to, LLVMBuildXor(to, a, result, ""), body->result, "");
}

static LLVMValueRef build_by_type(struct body *body, LLVMValueRef a, LLVMValueRef b, LLVMValueRef c)
{
	LLVMValueRef test;

	if (is_real(body->result))
		return build_geometric(body, a, b) ?: build_common(body, a, b, c);
	if (!is_real(LLVMTypeOf(a)))
		return build_integer(body, a, b, c);
	test = build_test(body, a, b);
	/* True is 1 for a scalar, and -1 in a vector. */
	return test ? LLVMBuildIntCast2(body->to, test, body->result, is_vector(body->result), "") :
		      NULL;
}

LLVMValueRef build_arithmetic(struct body *body)
{
	LLVMValueRef args[3] = { 0 }, pair;

	if (text_starts_with(body->signature.name, "bitfield_") && body->arg_count >= 3)
		return build_bitfield(body);
	if (!body->arg_count || body->arg_count > 3 ||
	    LLVMGetTypeKind(body->result) == LLVMVoidTypeKind || is_pointer(body->result))
		return NULL;
	pair = build_pair(body);
	if (pair)
		return pair;
	for (unsigned int i = 0; i < body->arg_count; i++)
		args[i] = build_splat(body, body->args[i], body->result);
	if (args[2] && is_named(body, "clamp"))
		return clamp(body, args[0], args[1], args[2]);
	return by_intrinsic(body, body->signature.name, args[0], args[1], args[2]) ?:
		       build_choice(body, args[0], args[1], args[2])		   ?:
		       build_by_type(body, args[0], args[1], args[2]);
}

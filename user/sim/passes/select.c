// SPDX-License-Identifier: GPL-2.0
/*
 * Instruction selection, for a GPU with 32-bit registers and fused multiply-adds. Each value gets a
 * class of cost, which the profile turns into instructions. A value that a real compiler would make
 * part of its user's instruction, such as the product in a multiply-add, is marked as folded and
 * costs nothing. The pass ends by listing the registers that each instruction reads.
 */
#include <stdlib.h>

#include "base/alloc.h"
#include "sim/functions.h"
#include "sim/passes/passes.h"
#include "sim/random.h"

#define MAX_SOURCES 20
/* Instructions in a product by a reciprocal, which is scaled so that it cannot overflow. */
#define SCALED_PRODUCT 3

struct selector {
	struct kernel *kernel;
	const struct profile *gpu;
	bool *in_dot; /* by value: a product of bytes that is summed with others of its words */
	uint32_t *divides_in; /* by value: the last block that was seen to divide by it */
};

static struct value *arg(const struct selector *ctx, const struct value *value, int which)
{
	return &ctx->kernel->values[value->args[which]];
}

static void charge(struct value *value, enum operation cost, unsigned int repeat)
{
	value->cost = cost;
	value->repeat = repeat;
}

static bool is_number(const struct value *value, int64_t number)
{
	return value->op == OP_CONST && value->imm == number;
}

static bool is_scaling(const struct selector *ctx, const struct value *value)
{
	return (value->op == OP_SHL || value->op == OP_MUL) && arg(ctx, value, 1)->op == OP_CONST;
}

/* Whether a 64-bit value is only a 32-bit one extended. */
static bool is_extended(const struct selector *ctx, const struct value *value)
{
	if (value->bits <= 32 || is_fixed(value))
		return true;
	if (value->op == OP_COPY || value->op == OP_SEXT)
		return is_extended(ctx, arg(ctx, value, 0));
	if (value->op == OP_AND)
		return is_number(arg(ctx, value, 1), UINT32_MAX);
	return value->op == OP_ASHR && arg(ctx, value, 0)->op == OP_SHL &&
	       is_number(arg(ctx, arg(ctx, value, 0), 1), 32);
}

/* Addresses of local and private memory have 32 bits. */
static unsigned int words(const struct selector *ctx, const struct value *value)
{
	enum space space = ctx->kernel->regions[value->root].space;

	return value->bits > 32 && space != SPACE_LOCAL && space != SPACE_PRIVATE ? 2 : 1;
}

/* Folds @inner into @value's instruction, if nothing else uses it. */
static bool absorb(const struct value *value, struct value *inner)
{
	if (inner->uses != 1 || inner->block != value->block || inner->folded)
		return false;
	inner->folded = true;
	return true;
}

/* Folds one of @value's first two arguments whose opcode is from @first to @last, if it can. */
static bool absorb_any(const struct selector *ctx, const struct value *value, enum opcode first,
		       enum opcode last)
{
	for (int i = 0; i < 2; i++) {
		struct value *inner = arg(ctx, value, i);

		if (inner->op >= first && inner->op <= last && absorb(value, inner))
			return true;
	}
	return false;
}

/* If both factors are the same byte of loaded words, this returns which byte; else -1. */
static int byte_of_product(const struct selector *ctx, const struct value *product)
{
	int64_t bytes[2];

	if (product->op != OP_MUL)
		return -1;
	for (int i = 0; i < 2; i++) {
		const struct value *factor = arg(ctx, product, i), *part = arg(ctx, factor, 0);

		if ((factor->op != OP_SEXT && factor->op != OP_COPY) || part->op != OP_PART ||
		    part->bits != 8 || arg(ctx, part, 0)->elements < 4)
			return -1;
		bytes[i] = part->imm % 4;
	}
	return bytes[0] == bytes[1] ? (int)bytes[0] : -1;
}

/* Returns a number that is the same for all products of the bytes of two loaded words. */
static uint64_t word_of(const struct selector *ctx, const struct value *product)
{
	uint64_t key = 0;

	for (int i = 0; i < 2; i++) {
		const struct value *part = arg(ctx, arg(ctx, product, i), 0);

		key += hash64((uint64_t)part->args[0] * MAX_ELEMENTS + part->imm / 4);
	}
	return key;
}

/* Notes @a and @b if they multiply different bytes of the same two words. */
static void note_dot(const struct selector *ctx, const struct value *a, const struct value *b)
{
	const struct value *values = ctx->kernel->values;

	if (byte_of_product(ctx, a) < 0 || byte_of_product(ctx, b) < 0)
		return;
	if (word_of(ctx, a) != word_of(ctx, b))
		return;
	ctx->in_dot[a - values] = true;
	ctx->in_dot[b - values] = true;
}

/* A compiler finds a dot product only where its terms are added one after another. */
static void find_dots(const struct selector *ctx)
{
	for_each_value(sum, ctx->kernel) {
		for (int i = 0; sum->block && sum->op == OP_ADD && i < 2; i++) {
			const struct value *rest = arg(ctx, sum, !i);

			note_dot(ctx, arg(ctx, sum, i), rest);
			for (int j = 0; rest->op == OP_ADD && j < 2; j++)
				note_dot(ctx, arg(ctx, sum, i), arg(ctx, rest, j));
		}
	}
}

/* Four products of bytes, with their sums, are one dot-product instruction. */
static bool join_dot(const struct selector *ctx, struct value *value, struct value *product)
{
	int byte = ctx->in_dot[product - ctx->kernel->values] ? byte_of_product(ctx, product) : -1;

	if (byte < 0 || (value != product && !absorb(value, product)))
		return false;
	arg(ctx, product, 0)->folded = true;
	arg(ctx, product, 1)->folded = true;
	value->packed = byte;
	charge(value, COST_DOT8, 1);
	return true;
}

/* Whether this is the greater of two numbers less the smaller, as abs_diff is built. */
static bool is_absolute_difference(const struct selector *ctx, const struct value *value)
{
	const enum opcode high = arg(ctx, value, 0)->op, low = arg(ctx, value, 1)->op;

	return value->op == OP_SUB && value->bits <= 32 &&
	       ((high == OP_UMAX && low == OP_UMIN) || (high == OP_SMAX && low == OP_SMIN));
}

static void select_sum(const struct selector *ctx, struct value *value)
{
	charge(value, COST_ADD, words(ctx, value));
	if (absorb_any(ctx, value, OP_DOT8, OP_DOT8))
		return charge(value, COST_DOT8, 1);
	if (!ctx->gpu->fuses_integers || join_dot(ctx, value, arg(ctx, value, 0)) ||
	    join_dot(ctx, value, arg(ctx, value, 1)))
		return;
	if (is_absolute_difference(ctx, value)) {
		absorb(value, arg(ctx, value, 0));
		absorb(value, arg(ctx, value, 1));
		charge(value, COST_COMPARE, 1);
	} else if (value->bits <= 32 && absorb_any(ctx, value, OP_MUL, OP_MUL)) {
		charge(value, COST_MUL, 1);
	} else if (!absorb_any(ctx, value, OP_SHL, OP_SHL)) {
		absorb_any(ctx, value, OP_ADD, OP_SUB);
	}
}

static void select_index(const struct selector *ctx, struct value *value)
{
	struct value *index = arg(ctx, value, 1);

	if (value->derived_from)
		return charge(value, words(ctx, value) == 1 ? COST_ADD : COST_ADDRESS, 1);
	if (is_scaling(ctx, index) && (index->folded || absorb(value, index)))
		index = arg(ctx, index, 0);
	if (words(ctx, value) == 1)
		charge(value, COST_ADD, 1);
	else if (is_extended(ctx, index))
		charge(value, COST_ADDRESS, 1);
	else
		charge(value, COST_ADD, 2);
}

/* Whether the divisor's reciprocal is worked out before the loop, or for another division. */
static bool reuses_reciprocal(const struct selector *ctx, const struct value *division)
{
	const uint32_t loop = ctx->kernel->blocks[division->block].loop;
	const bool is_repeated = ctx->divides_in[division->args[1]] == division->block;

	ctx->divides_in[division->args[1]] = division->block;
	if (is_repeated || !loop)
		return is_repeated;
	/* A floating division is not moved out from under a condition. */
	return !loop_holds(&ctx->kernel->loops[loop], arg(ctx, division, 1)->block) &&
	       (!division->real || division->block == ctx->kernel->loops[loop].first);
}

static void select_division(const struct selector *ctx, struct value *value)
{
	const struct value *divisor = arg(ctx, value, 1);

	if (divisor->op == OP_CONST && powerof2((uint64_t)divisor->imm))
		charge(value, COST_SHIFT, 3 * words(ctx, value));
	else if (divisor->op == OP_CONST)
		charge(value, COST_DIVIDE_CONSTANT, value->bits > 32 ? 3 : 1);
	else if (value->bits > 32)
		charge(value, COST_DIVIDE64, 1);
	else if (reuses_reciprocal(ctx, value))
		charge(value, COST_DIVIDE_UNIFORM, 1);
	else
		charge(value, COST_DIVIDE, 1);
}

static void select_logic(const struct selector *ctx, struct value *value)
{
	charge(value, COST_LOGIC, value->bits > 32 && !is_fixed(arg(ctx, value, 1)) ? 2 : 1);
	if (value->bits == 1) {
		/* A predicate can be negated where it is used, and joined in its comparison. */
		charge(value, COST_COMPARE, 1);
		if (value->op == OP_XOR && is_fixed(arg(ctx, value, 1)))
			value->folded = true;
		else
			absorb_any(ctx, value, OP_ICMP, OP_FCMP);
	} else if (value->bits > 32 && is_extended(ctx, value)) {
		value->folded = true;
	} else if (ctx->gpu->fuses_integers) {
		absorb_any(ctx, value, OP_AND, OP_XOR);
	}
}

/* Whether the comparison only asks if a register is 0, and only for its block's branch. */
static bool is_branch_on_zero(const struct selector *ctx, const struct value *test)
{
	const struct kernel *kernel = ctx->kernel;

	return test == &kernel->values[kernel->blocks[test->block].condition] && test->uses == 1 &&
	       (test->variant == EQUAL || test->variant == (LESS | GREATER)) &&
	       arg(ctx, test, 0)->bits <= 32 && is_number(arg(ctx, test, 1), 0);
}

static void select_integer(const struct selector *ctx, struct value *value)
{
	unsigned int size = words(ctx, value);

	switch (value->op) {
	case OP_ADD:
	case OP_SUB:
		return select_sum(ctx, value);
	case OP_INDEX:
		return select_index(ctx, value);
	case OP_MUL:
		if (join_dot(ctx, value, value))
			return;
		if (size == 2 &&
		    !(is_extended(ctx, arg(ctx, value, 0)) && is_extended(ctx, arg(ctx, value, 1))))
			return charge(value, COST_MUL64, 1);
		return charge(value, size == 2 ? COST_MUL_HI : COST_MUL, 1);
	case OP_UDIV ... OP_SREM:
		return select_division(ctx, value);
	case OP_SHL ... OP_ASHR:
		if (size == 2 && is_extended(ctx, value) && is_number(arg(ctx, value, 1), 32))
			value->folded = true;
		if (size == 2 && value->op == OP_SHL && is_number(arg(ctx, value, 1), 32))
			value->folded = true;
		return charge(value, COST_SHIFT, size);
	case OP_AND ... OP_XOR:
		return select_logic(ctx, value);
	case OP_UMULHI:
	case OP_SMULHI:
		return charge(value, COST_MUL_HI, size * size);
	case OP_UMAD_SAT:
	case OP_SMAD_SAT:
		return charge(value, COST_MUL_HI, 4 * size);
	case OP_UADD_SAT ... OP_SSUB_SAT:
		return charge(value, COST_ADD, 2 * size);
	case OP_FSHL:
	case OP_FSHR:
	case OP_BSWAP:
		return charge(value, COST_SHIFT, size);
	case OP_CTPOP ... OP_CTTZ:
	case OP_BITREVERSE:
		return charge(value, COST_BIT_COUNT, size);
	case OP_DOT8:
		return charge(value, COST_DOT8, 1);
	case OP_ABS:
		if (ctx->gpu->fuses_integers && arg(ctx, value, 0)->op == OP_SUB)
			absorb(value, arg(ctx, value, 0));
		return charge(value, COST_COMPARE, size);
	case OP_ICMP:
		value->folded = ctx->gpu->branches_on_zero && is_branch_on_zero(ctx, value);
		size = is_extended(ctx, arg(ctx, value, 0)) ? 1 : words(ctx, arg(ctx, value, 0));
		return charge(value, COST_COMPARE, size);
	default:
		return charge(value, COST_COMPARE, size);
	}
}

static enum operation in_double(enum operation cost)
{
	switch (cost) {
	case COST_FDIV:
	case COST_NATIVE:
		return COST_FDIV64;
	case COST_EXP:
		return COST_EXP64;
	case COST_SIN:
	case COST_TANH:
		return COST_SIN64;
	case COST_LOG:
	case COST_ATAN:
		return COST_LOG64;
	case COST_POW:
		return COST_POW64;
	case COST_TO_REAL ... COST_RESIZE_HALF:
		return COST_CONVERT64;
	case COST_FMA:
	case COST_COMPARE:
		return COST_FMA64;
	default:
		return cost;
	}
}

/*
 * Whether a conversion takes @value as a whole register. Any other needs the general converter, as
 * a conversion to an integer does. A driver leaves in 32 bits the unsigned values, sums and shifts
 * that LLVM narrows.
 */
static bool is_plain_word(const struct value *value, bool is_signed)
{
	if (value->bits >= 32)
		return value->bits == 32;
	return !is_signed || (value->op >= OP_ADD && value->op <= OP_ASHR);
}

static void select_real(const struct selector *ctx, struct value *value)
{
	bool wide = (value->real && value->bits == 64) ||
		    (arg(ctx, value, 0)->real && arg(ctx, value, 0)->bits == 64);
	struct value *first = arg(ctx, value, 0);

	charge(value, COST_FMA, 1);
	if (value->op == OP_FADD || value->op == OP_FSUB) {
		absorb_any(ctx, value, OP_FMUL, OP_FMUL);
	} else if (value->op == OP_FCMP || value->op == OP_CLASSIFY) {
		value->cost = COST_COMPARE;
	} else if (value->op == OP_FDIV) {
		if (wide || (arg(ctx, value, 1)->op != OP_CONST && !reuses_reciprocal(ctx, value)))
			value->cost = COST_FDIV;
		else if (arg(ctx, value, 1)->op != OP_CONST && !value->may_approximate)
			value->repeat = SCALED_PRODUCT;
	} else if (value->op == OP_FRESIZE) {
		value->cost = COST_RESIZE_HALF;
	} else if (value->op == OP_FTOS || value->op == OP_FTOU) {
		value->cost = COST_TO_INTEGER;
		if (first->op == OP_MATH && functions[first->variant].cost == COST_TO_INTEGER)
			absorb(value, first);
	} else if (value->op == OP_STOF || value->op == OP_UTOF) {
		value->cost = is_plain_word(first, value->op == OP_STOF) ? COST_TO_REAL :
									   COST_TO_INTEGER;
	} else if (value->op == OP_MATH) {
		charge(value, functions[value->variant].cost, functions[value->variant].repeat);
	}
	if (wide)
		value->cost = in_double(value->cost);
	else if (value->cost == COST_FMA && value->bits == 16)
		value->cost = COST_FMA16;
	else if (value->cost >= COST_FDIV && (value->may_approximate || value->bits == 16))
		charge(value, COST_NATIVE, value->cost >= COST_TANH ? 2 : 1);
	/* Only the simplest instructions work on two halves at once. */
	if (value->cost >= COST_FDIV)
		value->packed = false;
}

/* Whether the pieces already lie in one register in this order. */
static bool is_in_place(const struct selector *ctx, const struct value *pack)
{
	for (uint32_t i = 0; i < pack->arg_count; i++) {
		const struct value *piece = arg(ctx, pack, (int)i);

		if (piece->bits < 32 && !is_fixed(piece) && piece->op != OP_PART &&
		    piece->op != OP_FIELD && i && !piece->packed)
			return false;
	}
	return true;
}

static void select_move(const struct selector *ctx, struct value *value)
{
	const struct value *from = arg(ctx, value, 0);

	value->folded = true;
	if (value->op == OP_PACK && !is_in_place(ctx, value)) {
		value->folded = false;
		charge(value, COST_LOGIC, value->arg_count - 1);
	} else if (value->op != OP_PACK && from->bits < value->bits && !value->real) {
		/* Extension is free in a load, and on a GPU that can address part of a register. */
		bool from_vector = from->op == OP_PART && arg(ctx, from, 0)->elements > 1;

		if (from->bits == 1 ||
		    ((from_vector || from->op == OP_FIELD) && !ctx->gpu->packs_narrow_types)) {
			value->folded = false;
			charge(value, COST_COMPARE, 1);
		}
	}
}

static void select_value(const struct selector *ctx, struct value *value)
{
	if (value->op == OP_ID) {
		value->folded = is_fixed_id(value);
		charge(value, value->variant == ID_GLOBAL ? COST_GLOBAL_ID : COST_ADD, 1);
	} else if (value->op == OP_FNEG || value->op == OP_FABS || value->op == OP_PART) {
		value->folded = true;
	} else if (value->op >= OP_COPY && value->op <= OP_FIELD) {
		select_move(ctx, value);
	} else if ((value->op >= OP_FADD && value->op <= OP_MATH) || value->op == OP_FCMP ||
		   value->op == OP_CLASSIFY) {
		select_real(ctx, value);
	} else if (value->op == OP_SHUFFLE || value->op == OP_COLLECT) {
		charge(value, COST_SHUFFLE,
		       value->op == OP_COLLECT ? 2 * __builtin_ctz(ctx->gpu->warp_width) + 1 : 1);
	} else if (value->op != OP_MERGE && !is_access_or_barrier(value)) {
		select_integer(ctx, value);
	}
	if (value->packed || value->folded)
		charge(value, COST_FREE, 0);
}

static void add_source(const struct kernel *kernel, struct id_list *sources, uint32_t id)
{
	const struct value *value = &kernel->values[id];

	if (value->folded) {
		for_each_id(inner, value->sources)
			add_source(kernel, sources, inner);
		return;
	}
	for_each_id(known, *sources) {
		if (known == id)
			return;
	}
	if (!is_fixed(value) && sources->count < MAX_SOURCES)
		id_list_add(sources, id);
}

static void list_sources(const struct kernel *kernel, struct value *value)
{
	add_source(kernel, &value->sources, value->derived_from);
	for (uint32_t i = 0; !value->derived_from && i < value->arg_count; i++)
		add_source(kernel, &value->sources, value->args[i]);
	add_source(kernel, &value->sources, value->guard);
}

static void want(const struct kernel *kernel, bool *wanted, struct id_list *pending, uint32_t id)
{
	if (!wanted[id] && kernel->values[id].block)
		id_list_add(pending, id);
	wanted[id] = true;
}

/*
 * Removes the cost of values that no instruction reads any longer, such as the index of an address
 * that is now derived from another. The trace still evaluates them.
 */
static void drop_unwanted(struct kernel *kernel)
{
	bool *wanted = xcalloc(kernel->value_count, sizeof(*wanted));
	struct id_list pending = { 0 };

	for (uint32_t i = 1; i < kernel->block_count; i++) {
		want(kernel, wanted, &pending, kernel->blocks[i].condition);
		for_each_id(id, kernel->blocks[i].values)
			want(kernel, wanted, &pending,
			     is_access_or_barrier(&kernel->values[id]) ? id : 0);
	}
	while (pending.count) {
		const struct value *value = &kernel->values[pending.ids[--pending.count]];
		struct id_list args = { value->arg_count, value->args };

		for_each_id(id, value->op == OP_PHI ? args : value->sources)
			want(kernel, wanted, &pending, id);
	}
	for (uint32_t id = 1; id < kernel->value_count; id++) {
		struct value *value = &kernel->values[id];

		if (!wanted[id] && value->block) {
			value->folded = true;
			value->sources.count = 0;
			charge(value, COST_FREE, 0);
		}
	}
	free(wanted);
	free(pending.ids);
}

void select_instructions(struct kernel *kernel, const struct profile *gpu)
{
	const struct selector ctx = { kernel, gpu, xcalloc(kernel->value_count, sizeof(bool)),
				      xcalloc(kernel->value_count, sizeof(uint32_t)) };

	if (gpu->fuses_integers)
		find_dots(&ctx);
	/* It goes backwards, so that a value's user has had the chance to fold it first. */
	for (uint32_t i = kernel->block_count; --i;) {
		const struct id_list *values = &kernel->blocks[i].values;

		for (uint32_t n = values->count; n--;) {
			if (!kernel->values[values->ids[n]].folded)
				select_value(&ctx, &kernel->values[values->ids[n]]);
		}
	}
	for (uint32_t i = 1; i < kernel->block_count; i++) {
		for_each_id(id, kernel->blocks[i].values)
			list_sources(kernel, &kernel->values[id]);
	}
	drop_unwanted(kernel);
	free(ctx.in_dot);
	free(ctx.divides_in);
}

// SPDX-License-Identifier: GPL-2.0
/* Sub-group functions. A sub-group is a warp. */
#include <string.h>

#include "base/text.h"
#include "sim/front/lower.h"

static uint32_t emit_lane(struct lowering *at)
{
	return emit(at, (struct value){ .op = OP_ID, .bits = 32, .variant = ID_LANE, ARGS(0) });
}

static uint32_t emit_collect(struct lowering *at, enum opcode how, enum collect_span span,
			     uint32_t x)
{
	const struct value *like = value_at(at, x);

	return emit(at, (struct value){ .op = OP_COLLECT,
					.bits = like->bits,
					.real = like->real,
					.variant = how,
					.imm = span,
					ARGS(x) });
}

static bool lower_shuffle(struct lowering *at, const struct call *call, const char *name)
{
	uint32_t lane = argument(at, call, 1);

	if (!strcmp(name, "shuffle_xor"))
		lane = emit_binary(at, OP_XOR, emit_lane(at), lane);
	else if (!strcmp(name, "shuffle_up"))
		lane = emit_binary(at, OP_SUB, emit_lane(at), lane);
	else if (!strcmp(name, "shuffle_down"))
		lane = emit_binary(at, OP_ADD, emit_lane(at), lane);
	else if (!strcmp(name, "broadcast_first"))
		lane = emit_collect(at, OP_UMIN, COLLECT_ALL, emit_lane(at));
	else if (!text_in_list("shuffle,broadcast", name))
		return false;
	for (unsigned int i = 0; i < width_of(call->type); i++) {
		at->packed = shares_instruction(at, call->type, i);
		call->out[i] = emit_binary(at, OP_SHUFFLE, operand(at, call->instruction, 0, i),
					   lane);
	}
	return true;
}

static bool lower_vote(struct lowering *at, const struct call *call, const char *name)
{
	uint32_t x = argument(at, call, 0), vote;

	if (!strcmp(name, "elect")) {
		x = emit_lane(at);
		vote = emit_compare(at, EQUAL, x, emit_collect(at, OP_UMIN, COLLECT_ALL, x));
	} else if (!strcmp(name, "all_equal")) {
		vote = emit_compare(at, EQUAL, emit_collect(at, OP_AND, COLLECT_ALL, x),
				    emit_collect(at, OP_OR, COLLECT_ALL, x));
	} else if (text_in_list("any,all", name)) {
		vote = emit_collect(at, strcmp(name, "any") != 0 ? OP_AND : OP_OR, COLLECT_ALL,
				    emit_compare(at, GREATER, x, 0));
	} else {
		return false;
	}
	*call->out = emit_cast(at, OP_COPY, 32, vote);
	return true;
}

static bool lower_collect(struct lowering *at, const struct call *call, const char *name)
{
	static const struct {
		const char *name;
		enum opcode real, with_sign, without_sign;
	} ways[] = {
		{ "_add", OP_FADD, OP_ADD, OP_ADD },   { "_mul", OP_FMUL, OP_MUL, OP_MUL },
		{ "_min", OP_SMIN, OP_SMIN, OP_UMIN }, { "_max", OP_SMAX, OP_SMAX, OP_UMAX },
		{ "_and", OP_AND, OP_AND, OP_AND },    { "_or", OP_OR, OP_OR, OP_OR },
		{ "_xor", OP_XOR, OP_XOR, OP_XOR },
	};
	enum collect_span span = text_starts_with(name, "scan_inclusive") ? COLLECT_INCLUSIVE :
				 text_starts_with(name, "scan_exclusive") ? COLLECT_EXCLUSIVE :
									    COLLECT_ALL;

	if (span == COLLECT_ALL && !text_starts_with(name, "reduce_"))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(ways); i++) {
		enum opcode how = is_real(call->type)		 ? ways[i].real :
				  call->signature.is_unsigned[0] ? ways[i].without_sign :
								   ways[i].with_sign;

		if (!strcmp(strrchr(name, '_'), ways[i].name)) {
			*call->out = emit_collect(at, how, span, argument(at, call, 0));
			return true;
		}
	}
	return false;
}

bool lower_sub_group(struct lowering *at, const struct call *call)
{
	const char *name = call->name + strlen("sub_group_");

	if (!text_starts_with(call->name, "sub_group_"))
		return false;
	if (text_starts_with(name, "non_uniform_"))
		name += strlen("non_uniform_");
	return lower_shuffle(at, call, name) || lower_vote(at, call, name) ||
	       lower_collect(at, call, name);
}

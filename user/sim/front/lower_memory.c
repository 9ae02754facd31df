// SPDX-License-Identifier: GPL-2.0
/* Variables, addresses, loads, stores and atomics. */
#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "sim/front/lower.h"

#define WIDEST_ACCESS 16
#define MAX_VARIABLE_BYTES (16 << 20)
#define MAX_PRIVATE_BYTES (512 << 10)

static void write_initial(struct lowering *at, LLVMValueRef constant, uint8_t *to)
{
	LLVMTypeRef type = LLVMTypeOf(constant);
	size_t bytes = howmany(bits_of(type), 8);

	if (LLVMIsNull(constant) || LLVMIsUndef(constant))
		return;
	if (is_aggregate(type) || is_vector(type)) {
		for (unsigned int i = 0; i < member_count(type); i++)
			write_initial(at, LLVMGetAggregateElement(constant, i),
				      to + member_offset(at, type, i));
		return;
	}
	for (unsigned int i = 0; i < width_of(type); i++) {
		uint32_t id = parts_of(at, constant)[i];

		memcpy(to + i * bytes, &value_at(at, id)->imm, bytes);
	}
}

void lower_variable(struct lowering *at, LLVMValueRef variable, uint32_t *out)
{
	unsigned int space = LLVMGetPointerAddressSpace(LLVMTypeOf(variable));
	/* Clang puts the function's name in front of that of a variable within it. */
	const char *name = name_of(variable), *dot = strchr(name, '.');
	struct region region = {
		.space = space == AS_LOCAL		? SPACE_LOCAL :
			 LLVMIsGlobalConstant(variable) ? SPACE_CONSTANT :
							  SPACE_GLOBAL,
		.name = xstrdup(dot ? dot + 1 : name),
		.bytes = LLVMABISizeOfType(at->layout, LLVMGlobalGetValueType(variable)),
		.read_only = LLVMIsGlobalConstant(variable),
		.unaliased = true,
	};

	if (LLVMIsDeclaration(variable)) {
		refuse(at, "the variable %s is declared but not defined", name);
	} else if (region.bytes > MAX_VARIABLE_BYTES) {
		refuse(at, "%s has %" PRIu64 " bytes; the limit is %d", region.name, region.bytes,
		       MAX_VARIABLE_BYTES);
	} else if (region.space != SPACE_LOCAL) {
		region.initial = xcalloc(region.bytes + 1, 1);
	}
	/* The address comes first, since the contents may hold it. */
	*out = emit_region(at, region);
	if (region.initial)
		write_initial(at, LLVMGetInitializer(variable), region.initial);
}

uint32_t lower_slot(struct lowering *at, LLVMValueRef slot)
{
	struct region region = { .space = SPACE_PRIVATE,
				 .name = xstrdup("a private array"),
				 .bytes = LLVMABISizeOfType(at->layout, LLVMGetAllocatedType(slot)),
				 .unaliased = true };

	if (!LLVMIsAConstantInt(LLVMGetOperand(slot, 0)))
		refuse(at, "an array of variable length is not supported");
	else
		region.bytes *= LLVMConstIntGetZExtValue(LLVMGetOperand(slot, 0));
	if (region.bytes + at->kernel->private_bytes > MAX_PRIVATE_BYTES)
		refuse(at, "private arrays take more than the limit of %d bytes",
		       MAX_PRIVATE_BYTES);
	return emit_region(at, region);
}

uint32_t lower_address(struct lowering *at, LLVMValueRef user)
{
	LLVMTypeRef type = LLVMGetGEPSourceElementType(user);
	uint32_t address = operand(at, user, 0, 0);
	uint64_t offset = 0;

	for (int i = 1; i < LLVMGetNumOperands(user); i++) {
		uint32_t index = operand(at, user, i, 0);
		const struct value *value = value_at(at, index);
		int64_t stride;

		if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
			offset += member_offset(at, type, value->imm);
			type = member_type(type, value->imm);
			continue;
		}
		type = i > 1 ? LLVMGetElementType(type) : type;
		stride = (int64_t)LLVMABISizeOfType(at->layout, type);
		if (value->op == OP_CONST)
			offset += (uint64_t)sign_extend(value->imm, value->bits) * stride;
		else
			address = emit(at, (struct value){ .op = OP_INDEX,
							   .bits = 64,
							   .imm = stride,
							   ARGS(address, index) });
	}
	return emit_offset(at, address, (int64_t)offset);
}

/* Where in memory, and how it is aligned. */
struct location {
	uint32_t address;
	int64_t offset;
	unsigned int alignment;
	enum space space;
};

static struct location locate(struct lowering *at, LLVMValueRef pointer, unsigned int alignment)
{
	unsigned int space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
	struct location location = { .address = *parts_of(at, pointer), .alignment = alignment };
	const struct value *sum = value_at(at, location.address);

	if (space)
		location.space = space == AS_LOCAL ? SPACE_LOCAL : SPACE_GLOBAL;
	for (; sum->op == OP_ADD && value_at(at, sum->args[1])->op == OP_CONST;
	     sum = value_at(at, location.address)) {
		location.offset += value_at(at, sum->args[1])->imm;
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

/* Constant data at a fixed address is an operand, as an argument is. */
static bool fold_load(struct lowering *at, struct location from, LLVMTypeRef type, uint32_t *out)
{
	const struct value *address = value_at(at, from.address);
	const struct region *region = &at->kernel->regions[address->root];
	uint64_t offset = address->imm - region_address(address->root) + from.offset;
	size_t bytes = howmany(bits_of(type), 8);

	if (region->space != SPACE_CONSTANT || offset > region->bytes ||
	    offset + bytes * width_of(type) > region->bytes || !region->initial)
		return false;
	for (unsigned int i = 0; i < width_of(type); i++) {
		struct value value = typed(OP_UNIFORM, type);

		memcpy(&value.imm, region->initial + offset + i * bytes, bytes);
		out[i] = kernel_add(at->kernel, value);
	}
	return true;
}

static void emit_access(struct lowering *at, struct value access, struct location where,
			uint32_t *ids)
{
	uint32_t args[1 + MAX_ELEMENTS] = { where.address }, id;

	access.imm = where.offset;
	access.space = where.space;
	access.args = args;
	access.arg_count = access.op == OP_STORE ? 1 + access.elements : 1;
	memcpy(args + 1, ids, (access.arg_count - 1) * sizeof(*ids));
	id = emit(at, access);
	for (unsigned int i = 0; access.op == OP_LOAD && i < access.elements; i++)
		ids[i] = emit(at, (struct value){ .op = OP_PART,
						  .bits = access.bits,
						  .real = access.real,
						  .imm = i,
						  ARGS(id) });
}

/* In as few instructions as the GPU's widest access and the alignment allow. */
static void transfer(struct lowering *at, enum opcode op, LLVMTypeRef type, struct location where,
		     uint32_t *ids)
{
	struct value access = typed(op, type);
	unsigned int bytes = howmany(access.bits, 8);

	if (is_aggregate(type)) {
		for (unsigned int i = 0; i < member_count(type); i++) {
			transfer(at, op, member_type(type, i),
				 moved(where, member_offset(at, type, i)), ids);
			ids += scalar_count(member_type(type, i));
		}
		return;
	}
	if (op == OP_LOAD && fold_load(at, where, type, ids))
		return;
	for (unsigned int i = 0; i < width_of(type); i += access.elements) {
		struct location piece = moved(where, (uint64_t)i * bytes);
		unsigned int widest = at->gpu->needs_aligned_vectors ? piece.alignment :
								       WIDEST_ACCESS;

		access.elements = MIN(MAX(MIN(widest, WIDEST_ACCESS) / bytes, 1U),
				      width_of(type) - i);
		emit_access(at, access, piece, ids + i);
	}
}

void lower_load(struct lowering *at, LLVMValueRef load, uint32_t *out)
{
	transfer(at, OP_LOAD, LLVMTypeOf(load),
		 locate(at, LLVMGetOperand(load, 0), LLVMGetAlignment(load)), out);
}

void lower_store(struct lowering *at, LLVMValueRef store)
{
	transfer(at, OP_STORE, operand_type(store, 0),
		 locate(at, LLVMGetOperand(store, 1), LLVMGetAlignment(store)),
		 (uint32_t *)parts_of(at, LLVMGetOperand(store, 0)));
}

static struct location locate_argument(struct lowering *at, LLVMValueRef call, unsigned int which)
{
	LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(call, which + 1,
								  attribute_kind("align"));

	return locate(at, LLVMGetOperand(call, which),
		      alignment ? LLVMGetEnumAttributeValue(alignment) : 1);
}

bool lower_block_move(struct lowering *at, const struct call *call)
{
	bool fills = !strcmp(call->name, "memset");
	struct location to, from;
	uint64_t bytes, unit;
	LLVMTypeRef type;
	uint32_t *ids;

	if (!text_in_list("memcpy,memmove,memset", call->name) || call->arg_count != 4)
		return false;
	bytes = value_at(at, argument(at, call, 2))->imm;
	if (value_at(at, argument(at, call, 2))->op != OP_CONST || bytes > MAX_PRIVATE_BYTES) {
		refuse(at, "%s of more than %d bytes is not supported", call->name,
		       MAX_PRIVATE_BYTES);
		return true;
	}
	to = locate_argument(at, call->instruction, 0);
	from = fills ? to : locate_argument(at, call->instruction, 1);
	unit = bytes % 4 || MIN(to.alignment, from.alignment) < 4 ? 1 : 4;
	type = LLVMVectorType(LLVMIntType(8 * unit), MAX(bytes / unit, 1U));
	ids = xcalloc(width_of(type), sizeof(*ids));
	if (fills) {
		uint32_t byte = argument(at, call, 1);
		uint32_t word = emit(at, (struct value){ .op = OP_PACK,
							 .bits = 32,
							 ARGS(byte, byte, byte, byte) });

		for (unsigned int i = 0; i < width_of(type); i++)
			ids[i] = unit == 1 ? byte : word;
	} else {
		transfer(at, OP_LOAD, type, from, ids);
	}
	transfer(at, OP_STORE, type, to, ids);
	return true;
}

/* to_global and its like. Which space a generic pointer is in may be known only at run time. */
bool lower_space_test(struct lowering *at, const struct call *call)
{
	if (!text_in_list("__to_global,__to_local,__to_private", call->name))
		return false;
	*call->out = emit(at, (struct value){
				      .op = OP_IN_SPACE,
				      .bits = 64,
				      .variant = !strcmp(call->name, "__to_global") ? SPACE_GLOBAL :
						 !strcmp(call->name, "__to_local")  ? SPACE_LOCAL :
										      SPACE_PRIVATE,
				      ARGS(argument(at, call, 0)) });
	return true;
}

static uint32_t emit_atomic(struct lowering *at, const struct call *call, enum opcode op,
			    uint32_t a, uint32_t b)
{
	struct location where = locate(at, LLVMGetOperand(call->instruction, 0), 1);
	struct value atomic = { .op = OP_ATOMIC,
				.bits = value_at(at, a)->bits,
				.real = value_at(at, a)->real,
				.variant = op,
				.elements = 1,
				.space = where.space,
				.imm = where.offset,
				ARGS(where.address, a, b) };

	return emit(at, atomic);
}

/* C11's form takes the expected value by address, and leaves the old one there. */
static uint32_t compare_exchange(struct lowering *at, const struct call *call)
{
	struct location where = locate(at, LLVMGetOperand(call->instruction, 1), 4);
	LLVMTypeRef type = operand_type(call->instruction, 2);
	uint32_t expected = 0, old;

	transfer(at, OP_LOAD, type, where, &expected);
	old = emit_atomic(at, call, OP_SELECT, expected, argument(at, call, 2));
	transfer(at, OP_STORE, type, where, &old);
	return emit_compare(at, EQUAL, old, expected);
}

/* An aligned access is atomic as it is. */
static void load_or_store(struct lowering *at, const struct call *call, bool stores)
{
	LLVMTypeRef type = stores ? operand_type(call->instruction, 1) : call->type;
	struct location where = locate(at, LLVMGetOperand(call->instruction, 0), bits_of(type) / 8);
	uint32_t stored = argument(at, call, stores);

	transfer(at, stores ? OP_STORE : OP_LOAD, type, where, stores ? &stored : call->out);
}

bool lower_atomic(struct lowering *at, const struct call *call)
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

	if (!call->arg_count || (sscanf(call->name, "atomic_fetch_%15[a-z]", verb) != 1 &&
				 sscanf(call->name, "atomic_flag_%15[a-z]", verb) != 1 &&
				 sscanf(call->name, "atomic_%15[a-z]", verb) != 1 &&
				 sscanf(call->name, "atom_%15[a-z]", verb) != 1))
		return false;
	if (!strcmp(verb, "compare") && call->arg_count >= 3) {
		*call->out = compare_exchange(at, call);
		return true;
	}
	if (text_in_list("load,store,init", verb)) {
		load_or_store(at, call, strcmp(verb, "load") != 0);
		return true;
	}
	a = argument(at, call, 1);
	if (text_in_list("inc,dec", verb))
		a = kernel_constant(at->kernel, bits_of(call->type), 1);
	else if (text_in_list("test,clear", verb))
		a = kernel_constant(at->kernel, 32, strcmp(verb, "clear") != 0);
	for (size_t i = 0; i < ARRAY_SIZE(atomics); i++) {
		enum opcode op = call->signature.is_unsigned[0] ? atomics[i].without_sign :
								  atomics[i].with_sign;

		if (!text_in_list(atomics[i].names, verb))
			continue;
		if (value_at(at, a)->real && (op == OP_ADD || op == OP_SUB))
			op = op == OP_ADD ? OP_FADD : OP_FSUB;
		*call->out = emit_atomic(at, call, op, a,
					 op == OP_SELECT ? argument(at, call, 2) : 0);
		if (!strcmp(verb, "test"))
			*call->out = emit_compare(at, GREATER, *call->out, 0);
		return true;
	}
	return false;
}

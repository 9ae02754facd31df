/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The simulator's own form of a kernel: scalar values in SSA form, in basic blocks. Values, blocks,
 * loops, regions and source locations are each named by their index in the kernel's array, and
 * index 0 means "none". A comment that names a pass marks the members which that pass fills in.
 */
#ifndef SIM_IR_H
#define SIM_IR_H

#include <stdio.h>

#include "workload/manifest.h"
#include "workload/profile.h"

/* The order matters: passes test for ranges, such as ADD to ABS, or LOAD and all after it. */
/* clang-format off */
#define OPCODES(X) \
	X(CONST) /* known to the compiler */ \
	X(UNIFORM) /* an argument or an address: fixed for the launch */ \
	X(PHI) X(ID) X(ADD) X(SUB) X(MUL) X(UDIV) X(SDIV) X(UREM) X(SREM) X(SHL) X(LSHR) \
	X(ASHR) X(AND) X(OR) X(XOR) X(UMIN) X(UMAX) X(SMIN) X(SMAX) X(ABS) X(UMULHI) X(SMULHI) \
	X(UADD_SAT) X(SADD_SAT) X(USUB_SAT) X(SSUB_SAT) X(FSHL) X(FSHR) X(CTPOP) X(CTLZ) \
	X(CTTZ) X(UMAD_SAT) X(SMAD_SAT) X(CLASSIFY) X(BSWAP) X(BITREVERSE) X(DOT8) X(ICMP) \
	X(FCMP) X(SELECT) \
	X(MERGE) /* a select that replaces a phi under predication, and is free */ \
	X(INDEX) /* base + signed index * imm */ \
	X(COPY) /* truncates, zero-extends or reinterprets */ \
	X(SEXT) \
	X(PACK) /* joins its arguments, lowest first */ \
	X(FIELD) /* the bits from imm up */ \
	X(FADD) X(FSUB) X(FMUL) X(FDIV) X(FMA) X(FNEG) X(FABS) X(FRESIZE) X(FTOS) X(FTOU) \
	X(STOF) X(UTOF) X(MATH) X(IMAGE_SIZE) X(SHUFFLE) X(COLLECT) \
	X(IN_SPACE) /* the pointer if it is into the space in variant, or else null */ \
	X(PART) /* element imm of a load or an image read */ \
	X(LOAD) X(STORE) X(ATOMIC) X(IMAGE_READ) X(IMAGE_WRITE) X(BARRIER)
/* clang-format on */

#define OPCODE_ENUM(name) OP_##name,
enum opcode {
	OPCODES(OPCODE_ENUM)
};

enum id_kind {
	ID_GLOBAL,
	ID_LOCAL,
	ID_GROUP,
	ID_LOCAL_SIZE,
	ID_LANE,
	ID_SUB_GROUP,
	/* The rest are the same for the whole launch. */
	ID_GLOBAL_SIZE,
	ID_ENQUEUED_SIZE,
	ID_GROUPS,
	ID_OFFSET,
	ID_DIMENSIONS,
};

/* A comparison is true if the bit for its outcome is set. The first four are LLVM's for floats. */
enum relation {
	EQUAL = 1,
	GREATER = 2,
	LESS = 4,
	UNORDERED = 8,
	SIGNED = 16,
};

/* A COLLECT combines lanes with the opcode in its variant; its imm says which lanes. */
enum collect_span {
	COLLECT_ALL,
	COLLECT_INCLUSIVE,
	COLLECT_EXCLUSIVE
};

/* OpenCL's address spaces. */
enum space {
	SPACE_UNKNOWN,
	SPACE_GLOBAL,
	SPACE_CONSTANT, /* declared at program scope */
	SPACE_LOCAL,
	SPACE_PRIVATE,
	SPACE_IMAGE,
};

enum image_query {
	QUERY_WIDTH,
	QUERY_HEIGHT,
	QUERY_DEPTH,
	QUERY_LAYERS,
	QUERY_ORDER,
	QUERY_TYPE
};

enum dot_flag {
	DOT_FIRST_SIGNED = 1,
	DOT_SECOND_SIGNED = 2,
	DOT_SATURATES = 4
};

/* NOLINTNEXTLINE(cert-int09-c): some members mark where a range begins or ends */
enum image_argument {
	IMAGE_ITSELF,
	IMAGE_SAMPLER,
	IMAGE_X,
	IMAGE_TEXEL = IMAGE_X + 3
};

struct id_list {
	uint32_t count, *ids;
};

/*
 * One operation, and its result if it has one.
 *
 * A memory operation has its address as the first argument, and a STORE's elements follow. An
 * ATOMIC has its opcode in @variant, where COPY means exchange and SELECT compare-and-exchange. An
 * image operation has the arguments of enum image_argument.
 */
struct value {
	uint8_t op;
	uint8_t bits; /* of the result, or of one element of an access */
	bool real;
	uint8_t variant; /* by op: a relation, an id's kind, a function, a query or an opcode */
	uint8_t elements, space; /* of an access */
	bool packed; /* shares its instruction with the element before it */
	bool is_opaque; /* a sum that the compiler does not take apart */
	bool is_volatile; /* a load that must see what other cores have written */
	bool may_approximate; /* fast-math allows a native instruction */
	uint32_t block, loc;
	uint32_t arg_count, *args;
	uint32_t *from; /* PHI: the block that each argument comes from */
	int64_t imm; /* for an access, its offset from the address */

	/* predicate: an access takes effect only in the lanes where this value is true */
	uint32_t guard;
	/* prune */
	uint32_t uses;
	uint32_t root; /* the only region that a pointer or an access can refer to, or 0 */
	bool uniform; /* the same in every lane */
	bool precomputed; /* it follows from the arguments alone, so a driver passes it like one */
	bool evaluated; /* a branch or an address depends on it, so the trace computes it */
	/* addresses: the earlier address that this one is computed from */
	uint32_t derived_from;
	/* select */
	uint8_t cost, repeat; /* it takes @repeat times the instructions of recipes[@cost] */
	bool folded; /* it is part of the instructions that use it, and has no register */
	struct id_list sources; /* the values in registers that it reads */
};

struct block {
	struct id_list phis, values;
	uint32_t condition; /* 0, or the value that leads to next[0] if true and else to next[1] */
	uint32_t next[2];
	uint32_t loc;
	/* cfg */
	struct id_list preds; /* the blocks that lead to it */
	uint32_t loop;
	/* schedule */
	uint32_t spilled; /* how many more registers it needs than the GPU allows */
};

/* A loop's blocks are numbered from @first, its header, to @last, its only latch. */
struct loop {
	uint32_t first, last, parent, loc;
	bool has_inner_loop;
	/*
	 * bounds: a counted loop goes on while "@counter @relation @bound" holds, where @counter is
	 * at a fixed distance from the phi @induction. Any other loop has a @counter of 0.
	 */
	uint32_t counter, bound, induction;
	uint8_t relation;
	uint64_t period; /* iterations after which a test such as i % 100 repeats, or 0 */
	bool other_exits;
	bool carries_state; /* leaving out an iteration changes later paths or addresses */
	struct id_list inductions;
};

/*
 * A buffer, an image, a variable or a private array. Each has a range of addresses to itself, which
 * begins at its index << REGION_SHIFT, so an address tells which region it is in. Only buffers that
 * share an allocation do not: they all lie in the range of the first, each at its own offset.
 */
struct mem_region {
	enum space space;
	char *name;
	uint64_t bytes;
	uint64_t address; /* of its first byte */
	uint32_t next_shared; /* the next region that lies in the same range, or 0 */
	uint64_t offset; /* local and private: within all of that space */
	const struct argument *argument;
	uint8_t *initial; /* a variable's or a structure's bytes; NULL for zeros */
	bool read_only, unaliased;
	/* prune */
	uint32_t decides_at; /* where a load from it decides a branch or an address, or 0 */
	/* arrays */
	bool in_registers;
	/* queues */
	bool deals_jobs; /* it has a counter from which warps take jobs until none is left */
};

#define REGION_SHIFT 42
#define MAX_REGIONS 4096
#define WIDEST_ACCESS 16 /* bytes that a lane loads or stores at once */
#define MAX_ELEMENTS 16
#define WORD_BYTES 4 /* of a register, and of a bank of local memory */

/* A line of the kernel's source. A number called `loc` is an index into kernel->locs. */
struct source_loc {
	char *file;
	unsigned int line;
};

struct kernel {
	struct value *values;
	struct block *blocks;
	struct loop *loops;
	struct mem_region *regions;
	struct source_loc *locs;
	uint32_t value_count, block_count, loop_count, region_count, loc_count;
	uint64_t local_bytes, private_bytes;
	uint64_t required_size[DIMENSIONS];
	bool prints, has_constant_pointers;
	const struct manifest *manifest;
	struct kernel_facts driver; /* as far as they hold for this simulation */
	/* arrays: @private_bytes loses those that these registers hold */
	unsigned int array_registers;
	/* schedule */
	unsigned int registers, least_registers;
	bool registers_given; /* by the user or the driver, and so no estimate */
};

#define for_each_id(id, list)                                                                     \
	for (uint32_t id##_at = 0, id; id##_at < (list).count && ((id) = (list).ids[id##_at], 1); \
	     id##_at++)

#define for_each_value(each, kernel)                       \
	for (struct value * (each) = (kernel)->values + 1; \
	     (each) < (kernel)->values + (kernel)->value_count; (each)++)
#define for_each_argument(id, value) \
	for_each_id(id, ((struct id_list){ (value)->arg_count, (value)->args }))

/* Gives a value its arguments, within its initialiser. */
#define ARGS(...) \
	.args = (uint32_t[]){ __VA_ARGS__ }, .arg_count = ARRAY_SIZE(((uint32_t[]){ __VA_ARGS__ }))

/*
 * The kernel starts with item 0 of its values, blocks, regions and locations. The functions below
 * return the index of what they add. Adding may move an array, so pointers into it become invalid.
 */
struct kernel *kernel_new(void);
uint32_t kernel_add_block(struct kernel *kernel);
/* Appends a copy of @value, with copies of its arguments, to its block if it has one. */
uint32_t kernel_add(struct kernel *kernel, struct value value);
uint32_t kernel_constant(struct kernel *kernel, unsigned int bits, uint64_t number);
uint32_t kernel_add_region(struct kernel *kernel, struct mem_region region);
/* Returns the region that @access is meant for, when one of its lanes has @address. */
const struct mem_region *region_accessed(const struct kernel *kernel, const struct value *access,
					 uint64_t address);
/* Returns a region's bytes, with those of a shared allocation counted once, for its first region. */
uint64_t region_own_bytes(const struct kernel *kernel, uint32_t index);
/* Finds or adds the location, and returns its index. Only the last part of @file is kept. */
uint32_t kernel_loc(struct kernel *kernel, const char *file, size_t length, unsigned int line);
void kernel_dump(const struct kernel *kernel, FILE *out);
void id_list_add(struct id_list *list, uint32_t id);
const char *opcode_name(enum opcode op);

/* Fails with "FILE:LINE: " in front of the message. */
__printf(3, 4) void error_at(const struct kernel *kernel, uint32_t loc, const char *format, ...);
#define fail_at(...) (error_at(__VA_ARGS__), -1)

static inline bool is_access(const struct value *value)
{
	return value->op >= OP_LOAD && value->op <= OP_IMAGE_WRITE;
}

static inline bool is_access_or_barrier(const struct value *value)
{
	return value->op >= OP_LOAD;
}

/*
 * Whether this is an id that a compiler passes like an argument, so that it takes no instruction.
 */
static inline bool is_fixed_id(const struct value *value)
{
	return value->op == OP_ID &&
	       (value->variant >= ID_GLOBAL_SIZE || value->variant == ID_LOCAL_SIZE);
}

/* Whether the value is known before the launch, in which case its imm holds it. */
static inline bool is_fixed(const struct value *value)
{
	return value->op == OP_CONST || value->op == OP_UNIFORM;
}

/*
 * True for a store, an atomic, an image write and a barrier, which stay even if nothing uses them.
 */
static inline bool has_effect(const struct value *value)
{
	return value->op > OP_LOAD && value->op != OP_IMAGE_READ;
}

/* Returns how much each lane moves in @access. */
static inline unsigned int lane_bytes(const struct value *access)
{
	return access->elements * howmany(access->bits, 8);
}

/* Whether the address of @access is known only at run time. */
static inline bool is_indexed(const struct kernel *kernel, const struct value *access)
{
	return !is_fixed(&kernel->values[access->args[0]]);
}

/* Whether this is an access that only selects among registers. */
static inline bool is_in_registers(const struct kernel *kernel, const struct value *value)
{
	return is_access(value) && kernel->regions[value->root].in_registers;
}

/* Whether this adds to a word of global memory that is the same for the whole launch. */
static inline bool is_counter(const struct kernel *kernel, const struct value *value)
{
	return value->op == OP_ATOMIC && value->variant == OP_ADD && value->space == SPACE_GLOBAL &&
	       value->root && !is_indexed(kernel, value);
}

/* Returns the value that @phi takes when control comes from @block. */
static inline uint32_t incoming(const struct value *phi, uint32_t block)
{
	for (uint32_t i = 0; i < phi->arg_count; i++) {
		if (phi->from[i] == block)
			return phi->args[i];
	}
	return 0;
}

static inline bool loop_holds(const struct loop *loop, uint32_t block)
{
	return block >= loop->first && block <= loop->last;
}

static inline enum scalar_type real_type(unsigned int bits)
{
	return bits == 32 ? SCALAR_FLOAT : bits == 16 ? SCALAR_HALF : SCALAR_DOUBLE;
}

/* Whether the driver says that it keeps in registers the arrays which we have left in memory. */
static inline bool has_arrays_in_registers(const struct kernel *kernel)
{
	return kernel->private_bytes && kernel->driver.has_private_bytes &&
	       !kernel->driver.private_bytes;
}

/* For 0 it returns 1. */
static inline uint64_t power_of_two_at_most(uint64_t number)
{
	return UINT64_C(1) << (63 - __builtin_clzll(number | 1));
}

static inline uint64_t low_bits(unsigned int bits)
{
	return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
}

static inline int64_t sign_extend(uint64_t number, unsigned int bits)
{
	return (int64_t)(number << (64 - bits)) >> (64 - bits);
}

static inline uint64_t region_address(uint32_t region)
{
	return (uint64_t)region << REGION_SHIFT;
}

/* Rounds to the nearest region, so that an access just below one is reported against it. */
static inline uint64_t region_of(uint64_t address)
{
	return (address + (UINT64_C(1) << (REGION_SHIFT - 1))) >> REGION_SHIFT;
}

/* An address that is near no region gets region 0, which has no bytes. */
static inline const struct mem_region *region_at(const struct kernel *kernel, uint64_t address)
{
	return &kernel->regions[region_of(address) < kernel->region_count ? region_of(address) : 0];
}

static inline bool region_holds(const struct mem_region *region, uint64_t address, uint64_t bytes)
{
	return bytes <= region->bytes && address - region->address <= region->bytes - bytes;
}

/* Returns how far @address is into its range of addresses. */
static inline uint64_t region_offset(uint64_t address)
{
	return address & low_bits(REGION_SHIFT);
}

#endif

// SPDX-License-Identifier: GPL-2.0
#include "base/alloc.h"
#include "sketch.h"

struct kernel *kernel;
struct manifest launch;
struct profile gpu;
uint32_t current;

/* The simulator lives for one answer, and frees little. */
int __lsan_is_turned_off(void)
{
	return 1;
}

/* Every operation is one instruction, and every instruction takes one cycle. */
static void make_pipes_plain(void)
{
	for (int cost = COST_FREE + 1; cost < COSTS; cost++)
		gpu.recipes[cost] = (struct recipe){ .count[PIPE_CVT] = 1 };
	gpu.recipes[COST_FMA] = (struct recipe){ .count[PIPE_FMA] = 1 };
	gpu.recipes[COST_BRANCH] = (struct recipe){ .count[PIPE_CONTROL] = 1 };
	for (int pipe = 0; pipe < ARITHMETIC_PIPES; pipe++) {
		gpu.interval[pipe] = 1;
		gpu.latency[pipe] = 1;
	}
	gpu.schedulers = 1;
	gpu.issue_width = 1;
	gpu.barrier_latency = 1;
	gpu.dispatch_interval = 0;
	gpu.group_turnaround = 0;
	gpu.launch_us = 0;
	gpu.overlap_loss = 0;
	gpu.argument_slots = 0;
	gpu.divergence_slots = 0;
	gpu.cached_instructions = 0;
}

/* A shipped profile gives the values that no test relies on. */
static void make_gpu_plain(void)
{
	assert_int_equal(profile_read(&gpu, "h100"), 0);
	make_pipes_plain();
	gpu.cores = 1;
	gpu.warp_width = WARP;
	gpu.max_threads = 2048;
	gpu.max_groups = 32;
	gpu.max_group_items = 1024;
	gpu.register_file = 65536;
	gpu.register_step = 8;
	gpu.max_registers = 128;
	gpu.target_registers = 32;
	gpu.reserved_registers = 0;
	gpu.has_uniform_registers = false;
	gpu.fuses_integers = false;
	gpu.predicate_size = 0;
	gpu.local_bytes = 65536;
	gpu.max_local_bytes = 49152;
	gpu.local_reserved_bytes = 0;
	gpu.banks = 32;
	gpu.line_bytes = 128;
	gpu.sector_bytes = 32;
	gpu.dram_burst_bytes = 32;
	gpu.l1_lines_per_cycle = 1;
	gpu.l1_latency = 30;
	gpu.local_latency = 20;
	gpu.l2_latency = 200;
	gpu.l2_spread = 0;
	gpu.l2_shared_cost = 1;
	gpu.register_array_words = 0;
}

int start_sketch(void **state __maybe_unused)
{
	make_gpu_plain();
	launch = (struct manifest){ .dimensions = 1,
				    .global = { WARP, 1, 1 },
				    .local = { WARP, 1, 1 },
				    .has_local = true };
	kernel = kernel_new();
	kernel->manifest = &launch;
	current = new_block();
	return 0;
}

/* Its first number is kept as its line. */
uint32_t new_block(void)
{
	uint32_t block = kernel_add_block(kernel);

	kernel->blocks[block].loc = kernel_loc(kernel, "k.cl", 4, block);
	return block;
}

uint32_t renamed(uint32_t block)
{
	for (uint32_t i = 1; i < kernel->block_count; i++) {
		if (kernel->locs[kernel->blocks[i].loc].line == block)
			return i;
	}
	return 0;
}

void branch(uint32_t condition, uint32_t yes, uint32_t no)
{
	struct block *block = &kernel->blocks[current];

	block->condition = condition;
	block->next[0] = yes;
	block->next[1] = no;
	current = yes;
}

void jump(uint32_t to)
{
	branch(0, to, 0);
}

uint32_t emit(struct value value)
{
	value.block = current;
	value.loc = kernel->blocks[current].loc;
	return kernel_add(kernel, value);
}

uint32_t number(int64_t value)
{
	return kernel_constant(kernel, 32, value);
}

uint32_t parameter(int64_t value)
{
	return kernel_add(kernel,
			  (struct value){ .op = OP_UNIFORM, .bits = 32, .imm = (uint32_t)value });
}

uint32_t real_parameter(unsigned int bits)
{
	return kernel_add(kernel, (struct value){ .op = OP_UNIFORM, .bits = bits, .real = true });
}

uint32_t lane_id(void)
{
	return emit(
		(struct value){ .op = OP_ID, .bits = 32, .variant = ID_LOCAL, ARGS(number(0)) });
}

uint32_t apply(enum opcode op, uint32_t a, uint32_t b)
{
	return emit(
		(struct value){ .op = op, .bits = at(a)->bits, .real = at(a)->real, ARGS(a, b) });
}

uint32_t chain(enum opcode op, uint32_t start, unsigned int length)
{
	while (length--)
		start = apply(op, start, start);
	return start;
}

uint32_t compare(uint32_t a, unsigned int relation, uint32_t b)
{
	return emit((struct value){ .op = OP_ICMP, .bits = 1, .variant = relation, ARGS(a, b) });
}

uint32_t open_phi(uint32_t value, uint32_t from)
{
	uint32_t *blocks = xcalloc(2, sizeof(*blocks));

	blocks[0] = from;
	return emit((struct value){ .op = OP_PHI,
				    .bits = at(value)->bits,
				    .real = at(value)->real,
				    .from = blocks,
				    ARGS(value, 0) });
}

void close_phi(uint32_t phi, uint32_t value, uint32_t from)
{
	at(phi)->args[1] = value;
	at(phi)->from[1] = from;
}

uint32_t buffer(enum space space, uint64_t words)
{
	uint32_t region = kernel_add_region(kernel, (struct mem_region){ .space = space,
									 .name = "a",
									 .bytes = 4 * words });

	return kernel_add(kernel, (struct value){ .op = OP_UNIFORM,
						  .bits = 64,
						  .root = region,
						  .imm = (int64_t)region_address(region) });
}

uint32_t element(uint32_t base, uint32_t index)
{
	return emit((struct value){ .op = OP_INDEX, .bits = 64, .imm = 4, ARGS(base, index) });
}

static uint32_t load_word(uint32_t address, bool real)
{
	uint32_t access = emit((struct value){
		.op = OP_LOAD, .bits = 32, .real = real, .elements = 1, ARGS(address) });

	return emit((struct value){ .op = OP_PART, .bits = 32, .real = real, ARGS(access) });
}

uint32_t load(uint32_t address)
{
	return load_word(address, false);
}

uint32_t load_real(uint32_t address)
{
	return load_word(address, true);
}

uint32_t store(uint32_t address, uint32_t value)
{
	return emit((struct value){
		.op = OP_STORE, .bits = at(value)->bits, .elements = 1, ARGS(address, value) });
}

uint32_t keep(uint32_t value)
{
	uint32_t address = buffer(SPACE_GLOBAL, 2);

	kernel->regions[at(address)->root].unaliased = true;
	return store(address, value);
}

uint32_t barrier(void)
{
	return emit((struct value){ .op = OP_BARRIER });
}

struct counted begin_loop(uint32_t start, uint32_t step)
{
	struct counted loop = { .header = new_block() };
	uint32_t before = current;

	jump(loop.header);
	loop.counter = open_phi(start, before);
	loop.next = apply(OP_ADD, loop.counter, step);
	return loop;
}

void end_loop_while(struct counted loop, uint32_t condition)
{
	uint32_t after = new_block();

	close_phi(loop.counter, loop.next, current);
	branch(condition, loop.header, after);
	current = after;
}

void end_loop(struct counted loop, unsigned int relation, uint32_t bound)
{
	end_loop_while(loop, compare(loop.next, relation, bound));
}

void predict_sketch(struct prediction *prediction)
{
	static struct machine machine;

	analyse(kernel, &gpu, 0);
	machine = assemble(kernel, &gpu);
	*prediction = (struct prediction){ .machine = &machine };
	assert_int_equal(grid_plan(&prediction->grid, kernel, &gpu), 0);
	assert_int_equal(sample_groups(&prediction->sample, &machine, &prediction->grid, false), 0);
	predict(prediction);
}

/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Kernels written straight in the simulator's IR, so that a pass is tested without LLVM.
 * Each test starts in block 1 of an empty kernel, launched as one warp on a plain GPU.
 */
#ifndef TESTS_UNIT_SIM_SKETCH_H
#define TESTS_UNIT_SIM_SKETCH_H

#include "sim/passes/passes.h"
#include "sim/timing/predict.h"
#include "tests/unit/check.h"

#define WARP 32

extern struct kernel *kernel;
extern struct manifest launch;
extern struct profile gpu;
/* Where new values go. */
extern uint32_t current;

/* LeakSanitizer asks this; only the compiler that has it has its header. */
int __lsan_is_turned_off(void);

int start_sketch(void **state);
#define sketch_test(name) cmocka_unit_test_setup(name, start_sketch)

uint32_t new_block(void);
/* Both end the current block, and go on in the first that they name. */
void jump(uint32_t to);
void branch(uint32_t condition, uint32_t yes, uint32_t no);
/* The number that order_blocks() has given to a block, or 0 if it is gone. */
uint32_t renamed(uint32_t block);

/* Values have 32 bits, unless they take their type from their first operand. */
uint32_t emit(struct value value);
uint32_t number(int64_t value);
uint32_t parameter(int64_t value);
uint32_t real_parameter(unsigned int bits);
uint32_t lane_id(void);
uint32_t apply(enum opcode op, uint32_t a, uint32_t b);
/* @length operations, each on the result of the one before. */
uint32_t chain(enum opcode op, uint32_t start, unsigned int length);
uint32_t compare(uint32_t a, unsigned int relation, uint32_t b);
/* With two ways in; close_phi() gives the second. */
uint32_t open_phi(uint32_t value, uint32_t from);
void close_phi(uint32_t phi, uint32_t value, uint32_t from);

/* The address of a new region of zeros. */
uint32_t buffer(enum space space, uint64_t words);
uint32_t element(uint32_t base, uint32_t index);
/* Gives the loaded word; access_of() gives the load itself. */
uint32_t load(uint32_t address);
uint32_t load_real(uint32_t address);
uint32_t store(uint32_t address, uint32_t value);
/* Stores @value where no other access can reach, so that it is not pruned. */
uint32_t keep(uint32_t value);
uint32_t barrier(void);

/* do { ... next = counter + step; } while (next RELATION bound) */
struct counted {
	uint32_t header, counter, next;
};

struct counted begin_loop(uint32_t start, uint32_t step);
void end_loop(struct counted loop, unsigned int relation, uint32_t bound);
/* Ends it on any condition, which keeps it going while it is true. */
void end_loop_while(struct counted loop, uint32_t condition);

/* Runs every pass on the finished sketch. */
void predict_sketch(struct prediction *prediction);

/* Good until the next value is added. */
static inline struct value *at(uint32_t id)
{
	return &kernel->values[id];
}

static inline uint32_t access_of(uint32_t word)
{
	return at(word)->args[0];
}

#endif

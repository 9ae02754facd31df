// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "sim/ir.h"

#define OPCODE_NAME(name) #name,
static const char *const opcode_names[] = { OPCODES(OPCODE_NAME) };

const char *opcode_name(enum opcode op)
{
	return opcode_names[op];
}

void id_list_add(struct id_list *list, uint32_t id)
{
	list->ids = array_grow(list->ids, list->count, sizeof(id));
	list->ids[list->count++] = id;
}

struct kernel *kernel_new(void)
{
	struct kernel *kernel = xcalloc(1, sizeof(*kernel));

	kernel_add(kernel, (struct value){ .op = OP_CONST, .bits = 64 });
	kernel_add_region(kernel, (struct mem_region){ .name = xstrdup("a null pointer") });
	kernel_loc(kernel, "?", 1, 0);
	kernel_add_block(kernel);
	return kernel;
}

uint32_t kernel_add_block(struct kernel *kernel)
{
	kernel->blocks = array_grow(kernel->blocks, kernel->block_count, sizeof(struct block));
	return kernel->block_count++;
}

uint32_t kernel_add(struct kernel *kernel, struct value value)
{
	uint32_t id = kernel->value_count++, *args = xcalloc(value.arg_count + 1, sizeof(*args));

	if (value.args)
		memcpy(args, value.args, value.arg_count * sizeof(*args));
	value.args = args;
	kernel->values = array_grow(kernel->values, id, sizeof(value));
	kernel->values[id] = value;
	if (value.block) {
		struct block *block = &kernel->blocks[value.block];

		id_list_add(value.op == OP_PHI ? &block->phis : &block->values, id);
	}
	return id;
}

uint32_t kernel_constant(struct kernel *kernel, unsigned int bits, uint64_t number)
{
	return kernel_add(kernel, (struct value){ .op = OP_CONST,
						  .bits = bits,
						  .imm = (int64_t)(number & low_bits(bits)) });
}

/* Returns the address of the new @region, and links it to those that it shares an allocation with. */
static uint64_t place_region(struct kernel *kernel, const struct mem_region *region)
{
	const struct argument *argument = region->argument;

	for (uint32_t i = kernel->region_count; argument && argument->memory_name && i--;) {
		struct mem_region *other = &kernel->regions[i];

		if (other->argument && other->argument->memory == argument->memory) {
			other->next_shared = kernel->region_count;
			return region_address(region_of(other->address)) + argument->offset;
		}
	}
	return region_address(kernel->region_count) + (argument ? argument->offset : 0);
}

uint32_t kernel_add_region(struct kernel *kernel, struct mem_region region)
{
	uint64_t *used = region.space == SPACE_LOCAL ? &kernel->local_bytes :
						       &kernel->private_bytes;

	if (region.space == SPACE_LOCAL || region.space == SPACE_PRIVATE) {
		region.offset = roundup(*used, 16);
		*used = region.offset + region.bytes;
	}
	region.address = place_region(kernel, &region);
	kernel->regions = array_grow(kernel->regions, kernel->region_count, sizeof(region));
	kernel->regions[kernel->region_count] = region;
	return kernel->region_count++;
}

const struct mem_region *region_accessed(const struct kernel *kernel, const struct value *access,
					 uint64_t address)
{
	const struct mem_region *first = region_at(kernel, address), *best = first;

	if (!first->next_shared)
		return first;
	if (access->root && region_at(kernel, kernel->regions[access->root].address) == first)
		return &kernel->regions[access->root];
	/* The pointer may be from any of them, so it gets the one that reaches furthest from there. */
	for (uint32_t i = first->next_shared; i; i = kernel->regions[i].next_shared) {
		const struct mem_region *other = &kernel->regions[i];

		if (other->address <= address &&
		    (best->address > address ||
		     other->address + other->bytes > best->address + best->bytes))
			best = other;
	}
	return best;
}

uint64_t region_own_bytes(const struct kernel *kernel, uint32_t index)
{
	uint64_t lowest = UINT64_MAX, highest = 0, sum = 0;

	if (region_of(kernel->regions[index].address) != index)
		return 0;
	for (uint32_t i = index; i; i = kernel->regions[i].next_shared) {
		lowest = MIN(lowest, kernel->regions[i].address);
		highest = MAX(highest, kernel->regions[i].address + kernel->regions[i].bytes);
		sum += kernel->regions[i].bytes;
	}
	return MIN(highest - lowest, sum);
}

uint32_t kernel_loc(struct kernel *kernel, const char *file, size_t length, unsigned int line)
{
	const char *slash = memrchr(file, '/', length), *name = slash ? slash + 1 : file;

	length -= name - file;
	for (uint32_t i = kernel->loc_count; i--;) {
		const struct source_loc *loc = &kernel->locs[i];

		if (loc->line == line && !strncmp(loc->file, name, length) && !loc->file[length])
			return i;
	}
	kernel->locs = array_grow(kernel->locs, kernel->loc_count, sizeof(struct source_loc));
	kernel->locs[kernel->loc_count] = (struct source_loc){ allocated(strndup(name, length)),
							       line };
	return kernel->loc_count++;
}

void error_at(const struct kernel *kernel, uint32_t loc, const char *format, ...)
{
	char message[512];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	error_set("%s:%u: %s", kernel->locs[loc].file, kernel->locs[loc].line, message);
}

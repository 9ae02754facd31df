// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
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
	kernel_add_region(kernel, (struct region){ .name = xstrdup("a null pointer") });
	kernel_place(kernel, "?", 1, 0);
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

uint32_t kernel_add_region(struct kernel *kernel, struct region region)
{
	uint64_t *used = region.space == SPACE_LOCAL ? &kernel->local_bytes :
						       &kernel->private_bytes;

	if (region.space == SPACE_LOCAL || region.space == SPACE_PRIVATE) {
		region.offset = roundup(*used, 16);
		*used = region.offset + region.bytes;
	}
	kernel->regions = array_grow(kernel->regions, kernel->region_count, sizeof(region));
	kernel->regions[kernel->region_count] = region;
	return kernel->region_count++;
}

uint32_t kernel_place(struct kernel *kernel, const char *file, size_t length, unsigned int line)
{
	const char *slash = memrchr(file, '/', length), *name = slash ? slash + 1 : file;

	length -= name - file;
	for (uint32_t i = kernel->place_count; i--;) {
		const struct place *place = &kernel->places[i];

		if (place->line == line && !strncmp(place->file, name, length) &&
		    !place->file[length])
			return i;
	}
	kernel->places = array_grow(kernel->places, kernel->place_count, sizeof(struct place));
	kernel->places[kernel->place_count] = (struct place){ allocated(strndup(name, length)),
							      line };
	return kernel->place_count++;
}

void error_at(const struct kernel *kernel, uint32_t place, const char *format, ...)
{
	char message[512];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	error_set("%s:%u: %s", kernel->places[place].file, kernel->places[place].line, message);
}

static void dump_operand(const struct kernel *kernel, uint32_t id, FILE *out)
{
	const struct value *value = &kernel->values[id];

	if (value->op == OP_CONST) {
		fprintf(out, " %" PRId64, sign_extend(value->imm, value->bits));
	} else if (value->op == OP_UNIFORM && value->root) {
		char *name = text_for_terminal(kernel->regions[value->root].name);

		fprintf(out, " &%s", name);
		free(name);
	} else if (value->op == OP_UNIFORM) {
		fprintf(out, " arg(%#" PRIx64 ")", value->imm);
	} else {
		fprintf(out, " v%u", id);
	}
}

static void dump_value(const struct kernel *kernel, uint32_t id, FILE *out)
{
	const struct value *value = &kernel->values[id];

	fprintf(out, "  v%u = ", id);
	for (const char *letter = opcode_name(value->op); *letter; letter++)
		fputc(tolower(*letter), out);
	fprintf(out, ".%c%u", value->real ? 'f' : 'i', value->bits);
	if (value->elements > 1)
		fprintf(out, "x%u", value->elements);
	for (uint32_t i = 0; i < value->arg_count; i++)
		dump_operand(kernel, value->args[i], out);
	if (value->imm)
		fprintf(out, " #%" PRId64, value->imm);
	if (value->guard)
		fprintf(out, " if v%u", value->guard);
	fprintf(out, " ; line %u%s%s\n", kernel->places[value->place].line,
		value->cost || value->op >= OP_LOAD ? ", charged" : "",
		value->evaluated ? ", evaluated" : "");
}

static void dump_loop(const struct kernel *kernel, const struct loop *loop, FILE *out)
{
	fprintf(out, " ; loop to b%u, ", loop->last);
	if (!loop->counter) {
		fputs("ended by its data", out);
		return;
	}
	fprintf(out, "counted by v%u up to", loop->counter);
	dump_operand(kernel, loop->bound, out);
}

void kernel_dump(const struct kernel *kernel, FILE *out)
{
	for (uint32_t i = 1; i < kernel->block_count; i++) {
		const struct block *block = &kernel->blocks[i];

		fprintf(out, "b%u:", i);
		if (block->loop && kernel->loops[block->loop].first == i)
			dump_loop(kernel, &kernel->loops[block->loop], out);
		fputc('\n', out);
		for_each_id(id, block->phis)
			dump_value(kernel, id, out);
		for_each_id(id, block->values)
			dump_value(kernel, id, out);
		if (block->condition)
			fprintf(out, "  if v%u then b%u else b%u\n", block->condition,
				block->next[0], block->next[1]);
		else if (block->next[0])
			fprintf(out, "  goto b%u\n", block->next[0]);
		else
			fputs("  return\n", out);
	}
}

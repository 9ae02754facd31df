// SPDX-License-Identifier: GPL-2.0
/* Gives each parameter the value that the manifest has for it, once they are seen to agree. */
#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "sim/front/lower.h"
#include "sim/front/parameter.h"

static const char *const kind_names[] = {
	[ARGUMENT_VALUE] = "a value",
	[ARGUMENT_BUFFER] = "a buffer",
	[ARGUMENT_LOCAL] = "a size of local memory",
	[ARGUMENT_IMAGE] = "an image",
	[ARGUMENT_SAMPLER] = "a sampler",
};

static int check(const struct lowering *ctx, const struct parameter *parameter, LLVMTypeRef type,
		 const struct argument *argument)
{
	uint64_t bytes = LLVMABISizeOfType(ctx->layout, parameter->structure ?: type);

	if (parameter->kind != argument->kind)
		return fail("takes %s, not %s", kind_names[parameter->kind],
			    kind_names[argument->kind]);
	if (argument->kind == ARGUMENT_IMAGE &&
	    strcmp(parameter->type, image_type_name(argument->image.shape)) != 0)
		return fail("cannot take an %s", image_type_name(argument->image.shape));
	if (argument->kind != ARGUMENT_VALUE)
		return 0;
	if (argument->bytes != bytes)
		return fail("takes %" PRIu64 " bytes, not %" PRIu64, bytes, argument->bytes);
	if (!parameter->structure && argument->width &&
	    is_real(type) != scalar_is_real(argument->type))
		return fail("cannot take the type %s", scalar_name(argument->type));
	return 0;
}

static void bind_value(struct lowering *ctx, LLVMTypeRef type, const uint8_t *bytes, uint32_t *out)
{
	for (size_t i = 0; i < width_of(type); i++) {
		struct value value = typed(OP_UNIFORM, type);

		memcpy(&value.imm, bytes + i * value.bits / 8, value.bits / 8);
		out[i] = kernel_add(ctx->kernel, value);
	}
}

static uint32_t bind_memory(struct lowering *ctx, const struct parameter *parameter,
			    const struct argument *argument, bool only_read)
{
	struct mem_region region = { .space = SPACE_GLOBAL,
				     .name = parameter->name,
				     .bytes = argument->bytes,
				     .unaliased = parameter->is_restrict };

	if (parameter->structure) {
		region.space = only_read ? SPACE_CONSTANT : SPACE_PRIVATE;
		region.initial = argument->value;
		region.unaliased = true;
	} else if (argument->kind == ARGUMENT_LOCAL) {
		region.space = SPACE_LOCAL;
	} else {
		region.argument = argument;
		region.space = argument->kind == ARGUMENT_IMAGE ? SPACE_IMAGE : SPACE_GLOBAL;
	}
	/* What it shares with another buffer may be written through that one. */
	region.read_only = only_read && !argument->memory_name;
	return region.bytes ?
		       emit_region(ctx, region) :
		       kernel_add(ctx->kernel, (struct value){ .op = OP_UNIFORM, .bits = 64 });
}

static int bind_argument(struct lowering *ctx, LLVMValueRef function, unsigned int index,
			 const struct argument *argument)
{
	struct parameter parameter = parameter_at(function, index);
	LLVMValueRef value = LLVMGetParam(function, index);
	uint32_t *out = new_parts(ctx, value);

	if (check(ctx, &parameter, LLVMTypeOf(value), argument))
		return fail_within("args[%u]: the parameter '%s %s' ", index, parameter.type,
				   parameter.name);
	ctx->kernel->has_constant_pointers |= parameter.is_constant &&
					      argument->kind == ARGUMENT_BUFFER;
	if (argument->kind == ARGUMENT_SAMPLER)
		*out = kernel_add(ctx->kernel, (struct value){ .op = OP_UNIFORM,
							       .bits = 64,
							       .imm = argument->sampler });
	else if (argument->kind == ARGUMENT_VALUE && !parameter.structure)
		bind_value(ctx, LLVMTypeOf(value), argument->value, out);
	else
		*out = bind_memory(ctx, &parameter, argument,
				   LLVMGetEnumAttributeAtIndex(function, index + 1,
							       attribute_kind("readonly")));
	return 0;
}

void bind_arguments(struct lowering *ctx, LLVMValueRef function, const struct manifest *manifest)
{
	int err = 0;

	required_size(function, ctx->kernel->required_size);
	if (LLVMCountParams(function) != manifest->argument_count)
		err = fail("args: %s has %u parameters, but the list has %zu items",
			   manifest->kernel, LLVMCountParams(function), manifest->argument_count);
	for (unsigned int i = 0; !err && i < manifest->argument_count; i++)
		err = bind_argument(ctx, function, i, &manifest->arguments[i]);
	if (err) {
		error_prefix("%s: ", manifest->path);
		ctx->failed = true;
	}
}

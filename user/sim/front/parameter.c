// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "sim/front/parameter.h"

static LLVMValueRef find_item(LLVMValueRef kernel, const char *list, unsigned int index)
{
	unsigned int kind = metadata_kind(list);
	size_t count;
	LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(kernel, &count);
	LLVMValueRef node = NULL;

	for (unsigned int i = 0; i < count; i++) {
		if (LLVMValueMetadataEntriesGetKind(entries, i) == kind)
			node = LLVMMetadataAsValue(LLVMGetGlobalContext(),
						   LLVMValueMetadataEntriesGetMetadata(entries, i));
	}
	LLVMDisposeValueMetadataEntries(entries);
	return node && index < LLVMGetMDNodeNumOperands(node) ? LLVMGetOperand(node, index) : NULL;
}

static char *find_text(LLVMValueRef kernel, const char *list, unsigned int index)
{
	LLVMValueRef item = find_item(kernel, list, index);
	unsigned int length = 0;
	const char *text = item ? LLVMGetMDString(item, &length) : NULL;

	return xasprintf("%.*s", (int)length, text ?: "");
}

/* Clang spells float4 as "float __attribute__((ext_vector_type(4)))". */
static char *short_type(char *type)
{
	static const char vector[] = " __attribute__((ext_vector_type(";
	char *attribute = strstr(type, vector), *rest;
	unsigned long width;

	if (!attribute)
		return type;
	width = strtoul(attribute + strlen(vector), &rest, 10);
	return xasprintf("%.*s%lu%s", (int)(attribute - type), type, width,
			 rest + strspn(rest, ")"));
}

struct parameter parameter_at(LLVMValueRef kernel, unsigned int index)
{
	LLVMAttributeRef by_value = LLVMGetEnumAttributeAtIndex(kernel, index + 1,
								attribute_kind("byval"));
	LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, index));
	const char *qualifiers = find_text(kernel, "kernel_arg_type_qual", index);
	struct parameter parameter = {
		.name = find_text(kernel, "kernel_arg_name", index),
		.type = short_type(find_text(kernel, "kernel_arg_base_type", index)),
		.is_const = strstr(qualifiers, "const"),
		.is_restrict = strstr(qualifiers, "restrict"),
		.is_constant = is_pointer(type) && LLVMGetPointerAddressSpace(type) == AS_CONSTANT,
		.structure = by_value ? LLVMGetTypeAttributeValue(by_value) : NULL,
	};

	if (by_value || !is_pointer(type))
		parameter.kind = ARGUMENT_VALUE;
	else if (!strcmp(parameter.type, "sampler_t"))
		parameter.kind = ARGUMENT_SAMPLER;
	else if (text_starts_with(parameter.type, "image") && !strchr(parameter.type, '*'))
		parameter.kind = ARGUMENT_IMAGE;
	else if (LLVMGetPointerAddressSpace(type) == AS_LOCAL)
		parameter.kind = ARGUMENT_LOCAL;
	else
		parameter.kind = ARGUMENT_BUFFER;
	/* A depth image is one with a single channel. */
	if (parameter.kind == ARGUMENT_IMAGE && strstr(parameter.type, "_depth_t"))
		parameter.type = xasprintf("%.*s_t",
					   (int)(strlen(parameter.type) - strlen("_depth_t")),
					   parameter.type);
	if (parameter.kind == ARGUMENT_BUFFER && LLVMGetPointerAddressSpace(type) == AS_CONSTANT)
		parameter.is_restrict = true;
	return parameter;
}

void required_size(LLVMValueRef kernel, uint64_t *size)
{
	for (unsigned int i = 0; i < DIMENSIONS; i++) {
		LLVMValueRef item = find_item(kernel, "reqd_work_group_size", i);

		size[i] = item ? LLVMConstIntGetZExtValue(item) : 0;
	}
}

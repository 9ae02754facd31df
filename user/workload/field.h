/* SPDX-License-Identifier: GPL-2.0 */
/* A place in a JSON file. Every failure begins with its name, such as "args[2].count: ". */
#ifndef WORKLOAD_FIELD_H
#define WORKLOAD_FIELD_H

#include <jansson.h>

#include "workload/contents.h"

struct field {
	json_t *json; /* NULL if it is absent, or null */
	const struct field *parent; /* NULL for the file's own object */
	const char *key; /* NULL for an item of a list */
	size_t index;
};

struct field field_member(const struct field *object, const char *key);
struct field field_item(const struct field *list, size_t index);

/* Puts the field's name in front of the current message. */
void field_blame(const struct field *field);
__printf(2, 3) void field_error(const struct field *field, const char *format, ...);
/* Says what it should be, and what it is. */
__printf(2, 3) void field_mismatch(const struct field *field, const char *format, ...);

#define field_fail(...) (field_error(__VA_ARGS__), -1)
#define field_expected(...) (field_mismatch(__VA_ARGS__), -1)

/* An object with no keys but the comma-separated @keys, "name" and "comment". */
int field_object(const struct field *field, const char *keys);
/* A list of @min to @max items. */
int field_list(const struct field *field, size_t min, size_t max);
/* A string that is not empty, or NULL after a failure. */
const char *field_text(const struct field *field);
/* The absolute path of a regular file, which the caller frees, or NULL after a failure. */
char *field_file(const struct field *field, const char *folder);
/* The index of its text among @names. */
int field_choice(const struct field *field, const char *const *names, size_t count);
/* Absent is false. */
int field_flag(const struct field *field, bool *flag);
int field_count(const struct field *field, uint64_t min, uint64_t max, uint64_t *count);
/* A number that @type can hold. A negative integer is sign-extended. */
int field_number(const struct field *field, enum scalar_type type, union number *number);
/* The name of a scalar or a vector type. */
int field_type(const struct field *field, enum scalar_type *type, unsigned int *width);

#endif

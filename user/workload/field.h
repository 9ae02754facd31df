/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reads and checks the values in a JSON file. A field is a value together with the path to it, so
 * that every error message can begin with that path, as in "args[2].count: ". A field points to
 * its parent, which must outlive it. Unless a comment says otherwise, each int function returns 0,
 * or -1 after setting such a message.
 */
#ifndef WORKLOAD_FIELD_H
#define WORKLOAD_FIELD_H

#include <jansson.h>

#include "workload/contents.h"
#include "workload/expression.h"

struct field {
	json_t *json; /* NULL if it is absent, or null */
	const struct field *parent; /* NULL for the file's own object */
	const char *key; /* NULL for an item of a list */
	size_t index;
	struct expression_scope *scope; /* with one, a whole number may be an expression */
};

/* These never fail: a missing member or item gives a field whose @json is NULL. */
struct field field_member(const struct field *object, const char *key);
struct field field_item(const struct field *list, size_t index);

/* Puts the field's name in front of the current message. */
void field_prefix_error(const struct field *field);
__printf(2, 3) void field_error(const struct field *field, const char *format, ...);
/* Sets an error that says what was expected, which is @format, and what the field holds. */
__printf(2, 3) void field_mismatch(const struct field *field, const char *format, ...);

#define field_fail(...) (field_error(__VA_ARGS__), -1)
#define field_expected(...) (field_mismatch(__VA_ARGS__), -1)

/* Checks that it is an object with no keys but the comma-separated @keys, "name" and "comment". */
int field_object(const struct field *field, const char *keys);
/* Checks that it is a list of @min to @max items. */
int field_list(const struct field *field, size_t min, size_t max);
/* Returns its string, which must not be empty, or NULL after a failure. */
const char *field_text(const struct field *field);
/* Returns the absolute path of the regular file that it names, or NULL. The caller frees that. */
char *field_file(const struct field *field, const char *folder);
/* Returns the index of its text among @names, or -1 after a failure. */
int field_choice(const struct field *field, const char *const *names, size_t count);
/* Reads true or false. An absent field is false. */
int field_flag(const struct field *field, bool *flag);
/* Reads a whole number from @min to @max. An absent field is an error. */
int field_count(const struct field *field, uint64_t min, uint64_t max, uint64_t *count);
/* Reads a number that @type can hold. A negative integer is sign-extended. */
int field_number(const struct field *field, enum scalar_type type, union number *number);
/* Reads the name of a scalar or a vector type. */
int field_type(const struct field *field, enum scalar_type *type, unsigned int *width);

#endif

// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "workload/field.h"
#include "workload/real.h"

#define TEXT_SIZE 512
#define SHOWN_LENGTH 60
/* Past this, a number with a point or an exponent may have been rounded on the way in. */
#define LARGEST_EXACT_REAL 0x1p53

static json_t *unless_null(json_t *json)
{
	return json_is_null(json) ? NULL : json;
}

struct field field_member(const struct field *object, const char *key)
{
	return (struct field){ unless_null(json_object_get(object->json, key)), object, key, 0,
			       object->scope };
}

struct field field_item(const struct field *list, size_t index)
{
	return (struct field){ unless_null(json_array_get(list->json, index)), list, NULL, index,
			       list->scope };
}

void field_prefix_error(const struct field *field)
{
	error_prefix(": ");
	for (; field->parent; field = field->parent) {
		if (field->key)
			error_prefix("%s%.*s", field->parent->parent ? "." : "", SHOWN_LENGTH,
				     field->key);
		else
			error_prefix("[%zu]", field->index);
	}
}

void field_error(const struct field *field, const char *format, ...)
{
	char text[PATH_MAX];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	error_set("%s", text);
	field_prefix_error(field);
}

void field_mismatch(const struct field *field, const char *format, ...)
{
	char wanted[TEXT_SIZE], *found;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(wanted, sizeof(wanted), format, arguments);
	va_end(arguments);
	if (!field->json) {
		field_error(field, "missing; give %s", wanted);
		return;
	}
	found = allocated(json_dumps(field->json, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)));
	field_error(field, "expected %s, not %.*s%s", wanted, SHOWN_LENGTH, found,
		    strlen(found) > SHOWN_LENGTH ? "..." : "");
	free(found);
}

int field_object(const struct field *field, const char *keys)
{
	if (!json_is_object(field->json))
		return field_expected(field, "an object, {...}");
	for (void *at = json_object_iter(field->json); at;
	     at = json_object_iter_next(field->json, at)) {
		const struct field member = field_member(field, json_object_iter_key(at));

		if (!text_in_list(keys, member.key) && !text_in_list("name,comment", member.key))
			return field_fail(&member, "unknown key; the keys here are %s,name,comment",
					  keys);
	}
	return 0;
}

int field_list(const struct field *field, size_t min, size_t max)
{
	size_t size = json_array_size(field->json);

	if (json_is_array(field->json) && size >= min && size <= max)
		return 0;
	if (min == max)
		return field_expected(field, "a list of %zu item%s", min, min == 1 ? "" : "s");
	return field_expected(field, "a list of %zu to %zu items", min, max);
}

const char *field_text(const struct field *field)
{
	if (json_string_length(field->json))
		return json_string_value(field->json);
	field_mismatch(field, "a name in quotes");
	return NULL;
}

char *field_file(const struct field *field, const char *folder)
{
	const char *name = field_text(field);
	struct stat status;
	char *path;

	if (!name)
		return NULL;
	path = *name == '/' ? xstrdup(name) : xasprintf("%s/%s", folder, name);
	if (stat(path, &status))
		field_error(field, "cannot open %s: %s; a path is relative to the manifest", path,
			    strerror(errno));
	else if (!S_ISREG(status.st_mode))
		field_error(field, "%s is not a regular file", path);
	else
		return path;
	free(path);
	return NULL;
}

int field_choice(const struct field *field, const char *const *names, size_t count)
{
	const char *text = json_string_value(field->json);
	char list[TEXT_SIZE] = "";

	for (size_t i = 0; i < count; i++) {
		if (text && !strcmp(text, names[i]))
			return (int)i;
		text_append_item(list, sizeof(list), names[i]);
	}
	return field_expected(field, "one of %s", list);
}

int field_flag(const struct field *field, bool *flag)
{
	*flag = json_is_true(field->json);
	return !field->json || json_is_boolean(field->json) ?
		       0 :
		       field_expected(field, "true or false");
}

static bool read_whole(const json_t *json, bool *negative, uint64_t *magnitude)
{
	const char *text = json_string_value(json);
	double real = json_number_value(json);

	*negative = text ? *text == '-' : real < 0;
	if (text)
		return parse_u64(text + *negative, magnitude);
	if (json_is_integer(json)) {
		*magnitude = (uint64_t)json_integer_value(json);
		if (*negative)
			*magnitude = -*magnitude;
		return true;
	}
	if (!json_is_real(json) || real != floor(real) || fabs(real) > LARGEST_EXACT_REAL)
		return false;
	*magnitude = (uint64_t)fabs(real);
	return true;
}

/* Like read_whole(), but it takes an expression too. @remark gets what an error should add. */
static bool evaluate_whole(const struct field *field, bool *negative, uint64_t *magnitude,
			   char remark[TEXT_SIZE])
{
	int64_t value;

	*remark = '\0';
	if (read_whole(field->json, negative, magnitude))
		return true;
	if (!field->scope || !json_is_string(field->json))
		return false;
	if (expression_evaluate(field->scope, json_string_value(field->json), &value)) {
		text_append(remark, TEXT_SIZE, ": %s", error_text());
		return false;
	}
	text_append(remark, TEXT_SIZE, ", which is %" PRId64, value);
	*negative = value < 0;
	*magnitude = *negative ? -(uint64_t)value : (uint64_t)value;
	return true;
}

static int fail_with_remark(const char *remark)
{
	char *text = xstrdup(error_text());

	error_set("%s%s", text, remark);
	free(text);
	return -1;
}

int field_count(const struct field *field, uint64_t min, uint64_t max, uint64_t *count)
{
	char remark[TEXT_SIZE];
	bool negative;

	if (evaluate_whole(field, &negative, count, remark) && !negative && *count >= min &&
	    *count <= max)
		return 0;
	field_mismatch(field, "a whole number from %" PRIu64 " to %" PRIu64, min, max);
	return fail_with_remark(remark);
}

static int read_integer(const struct field *field, enum scalar_type type, uint64_t *integer)
{
	bool is_signed = scalar_is_signed(type), negative;
	uint64_t above = UINT64_MAX >> (64 - 8 * scalar_bytes(type) + is_signed);
	uint64_t below = is_signed ? above + 1 : 0, magnitude;
	char remark[TEXT_SIZE];

	if (evaluate_whole(field, &negative, &magnitude, remark) &&
	    magnitude <= (negative ? below : above)) {
		*integer = negative ? -magnitude : magnitude;
		return 0;
	}
	field_mismatch(field, "a whole number from %s%" PRIu64 " to %" PRIu64 " (%s)%s",
		       is_signed ? "-" : "", below, above, scalar_name(type),
		       fabs(json_real_value(field->json)) > LARGEST_EXACT_REAL ?
			       " in plain digits" :
			       "");
	return fail_with_remark(remark);
}

static int read_real(const struct field *field, enum scalar_type type, double *real)
{
	const char *text = json_string_value(field->json);
	bool valid = json_is_number(field->json), overflowed = false;
	char *end;

	*real = json_number_value(field->json);
	if (text && *text && !isspace((unsigned char)*text)) {
		errno = 0;
		*real = strtod(text, &end);
		valid = !*end;
		overflowed = errno == ERANGE && isinf(*real);
	}
	if (!valid)
		return field_expected(field, "a number, \"inf\", \"-inf\" or \"nan\"");
	if (overflowed ||
	    (isfinite(*real) && isinf(real_from_bits(type, real_to_bits(type, *real)))))
		return field_expected(field, "a number that a %s can hold", scalar_name(type));
	return 0;
}

int field_number(const struct field *field, enum scalar_type type, union number *number)
{
	return scalar_is_real(type) ? read_real(field, type, &number->real) :
				      read_integer(field, type, &number->integer);
}

int field_type(const struct field *field, enum scalar_type *type, unsigned int *width)
{
	const char *name = json_string_value(field->json);
	char list[TEXT_SIZE] = "";

	if (name && scalar_parse(name, type, width))
		return 0;
	for (enum scalar_type known = 0; known < SCALAR_TYPES; known++)
		text_append_item(list, sizeof(list), scalar_name(known));
	return field_expected(field, "one of %s, or a vector such as float4", list);
}

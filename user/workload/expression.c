// SPDX-License-Identifier: GPL-2.0
/*
 * Evaluates an expression while it reads it, by recursive descent. The operators are C's, on signed
 * 64-bit integers, but an overflow is an error. Each read_ function leaves the text after what it
 * has read.
 */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "workload/expression.h"

#define MAX_LENGTH 256
/* This bounds the stack, and ends a macro that names itself. */
#define MAX_DEPTH 16
/* This bounds the time, which macros that each name the next twice would double at every level. */
#define MAX_TERMS 65536

enum operation {
	SHIFT_LEFT,
	SHIFT_RIGHT,
	ADD,
	SUBTRACT,
	MULTIPLY,
	DIVIDE,
	REMAINDER,
	CEIL_DIV,
	ROUND_UP,
	LEAST,
	GREATEST,
	OPERATIONS,
};

/* An operator of a higher level binds more tightly. A function has no level. */
static const struct {
	const char *name;
	unsigned int level;
} operations[OPERATIONS] = {
	[SHIFT_LEFT] = { "<<", 1 }, [SHIFT_RIGHT] = { ">>", 1 },    [ADD] = { "+", 2 },
	[SUBTRACT] = { "-", 2 },    [MULTIPLY] = { "*", 3 },	    [DIVIDE] = { "/", 3 },
	[REMAINDER] = { "%", 3 },   [CEIL_DIV] = { "ceil_div", 0 }, [ROUND_UP] = { "round_up", 0 },
	[LEAST] = { "min", 0 },	    [GREATEST] = { "max", 0 },
};

struct expression_reader {
	struct expression_scope *scope;
	const char *at;
	unsigned int depth;
};

static int read_operations(struct expression_reader *reader, unsigned int level, int64_t *value);
static int read_text(struct expression_reader reader, int64_t *value);

static int fail_overflow(void)
{
	return fail("the result does not fit in 64 bits");
}

static int divide(enum operation operation, int64_t *left, int64_t right)
{
	int64_t quotient, remainder;

	if (!right)
		return fail("it divides by 0");
	if (*left == INT64_MIN && right == -1)
		return fail_overflow();
	quotient = *left / right;
	remainder = *left % right;
	if (operation == CEIL_DIV || operation == ROUND_UP)
		quotient += remainder && (remainder < 0) == (right < 0);
	if (operation == ROUND_UP)
		return __builtin_mul_overflow(quotient, right, left) ? fail_overflow() : 0;
	*left = operation == REMAINDER ? remainder : quotient;
	return 0;
}

static int apply(enum operation operation, int64_t *left, int64_t right)
{
	switch (operation) {
	case SHIFT_LEFT:
	case SHIFT_RIGHT:
		if (*left < 0 || right < 0 || right > 62)
			return fail(
				"a shift takes a number that is not negative, and 0 to 62 bits");
		return apply(operation == SHIFT_LEFT ? MULTIPLY : DIVIDE, left,
			     INT64_C(1) << right);
	case ADD:
		return __builtin_add_overflow(*left, right, left) ? fail_overflow() : 0;
	case SUBTRACT:
		return __builtin_sub_overflow(*left, right, left) ? fail_overflow() : 0;
	case MULTIPLY:
		return __builtin_mul_overflow(*left, right, left) ? fail_overflow() : 0;
	case LEAST:
		*left = MIN(*left, right);
		return 0;
	case GREATEST:
		*left = MAX(*left, right);
		return 0;
	default:
		return divide(operation, left, right);
	}
}

/* Skips any blanks, and then @word if that comes next. */
static bool take(struct expression_reader *reader, const char *word)
{
	reader->at += strspn(reader->at, " \t");
	if (!text_starts_with(reader->at, word))
		return false;
	reader->at += strlen(word);
	return true;
}

static int fail_missing(const struct expression_reader *reader, const char *what)
{
	return *reader->at ? fail("%s is missing before '%s'", what, reader->at) :
			     fail("%s is missing at the end", what);
}

static int expect(struct expression_reader *reader, const char *word)
{
	return take(reader, word) ? 0 : fail_missing(reader, word);
}

/* A macro is written for the compiler, so its number may have a suffix, as in 16u. */
static int read_number(struct expression_reader *reader, int64_t *value)
{
	char *end;

	errno = 0;
	*value = strtoll(reader->at, &end, 0);
	reader->at = end + strspn(end, "uUlL");
	return errno ? fail_overflow() : 0;
}

static int read_call(struct expression_reader *reader, const char *name, int64_t *value)
{
	int64_t second = 0;

	for (enum operation function = CEIL_DIV; function < OPERATIONS; function++) {
		if (strcmp(name, operations[function].name) != 0)
			continue;
		if (read_operations(reader, 1, value) || expect(reader, ",") ||
		    read_operations(reader, 1, &second) || expect(reader, ")"))
			return -1;
		return apply(function, value, second);
	}
	return fail("there is no function %s; use ceil_div, round_up, min or max", name);
}

static int read_local_size(struct expression_reader *reader, int64_t *value)
{
	static const char *const indices[] = { "[0]", "[1]", "[2]" };

	if (!reader->scope->local)
		return fail("the local size is not known here; give it in \"local\"");
	for (size_t i = 0; i < ARRAY_SIZE(indices); i++) {
		if (take(reader, indices[i])) {
			*value = (int64_t)reader->scope->local[i];
			return 0;
		}
	}
	return fail_missing(reader, "[0], [1] or [2]");
}

/* Returns the text that the options leave @name with, or NULL. */
static const char *find_macro(const struct expression_scope *scope, const char *name)
{
	size_t length = strlen(name);

	for (size_t i = scope->option_count; i--;) {
		const char *option = scope->options[i];

		if (!strchr("DU", option[1]) || strncmp(option + 2, name, length) != 0)
			continue;
		if (!option[2 + length])
			return option[1] == 'D' ? "1" : NULL;
		if (option[2 + length] == '=')
			return option + 3 + length;
	}
	return NULL;
}

static int read_name(struct expression_reader *reader, int64_t *value)
{
	struct expression_reader macro = *reader;
	char name[MAX_LENGTH + 1];
	size_t length = 0;

	while (isalnum((unsigned char)*reader->at) || *reader->at == '_')
		name[length++] = *reader->at++;
	name[length] = '\0';
	if (!length)
		return fail_missing(reader, "a number or a name");
	if (take(reader, "("))
		return read_call(reader, name, value);
	if (!strcmp(name, "local"))
		return read_local_size(reader, value);
	macro.at = find_macro(reader->scope, name);
	if (!macro.at)
		return fail("the options have no -D%s", name);
	if (!read_text(macro, value))
		return 0;
	return reader->depth == 1 ? fail_within("in %s: ", name) : -1;
}

static int read_term(struct expression_reader *reader, int64_t *value)
{
	bool failed;

	if (reader->depth > MAX_DEPTH)
		return fail("it is nested deeper than the limit of %d", MAX_DEPTH);
	if (++reader->scope->terms > MAX_TERMS)
		return fail("the manifest's expressions have more than the limit of %d terms",
			    MAX_TERMS);
	reader->depth++;
	if (take(reader, "-"))
		failed = read_term(reader, value) || apply(MULTIPLY, value, -1);
	else if (take(reader, "("))
		failed = read_operations(reader, 1, value) || expect(reader, ")");
	else if (isdigit((unsigned char)*reader->at))
		failed = read_number(reader, value);
	else
		failed = read_name(reader, value);
	reader->depth--;
	return failed ? -1 : 0;
}

/* Returns the next operator if it is of @level or higher, or else OPERATIONS. */
static enum operation take_operator(struct expression_reader *reader, unsigned int level)
{
	enum operation each = 0;

	while (each < OPERATIONS &&
	       (operations[each].level < level || !take(reader, operations[each].name)))
		each++;
	return each;
}

/* Reads terms that are joined by operators of @level or higher. */
static int read_operations(struct expression_reader *reader, unsigned int level, int64_t *value)
{
	enum operation operation;
	int64_t right = 0;

	if (read_term(reader, value))
		return -1;
	while ((operation = take_operator(reader, level)) != OPERATIONS) {
		if (read_operations(reader, operations[operation].level + 1, &right) ||
		    apply(operation, value, right))
			return -1;
	}
	return 0;
}

static int read_text(struct expression_reader reader, int64_t *value)
{
	if (strnlen(reader.at, MAX_LENGTH + 1) > MAX_LENGTH)
		return fail("it is longer than the limit of %d characters", MAX_LENGTH);
	if (read_operations(&reader, 1, value))
		return -1;
	return *reader.at ? fail_missing(&reader, "an operator") : 0;
}

int expression_evaluate(struct expression_scope *scope, const char *text, int64_t *value)
{
	return read_text((struct expression_reader){ .scope = scope, .at = text }, value);
}

// SPDX-License-Identifier: GPL-2.0
/* Recursive descent to a postfix program, which runs on a small stack. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "metrics/expr.h"

#define MAX_NESTING 32
/* A level of nesting leaves at most one operand waiting for each level of precedence. */
#define STACK_SIZE (5 * (MAX_NESTING + 1))
#define MAX_NAME_SIZE 96

enum operation {
	NUMBER,
	NAME,
	ADD,
	SUBTRACT,
	MULTIPLY,
	DIVIDE,
	MINIMUM,
	MAXIMUM,
	EITHER,
	AND,
	OR,
	NOT
};

struct step {
	enum operation operation;
	int index;
	double number;
};

struct expr {
	size_t nr_steps;
	struct step *steps;
};

struct parser {
	const char *text;
	const char *at;
	int nesting;
	expr_resolver *resolve;
	void *context;
	struct expr *expr;
};

static int emit(struct parser *parser, struct step step)
{
	struct expr *expr = parser->expr;

	expr->steps = array_grow(expr->steps, expr->nr_steps, sizeof(step));
	expr->steps[expr->nr_steps++] = step;
	return 0;
}

static bool accept(struct parser *parser, const char *token)
{
	parser->at += strspn(parser->at, " \t");
	if (strncmp(parser->at, token, strlen(token)) != 0)
		return false;
	parser->at += strlen(token);
	return true;
}

static int syntax_error(const struct parser *parser, const char *what)
{
	return fail("expected %s at character %td of '%s'", what, parser->at - parser->text + 1,
		    parser->text);
}

static size_t word_length(const char *text)
{
	size_t length = 0;

	while (isalnum((unsigned char)text[length]) || text[length] == '_')
		length++;
	return length;
}

static bool accept_word(struct parser *parser, const char *word)
{
	parser->at += strspn(parser->at, " \t");
	return word_length(parser->at) == strlen(word) && accept(parser, word);
}

static int parse_formula(struct parser *parser);

static int parse_name(struct parser *parser)
{
	size_t length = word_length(parser->at);
	char name[MAX_NAME_SIZE] = "";
	int index;

	if (!length)
		return syntax_error(parser, "a number, a name or (");
	if (parser->at[length] == '(') {
		length += 1 + word_length(parser->at + length + 1);
		if (parser->at[length++] != ')')
			return syntax_error(parser, "a function of one name");
	}
	if (length >= sizeof(name))
		return syntax_error(parser, "a shorter name");
	memcpy(name, parser->at, length);
	parser->at += length;
	index = parser->resolve(parser->context, name);
	return index < 0 ? -1 : emit(parser, (struct step){ .operation = NAME, .index = index });
}

static int parse_arguments(struct parser *parser, enum operation operation)
{
	if (parse_formula(parser))
		return -1;
	if (!accept(parser, ","))
		return syntax_error(parser, "a second argument");
	do {
		if (parse_formula(parser))
			return -1;
		emit(parser, (struct step){ .operation = operation });
	} while (accept(parser, ","));
	return accept(parser, ")") ? 0 : syntax_error(parser, ")");
}

static int parse_operand(struct parser *parser)
{
	struct step step = { .operation = NUMBER };
	char *end;

	if (accept(parser, "min("))
		return parse_arguments(parser, MINIMUM);
	if (accept(parser, "max("))
		return parse_arguments(parser, MAXIMUM);
	if (accept(parser, "either("))
		return parse_arguments(parser, EITHER);
	if (accept(parser, "("))
		return parse_formula(parser) ? -1 :
		       accept(parser, ")")   ? 0 :
					       syntax_error(parser, ")");
	if (!isdigit((unsigned char)*parser->at))
		return parse_name(parser);
	step.number = strtod(parser->at, &end);
	parser->at = end;
	return emit(parser, step);
}

static int parse_product(struct parser *parser)
{
	int err = parse_operand(parser);

	while (!err && (accept(parser, "*") || accept(parser, "/"))) {
		struct step step = { .operation = parser->at[-1] == '*' ? MULTIPLY : DIVIDE };

		err = parse_operand(parser) ? -1 : emit(parser, step);
	}
	return err;
}

static int parse_sum(struct parser *parser)
{
	int err = parse_product(parser);

	while (!err && (accept(parser, "+") || accept(parser, "-"))) {
		struct step step = { .operation = parser->at[-1] == '+' ? ADD : SUBTRACT };

		err = parse_product(parser) ? -1 : emit(parser, step);
	}
	return err;
}

static int parse_negation(struct parser *parser)
{
	bool negated = accept_word(parser, "not");

	if (parse_sum(parser))
		return -1;
	return negated ? emit(parser, (struct step){ .operation = NOT }) : 0;
}

static int parse_conjunction(struct parser *parser)
{
	int err = parse_negation(parser);

	while (!err && accept_word(parser, "and"))
		err = parse_negation(parser) ? -1 : emit(parser, (struct step){ .operation = AND });
	return err;
}

static int parse_formula(struct parser *parser)
{
	int err;

	if (++parser->nesting > MAX_NESTING)
		return fail("a formula may nest %d deep at most", MAX_NESTING);
	err = parse_conjunction(parser);
	while (!err && accept_word(parser, "or"))
		err = parse_conjunction(parser) ? -1 :
						  emit(parser, (struct step){ .operation = OR });
	parser->nesting--;
	return err;
}

struct expr *expr_parse(const char *text, expr_resolver *resolve, void *context)
{
	struct parser parser = {
		.text = text,
		.at = text,
		.resolve = resolve,
		.context = context,
		.expr = xcalloc(1, sizeof(struct expr)),
	};

	if (!parse_formula(&parser) && (!*parser.at || !syntax_error(&parser, "an operator")))
		return parser.expr;
	expr_free(parser.expr);
	return NULL;
}

static bool is_known_as(struct value value, bool truth)
{
	return !is_null(value) && (value.number != 0) == truth;
}

static struct value apply(enum operation operation, struct value left, struct value right)
{
	const bool decisive = operation == OR;

	if (operation == EITHER)
		return is_null(left) ? right : left;
	if ((operation == AND || operation == OR) &&
	    (is_known_as(left, decisive) || is_known_as(right, decisive)))
		return (struct value){ decisive, NULL };
	if (is_null(left) || is_null(right))
		return is_null(left) ? left : right;

	switch (operation) {
	case ADD:
		return (struct value){ left.number + right.number, NULL };
	case SUBTRACT:
		return (struct value){ left.number - right.number, NULL };
	case MULTIPLY:
		return (struct value){ left.number * right.number,
				       left.number ? right.why : left.why };
	case DIVIDE:
		if (!right.number)
			return null_value(right.why ? right.why : "its divisor is 0");
		return (struct value){ left.number / right.number, left.why };
	case MINIMUM:
		return left.number <= right.number ? left : right;
	case MAXIMUM:
		return left.number >= right.number ? left : right;
	default:
		return (struct value){ !decisive, NULL };
	}
}

struct value expr_evaluate(const struct expr *expr, const struct value *values)
{
	/* The top of the stack stays in a variable, and a dummy lies at the bottom. */
	struct value stack[STACK_SIZE], top = { 0 };
	size_t depth = 0;

	for (size_t i = 0; i < expr->nr_steps; i++) {
		const struct step *step = &expr->steps[i];

		if (step->operation == NUMBER || step->operation == NAME) {
			stack[depth++] = top;
			top = step->operation == NAME ? values[step->index] :
							(struct value){ step->number, NULL };
		} else if (step->operation == NOT) {
			top.number = is_null(top) ? NAN : (double)(top.number == 0);
		} else if (depth) {
			top = apply(step->operation, stack[--depth], top);
		}
	}
	return isinf(top.number) ? null_value("it is too large") : top;
}

void expr_free(struct expr *expr)
{
	if (expr)
		free(expr->steps);
	free(expr);
}

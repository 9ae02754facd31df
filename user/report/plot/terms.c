// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "metrics/gpu.h"
#include "report/plot/terms.h"

/* The names that one formula uses, in the order in which the parser met them. */
struct names {
	size_t count;
	char **list;
};

void formula_terms_init(struct formula_terms *terms, const struct summary *summary)
{
	*terms = (struct formula_terms){
		.summary = summary,
		.evaluator = evaluator_new(&summary->capture->description, &summary->settings),
	};
}

void formula_terms_free(struct formula_terms *terms)
{
	evaluator_free(terms->evaluator);
	free(terms->list);
}

static void add_step(struct expr *formula, struct expr_step step)
{
	formula->steps = array_grow(formula->steps, formula->nr_steps, sizeof(step));
	formula->steps[formula->nr_steps++] = step;
}

/* Returns the term's number, or -1 for what rests on no source, and so is a constant. */
static int find_term(struct formula_terms *terms, const char *name, struct curve curve)
{
	const struct summary *summary = terms->summary;
	const size_t nr_sources = summary->capture->description.nr_sources;
	struct formula_term term = { .curve = curve,
				     .is_clock_cycles = !strcmp(name, "CLOCK_CYCLES") };

	for (size_t i = 0; i < terms->count; i++) {
		if (terms->list[i].curve.index == curve.index &&
		    terms->list[i].curve.per == curve.per)
			return (int)i;
	}
	while (term.source < nr_sources &&
	       !value_rests_on(summary, terms->evaluator, curve.index, term.source))
		term.source++;
	if (term.source == nr_sources)
		return -1;
	term.is_total = !curve.per &&
			evaluator_is_total(terms->evaluator, curve.index, &summary->whole);
	terms->list = array_grow(terms->list, terms->count, sizeof(term));
	terms->list[terms->count] = term;
	return (int)terms->count++;
}

static void add_term(struct formula_terms *terms, struct expr *formula, const char *name,
		     enum curve_divisor per)
{
	const double whole = evaluator_value(terms->evaluator, name, &terms->summary->whole).number;
	const struct curve curve = { evaluator_add(terms->evaluator, name), per };
	const int number = isnan(whole) ? -1 : find_term(terms, name, curve);

	add_step(formula, (struct expr_step){ .operation = number < 0 ? NUMBER : NAME,
					      .index = number,
					      .number = whole });
}

static int note_name(void *context, const char *name)
{
	struct names *names = context;

	names->list = array_grow(names->list, names->count, sizeof(*names->list));
	names->list[names->count] = xstrdup(name);
	return (int)names->count++;
}

static void write_out(struct formula_terms *terms, struct expr *formula, const char *name)
{
	const char *set = gpu_set(terms->summary->capture->description.gpu.id);
	const struct definition *definition = catalog_find(name, set);
	struct names names = { 0 };
	struct expr *own = definition && definition->formula ?
				   expr_parse(definition->formula, note_name, &names) :
				   NULL;

	if (!own)
		add_term(terms, formula, name, PER_NOTHING);
	for (size_t i = 0; own && i < own->nr_steps; i++) {
		if (own->steps[i].operation == NAME && names.list)
			write_out(terms, formula, names.list[own->steps[i].index]);
		else
			add_step(formula, own->steps[i]);
	}
	for (size_t i = 0; names.list && i < names.count; i++)
		free(names.list[i]);
	free(names.list);
	expr_free(own);
}

struct expr formula_of_terms(struct formula_terms *terms, const char *name, enum curve_divisor per)
{
	struct expr formula = { 0 };

	/* A total for each second awake is a rate, and so a term as it stands. */
	if (per == PER_SECOND_AWAKE)
		add_term(terms, &formula, name, per);
	else
		write_out(terms, &formula, name);
	if (per == PER_GPU_SECOND) {
		add_term(terms, &formula, "TIME_SPAN", PER_NOTHING);
		add_step(&formula, (struct expr_step){ .operation = DIVIDE });
	}
	return formula;
}

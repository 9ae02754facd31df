/* SPDX-License-Identifier: GPL-2.0 */
/* A prediction as JSON. docs/simulator.md lists the keys. */
#ifndef SIM_ANSWER_ANSWER_H
#define SIM_ANSWER_ANSWER_H

#include <jansson.h>
#include <math.h>

#include "sim/timing/predict.h"

/* @first_note, unless it is NULL, goes before the notes on the simulation itself. */
json_t *make_answer(const struct prediction *prediction, const char *first_note);
/* Adds what a Mali's counters would count, by Arm's names. For another GPU it adds a null. */
void add_counters(json_t *answer, const struct prediction *prediction);
/* Adds the range in which the real time should lie, and its causes, the widest first. */
void add_range(json_t *answer, const struct prediction *prediction);
/* The source lines that take most of the time, the costliest first. */
json_t *list_lines(const struct prediction *prediction);
/* What the user should know before trusting the figures. */
json_t *make_notes(const struct prediction *prediction, const char *first_note);
/* The parameters whose made-up contents decided a branch or an address. */
json_t *list_invented(const struct kernel *kernel);

/* An absurdly large launch can have a count that no integer holds. */
static inline json_t *count_to_json(double count)
{
	return count < 0x1p62 ? json_integer((json_int_t)(count + 0.5)) : json_real(count);
}

/* Turns a fraction into a percentage with one decimal: 0.1234 becomes 12.3. */
static inline json_t *share_to_json(double share)
{
	return json_real(round(1000 * share) / 10);
}

#endif

// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/units.h"
#include "report/html/pack.h"

#define BITS_PER_DIGIT 6
#define DROPPED_BITS 8
/* A whole number has five bits in each digit, the lowest first. This bit says that more follow. */
#define MORE_DIGITS 32U

static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

struct digits {
	size_t count;
	char *text;
};

static json_t *digits_to_json(struct digits digits)
{
	json_t *string = json_stringn_nocheck(digits.text ?: "", digits.count);

	free(digits.text);
	return string;
}

/* Writes the top 24 bits of a float. */
static void pack_value(char *text, float value)
{
	const float kept = isfinite(value) ? value : NAN;
	uint32_t bits;

	memcpy(&bits, &kept, sizeof(bits));
	bits = (bits + (1U << (DROPPED_BITS - 1))) >> DROPPED_BITS;
	for (int i = BYTES_PER_VALUE - 1; i >= 0; i--, bits >>= BITS_PER_DIGIT)
		text[i] = base64[bits % (1U << BITS_PER_DIGIT)];
}

json_t *pack_values(const float *values, size_t count)
{
	const struct digits digits = { BYTES_PER_VALUE * count, xcalloc(count, BYTES_PER_VALUE) };

	for (size_t i = 0; i < count; i++)
		pack_value(digits.text + BYTES_PER_VALUE * i, values[i]);
	return digits_to_json(digits);
}

static void add_number(struct digits *digits, uint64_t number)
{
	do {
		const unsigned int low = number % MORE_DIGITS;

		number /= MORE_DIGITS;
		digits->text = array_grow(digits->text, digits->count, 1);
		digits->text[digits->count++] = base64[number ? low | MORE_DIGITS : low];
	} while (number);
}

static uint64_t microseconds(uint64_t ns)
{
	return ns / NS_PER_US + (ns % NS_PER_US >= NS_PER_US / 2);
}

/*
 * A stretch is one number: four times the change from the last one's length, plus 2 if it is
 * shorter, plus 1 if a second number follows with the time since the last one's end.
 */
json_t *pack_stretches(const struct stretch *list, size_t count)
{
	struct digits digits = { 0 };
	uint64_t last_end = 0, last_length = 0;

	for (size_t i = 0; i < count; i++) {
		const uint64_t start = MAX(microseconds(list[i].start_ns), last_end);
		const uint64_t length = MAX(microseconds(list[i].end_ns), start) - start;
		const uint64_t change = MAX(length, last_length) - MIN(length, last_length);

		add_number(&digits,
			   4 * change + (length < last_length ? 2 : 0) + (start > last_end));
		if (start > last_end)
			add_number(&digits, start - last_end);
		last_end = start + length;
		last_length = length;
	}
	return digits_to_json(digits);
}

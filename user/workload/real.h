/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Between doubles and the bits of OpenCL's floating types. The compiler's
 * _Float16 calls a library for each conversion, which is too slow for large buffers.
 */
#ifndef WORKLOAD_REAL_H
#define WORKLOAD_REAL_H

#include <math.h>

#include "workload/scalar.h"

#define HALF_SIGN 0x8000
#define HALF_INFINITY 0x7c00
#define HALF_NAN 0x7e00
/* A double has 42 more bits of fraction, and its exponent's bias is 1008 more. */
#define HALF_FRACTION_SHIFT 42
#define HALF_BIAS_DIFFERENCE (UINT64_C(1008) << 52)

union double_bits {
	double real;
	uint64_t bits;
};

union float_bits {
	float real;
	uint32_t bits;
};

static inline uint64_t half_magnitude(double size)
{
	uint64_t bits = (union double_bits){ .real = size }.bits - HALF_BIAS_DIFFERENCE;

	if (isnan(size))
		return HALF_NAN;
	if (size >= 0x1p16)
		return HALF_INFINITY;
	/* The last place of 2^28 is that of a subnormal half, so the addition rounds. */
	if (size < 0x1p-14)
		return (uint16_t)(union double_bits){ .real = size + 0x1p28 }.bits;
	bits += (UINT64_C(1) << (HALF_FRACTION_SHIFT - 1)) - 1 + (bits >> HALF_FRACTION_SHIFT & 1);
	return bits >> HALF_FRACTION_SHIFT;
}

static inline double half_to_real(uint64_t bits)
{
	uint64_t magnitude = bits & (HALF_SIGN - 1);
	union double_bits size = { .bits = (magnitude << HALF_FRACTION_SHIFT) +
					   HALF_BIAS_DIFFERENCE };

	if (magnitude >= HALF_INFINITY)
		size.real = magnitude == HALF_INFINITY ? INFINITY : NAN;
	else if (size.real < 0x1p-14)
		size.real = (double)magnitude * 0x1p-24;
	size.bits |= (bits & HALF_SIGN) << 48;
	return size.real;
}

/* Rounds to the nearest @type, ties to even. */
static inline uint64_t real_to_bits(enum scalar_type type, double real)
{
	if (type == SCALAR_HALF)
		return (signbit(real) ? HALF_SIGN : 0) | half_magnitude(fabs(real));
	if (type == SCALAR_FLOAT)
		return (union float_bits){ .real = (float)real }.bits;
	return (union double_bits){ .real = real }.bits;
}

static inline double real_from_bits(enum scalar_type type, uint64_t bits)
{
	if (type == SCALAR_HALF)
		return half_to_real(bits);
	if (type == SCALAR_FLOAT)
		return (union float_bits){ .bits = (uint32_t)bits }.real;
	return (union double_bits){ .bits = bits }.real;
}

#endif

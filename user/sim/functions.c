// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "sim/functions.h"

static double reciprocal(double x)
{
	return 1 / x;
}

static double reciprocal_root(double x)
{
	return 1 / sqrt(x);
}

static double sin_pi(double x)
{
	return sin(M_PI * x);
}

static double cos_pi(double x)
{
	return cos(M_PI * x);
}

static double tan_pi(double x)
{
	return tan(M_PI * x);
}

static double asin_pi(double x)
{
	return asin(x) / M_PI;
}

static double acos_pi(double x)
{
	return acos(x) / M_PI;
}

static double atan_pi(double x)
{
	return atan(x) / M_PI;
}

static double exponent(double x)
{
	return x != 0 ? logb(x) + 1 : 0;
}

static double mantissa(double x)
{
	return x / exp2(exponent(x));
}

static double gamma_sign(double x)
{
	return x < 0 && fmod(floor(x), 2) != 0 ? -1 : 1;
}

static double low_quotient(double x, double y)
{
	return fmod(rint(x / y), 128);
}

static double atan2_pi(double x, double y)
{
	return atan2(x, y) / M_PI;
}

static double quotient(double x, double y)
{
	return x / y;
}

static double scaled(double x, double y)
{
	return exp2(y) * x;
}

static double root(double x, double y)
{
	return copysign(pow(fabs(x), 1 / y), x);
}

static double larger(double x, double y)
{
	return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y);
}

static double smaller(double x, double y)
{
	return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y);
}

/* LLVM's intrinsics go by the same names, but for minnum and maxnum. */
const struct function functions[] = {
	{ "minnum", NULL, fmin, COST_COMPARE, 1 },
	{ "maxnum", NULL, fmax, COST_COMPARE, 1 },
	{ "maxmag", NULL, larger, COST_COMPARE, 4 },
	{ "minmag", NULL, smaller, COST_COMPARE, 4 },
	{ "fdim", NULL, fdim, COST_COMPARE, 2 },
	{ "copysign", NULL, copysign, COST_LOGIC, 1 },
	{ "nextafter", NULL, nextafter, COST_ADD, 8 },
	{ "floor", floor, NULL, COST_TO_INTEGER, 1 },
	{ "ceil", ceil, NULL, COST_TO_INTEGER, 1 },
	{ "trunc", trunc, NULL, COST_TO_INTEGER, 1 },
	{ "rint", rint, NULL, COST_TO_INTEGER, 1 },
	{ "round", round, NULL, COST_TO_INTEGER, 1 },
	{ "logb", logb, NULL, COST_ADD, 6 },
	{ "ilogb", logb, NULL, COST_ADD, 6 },
	{ "soctap_exponent", exponent, NULL, COST_ADD, 4 },
	{ "soctap_mantissa", mantissa, NULL, COST_ADD, 4 },
	{ "ldexp", NULL, scaled, COST_ADD, 6 },
	{ "recip", reciprocal, NULL, COST_FDIV, 1 },
	{ "divide", NULL, quotient, COST_FDIV, 1 },
	{ "fmod", NULL, fmod, COST_FDIV, 2 },
	{ "remainder", NULL, remainder, COST_FDIV, 4 },
	{ "soctap_quotient", NULL, low_quotient, COST_ADD, 2 },
	{ "sqrt", sqrt, NULL, COST_NATIVE, 1 },
	{ "rsqrt", reciprocal_root, NULL, COST_NATIVE, 1 },
	{ "soctap_scaled_sqrt", sqrt, NULL, COST_TANH, 3 },
	{ "soctap_scaled_rsqrt", reciprocal_root, NULL, COST_LOG, 2 },
	{ "hypot", NULL, hypot, COST_EXP, 2 },
	{ "cbrt", cbrt, NULL, COST_EXP, 2 },
	{ "exp", exp, NULL, COST_EXP, 1 },
	{ "exp2", exp2, NULL, COST_NATIVE, 1 },
	{ "exp10", exp10, NULL, COST_EXP, 1 },
	{ "expm1", expm1, NULL, COST_EXP, 2 },
	{ "log", log, NULL, COST_LOG, 1 },
	{ "log2", log2, NULL, COST_LOG, 1 },
	{ "log10", log10, NULL, COST_LOG, 1 },
	{ "log1p", log1p, NULL, COST_LOG, 1 },
	{ "sin", sin, NULL, COST_SIN, 1 },
	{ "cos", cos, NULL, COST_SIN, 1 },
	/* This is the cosine of sincos, which is cheap as the sine has reduced the argument. */
	{ "soctap_cos", cos, NULL, COST_FMA, 8 },
	{ "tan", tan, NULL, COST_LOG, 1 },
	{ "sinpi", sin_pi, NULL, COST_SIN, 1 },
	{ "cospi", cos_pi, NULL, COST_SIN, 1 },
	{ "tanpi", tan_pi, NULL, COST_ATAN, 1 },
	{ "asin", asin, NULL, COST_EXP, 2 },
	{ "acos", acos, NULL, COST_EXP, 2 },
	{ "atan", atan, NULL, COST_ATAN, 1 },
	{ "atan2", NULL, atan2, COST_ATAN, 1 },
	{ "asinpi", asin_pi, NULL, COST_EXP, 2 },
	{ "acospi", acos_pi, NULL, COST_EXP, 2 },
	{ "atanpi", atan_pi, NULL, COST_ATAN, 1 },
	{ "atan2pi", NULL, atan2_pi, COST_ATAN, 1 },
	{ "sinh", sinh, NULL, COST_TANH, 1 },
	{ "cosh", cosh, NULL, COST_TANH, 1 },
	{ "tanh", tanh, NULL, COST_TANH, 1 },
	{ "asinh", asinh, NULL, COST_LOG, 2 },
	{ "acosh", acosh, NULL, COST_LOG, 2 },
	{ "atanh", atanh, NULL, COST_LOG, 2 },
	{ "erf", erf, NULL, COST_LOG, 1 },
	{ "erfc", erfc, NULL, COST_LOG, 2 },
	{ "pow", NULL, pow, COST_POW, 1 },
	{ "powr", NULL, pow, COST_POW, 1 },
	{ "pown", NULL, pow, COST_EXP, 2 },
	{ "rootn", NULL, root, COST_POW, 1 },
	{ "tgamma", tgamma, NULL, COST_POW, 1 },
	{ "lgamma", lgamma, NULL, COST_POW, 1 },
	{ "soctap_gamma_sign", gamma_sign, NULL, COST_COMPARE, 3 },
};

int function_find(const char *name)
{
	for (int i = 0; i < (int)ARRAY_SIZE(functions); i++) {
		if (!strcmp(functions[i].name, name))
			return i;
	}
	return -1;
}

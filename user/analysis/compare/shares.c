// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/compare/shares.h"
#include "base/alloc.h"

struct mean {
	double sum, weight;
};

static void add(struct mean *mean, double value, double weight)
{
	mean->sum += value * weight;
	mean->weight += weight;
}

static double value_of(struct mean mean)
{
	return mean.weight > 0 ? mean.sum / mean.weight : NAN;
}

/* Sums the launches from @first on that have the name @kernel, or all of them if that is NULL. */
static struct launch_sum sum_from(const struct launch_index *index, const double *predicted_us,
				  size_t first, const char *kernel)
{
	struct mean timed = { 0 }, measured = { 0 }, predicted = { 0 };
	struct mean plain = { 0 }, weighted = { 0 };
	struct launch_sum sum = { .first = first };

	for (size_t i = first; i < index->nr_launches; i++) {
		const struct indexed_launch *launch = &index->launches[i];
		double error_pct;

		if (kernel && strcmp(launch->kernel, kernel) != 0)
			continue;
		sum.distinct++;
		sum.count += launch->count;
		if (!launch->timed)
			continue;
		sum.total_us += launch->total_us;
		add(&timed, launch->time_us, (double)launch->count);
		if (isnan(predicted_us[i]) || !(launch->time_us > 0))
			continue;
		error_pct = 100 * fabs(predicted_us[i] / launch->time_us - 1);
		sum.compared++;
		add(&measured, launch->time_us, (double)launch->count);
		add(&predicted, predicted_us[i], (double)launch->count);
		add(&plain, error_pct, 1);
		add(&weighted, error_pct, launch->total_us);
	}
	if (!(timed.weight > 0))
		sum.total_us = NAN;
	sum.compared_us = weighted.weight;
	sum.measured_us = value_of(sum.compared ? measured : timed);
	sum.predicted_us = value_of(predicted);
	sum.mean_error_pct = value_of(plain);
	sum.weighted_error_pct = value_of(weighted);
	return sum;
}

struct launch_sum sum_launches(const struct launch_index *index, const double *predicted_us)
{
	return sum_from(index, predicted_us, 0, NULL);
}

static int by_time(const void *left, const void *right)
{
	const struct launch_sum *a = left, *b = right;
	const double a_us = fmax(a->total_us, -1), b_us = fmax(b->total_us, -1);

	return (a_us < b_us) - (a_us > b_us) ?: (a->first > b->first) - (a->first < b->first);
}

struct launch_sum *sum_kernels(const struct launch_index *index, const double *predicted_us,
			       size_t *count)
{
	struct launch_sum *sums = xcalloc(index->nr_launches, sizeof(*sums));
	json_t *seen = allocated(json_object());

	*count = 0;
	for (size_t i = 0; i < index->nr_launches; i++) {
		const char *kernel = index->launches[i].kernel;

		if (json_object_get(seen, kernel))
			continue;
		json_object_set_new(seen, kernel, json_true());
		sums[(*count)++] = sum_from(index, predicted_us, i, kernel);
	}
	json_decref(seen);
	qsort(sums, *count, sizeof(*sums), by_time);
	return sums;
}

double share_pct(const struct launch_index *index, double us)
{
	return index->total_us > 0 ? 100 * us / index->total_us : NAN;
}

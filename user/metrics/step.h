/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A meter, such as a power rail, gives its running total only a few times a second, so a change of
 * phase nearly always falls within a sample. To share that sample out in proportion would move some
 * of the busier phase's counts into the quieter one, at both of its ends and always the same way.
 *
 * The samples on either side tell more. If a sample's rate lies between theirs, it is taken to have
 * had the earlier rate until some moment, and the later rate from then on. Only one moment gives its
 * total. That is exact for a sudden change, and close for a gradual one. The moment does not depend
 * on where windows or regions are cut, so these still add up and agree.
 */
#ifndef METRICS_STEP_H
#define METRICS_STEP_H

#include "capture/sample.h"

/* The rates are in counts a nanosecond. If @at_ns is 0, the rate was steady as far as is known. */
struct step {
	uint64_t at_ns;
	double before, after;
};

/*
 * Follows one source. It starts zeroed.
 *
 * @mark_ns: the first mark's time, if the caller knows it. The first sample has none before it, so
 *           there the mark is taken for the moment of the step.
 */
struct step_finder {
	uint64_t mark_ns;
	double last_rate;
	bool has_last_rate;
};

/* Call it for each sample in turn. @next is NULL if there is none. */
struct step step_find(struct step_finder *finder, const struct sample *sample,
		      const struct sample *next, uint32_t columns);
/* The share of @sample's counts that came before @end_ns. */
double step_share(const struct step *step, const struct sample *sample, uint64_t end_ns);

#endif

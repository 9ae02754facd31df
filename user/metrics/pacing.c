// SPDX-License-Identifier: GPL-2.0
#include "metrics/pacing.h"

/* These are two and three frames of a film. */
#define JANK_NS (2 * NS_PER_S / 24)
#define BIG_JANK_NS (3 * NS_PER_S / 24)

static enum pace pace_of(const struct pacing *pacing, uint64_t frame_ns)
{
	uint64_t sum_ns = 0;

	for (int i = 0; i < JANK_HISTORY; i++)
		sum_ns += pacing->recent[i];
	if (pacing->known < JANK_HISTORY || frame_ns <= JANK_NS ||
	    JANK_HISTORY * frame_ns <= 2 * sum_ns)
		return PACE_STEADY;
	return frame_ns > BIG_JANK_NS ? PACE_BIG_JANK : PACE_JANK;
}

struct judged_frame pacing_judge(struct pacing *pacing, struct sample *sample)
{
	const uint64_t frames = sample->counts[0];
	struct judged_frame frame = { 0 };

	sample->counts[0] *= FRAME_PARTS;
	if (sample->lost || frames > 1 || sample_has_gap(sample)) {
		*pacing = (struct pacing){ 0 };
		frame.is_unknown = true;
		return frame;
	}
	pacing->waited_ns += sample->end_ns - sample->start_ns;
	frame.pace = pace_of(pacing, pacing->waited_ns);
	if (frames) {
		frame.length_ns = pacing->waited_ns;
		pacing->recent[pacing->known++ % JANK_HISTORY] = frame.length_ns;
		pacing->waited_ns = 0;
	}
	return frame;
}

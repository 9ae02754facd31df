/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Splits the samples of all sources into consecutive windows. A sample that straddles an edge is
 * shared in proportion, so the windows add up exactly. walk.h supplies the samples from a capture,
 * and live.h from a recording as it runs, so a report and a live view cut time in the same way.
 */
#ifndef METRICS_SPLITTER_H
#define METRICS_SPLITTER_H

#include "metrics/window.h"

/*
 * A source's current sample, or NULL. Only a source of frames sets @frame, and only a meter @step.
 * @cut_ns is where the splitter last cut one; what lies before that has gone to earlier windows.
 */
struct pending_sample {
	const struct sample *sample;
	struct judged_frame frame;
	struct step step;
	uint64_t cut_ns;
};

/*
 * Gives the next sample of a source, which must stay valid until the next call for that source.
 * Returns 1, or 0 if there is none for now, or -1.
 */
typedef int sample_supplier(void *context, size_t source, struct pending_sample *next);

/*
 * @origin_ns: the time on the records' clock from which the windows' times are counted
 * @window:    the window that is being filled
 * @discarded: takes whatever lies before that window
 * @taken:     of each source, the counts of its pending sample before the last cut
 */
struct splitter {
	const struct description *description;
	uint64_t origin_ns;
	sample_supplier *supply;
	void *context;
	struct pending_sample *pending;
	struct window window;
	struct window discarded;
	struct window taken;
};

/* The window is at first empty, and at 0. The caller may move it before the first fill. */
void splitter_init(struct splitter *splitter, const struct description *description,
		   uint64_t origin_ns, sample_supplier *supply, void *context);
void splitter_free(struct splitter *splitter);

/* Begins the next window, from the end of the last one to @end_ns. */
void splitter_advance(struct splitter *splitter, uint64_t end_ns);
/* Adds what the supplier has for the window. It may be called again when there is more. */
int splitter_fill(struct splitter *splitter);
/* Notes, in a window that is full, the time within @common for which a source has no sample. */
void splitter_note_missing(struct splitter *splitter, struct common_span common);

#endif

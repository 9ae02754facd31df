// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/alloc.h"
#include "metrics/splitter.h"

void splitter_init(struct splitter *splitter, const struct description *description,
		   uint64_t origin_ns, sample_supplier *supply, void *context)
{
	*splitter = (struct splitter){ description, origin_ns, supply, .context = context };
	splitter->pending = xcalloc(description->nr_sources, sizeof(*splitter->pending));
	window_init(&splitter->window, description);
	window_init(&splitter->discarded, description);
	window_init(&splitter->taken, description);
}

void splitter_free(struct splitter *splitter)
{
	window_free(&splitter->window, splitter->description);
	window_free(&splitter->discarded, splitter->description);
	window_free(&splitter->taken, splitter->description);
	free(splitter->pending);
}

void splitter_advance(struct splitter *splitter, uint64_t end_ns)
{
	window_clear(&splitter->window, splitter->description);
	splitter->window.start_ns = splitter->window.end_ns;
	splitter->window.end_ns = end_ns;
}

static uint64_t rest_start_ns(const struct pending_sample *pending)
{
	return MAX(pending->sample->start_ns, pending->cut_ns);
}

/* Adds what is left of @source's sample before @end_ns to @window. */
static void take_until(struct splitter *splitter, size_t source, struct window *window,
		       uint64_t end_ns)
{
	const uint32_t columns = splitter->description->sources[source].columns;
	struct pending_sample *pending = &splitter->pending[source];
	struct tally *tally = &window->tallies[source];
	const struct sample *sample = pending->sample;
	const uint64_t start_ns = rest_start_ns(pending);

	end_ns = MIN(end_ns, sample->end_ns);
	tally_add_frame(tally, &pending->frame, sample, start_ns, end_ns);
	if (start_ns == sample->start_ns && end_ns == sample->end_ns)
		tally_add_sample(tally, sample, columns);
	else
		tally_add_part(tally, sample, &pending->step, columns, start_ns, end_ns,
			       splitter->taken.tallies[source].counts);
	if (end_ns == sample->end_ns)
		pending->sample = NULL;
	else
		pending->cut_ns = end_ns;
}

int splitter_fill(struct splitter *splitter)
{
	const uint64_t start_ns = splitter->origin_ns + splitter->window.start_ns;
	const uint64_t end_ns = splitter->origin_ns + splitter->window.end_ns;
	int found = 0;

	for (size_t i = 0; i < splitter->description->nr_sources && found >= 0; i++) {
		struct pending_sample *pending = &splitter->pending[i];

		while (pending->sample ||
		       (found = splitter->supply(splitter->context, i, pending)) > 0) {
			if (rest_start_ns(pending) < start_ns)
				take_until(splitter, i, &splitter->discarded, start_ns);
			else if (rest_start_ns(pending) < end_ns)
				take_until(splitter, i, &splitter->window, end_ns);
			else
				break;
		}
	}
	return MIN(found, 0);
}

void splitter_note_missing(struct splitter *splitter, struct common_span common)
{
	struct window *window = &splitter->window;
	const uint64_t start_ns = MAX(splitter->origin_ns + window->start_ns, common.start_ns);
	const uint64_t end_ns = MIN(splitter->origin_ns + window->end_ns, common.end_ns);
	const uint64_t due_ns = end_ns - MIN(start_ns, end_ns);

	for (size_t i = 0; i < splitter->description->nr_sources; i++)
		window->tallies[i].missing_ns = due_ns - MIN(window->tallies[i].covered_ns, due_ns);
}

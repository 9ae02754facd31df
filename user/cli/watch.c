// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "base/error.h"
#include "base/units.h"
#include "cli/watch.h"
#include "metrics/live.h"

#define POLL_NS (50 * NS_PER_MS)

/*
 * @description: a copy of the recording's, in which @live keeps the DSU's width up to date
 * @result:      the first from the watcher that was not 0
 */
struct watch_state {
	const struct watcher *watcher;
	uint64_t start_ns, duration_ns;
	struct description description;
	struct live *live;
	int result;
};

static void take_window(void *context, const struct window *window)
{
	struct watch_state *state = context;

	if (!state->result && window->start_ns < (state->duration_ns ?: UINT64_MAX))
		state->result = state->watcher->take(state->watcher->context, window);
}

static int begin(void *context, const struct description *description, uint64_t start_ns)
{
	struct watch_state *state = context;
	const struct watcher *watcher = state->watcher;

	state->start_ns = start_ns;
	state->description = description_copy(description);
	state->live = live_new(&state->description, start_ns, watcher->window_ns, take_window,
			       state);
	state->result = watcher->begin(watcher->context, &state->description, start_ns);
	return MIN(state->result, 0);
}

static void take_record(void *context, size_t source, const struct record *record)
{
	live_add(((struct watch_state *)context)->live, source, record);
}

static void take_mark(void *context, const struct mark *mark)
{
	const struct watch_state *state = context;
	struct mark relative = *mark;

	relative.time_ns -= MIN(relative.time_ns, state->start_ns);
	if (state->watcher->take_mark && relative.time_ns < (state->duration_ns ?: UINT64_MAX))
		state->watcher->take_mark(state->watcher->context, &relative);
}

static int caught_up(void *context, uint64_t *next_ns)
{
	struct watch_state *state = context;
	const struct watcher *watcher = state->watcher;
	const uint64_t now_ns = boottime_ns();

	*next_ns = live_flush(state->live, now_ns);
	if (watcher->poll && !state->result) {
		state->result = watcher->poll(watcher->context);
		*next_ns = MIN(*next_ns, now_ns + POLL_NS);
	}
	return state->result;
}

static void end(void *context)
{
	struct watch_state *state = context;

	live_finish(state->live);
	if (state->watcher->end)
		state->watcher->end(state->watcher->context);
	live_free(state->live);
	description_free(&state->description);
}

int watch(const struct recording_request *request, const struct watcher *watcher)
{
	struct watch_state state = { .watcher = watcher, .duration_ns = request->duration_ns };
	const struct observer observer = { begin, take_record, take_mark, caught_up, end, &state };
	struct recording_request observed = *request;
	int status;

	if (watcher->window_ns < request->sampling.interval_ns)
		return fail_usage(
			"a window of %s is shorter than the interval; lower -i, or raise --every",
			duration(watcher->window_ns).text);
	observed.observer = &observer;
	status = record(&observed);
	return state.result < 0 ? -1 : status;
}

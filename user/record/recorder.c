// SPDX-License-Identifier: GPL-2.0
#include "base/units.h"
#include "record/recorder.h"

/* How long to wait for a sample, past two intervals, before going on without one. */
#define SAMPLE_PATIENCE_NS NS_PER_S

int recorder_open(struct recorder *recorder, const struct sampling_request *request)
{
	*recorder = (struct recorder){ 0 };
	if (session_open(&recorder->session, request))
		return -1;
	recorder->description = plan_describe(&recorder->session.plan);
	return 0;
}

int recorder_start(struct recorder *recorder)
{
	struct session *session = &recorder->session;

	if (session_start(session))
		return -1;
	recorder->start_ns = session->status.start_ns;
	description_free(&recorder->description);
	recorder->description = plan_describe(&session->plan);
	return drain_init(&recorder->drain, session, recorder->description.nr_sources,
			  recorder->start_ns);
}

/* The polled sources come first, because a sample's metrics may need their readings. */
int recorder_step(struct recorder *recorder)
{
	const uint64_t now_ns = boottime_ns();
	uint64_t period_ns;

	if (drain_polled(&recorder->drain) || drain_ticked(&recorder->drain))
		return -1;
	/* Steps keep to their rhythm, but one that came late is not followed at once by another. */
	period_ns = drain_period_ns(&recorder->drain);
	recorder->next_ns = MAX(MIN(recorder->next_ns, now_ns) + period_ns, now_ns + period_ns / 2);
	return 0;
}

static void await_lagging(struct recorder *recorder)
{
	for_each_source(source, &recorder->session.plan) {
		if (source->ops->await)
			source->ops->await(source);
	}
}

int recorder_catch_up(struct recorder *recorder, bool all)
{
	if (all)
		await_lagging(recorder);
	for_each_source(source, &recorder->session.plan) {
		if (!source->ops->is_ticked && (all || !source->ops->is_slow))
			thread_sampler_poll(source->thread, READ_NOW);
	}
	return drain_polled(&recorder->drain);
}

/* A sample's counts may be a little older than its time, so the first one after it will not do. */
int recorder_await_sample(struct recorder *recorder, size_t source, uint64_t *time_ns,
			  int (*wait)(void *context, uint64_t wake_ns), void *context)
{
	const struct stream *stream = &recorder->drain.streams[source];
	const uint64_t interval_ns = recorder->session.plan.request->interval_ns;
	const uint64_t give_up_ns = *time_ns + 2 * interval_ns + SAMPLE_PATIENCE_NS;

	for (int samples = 0; samples < 2 && boottime_ns() < give_up_ns;) {
		if (wait(context, boottime_ns() + interval_ns / 2) ||
		    drain_ticked(&recorder->drain))
			return -1;
		samples += stream->last_ns > *time_ns;
		*time_ns = MAX(*time_ns, stream->last_ns);
	}
	return 0;
}

int recorder_finish(struct recorder *recorder)
{
	struct drain *drain = &recorder->drain;

	recorder->ended_by = drain->state;
	recorder->end_ns = boottime_ns();
	recorder->broke_off = session_stop(&recorder->session);
	if (drain_polled(drain) || drain_ticked(drain))
		return -1;
	for_each_stream(stream, drain) {
		if (!stream->owner->ops->hang_gap)
			continue;
		if (drain_close_hung(drain, stream, recorder->end_ns, recorder->broke_off,
				     &recorder->hung_ns))
			return -1;
		recorder->hung = stream->owner;
	}
	/*
	 * The polled sources are read last, so that they cover the last sample. Only a slow one's
	 * thread is waited for, so a sensor that is stuck cannot keep the capture from ending.
	 */
	for_each_source(source, &recorder->session.plan) {
		if (source->ops->is_slow)
			source_stop(source);
	}
	await_lagging(recorder);
	return recorder_catch_up(recorder, false);
}

void recorder_tell_outcome(struct recorder *recorder)
{
	if (recorder->hung_ns)
		request_warn(recorder->session.plan.request,
			     "%s does not answer, so its last %s are not counted",
			     recorder->hung->title, duration(recorder->hung_ns).text);
	session_tell_outcome(&recorder->session, recorder->ended_by, recorder->drain.lost);
}

void recorder_close(struct recorder *recorder)
{
	drain_free(&recorder->drain);
	session_close(&recorder->session);
	description_free(&recorder->description);
}

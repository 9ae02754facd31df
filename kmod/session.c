// SPDX-License-Identifier: GPL-2.0
/*
 * The life of a session. Creating one checks the request and allocates its rings. Starting it opens
 * the sources, and only when all else has succeeded ends the sessions that must make room for it.
 * Ending it takes a last sample and gives the hardware back, but the rings stay readable until the
 * last reference goes. This file also writes marks, and stops the ticks for a suspend.
 */
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/suspend.h>

#include "common/mark_text.h"
#include "pmu_pool.h"
#include "room.h"
#include "session.h"

#define MAX_MARKS 1023
#define MARKS_SHARE_OF_BUDGET 16
/* In a ring of fewer records, a reader could not copy one before it is overwritten. */
#define MIN_CAPACITY 16

DEFINE_MUTEX(soctap_lock);
LIST_HEAD(soctap_running);
static bool suspended;
static size_t ring_budget;

/*
 * Readers look sessions up, and programs add marks, under this lock and not soctap_lock, so they
 * never wait for a start. A change of soctap_running takes both.
 */
static DEFINE_SPINLOCK(list_lock);
static LIST_HEAD(sessions);
static u32 last_id;

int soctap_check_interval(u32 interval_us, struct soctap_error *error)
{
	if (interval_us < SOCTAP_MIN_INTERVAL_US || interval_us > SOCTAP_MAX_INTERVAL_US)
		return soctap_refuse(error, -ERANGE, "the interval must be 100 us to 1 s");
	return 0;
}

static int check_source(const struct soctap_session *session,
			const struct soctap_source_config *wanted, struct soctap_error *error)
{
	const bool is_second = soctap_session_source(session, wanted->kind);

	if (is_second && wanted->kind == SOCTAP_SOURCE_MALI)
		return soctap_refuse(error, -EINVAL, "a session has one Mali at most");
	if (is_second && wanted->kind == SOCTAP_SOURCE_CORES)
		return soctap_refuse(error, -EINVAL, "a session has one source of cores at most");
	if (wanted->interval_us && wanted->kind != SOCTAP_SOURCE_CORES)
		return soctap_refuse(error, -EINVAL,
				     "only the cores have an interval of their own");
	return wanted->interval_us ? soctap_check_interval(wanted->interval_us, error) : 0;
}

static int create_sources(struct soctap_session *session, const struct soctap_config *config,
			  struct soctap_error *error)
{
	struct soctap_source *source;
	int err;

	if (!config->nr_sources)
		return soctap_refuse(error, -EINVAL, "a session needs a source");
	while (session->nr_sources < config->nr_sources) {
		const struct soctap_source_config *wanted = &config->sources[session->nr_sources];

		error->source = session->nr_sources;
		err = check_source(session, wanted, error);
		if (err)
			return err;
		source = soctap_source_create(wanted, error);
		if (IS_ERR(source))
			return PTR_ERR(source);
		session->sources[session->nr_sources++] = source;
		source->config.interval_us = rounddown(wanted->interval_us, session->interval_us) ?:
						     session->interval_us;
		err = source->ops->prepare(source, error);
		if (err)
			return err;
	}
	return 0;
}

static u32 ticks_per_sample(const struct soctap_session *session,
			    const struct soctap_source *source)
{
	return source->config.interval_us / session->interval_us;
}

/* All rings span the same time, so a source with a longer interval gets fewer records. */
static u32 ring_capacity(const struct soctap_session *session, const struct soctap_source *source)
{
	return max_t(u32, DIV_ROUND_UP(session->capacity, ticks_per_sample(session, source)),
		     MIN_CAPACITY);
}

static int create_rings(struct soctap_session *session, u32 span_ms, struct soctap_error *error)
{
	u32 marks = ring_budget / MARKS_SHARE_OF_BUDGET / sizeof(struct soctap_mark) - 1;
	u64 wanted = div_u64((u64)span_ms * USEC_PER_MSEC, session->interval_us);
	size_t tick_bytes = 0, spent, slots;
	int err;
	u32 i;

	err = soctap_ring_init(&session->marks, sizeof(struct soctap_mark),
			       min_t(u32, marks, MAX_MARKS));
	if (err)
		return err;

	/* Each ring is rounded up to whole pages. */
	spent = soctap_ring_bytes(&session->marks) + session->nr_sources * PAGE_SIZE;
	for (i = 0; i < session->nr_sources; i++) {
		const size_t size = soctap_source_record_size(session->sources[i]);
		const u32 ticks = ticks_per_sample(session, session->sources[i]);

		tick_bytes += DIV_ROUND_UP(size, ticks);
		if (ticks > 1)
			spent += (MIN_CAPACITY + 1) * size;
	}
	slots = (ring_budget - min(spent, ring_budget)) / max_t(size_t, tick_bytes, 1);
	if (slots <= MIN_CAPACITY)
		return soctap_refuse(error, -ENOBUFS,
				     "too many counters for the rings; load with a larger ring_kb");
	session->capacity = slots - 1;
	if (span_ms)
		session->capacity = clamp_t(u64, wanted, MIN_CAPACITY, slots - 1);

	for (i = 0; i < session->nr_sources && !err; i++)
		err = soctap_ring_init(&session->sources[i]->ring,
				       soctap_source_record_size(session->sources[i]),
				       ring_capacity(session, session->sources[i]));
	return err;
}

static int fill_session(struct soctap_session *session, const struct soctap_config *config,
			struct soctap_error *error)
{
	int err = soctap_check_interval(config->interval_us, error);

	if (err)
		return err;
	session->kind = config->kind;
	session->interval_us = config->interval_us;
	if (config->kind != SOCTAP_SESSION_BACKGROUND) {
		session->owner_pid = task_tgid_nr(current);
		get_task_comm(session->owner_name, current->group_leader);
	}
	if (config->description_size) {
		session->description = kmemdup(config->description, config->description_size,
					       GFP_KERNEL);
		if (!session->description)
			return -ENOMEM;
		session->description_size = config->description_size;
	}
	err = create_sources(session, config, error);
	return err ?: create_rings(session, config->span_ms, error);
}

struct soctap_session *soctap_session_create(const struct soctap_config *config,
					     struct soctap_error *error)
{
	struct soctap_session *session = kzalloc(sizeof(*session), GFP_KERNEL);
	int err;

	if (!session)
		return ERR_PTR(-ENOMEM);
	kref_init(&session->references);
	INIT_LIST_HEAD(&session->link);
	INIT_LIST_HEAD(&session->running_link);
	err = fill_session(session, config, error);
	if (err) {
		soctap_session_put(session);
		return ERR_PTR(err);
	}
	return session;
}

static void free_session(struct kref *references)
{
	struct soctap_session *session = container_of(references, struct soctap_session,
						      references);
	u32 i;

	spin_lock(&list_lock);
	list_del(&session->link);
	spin_unlock(&list_lock);

	for (i = 0; i < session->nr_sources; i++)
		soctap_source_free(session->sources[i]);
	soctap_ring_free(&session->marks);
	kfree(session->description);
	kfree(session);
}

void soctap_session_put(struct soctap_session *session)
{
	if (session)
		kref_put(&session->references, free_session);
}

/* The list has the newest first, so of two of a kind the earlier stays the choice. */
static bool is_better_default(const struct soctap_session *session,
			      const struct soctap_session *choice)
{
	return READ_ONCE(session->state) == SOCTAP_STATE_RUNNING &&
	       session->kind > (choice ? choice->kind : SOCTAP_SESSION_BRIEF);
}

struct soctap_session *soctap_session_get(u32 id)
{
	struct soctap_session *session, *found = NULL;

	spin_lock(&list_lock);
	list_for_each_entry(session, &sessions, link) {
		if (id ? session->id == id : is_better_default(session, found))
			found = session;
	}
	if (found && !kref_get_unless_zero(&found->references))
		found = NULL;
	spin_unlock(&list_lock);
	return found;
}

struct soctap_session *soctap_session_newest(enum soctap_session_kind kind)
{
	struct soctap_session *session;

	lockdep_assert_held(&soctap_lock);
	list_for_each_entry_reverse(session, &soctap_running, running_link) {
		if (session->kind == kind)
			return session;
	}
	return NULL;
}

static void close_sources(struct soctap_session *session, u32 count)
{
	while (count--)
		session->sources[count]->ops->close(session->sources[count]);
}

static int open_sources(struct soctap_session *session, struct soctap_error *error)
{
	bool may_read_in_irq = true;
	int err;
	u32 i;

	for (i = 0; i < session->nr_sources; i++) {
		struct soctap_source *source = session->sources[i];

		error->source = i;
		err = source->ops->open ? source->ops->open(source, may_read_in_irq, error) : 0;
		if (err) {
			close_sources(session, i);
			return err;
		}
		may_read_in_irq &= !source->read_in_irq;
	}
	return 0;
}

static int claim_counters(struct soctap_session *session, struct soctap_error *error)
{
	int err = 0;
	u32 i;

	for (i = 0; i < session->nr_sources && !err; i++) {
		struct soctap_source *source = session->sources[i];

		error->source = i;
		err = source->ops->claim ? source->ops->claim(source, error) : 0;
	}
	return err;
}

static void end_session(struct soctap_session *session, enum soctap_state state)
{
	spin_lock(&list_lock);
	list_del_init(&session->running_link);
	spin_unlock(&list_lock);
	soctap_tick_stop(&session->tick);
	WRITE_ONCE(session->state, state);
	close_sources(session, session->nr_sources);
	soctap_ring_end(&session->marks);
	soctap_tick_flush(&session->tick);
	soctap_session_put(session);
}

static int claim_or_make_room(struct soctap_session *session, bool replace,
			      struct soctap_error *error)
{
	struct soctap_session *other, *next;
	int err = claim_counters(session, error);

	if (err != -ENOSPC)
		return err;
	err = soctap_room_plan(session, replace, error);
	if (err)
		return err;
	list_for_each_entry_safe(other, next, &soctap_running, running_link) {
		if (other->is_leaving)
			end_session(other, SOCTAP_STATE_REPLACED);
	}
	*error = (struct soctap_error){ .counter = -1 };
	return claim_counters(session, error);
}

int soctap_session_start(struct soctap_session *session, bool replace, struct soctap_error *error)
{
	struct soctap_session *old;
	int err = open_sources(session, error);

	if (err)
		return err;
	err = claim_or_make_room(session, replace, error);
	if (err) {
		close_sources(session, session->nr_sources);
		return err;
	}
	old = soctap_session_newest(SOCTAP_SESSION_BACKGROUND);
	if (old && session->kind == SOCTAP_SESSION_BACKGROUND)
		end_session(old, SOCTAP_STATE_REPLACED);
	soctap_tick_start(&session->tick, session->sources, session->nr_sources,
			  (u64)session->interval_us * NSEC_PER_USEC);
	if (suspended)
		soctap_tick_suspend(&session->tick);

	kref_get(&session->references);
	spin_lock(&list_lock);
	list_add_tail(&session->running_link, &soctap_running);
	/* An id of 0 means the default session, so the count skips it when it wraps. */
	session->id = ++last_id ?: ++last_id;
	list_add(&session->link, &sessions);
	spin_unlock(&list_lock);
	return 0;
}

void soctap_session_stop(struct soctap_session *session)
{
	lockdep_assert_held(&soctap_lock);
	if (!list_empty(&session->running_link))
		end_session(session, SOCTAP_STATE_STOPPED);
}

int soctap_session_pace(struct soctap_session *session, u32 pace_us)
{
	if (pace_us < session->interval_us || pace_us > SOCTAP_MAX_INTERVAL_US)
		return -ERANGE;
	mutex_lock(&soctap_lock);
	if (!list_empty(&session->running_link))
		soctap_tick_set_interval(&session->tick,
					 (u64)rounddown(pace_us, session->interval_us) *
						 NSEC_PER_USEC);
	mutex_unlock(&soctap_lock);
	return 0;
}

struct soctap_source *soctap_session_source(const struct soctap_session *session,
					    enum soctap_source_kind kind)
{
	u32 i;

	for (i = 0; i < session->nr_sources; i++) {
		if (session->sources[i]->config.kind == kind)
			return session->sources[i];
	}
	return NULL;
}

size_t soctap_session_ring_bytes(const struct soctap_session *session)
{
	size_t bytes = soctap_ring_bytes(&session->marks);
	u32 i;

	for (i = 0; i < session->nr_sources; i++)
		bytes += soctap_ring_bytes(&session->sources[i]->ring);
	return bytes;
}

int soctap_mark(enum soctap_mark_kind kind, const char *text, size_t length)
{
	struct soctap_mark mark = { .kind = kind, .length = length };
	struct soctap_session *session;
	int err = -ENOENT;

	if (length > sizeof(mark.text))
		return -EMSGSIZE;
	memcpy(mark.text, text, length);

	spin_lock(&list_lock);
	mark.time_ns = ktime_get_boottime_ns();
	list_for_each_entry(session, &soctap_running, running_link) {
		soctap_ring_write(&session->marks, &mark);
		err = 0;
	}
	spin_unlock(&list_lock);
	return err;
}

int soctap_mark_written(const char *text, u32 length)
{
	enum soctap_mark_kind kind = mark_text_parse(&text, &length);

	return soctap_mark(kind, text, length);
}

static int on_power_event(struct notifier_block *block, unsigned long event, void *unused)
{
	struct soctap_session *session;

	mutex_lock(&soctap_lock);
	suspended = event == PM_SUSPEND_PREPARE || event == PM_HIBERNATION_PREPARE ||
		    event == PM_RESTORE_PREPARE;
	if (!suspended)
		soctap_events_resume();
	list_for_each_entry(session, &soctap_running, running_link) {
		if (suspended)
			soctap_tick_suspend(&session->tick);
		else
			soctap_tick_resume(&session->tick);
	}
	mutex_unlock(&soctap_lock);
	return NOTIFY_OK;
}

static struct notifier_block power_notifier = { .notifier_call = on_power_event };

int soctap_sessions_init(u32 ring_kb)
{
	ring_budget = (size_t)ring_kb * 1024;
	return register_pm_notifier(&power_notifier);
}

void soctap_sessions_exit(void)
{
	unregister_pm_notifier(&power_notifier);
}

/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SOCTAP_SESSION_H
#define SOCTAP_SESSION_H

#include <linux/kref.h>
#include <linux/list.h>
#include <linux/sched.h>

#include "source.h"
#include "tick.h"

#define SOCTAP_MIN_RING_KB 64
#define SOCTAP_MAX_RING_KB (1024 * 1024)

/* The order is that in which the default session is chosen. */
enum soctap_session_kind {
	/* It lasts for one read of debugfs `summary`, and is nobody's default. */
	SOCTAP_SESSION_BRIEF,
	SOCTAP_SESSION_BACKGROUND,
	SOCTAP_SESSION_OWNED,
};

/* @span_ms is how much history the rings should hold, or 0 for as much as fits. */
struct soctap_config {
	enum soctap_session_kind kind;
	u32 interval_us;
	u32 span_ms;
	const void *description;
	u32 description_size;
	u32 nr_sources;
	struct soctap_source_config sources[SOCTAP_MAX_SOURCES];
};

/*
 * A session is a set of sources, sampled by one tick. Any number of them run. One that has ended
 * lives on while anything holds a reference to it, so that its readers can finish.
 *
 * @link:        in the list of all sessions; @running_link is in soctap_running
 * @is_leaving:  it would end to make room for the session that is being started
 * @owner_pid:   the process that started it, or 0 for the background session
 * @capacity:    the records in the ring of a source that every tick samples
 * @description: the owner's bytes, which are kept for later readers and never parsed
 */
struct soctap_session {
	struct kref references;
	struct list_head link;
	struct list_head running_link;
	u32 id;
	enum soctap_session_kind kind;
	enum soctap_state state;
	bool is_leaving;
	pid_t owner_pid;
	char owner_name[TASK_COMM_LEN];
	u32 interval_us;
	u32 capacity;
	void *description;
	u32 description_size;
	u32 nr_sources;
	struct soctap_source *sources[SOCTAP_MAX_SOURCES];
	struct soctap_ring marks;
	struct soctap_tick tick;
};

/* Guards which sessions run, and is never held across a call to the GPU. */
extern struct mutex soctap_lock;
/* The sessions that run, oldest first. */
extern struct list_head soctap_running;

/* @ring_kb is the most that all the rings of one session may take together. */
int soctap_sessions_init(u32 ring_kb);
void soctap_sessions_exit(void);

/* Returns 0, or -ERANGE with the allowed range as @error's text. */
int soctap_check_interval(u32 interval_us, struct soctap_error *error);

/*
 * Checks @config and allocates the session, but touches no hardware. Returns a reference, which the
 * caller drops with soctap_session_put(), or an ERR_PTR().
 */
struct soctap_session *soctap_session_create(const struct soctap_config *config,
					     struct soctap_error *error);

/*
 * These three need soctap_lock. The first returns the newest running session of @kind or NULL, and
 * takes no reference. Starting may end others, as soctap_room_plan() says, but not if it fails.
 * Stopping a session that does not run does nothing.
 */
struct soctap_session *soctap_session_newest(enum soctap_session_kind kind);
int soctap_session_start(struct soctap_session *session, bool replace, struct soctap_error *error);
void soctap_session_stop(struct soctap_session *session);

/* Is SOCTAP_CMD_PACE. It takes soctap_lock. */
int soctap_session_pace(struct soctap_session *session, u32 pace_us);

/*
 * Returns a reference to session @id, or NULL. An @id of 0 means the newest owned session that runs,
 * or else the background one.
 */
struct soctap_session *soctap_session_get(u32 id);
void soctap_session_put(struct soctap_session *session);

/* Returns the session's first source of @kind, or NULL. */
struct soctap_source *soctap_session_source(const struct soctap_session *session,
					    enum soctap_source_kind kind);
size_t soctap_session_ring_bytes(const struct soctap_session *session);

/*
 * Adds a mark, which is a user's text with a timestamp, to every running session. It never
 * sleeps. Returns 0, -ENOENT if no session runs, or -EMSGSIZE if the text is too long.
 */
int soctap_mark(enum soctap_mark_kind kind, const char *text, size_t length);
/* Adds the mark that a user wrote to a file, where a prefix such as "B|" gives the kind. */
int soctap_mark_written(const char *text, u32 length);

#endif

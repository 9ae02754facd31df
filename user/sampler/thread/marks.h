/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Marks reach direct recordings in the form that /dev/soctap takes. include/soctap.h sends one as
 * a datagram, and does not wait. soctap mark connects instead, and is told whether it was taken.
 */
#ifndef SAMPLER_THREAD_MARKS_H
#define SAMPLER_THREAD_MARKS_H

#include "capture/sample.h"
#include "kmod/common/soctap_uapi.h"

struct mark_listener;
typedef void mark_handler(void *context, const struct soctap_mark *mark);

/* @handle gets root's marks and this user's, in a thread. It fails if none can come. */
struct mark_listener *mark_listener_start(mark_handler *handle, void *context);
/* Passes on what is queued, and frees @listener, which may be NULL. */
void mark_listener_stop(struct mark_listener *listener);

/* Gives a descriptor for direct_mark_await(), or a negated errno. */
int direct_mark_send(enum mark_kind kind, const char *text);
/*
 * Takes what direct_mark_send() gave. Gives 0 if the mark was taken, or an errno: ECONNREFUSED if
 * no direct recording runs, EPERM if it is another user's, EAGAIN if it does not answer.
 */
int direct_mark_await(int sent);

#endif

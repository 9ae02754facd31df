/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Marks from a program, for soctap's recordings. Include this file in C99 or C++, and link nothing.
 *
 *	soctap_begin("decode");
 *	decode_one_token();
 *	soctap_end("decode");
 *	soctap_mark("out of context");
 *
 * Any thread may call these. They never wait for a recorder, raise no signal, keep errno, and leave
 * no descriptor open. Each returns 1 if the mark was sent on its way to a recording, and else 0.
 *
 * A mark takes two routes: /dev/soctap leads to the module's recordings, and a socket to the direct
 * ones. A recording listens on only one, so none gets a mark twice.
 */
#ifndef SOCTAP_H
#define SOCTAP_H

#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A region lasts from its beginning to the next end that has the same text. */
static inline int soctap_begin(const char *text);
static inline int soctap_end(const char *text);
/* Marks a moment. */
static inline int soctap_mark(const char *text);

/* A longer text is cut to this many bytes. */
#define SOCTAP_MAX_TEXT 244

/* The rest of this file is not for callers. */

#define SOCTAP_MARKS_SOCKET "soctap-marks"
/*
 * A mark that was dropped may have ended a region, so the next one follows a notice. That is a NUL,
 * this word, how many were dropped, and how many microseconds ago the last one was.
 */
#define SOCTAP_LOSS_WORD "lost"
/* A route on which nobody listens is not tried again for this long. A recorder needs longer to start. */
#define SOCTAP_REST_US 1000

enum soctap_outcome {
	SOCTAP_SENT,
	/* Somebody may have been listening. */
	SOCTAP_DROPPED,
	/* Nobody has the socket, which is also so while one direct recording takes over from another. */
	SOCTAP_REFUSED,
	/* The module is not loaded, or has no session, or is not open to this user. */
	SOCTAP_ABSENT
};

/* @dropped and @told are running totals, so that threads can race and still hide no loss. */
struct __attribute__((aligned(8))) soctap_route {
	uint64_t dropped, told, dropped_at_us, rests_from_us;
};

/* It is weak, so that all of a program's files share one. */
extern struct soctap_route soctap_routes[2];
__attribute__((weak)) struct soctap_route soctap_routes[2];

/* Strict ISO C hides O_CLOEXEC, which on Linux is the same as SOCK_CLOEXEC. */
static inline enum soctap_outcome soctap_to_module(const char *message, size_t size)
{
	const int fd = open("/dev/soctap", O_WRONLY | SOCK_CLOEXEC);
	const int error = fd < 0 || write(fd, message, size) < 0 ? errno : 0;

	if (fd >= 0)
		close(fd);
	if (error == EMFILE || error == ENFILE || error == ENOMEM)
		return SOCTAP_DROPPED;
	return error ? SOCTAP_ABSENT : SOCTAP_SENT;
}

static inline enum soctap_outcome soctap_to_socket(const char *message, size_t size)
{
	const union {
		struct sockaddr_un local;
		struct sockaddr any;
	} to = { { AF_UNIX, "\0" SOCTAP_MARKS_SOCKET } };
	const socklen_t to_size = sizeof(to.local.sun_family) + sizeof(SOCTAP_MARKS_SOCKET);
	const int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	const int error = fd < 0 || sendto(fd, message, size, MSG_NOSIGNAL, &to.any, to_size) < 0 ?
				  errno :
				  0;

	if (fd >= 0)
		close(fd);
	if (error == ECONNREFUSED || error == EACCES || error == EPERM)
		return SOCTAP_REFUSED;
	return error ? SOCTAP_DROPPED : SOCTAP_SENT;
}

static inline enum soctap_outcome soctap_to(int route, const char *message, size_t size)
{
	return route ? soctap_to_socket(message, size) : soctap_to_module(message, size);
}

static inline enum soctap_outcome soctap_tell_loss(int route, uint64_t now_us)
{
	struct soctap_route *state = &soctap_routes[route];
	const uint64_t told = __atomic_load_n(&state->told, __ATOMIC_SEQ_CST);
	const uint64_t dropped = __atomic_load_n(&state->dropped, __ATOMIC_SEQ_CST);
	const uint64_t at_us = __atomic_load_n(&state->dropped_at_us, __ATOMIC_SEQ_CST);
	const unsigned long long count = dropped - told,
				 age_us = now_us > at_us ? now_us - at_us : 0;
	enum soctap_outcome outcome;
	char notice[64] = "";

	if (!count)
		return SOCTAP_SENT;
	snprintf(notice + 1, sizeof(notice) - 1, SOCTAP_LOSS_WORD " %llu %llu", count, age_us);
	outcome = soctap_to(route, notice, 1 + strlen(notice + 1));
	/* With nobody listening, the older losses concern no recording. */
	if (outcome != SOCTAP_DROPPED)
		__atomic_store_n(&state->told, dropped, __ATOMIC_SEQ_CST);
	return outcome;
}

static inline int soctap_send_by(int route, char kind, const char *text, uint64_t now_us)
{
	struct soctap_route *state = &soctap_routes[route];
	char message[2 + SOCTAP_MAX_TEXT];
	enum soctap_outcome outcome;
	size_t size = 2;

	if (now_us - __atomic_load_n(&state->rests_from_us, __ATOMIC_RELAXED) < SOCTAP_REST_US)
		return 0;
	message[0] = kind;
	message[1] = '|';
	while (size < sizeof(message) && *text)
		message[size++] = *text++;

	outcome = soctap_tell_loss(route, now_us);
	if (outcome == SOCTAP_SENT)
		outcome = soctap_to(route, message, size);
	if (outcome == SOCTAP_DROPPED || outcome == SOCTAP_REFUSED) {
		__atomic_store_n(&state->dropped_at_us, now_us, __ATOMIC_SEQ_CST);
		__atomic_fetch_add(&state->dropped, 1, __ATOMIC_SEQ_CST);
	}
	if (outcome == SOCTAP_REFUSED || outcome == SOCTAP_ABSENT)
		__atomic_store_n(&state->rests_from_us, now_us, __ATOMIC_RELAXED);
	return outcome == SOCTAP_SENT;
}

/* Strict ISO C hides clock_gettime() too. The kernel, not this clock, gives a mark its time. */
static inline int soctap_send(char kind, const char *text)
{
	const int kept_errno = errno;
	struct timeval now;
	uint64_t now_us;
	int sent;

	gettimeofday(&now, NULL);
	now_us = (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_usec;
	sent = soctap_send_by(0, kind, text, now_us);
	sent |= soctap_send_by(1, kind, text, now_us);
	errno = kept_errno;
	return sent;
}

static inline int soctap_begin(const char *text)
{
	return soctap_send('B', text);
}

static inline int soctap_end(const char *text)
{
	return soctap_send('E', text);
}

static inline int soctap_mark(const char *text)
{
	return soctap_send('I', text);
}

#ifdef __cplusplus
}
#endif

#endif

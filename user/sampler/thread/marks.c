// SPDX-License-Identifier: GPL-2.0
/*
 * A socket's name has one owner, so of several direct recordings only one, the leader, gets the
 * marks. The others follow it, and it passes each mark on to them. When it ends, one of them leads.
 */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/socket.h"
#include "include/soctap.h"
#include "kmod/common/mark_text.h"
#include "sampler/ring_reader.h"
#include "sampler/thread/mark_sockets.h"
#include "sampler/thread/marks.h"

#define FOLLOWERS_SOCKET "soctap-marks-followed"
#define BACKLOG 128
#define MAX_FOLLOWERS 64
/* No kernel queues more datagrams by default. The limit keeps a flood from holding the thread. */
#define MAX_QUEUED 1024
/* For a moment, a leader that is beginning or ending has only some of its sockets. */
#define JOIN_TRIES 50
#define JOIN_PAUSE_US 2000
#define LAST_MARK_PATIENCE_MS 200

/* The places in a listener's @sockets. A follower has only the first two. */
enum {
	STOP,
	LEADER,
	DATAGRAMS,
	CONNECTIONS,
	NEW_FOLLOWERS,
	FIRST_FOLLOWER,
};

#define NR_SOCKETS (FIRST_FOLLOWER + MAX_FOLLOWERS)

/* What a leader sends. It numbers its marks from 1, so that a follower can tell how many it missed. */
struct passed_mark {
	struct soctap_mark mark;
	uint64_t number;
};

/*
 * @sockets: a place that is not in use has the descriptor -1, which poll() passes over
 * @unsent:  for each place, the newest mark that its follower has had no room for, if it has a number
 * @taken:   how many marks we have taken as the leader
 * @expected: the number of the leader's next mark, or 0 if its earlier ones are older than we are
 * @last_ns: the time of the newest mark
 */
struct mark_listener {
	mark_handler *handle;
	void *context;
	struct pollfd sockets[NR_SOCKETS];
	struct passed_mark unsent[NR_SOCKETS];
	uint64_t taken, expected, last_ns;
	pthread_t thread;
};

static void close_socket(struct mark_listener *listener, int place)
{
	if (listener->sockets[place].fd >= 0)
		close(listener->sockets[place].fd);
	listener->sockets[place] = (struct pollfd){ .fd = -1, .events = POLLIN };
	listener->unsent[place].number = 0;
}

/* The followers go last, so that they find the names free. */
static void leave(struct mark_listener *listener)
{
	for (int place = LEADER; place < NR_SOCKETS; place++)
		close_socket(listener, place);
}

/* A follower that is stopped does not hold up the rest. It learns later how many it has missed. */
static void pass_on(struct mark_listener *listener, int place)
{
	struct passed_mark *unsent = &listener->unsent[place];
	struct pollfd *follower = &listener->sockets[place];

	if (follower->fd < 0)
		return;
	if (unsent->number &&
	    send(follower->fd, unsent, sizeof(*unsent), MSG_DONTWAIT | MSG_NOSIGNAL) > 0)
		unsent->number = 0;
	follower->events = unsent->number ? POLLIN | POLLOUT : POLLIN;
}

/* A capture's marks are in the order of time, even if those of two senders have crossed. */
static void take_mark(struct mark_listener *listener, struct soctap_mark *mark)
{
	mark->time_ns = listener->last_ns = MAX(mark->time_ns, listener->last_ns);
	listener->taken++;
	for (int place = FIRST_FOLLOWER; place < NR_SOCKETS; place++) {
		if (listener->sockets[place].fd < 0)
			continue;
		listener->unsent[place] = (struct passed_mark){ *mark, listener->taken };
		pass_on(listener, place);
	}
	listener->handle(listener->context, mark);
}

/*
 * On a busy CPU this thread runs long after a mark was sent. So a datagram gets the time at which
 * the kernel queued it, which is on the wall clock.
 */
static void read_control(struct msghdr *message, struct soctap_mark *mark, uid_t *sender)
{
	for (struct cmsghdr *item = CMSG_FIRSTHDR(message); item;
	     item = CMSG_NXTHDR(message, item)) {
		struct ucred credentials;
		struct timespec sent;

		if (item->cmsg_type == SCM_CREDENTIALS) {
			memcpy(&credentials, CMSG_DATA(item), sizeof(credentials));
			*sender = credentials.uid;
		} else if (item->cmsg_type == SCM_TIMESTAMPNS) {
			memcpy(&sent, CMSG_DATA(item), sizeof(sent));
			mark->time_ns = MIN(mark->time_ns, (uint64_t)sent.tv_sec * NS_PER_S +
								   (uint64_t)sent.tv_nsec -
								   clock_offset_ns(CLOCK_REALTIME));
		}
	}
}

/*
 * Gives the length of what was written, or -1 if nothing is queued. Only a datagram has a @sender,
 * which is else NULL. There is no room for a descriptor, so none can be forced on us.
 */
static ssize_t receive_mark(int socket, struct soctap_mark *mark, uid_t *sender)
{
	union {
		struct cmsghdr aligned;
		char room[CMSG_SPACE(sizeof(struct timespec)) + CMSG_SPACE(sizeof(struct ucred))];
	} control;
	char written[MAX_WRITTEN_MARK];
	struct iovec data = { written, sizeof(written) };
	struct msghdr message = { .msg_iov = &data,
				  .msg_iovlen = 1,
				  .msg_control = &control,
				  .msg_controllen = sender ? sizeof(control) : 0 };
	const ssize_t size = TEMP_FAILURE_RETRY(recvmsg(socket, &message, 0));
	const char *text = written;
	__u32 length = (__u32)MAX(size, 0);

	*mark = (struct soctap_mark){ .time_ns = boottime_ns() };
	if (size > 0 && sender)
		read_control(&message, mark, sender);
	mark->kind = (__u16)mark_text_parse(&text, &length);
	mark->length = (__u16)MIN(length, sizeof(mark->text));
	memcpy(mark->text, text, mark->length);
	return size;
}

/* Returns whether a datagram was queued. */
static bool take_datagram(struct mark_listener *listener)
{
	struct soctap_mark mark;
	uid_t sender = (uid_t)-1;
	const ssize_t size = receive_mark(listener->sockets[DATAGRAMS].fd, &mark, &sender);

	if (size > 0 && uid_is_trusted(sender))
		take_mark(listener, &mark);
	return size >= 0;
}

/* A sender who gave up waiting has said that its mark failed, so that mark is left out. */
static void take_connection(struct mark_listener *listener)
{
	const int client = accept4(listener->sockets[CONNECTIONS].fd, NULL, NULL,
				   SOCK_CLOEXEC | SOCK_NONBLOCK);
	struct soctap_mark mark;

	if (client < 0)
		return;
	if (!uid_is_trusted(socket_peer(client)))
		socket_send(client, REFUSED, -1);
	else if (await_input(client, PATIENCE_MS) && receive_mark(client, &mark, NULL) > 0 &&
		 socket_send(client, TAKEN, -1))
		take_mark(listener, &mark);
	close(client);
}

static void take_queued(struct mark_listener *listener)
{
	for (int i = 0; i < MAX_QUEUED && take_datagram(listener); i++)
		;
}

/* Another user may neither read our marks nor give us any. */
static bool is_own_user(int socket)
{
	return socket_peer(socket) == geteuid();
}

static void add_followers(struct mark_listener *listener)
{
	for (int place = FIRST_FOLLOWER; place < NR_SOCKETS; place++) {
		struct pollfd *follower = &listener->sockets[place];

		if (follower->fd >= 0)
			continue;
		follower->fd = accept4(listener->sockets[NEW_FOLLOWERS].fd, NULL, NULL,
				       SOCK_CLOEXEC);
		if (follower->fd < 0)
			return;
		if (!is_own_user(follower->fd))
			close_socket(listener, place);
	}
}

/* A follower sends nothing, so its socket is readable only once it is ending. */
static void serve_as_leader(struct mark_listener *listener)
{
	struct pollfd *sockets = listener->sockets;
	bool has_room = false;

	if (sockets[NEW_FOLLOWERS].revents)
		add_followers(listener);
	if (sockets[DATAGRAMS].revents)
		take_queued(listener);
	if (sockets[CONNECTIONS].revents)
		take_connection(listener);
	for (int place = FIRST_FOLLOWER; place < NR_SOCKETS; place++) {
		if (sockets[place].revents)
			pass_on(listener, place);
		if (sockets[place].revents & ~POLLOUT) {
			take_queued(listener);
			close_socket(listener, place);
		}
		has_room |= sockets[place].fd < 0;
	}
	sockets[NEW_FOLLOWERS].events = has_room ? POLLIN : 0;
}

/* Returns false once the leader has closed its end. */
static bool take_from_leader(struct mark_listener *listener)
{
	struct passed_mark passed;

	if (recv(listener->sockets[LEADER].fd, &passed, sizeof(passed), 0) != sizeof(passed))
		return false;
	if (listener->expected && passed.number > listener->expected)
		listener->handle(listener->context,
				 &(struct soctap_mark){ passed.number - listener->expected,
							.kind = MARK_LOSS_NOTICE });
	listener->expected = passed.number + 1;
	listener->last_ns = passed.mark.time_ns;
	listener->handle(listener->context, &passed.mark);
	return true;
}

static bool open_listening(struct pollfd *socket, const char *name)
{
	socket->fd = socket_bind(name, SOCK_SEQPACKET | SOCK_NONBLOCK);
	return socket->fd >= 0 && !listen(socket->fd, BACKLOG);
}

/* These two give 0 or an errno. */
static int lead(struct mark_listener *listener)
{
	struct pollfd *sockets = listener->sockets;
	const int on = 1;

	sockets[DATAGRAMS].fd = socket_bind(SOCTAP_MARKS_SOCKET, SOCK_DGRAM | SOCK_NONBLOCK);
	if (sockets[DATAGRAMS].fd < 0 ||
	    setsockopt(sockets[DATAGRAMS].fd, SOL_SOCKET, SO_PASSCRED, &on, sizeof(on)) ||
	    setsockopt(sockets[DATAGRAMS].fd, SOL_SOCKET, SO_TIMESTAMPNS, &on, sizeof(on)) ||
	    !open_listening(&sockets[CONNECTIONS], ANSWERING_SOCKET) ||
	    !open_listening(&sockets[NEW_FOLLOWERS], FOLLOWERS_SOCKET))
		return errno;
	return 0;
}

static int lead_or_follow(struct mark_listener *listener)
{
	int *leader = &listener->sockets[LEADER].fd, error = EADDRINUSE;

	leave(listener);
	for (int i = 0; i < JOIN_TRIES; i++) {
		error = lead(listener);
		if (error != EADDRINUSE)
			break;
		leave(listener);
		*leader = socket_connect(FOLLOWERS_SOCKET, SOCK_SEQPACKET | SOCK_NONBLOCK);
		if (*leader >= 0)
			return is_own_user(*leader) ? 0 : EPERM;
		usleep(JOIN_PAUSE_US);
	}
	return error;
}

/* The next leader may take marks before we follow it, and those are then lost to us. */
static int replace_leader(struct mark_listener *listener)
{
	listener->expected = 1;
	return lead_or_follow(listener);
}

/* Takes every mark that was sent before the stop. A leader passes those on before it lets a follower go. */
static void take_last_marks(struct mark_listener *listener)
{
	const int leader = listener->sockets[LEADER].fd;

	if (leader < 0) {
		shutdown(listener->sockets[DATAGRAMS].fd, SHUT_RD);
		take_queued(listener);
		return;
	}
	shutdown(leader, SHUT_WR);
	while (await_input(leader, LAST_MARK_PATIENCE_MS) && take_from_leader(listener))
		;
}

static void *receive_marks(void *argument)
{
	struct mark_listener *listener = argument;
	const struct pollfd *sockets = listener->sockets;

	do {
		if (poll(listener->sockets, NR_SOCKETS, -1) <= 0)
			continue;
		if (sockets[LEADER].fd < 0)
			serve_as_leader(listener);
		else if (sockets[LEADER].revents && !take_from_leader(listener) &&
			 replace_leader(listener))
			return NULL;
	} while (!sockets[STOP].revents);
	take_last_marks(listener);
	return NULL;
}

static void listener_free(struct mark_listener *listener)
{
	leave(listener);
	close_socket(listener, STOP);
	free(listener);
}

struct mark_listener *mark_listener_start(mark_handler *handle, void *context)
{
	struct mark_listener *listener = xcalloc(1, sizeof(*listener));
	int error;

	listener->handle = handle;
	listener->context = context;
	listener->last_ns = boottime_ns();
	for (int place = 0; place < NR_SOCKETS; place++)
		listener->sockets[place] = (struct pollfd){ .fd = -1, .events = POLLIN };
	listener->sockets[STOP].fd = eventfd(0, EFD_CLOEXEC);
	error = listener->sockets[STOP].fd < 0 ? errno : lead_or_follow(listener);
	error = error ?: pthread_create(&listener->thread, NULL, receive_marks, listener);
	if (!error)
		return listener;
	if (error == EPERM || error == EADDRINUSE)
		error_set("another %s has the socket for them",
			  error == EPERM ? "user's direct recording" : "program");
	else
		error_set("%s", strerror(error));
	listener_free(listener);
	return NULL;
}

void mark_listener_stop(struct mark_listener *listener)
{
	if (!listener)
		return;
	eventfd_write(listener->sockets[STOP].fd, 1);
	pthread_join(listener->thread, NULL);
	listener_free(listener);
}

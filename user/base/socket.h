/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Unix sockets with abstract names, which need no folder that both sides can write. Anyone can
 * reach such a name, so each side has to check who the other is.
 */
#ifndef BASE_SOCKET_H
#define BASE_SOCKET_H

#include <sys/socket.h>

#include "base/macros.h"

/*
 * On a failure these functions set errno, but no error message. The first two return a new socket,
 * or -1.
 */
int socket_bind(const char *name, int type);
int socket_connect(const char *name, int type);
/* Sends one packet of text, with the descriptor @fd unless that is -1. */
bool socket_send(int socket, const char *text, int fd);
/*
 * Receives one packet as a string, and returns its length. *@fd is the descriptor that came with
 * it, or -1. @fd may be NULL.
 */
ssize_t socket_receive(int socket, char *text, size_t size, int *fd);

/* Only root and our own user are trusted. */
bool uid_is_trusted(uid_t uid);
/* Returns the user at the other end of a connected socket, or -1 if that is unknown. */
uid_t socket_peer(int socket);

#endif

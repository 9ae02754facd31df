/* SPDX-License-Identifier: GPL-2.0 */
/* The library's end of a connection to soctap. No failure here ever reaches the program. */
#ifndef INTERPOSER_LINK_H
#define INTERPOSER_LINK_H

#include "interposer/protocol.h"

/* Gives the table that soctap shares, or NULL if the program does not run under soctap kernels. */
struct tally_table *link_table(void);

/* Gives a socket, or -1. */
int link_open(enum interposer_request request);
bool link_send(int socket, const void *data, size_t size);
/* Waits for soctap's reply of one byte. */
bool link_await(int socket);

#endif

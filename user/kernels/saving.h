/* SPDX-License-Identifier: GPL-2.0 */
/* soctap's end of a connection from the interposer, as interposer/protocol.h describes it. */
#ifndef KERNELS_SAVING_H
#define KERNELS_SAVING_H

#include "kernels/collection.h"

/* Answers one connection. What goes wrong is kept with the launch, and the program goes on. */
void collection_serve(struct collection *collection, int socket);

#endif

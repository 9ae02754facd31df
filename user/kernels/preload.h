/* SPDX-License-Identifier: GPL-2.0 */
/* Sets up our environment so that the programs which we start load the interposer, and find us. */
#ifndef KERNELS_PRELOAD_H
#define KERNELS_PRELOAD_H

/* Gives the socket on which the interposer will call, or fails. */
int preload_interposer(void);

#endif

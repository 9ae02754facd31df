/* SPDX-License-Identifier: GPL-2.0 */
/* Finds a launch's tally in the shared table. Other processes add to it too, so there is no lock. */
#ifndef INTERPOSER_TALLY_H
#define INTERPOSER_TALLY_H

#include "interposer/kernel.h"
#include "interposer/protocol.h"

/* Gives the tally for the launches of this kernel's name that get none of their own. */
struct tally *tally_of_rest(struct tally_table *table, const struct kernel *kernel,
			    cl_device_id device);
/* Whether a launch of that kernel that is new would get a tally. */
bool tally_has_room(const struct tally_table *table, const struct tally *rest, bool repeats);
/* Gives the tally of the launch whose description has this @hash, or @rest if there is no room. */
struct tally *tally_of_launch(struct tally_table *table, struct tally *rest, bool repeats,
			      uint64_t hash, const struct kernel *kernel,
			      const struct runner_launch *range);

#endif

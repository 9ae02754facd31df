/* SPDX-License-Identifier: GPL-2.0 */
/* Some items in a ring of marks only say that marks were lost, by a program or between recordings. */
#ifndef SAMPLER_THREAD_MARK_LOSS_H
#define SAMPLER_THREAD_MARK_LOSS_H

#include "base/macros.h"
#include "kmod/common/soctap_uapi.h"

/*
 * Returns whether @mark is such a notice, and then adds its count to *@lost. What a program dropped
 * before the recording's @start_ns is no loss.
 */
bool mark_tells_loss(const struct soctap_mark *mark, uint64_t start_ns, uint64_t *lost);

#endif

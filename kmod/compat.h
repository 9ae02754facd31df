/* SPDX-License-Identifier: GPL-2.0 */
/* All that differs between the kernel versions that the module builds for. */
#ifndef SOCTAP_COMPAT_H
#define SOCTAP_COMPAT_H

#include <linux/hrtimer.h>
#include <linux/version.h>

#if KERNEL_VERSION(6, 13, 0) > LINUX_VERSION_CODE
static inline void soctap_hrtimer_setup(struct hrtimer *timer,
					enum hrtimer_restart (*function)(struct hrtimer *),
					clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#else
#define soctap_hrtimer_setup hrtimer_setup
#endif

#endif

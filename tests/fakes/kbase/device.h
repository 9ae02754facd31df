/* SPDX-License-Identifier: GPL-2.0 */
/* /dev/mali0, and the ioctls on it that other files answer. */
#ifndef FAKE_KBASE_DEVICE_H
#define FAKE_KBASE_DEVICE_H

#include <linux/fs.h>

extern const struct file_operations kbase_device_fops;

long kbase_get_properties(void __user *argument);
long vinstr_setup(void __user *argument);
long prfcnt_enum_info(void __user *argument);
long prfcnt_setup(void __user *argument);

#endif

// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/error.h"
#include "device/lender.h"

/* Ahead of a busy game, but not real-time: a slow GPU must not starve the recorder. */
#define NICENESS (-15)

static void *lend(void *argument)
{
	struct lender *lender = argument;

	setpriority(PRIO_PROCESS, (id_t)gettid(), NICENESS);
	/* Suspend and job control interrupt the call, and leave the reader running. */
	if (TEMP_FAILURE_RETRY(ioctl(lender->module_fd, SOCTAP_IOC_RUN)) ||
	    ioctl(lender->module_fd, SOCTAP_IOC_DETACH))
		lender->error = errno;
	return NULL;
}

static int attach(struct lender *lender)
{
	int err;

	if (ioctl(lender->module_fd, SOCTAP_IOC_ATTACH, &lender->reader)) {
		if (errno == ENOTTY)
			return fail(
				"the module does not know kbase's reader; please report this device");
		return fail("cannot start kbase's reader: %s; close other GPU profilers",
			    strerror(errno));
	}
	err = pthread_create(&lender->thread, NULL, lend, lender);
	return err ? fail("cannot start a thread: %s", strerror(err)) : 0;
}

int lender_start(struct lender *lender, const struct module *module, const struct kbase *kbase,
		 const struct source *mali)
{
	*lender = (struct lender){ .module_fd = module->fd };
	if (kbase_reader_open(kbase, mali, &lender->reader))
		return -1;
	lender->running = !attach(lender);
	if (lender->running)
		return 0;
	kbase_reader_close(&lender->reader);
	return -1;
}

int lender_finish(struct lender *lender)
{
	if (!lender->running)
		return 0;
	lender->running = false;
	pthread_join(lender->thread, NULL);
	kbase_reader_close(&lender->reader);
	if (lender->error)
		return fail("GPU sampling broke off: %s; see dmesg", strerror(lender->error));
	return 0;
}

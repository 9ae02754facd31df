/* SPDX-License-Identifier: GPL-2.0 */
/* The thread that we lend to the module, so that it can call kbase's reader. */
#ifndef DEVICE_LENDER_H
#define DEVICE_LENDER_H

#include <pthread.h>

#include "device/kbase.h"
#include "device/module.h"

/* @error: why the thread gave up early, as an errno */
struct lender {
	bool running;
	int module_fd;
	struct soctap_attach reader;
	pthread_t thread;
	int error;
};

/* For the session that @module has just started. */
int lender_start(struct lender *lender, const struct module *module, const struct kbase *kbase,
		 const struct source *mali);
/* Waits for the last sample of a session that has stopped. Fails if sampling broke off. */
int lender_finish(struct lender *lender);

#endif

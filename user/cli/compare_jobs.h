/* SPDX-License-Identifier: GPL-2.0 */
/* Compares many launches at once, each in a process of its own. */
#ifndef CLI_COMPARE_JOBS_H
#define CLI_COMPARE_JOBS_H

#include <jansson.h>

/*
 * Calls @job for each number below @count, in a forked process, on as many CPUs as we may use. A
 * terminal is shown the progress. Returns the list of the answers in order, in which a job that
 * did not finish has null. It fails only if no process can be started at all.
 */
json_t *run_jobs(size_t count, json_t *(*job)(const void *context, size_t number),
		 const void *context);

#endif

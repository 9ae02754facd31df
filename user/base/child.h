/* SPDX-License-Identifier: GPL-2.0 */
/* The command that the user asked us to run. */
#ifndef BASE_CHILD_H
#define BASE_CHILD_H

#include <sys/types.h>

#include "base/macros.h"

/* Fails as child_start() would if there is no such program, but starts nothing. */
int child_check(const char *program);
/* Starts it with no signal blocked and SIGPIPE at its default. Returns its pid. */
pid_t child_start(char *const *argv);
/* If it has ended, gives its exit status as a shell would. */
bool child_ended(pid_t pid, int *status);
/* Asks it to end, and kills it if it will not. */
void child_terminate(pid_t pid);

#endif

/* SPDX-License-Identifier: GPL-2.0 */
/* Starts other programs and waits for them: the user's command, adb, and soctap's own programs. */
#ifndef BASE_CHILD_H
#define BASE_CHILD_H

#include <sys/types.h>

#include "base/macros.h"

/* A shell's status for a death by a signal is this plus the signal's number. */
#define SHELL_SIGNAL_BASE 128

/* Fails as child_start() would if there is no such program, but starts nothing. */
int child_check(const char *program);
/*
 * Also has the kernel load the program, which shows a missing interpreter or a wrong format. None
 * of its code runs.
 */
int child_try(const char *program);
/*
 * Starts argv[0] from the PATH with no signal blocked and SIGPIPE at its default. Returns its pid.
 */
pid_t child_start(char *const *argv);
/* Gives the path of @name in the folder of our own executable, for the caller to free. */
char *sibling_path(const char *name);
/*
 * Starts the program argv[0] from the folder of our own executable, with @input and @output
 * as its standard input and output; -1 leaves ours. Returns its pid, or fails with @advice.
 */
pid_t child_start_sibling(char *const *argv, int input, int output, const char *advice);
/*
 * Starts argv[0] from the PATH with @streams as its standard input, output and error. With
 * @own_group it gets its own process group, which Ctrl-C does not reach. Returns its pid, or fails
 * with @advice.
 */
pid_t child_start_on(char *const *argv, const int streams[3], bool own_group, const char *advice);
/* Waits for the child, and returns its exit status as a shell would give it. */
int child_wait(pid_t pid);
/* Returns whether the child has ended, and if so sets *@status likewise. It does not wait. */
bool child_ended(pid_t pid, int *status);
/* Sends SIGTERM, then SIGKILL if the child still runs after two seconds, and reaps it. */
void child_terminate(pid_t pid);
/*
 * Forks, with a SOCK_SEQPACKET socket between the two processes, and gives each its own end in
 * *@socket. Returns as fork() does, or fails.
 */
pid_t child_fork(int *socket);

#endif

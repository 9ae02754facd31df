// SPDX-License-Identifier: GPL-2.0
/*
 * marked-program STEP...: a program that uses include/soctap.h, and fails if that changes errno.
 *
 *	B:TEXT, E:TEXT, I:TEXT   begins, ends or marks, and prints what the call returned
 *	regions:N                N regions "r" of 2 ms
 *	threads:N                four threads do that at once, each with a text of its own
 *	run:COMMAND              waits for a shell's command
 *	files:N                  from now on it may open N files
 *	time                     prints BOOTTIME in seconds
 *	cost:N                   prints the mean nanoseconds of N marks in a row
 */
#include <err.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#include "include/soctap.h"

#define THREADS 4
#define REGION_US 2000

static long count;

static double now_s(void)
{
	struct timespec now;

	clock_gettime(CLOCK_BOOTTIME, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void send_one(char kind, const char *text)
{
	int sent;

	errno = EDOM;
	sent = kind == 'B' ? soctap_begin(text) :
	       kind == 'E' ? soctap_end(text) :
			     soctap_mark(text);
	if (errno != EDOM)
		errx(1, "errno was changed");
	printf("%d\n", sent);
}

static void *make_regions(void *text)
{
	for (long i = 0; i < count; i++) {
		soctap_begin(text);
		usleep(REGION_US);
		soctap_end(text);
	}
	return NULL;
}

static void run_threads(void)
{
	static char texts[THREADS][2] = { "a", "b", "c", "d" };
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, make_regions, texts[i]);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
}

static void limit_files(void)
{
	struct rlimit limit;

	getrlimit(RLIMIT_NOFILE, &limit);
	limit.rlim_cur = (rlim_t)count;
	if (setrlimit(RLIMIT_NOFILE, &limit))
		err(1, "cannot limit the files");
}

static void print_cost(void)
{
	const double start_s = now_s();

	for (long i = 0; i < count; i++)
		soctap_mark("cost");
	printf("%.0f\n", (now_s() - start_s) * 1e9 / (double)count);
}

static bool take_step(char *step)
{
	const char *name = strsep(&step, ":"), *argument = step ?: "";

	count = strtol(argument, NULL, 10);
	if (strlen(name) == 1)
		send_one(*name, argument);
	else if (!strcmp(name, "regions"))
		make_regions("r");
	else if (!strcmp(name, "threads"))
		run_threads();
	else if (!strcmp(name, "files"))
		limit_files();
	else if (!strcmp(name, "time"))
		printf("%.6f\n", now_s());
	else if (!strcmp(name, "cost"))
		print_cost();
	else
		return !strcmp(name, "run") && !system(argument); /* NOLINT(cert-env33-c) */
	return true;
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		if (!take_step(argv[i]))
			errx(1, "step %d failed", i);
	}
	return 0;
}

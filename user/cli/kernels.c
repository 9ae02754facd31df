// SPDX-License-Identifier: GPL-2.0
/* Once the program has started, nothing that goes wrong here ends it or changes its exit status. */
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include "base/child.h"
#include "base/signals.h"
#include "base/socket.h"
#include "base/units.h"
#include "cli/command.h"
#include "kernels/index.h"
#include "kernels/preload.h"
#include "kernels/saving.h"

#define DEFAULT_MAX_BUFFER (UINT64_C(64) << 20)
#define DEFAULT_MAX_TOTAL (UINT64_C(1) << 30)
#define MAX_LIMIT 1e15

struct kernels_arguments {
	const char *output;
	uint64_t max_buffer, max_total;
	char *const *command;
};

/* @child is 0 once the program has ended, with @status, and perhaps by a @fatal_signal. */
struct watched_program {
	struct collection collection;
	int signals;
	pid_t child;
	int status, fatal_signal;
};

enum {
	MAX_BUFFER = 256,
	MAX_TOTAL
};

static const struct option options[] = {
	{ "output", required_argument, NULL, 'o' },
	{ "max-buffer", required_argument, NULL, MAX_BUFFER },
	{ "max-total", required_argument, NULL, MAX_TOTAL },
	{ 0 },
};

static int parse_limit(const char *option, const char *text, uint64_t *bytes)
{
	double value;

	if (parse_quantity(text, "B", &value) || value < 0 || value > MAX_LIMIT)
		return fail_usage("%s takes a size such as 500MB, not '%s'", option, text);
	*bytes = (uint64_t)value;
	return 0;
}

static int take_option(struct kernels_arguments *arguments, int option)
{
	switch (option) {
	case 'o':
		arguments->output = optarg;
		return 0;
	case MAX_BUFFER:
		return parse_limit("--max-buffer", optarg, &arguments->max_buffer);
	case MAX_TOTAL:
		return parse_limit("--max-total", optarg, &arguments->max_total);
	default:
		return -1;
	}
}

static int parse_arguments(struct kernels_arguments *arguments, int argc, char **argv)
{
	int option;

	*arguments = (struct kernels_arguments){ .max_buffer = DEFAULT_MAX_BUFFER,
						 .max_total = DEFAULT_MAX_TOTAL };
	while ((option = next_option(argc, argv, "+:o:", options)) != OPTIONS_END) {
		if (take_option(arguments, option))
			return -1;
	}
	if (!arguments->output || !strcmp(arguments->output, "-"))
		return fail_usage("give -o a folder for the manifests; see soctap kernels --help");
	if (optind == argc || strcmp(argv[optind - 1], "--") != 0)
		return fail_usage(
			"put -- and a command after the options; see soctap kernels --help");
	arguments->command = argv + optind;
	return 0;
}

/*
 * The program decides what a signal means. One from the terminal has reached it already, but for a
 * hang-up, which goes only to the leader of the session.
 */
static void take_signal(struct watched_program *program)
{
	struct signalfd_siginfo signal;
	siginfo_t end = { 0 };

	if (read(program->signals, &signal, sizeof(signal)) != sizeof(signal))
		return;
	if (signal.ssi_signo == SIGHUP ?
		    getsid(0) == getpid() || signal.ssi_code != SI_KERNEL :
		    signal.ssi_signo != SIGCHLD && signal.ssi_code != SI_KERNEL)
		kill(program->child, (int)signal.ssi_signo);
	if (waitid(P_PID, (id_t)program->child, &end, WEXITED | WNOHANG) || !end.si_pid)
		return;
	program->child = 0;
	program->fatal_signal = end.si_code == CLD_EXITED ? 0 : end.si_status;
	program->status = end.si_status + (program->fatal_signal ? SHELL_SIGNAL_BASE : 0);
}

/* A shell stops its script after Ctrl-C only if the command died of that. We leave no core file. */
static void die_of(int fatal_signal)
{
	sigset_t one;

	prctl(PR_SET_DUMPABLE, 0);
	signal(fatal_signal, SIG_DFL);
	sigemptyset(&one);
	sigaddset(&one, fatal_signal);
	sigprocmask(SIG_UNBLOCK, &one, NULL);
	raise(fatal_signal);
}

static bool await_socket(void *context, int socket)
{
	struct watched_program *program = context;

	while (program->child) {
		struct pollfd ready[] = { { socket, POLLIN, 0 }, { program->signals, POLLIN, 0 } };

		poll(ready, ARRAY_SIZE(ready), collection_tick(&program->collection));
		if (ready[1].revents)
			take_signal(program);
		if (ready[0].revents)
			return true;
	}
	return false;
}

static void serve_until_end(struct watched_program *program, int listener)
{
	program->collection.wait = await_socket;
	program->collection.context = program;
	while (await_socket(program, listener)) {
		const int socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC);

		if (socket < 0)
			continue;
		if (uid_is_trusted(socket_peer(socket)))
			collection_serve(&program->collection, socket);
		close(socket);
	}
	program->collection.next_clock_ns = 0;
	collection_tick(&program->collection);
}

/* Names each reason once, with the first kernel that it holds for. */
static void tell_missing_manifests(const json_t *launches)
{
	json_t *told = json_object(), *launch;
	size_t index;

	json_array_foreach(launches, index, launch) {
		const char *why = json_string_value(json_object_get(launch, "why"));

		if (!why || json_object_get(told, why) || json_object_size(told) == 5)
			continue;
		json_object_set(told, why, json_true());
		warning("no manifest for %s: %s",
			json_string_value(json_object_get(launch, "kernel")), why);
	}
	json_decref(told);
}

static void tell_outcome(const struct collection *collection, const json_t *index)
{
	const json_t *launches = json_object_get(index, "launches");
	size_t manifests = 0, captures = 0, unsaved = 0;
	uint64_t count = 0;

	for (size_t i = 0; i < collection_size(collection); i++) {
		const struct collected_launch *launch = &collection->launches[i];

		count += collection->table->tallies[i].count;
		manifests += !!launch->manifest;
		captures += !!launch->capture;
		unsaved += launch->manifest && launch->unsaved;
	}
	tell_missing_manifests(launches);
	if (unsaved)
		warning("%zu of the manifests have zeros for some buffers: %s", unsaved,
			collection->why_unsaved);
	if (collection->why_uncounted)
		warning("%s launches have times alone: %s", captures ? "some" : "the",
			collection->why_uncounted);
	notice("%s has %zu manifest%s for %" PRIu64
	       " launch%s%s%s; rank them with soctap compare %s",
	       collection->folder.path, manifests, manifests == 1 ? "" : "s", count,
	       count == 1 ? "" : "es", captures ? ", with the Mali's counters" : "",
	       json_is_true(json_object_get(index, "emulated")) ? " (emulated)" : "",
	       collection->folder.path);
}

static void conclude_folder(const struct watched_program *program, char *const *command)
{
	json_t *index = index_of(&program->collection, command, program->status);

	if (!json_array_size(json_object_get(index, "launches")))
		warning("%s launched no OpenCL kernel that could be seen; a static or set-uid program, or one that clears LD_PRELOAD, cannot be followed",
			command[0]);
	else if (index_write(&program->collection, index))
		warning("the counts and times are lost: %s", error_text());
	else
		tell_outcome(&program->collection, index);
	json_decref(index);
}

static int watch_program(struct watched_program *program, char *const *command)
{
	sigset_t signals;
	int listener = -1;

	signals_block(&signals);
	sigaddset(&signals, SIGQUIT);
	sigaddset(&signals, SIGUSR1);
	sigaddset(&signals, SIGUSR2);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	if (collection_share_table(&program->collection)) {
		warning("%s runs unwatched: %s", command[0], error_text());
	} else {
		listener = preload_interposer();
		if (listener < 0)
			return -1;
	}
	program->signals = signalfd(-1, &signals, SFD_CLOEXEC);
	if (program->signals < 0)
		return fail("cannot wait for signals: %s", strerror(errno));
	program->child = child_start(command);
	if (program->child < 0)
		return -1;
	serve_until_end(program, listener);
	if (listener >= 0) {
		close(listener);
		conclude_folder(program, command);
	}
	return program->status;
}

static int run_kernels(int argc, char **argv)
{
	struct kernels_arguments arguments;
	struct watched_program program = { 0 };
	int status;

	if (parse_arguments(&arguments, argc, argv) || child_check(arguments.command[0]))
		return -1;
	status = collection_open(&program.collection, arguments.output, arguments.max_buffer,
				 arguments.max_total) ?:
			 watch_program(&program, arguments.command);
	collection_close(&program.collection);
	if (program.fatal_signal)
		die_of(program.fatal_signal);
	return status;
}

static int prepare_remote_kernels(struct remote_command *remote, int argc, char **argv)
{
	struct kernels_arguments arguments;

	if (parse_arguments(&arguments, argc, argv) ||
	    remote_command_add_output_folder(remote, arguments.output))
		return -1;
	prepare_remote_recording(remote, true, 0);
	return remote_command_need_tool(remote, TOOL_INTERPOSER);
}

const struct command kernels_command = {
	.name = "kernels",
	.summary = "take a manifest for each kernel from a running OpenCL program",
	.help = "usage: soctap kernels -o DIR [OPTION]... -- COMMAND [ARG]...\n"
		"Runs an unchanged OpenCL program. For each distinct launch it writes a manifest, and\n"
		"keeps its count, its times and a Mali's counters (docs/kernels.md).\n\n"
		"  -o, --output DIR     a new or empty folder\n"
		"  --max-buffer SIZE    larger buffers are saved as zeros; 64 MiB by default\n"
		"  --max-total SIZE     for the contents of all buffers; 1 GiB by default\n\n"
		"example: soctap kernels -o model -- ./benchmark model.mnn\n",
	.run = run_kernels,
	.prepare_remote = prepare_remote_kernels,
};

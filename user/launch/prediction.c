// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/child.h"
#include "base/file.h"
#include "base/options.h"
#include "base/text.h"
#include "launch/prediction.h"
#include "workload/profile_write.h"

#define MESSAGE_PREFIX "soctap: "

/* Returns the value of --driver, for the caller to free, or NULL if the driver told nothing. */
static char *driver_option(const struct driver_facts *facts)
{
	const struct kernel_facts *kernel = &facts->kernel;
	json_t *json;
	char *text;

	if (!*facts->device ||
	    !(kernel->registers || kernel->has_private_bytes || kernel->max_group))
		return NULL;
	json = driver_facts_to_json(facts);
	text = allocated(json_dumps(json, JSON_COMPACT));
	json_decref(json);
	return text;
}

/* Runs soctap-sim with the files @profile and @answer as its standard input and output. */
static int simulate(const struct prediction_request *request, int profile, int answer)
{
	const char *argv[12 + 2 * MAX_SWEEPS] = { "soctap-sim", "--format=json",
						  "--gpu=/proc/self/fd/0" };
	char *driver = driver_option(&request->driver);
	size_t count = 3;
	pid_t pid;
	int status;

	if (request->registers) {
		argv[count++] = "--registers";
		argv[count++] = request->registers;
	}
	if (driver) {
		argv[count++] = "--driver";
		argv[count++] = driver;
	}
	if (request->ignore_bounds)
		argv[count++] = "--ignore-bounds";
	for (size_t i = 0; i < request->sweep_count; i++) {
		argv[count++] = "--sweep";
		argv[count++] = request->sweeps[i];
	}
	argv[count++] = "--";
	argv[count] = request->manifest;
	pid = child_start_sibling((char *const *)argv, profile, answer, NO_SIMULATOR_ADVICE);
	free(driver);
	status = pid < 0 ? -1 : child_wait(pid);
	if (status == EXIT_USAGE)
		return fail_usage("the simulator refused its options");
	if (status > 0)
		return fail("%s could not be simulated (exit status %d)", request->manifest,
			    status);
	return status;
}

/*
 * Makes the simulator's last message our error, with the compiler's first error after it. If it left
 * none, as after a crash, the error stays as it is.
 */
static void take_reason(FILE *messages)
{
	char *line = NULL, reason[1024] = "", compilers[512] = "";
	size_t size = 0;

	fseek(messages, 0, SEEK_SET);
	while (getline(&line, &size, messages) > 0) {
		line[strcspn(line, "\n")] = '\0';
		if (text_starts_with(line, MESSAGE_PREFIX))
			text_copy(reason, sizeof(reason), line + strlen(MESSAGE_PREFIX));
		else if (!*compilers && strstr(line, "error: "))
			text_copy(compilers, sizeof(compilers), line);
	}
	free(line);
	if (*reason)
		error_set("%s%s%s", reason, *compilers ? ": " : "", compilers);
}

/* The simulator inherits our standard error, which is a temporary file while it runs. */
static int simulate_quietly(const struct prediction_request *request, int profile, int answer)
{
	const int fd = file_temporary();
	FILE *messages;
	int ours, err;

	if (fd < 0)
		return -1;
	messages = allocated(fdopen(fd, "r"));
	ours = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
	dup2(fd, STDERR_FILENO);
	err = simulate(request, profile, answer);
	if (ours >= 0) {
		dup2(ours, STDERR_FILENO);
		close(ours);
	}
	if (err)
		take_reason(messages);
	fclose(messages);
	return err;
}

static json_t *read_answer(int fd)
{
	json_error_t error;
	json_t *answer;

	lseek(fd, 0, SEEK_SET);
	answer = json_loadfd(fd, 0, &error);
	if (!answer)
		error_set("cannot read the simulator's answer: %s", error.text);
	return answer;
}

json_t *predict_with(const struct profile *gpu, const struct prediction_request *request)
{
	int profile = file_temporary(), answer = profile < 0 ? -1 : file_temporary();
	char *text = profile_text(gpu, NULL);
	json_t *prediction = NULL;

	if (answer >= 0 && !file_write_all(profile, text, strlen(text)))
		error_set("cannot write a temporary file: %s; set TMPDIR", strerror(errno));
	else if (answer >= 0 &&
		 !(request->is_quiet ? simulate_quietly : simulate)(request, profile, answer))
		prediction = read_answer(answer);
	if (profile >= 0)
		close(profile);
	if (answer >= 0)
		close(answer);
	free(text);
	return prediction;
}

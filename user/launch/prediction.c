// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/child.h"
#include "base/file.h"
#include "base/options.h"
#include "launch/prediction.h"
#include "workload/profile_write.h"

/* Runs soctap-sim with the files @profile and @answer as its standard input and output. */
static int simulate(const struct prediction_request *request, int profile, int answer)
{
	const char *argv[12 + 2 * MAX_SWEEPS] = { "soctap-sim", "--format=json",
						  "--gpu=/proc/self/fd/0" };
	size_t count = 3;
	pid_t pid;
	int status;

	if (request->registers) {
		argv[count++] = "--registers";
		argv[count++] = request->registers;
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
	status = pid < 0 ? -1 : child_wait(pid);
	if (status == EXIT_USAGE)
		return fail_usage("the simulator refused its options");
	if (status > 0)
		return fail("%s could not be simulated (exit status %d)", request->manifest,
			    status);
	return status;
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
	else if (answer >= 0 && !simulate(request, profile, answer))
		prediction = read_answer(answer);
	if (profile >= 0)
		close(profile);
	if (answer >= 0)
		close(answer);
	free(text);
	return prediction;
}

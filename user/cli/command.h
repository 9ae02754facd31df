/* SPDX-License-Identifier: GPL-2.0 */
/* What a command is, and the checks of option values that several share. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "adb/desk/remote_command.h"
#include "base/options.h"

/*
 * @run gets the arguments from the command's name on. It returns an exit status, or fails.
 *
 * Under --adb, @prepare_remote gets them instead. It refuses what can be refused without the phone,
 * and notes the files that must go there or come back. A command without it runs on this machine.
 */
struct command {
	const char *name;
	const char *summary;
	const char *help;
	int (*run)(int argc, char **argv);
	int (*prepare_remote)(struct remote_command *remote, int argc, char **argv);
};

extern const struct command record_command, report_command, list_command, status_command,
	top_command, doctor_command, selftest_command, stat_command, start_command, dump_command,
	stop_command, mark_command, diff_command, sim_command, run_command, calibrate_command,
	compare_command, kernels_command, fetch_command;

/* This is the @prepare_remote of a command that names no file. */
int prepare_remote_nothing(struct remote_command *remote, int argc, char **argv);

/* Marks @remote as recording while the user's command runs, or for a time, or until a signal. */
void prepare_remote_recording(struct remote_command *remote, bool has_command,
			      uint64_t duration_ns);

/* Fails if the -o of a command that writes a capture has the extension of a report. */
int refuse_report_name(const char *path);
/* Fails if @path is a capture, over which @what would be written. */
int refuse_overwriting_capture(const char *path, const char *what);

/* Adds an option's argument to a comma-separated list, which the caller frees. */
void append_argument(char **list, const char *argument);
int parse_beat_bytes(const char *text, uint32_t *bytes);
int parse_interval(const char *text, uint64_t *ns);
int parse_count(const char *option, const char *text, uint32_t min, uint32_t max, uint32_t *count);
int parse_launches(const char *option, const char *text, uint32_t min, uint32_t *count);
/* Both read --gpu-mhz, which is in MHz. */
int parse_gpu_mhz(const char *text, double *mhz);
int parse_gpu_hz(const char *text, double *hz);
/* Like parse_duration(), but it refuses 0. */
int parse_length(const char *text, uint64_t *ns);

#endif

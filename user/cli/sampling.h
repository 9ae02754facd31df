/* SPDX-License-Identifier: GPL-2.0 */
/* The options that say what to sample, which several commands share. */
#ifndef CLI_SAMPLING_H
#define CLI_SAMPLING_H

#include "cli/command.h"
#include "cli/recording.h"

enum {
	SAMPLING_PER_CORE = 512,
	SAMPLING_REPLACE,
	SAMPLING_BEAT,
	SAMPLING_BACKEND,
	SAMPLING_APP,
};

#define SAMPLING_LETTERS "i:m:e:"
/* clang-format off */
#define SAMPLING_OPTIONS \
	{ "interval", required_argument, NULL, 'i' }, \
	{ "metrics", required_argument, NULL, 'm' }, \
	{ "events", required_argument, NULL, 'e' }, \
	{ "app", required_argument, NULL, SAMPLING_APP }, \
	{ "per-core", no_argument, NULL, SAMPLING_PER_CORE }, \
	{ "replace", no_argument, NULL, SAMPLING_REPLACE }, \
	{ "bytes-per-beat", required_argument, NULL, SAMPLING_BEAT }, \
	{ "backend", required_argument, NULL, SAMPLING_BACKEND }
/* clang-format on */
#define SAMPLING_HELP                                                                        \
	"  -i, --interval T         100us to 1s; 1ms by default\n"                           \
	"  -m, --metrics A,B|all    the counters that these need; see soctap list\n"         \
	"  -e, --events A,B         perf events: pmu/name/ or pmu/event=0x19/\n"             \
	"  --app PACKAGE            also this Android app's frames: FPS and hitches\n"       \
	"  --per-core               keep each CPU, shader core and L2 slice apart\n"         \
	"  --bytes-per-beat N       the width of the DSU's port, if soctap cannot tell it\n" \
	"  --backend module|direct  soctap.ko, or none; by default the first that works\n"   \
	"  --replace                end the recordings that hold the counters it needs\n"

struct sampling_request default_sampling(void);
int take_sampling_option(struct sampling_request *sampling, int option);
void sampling_free(struct sampling_request *sampling);

/* What follows the options: nothing, or -- and a command. */
int take_command(struct recording_request *request, int argc, char **argv);

#endif

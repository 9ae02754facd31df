// SPDX-License-Identifier: GPL-2.0
/* The simulator is a program of its own, so that soctap needs no LLVM. */
#include <signal.h>

#include "base/child.h"
#include "cli/command.h"
#include "launch/prediction.h"

static int run_sim(__maybe_unused int argc, char **argv)
{
	pid_t pid;
	int status;

	argv[0] = "soctap-sim";
	pid = child_start_sibling(argv, -1, -1, NO_SIMULATOR_ADVICE);
	status = pid < 0 ? -1 : child_wait(pid);
	if (status > SHELL_SIGNAL_BASE && status != SHELL_SIGNAL_BASE + SIGPIPE)
		return fail("%s was ended by signal %d", argv[0], status - SHELL_SIGNAL_BASE);
	return status;
}

const struct command sim_command = {
	.name = "sim",
	.summary = "predict an OpenCL kernel's run time, with no GPU",
	.help = "usage: soctap sim MANIFEST --gpu PROFILE [OPTION]...\n"
		"       soctap sim --init FILE.cl [--kernel NAME] [--options TEXT] >MANIFEST\n"
		"Simulates the launch that MANIFEST describes (docs/manifest.md), and says how long\n"
		"it takes, what limits it and which lines cost most (docs/simulator.md).\n\n"
		"  --gpu PROFILE        mali-g57, mali-g72, mali-g78, mali-g610, mali-g615, mali-g710,\n"
		"                       mali-g715, mali-g720, mali-g725, h100, or a file;\n"
		"                       or a Mali that one of them covers, such as 'Mali-G68 MC4'\n"
		"  --cores N            shader cores, instead of the profile's\n"
		"  --gpu-mhz N          the clock, instead of the profile's\n"
		"  --registers N        a work-item's registers, instead of the estimate\n"
		"  --driver JSON        what a driver said of the kernel, instead of the manifest's\n"
		"  --options TEXT       more build options\n"
		"  --sweep local        rank the usual work-group sizes\n"
		"  --sweep local=LIST   rank these, such as 64,128 or 8x8,16x16\n"
		"  --sweep NAME=LIST    rank these values of -DNAME; sweeps combine\n"
		"  --ignore-bounds      drop accesses that are out of bounds, instead of failing\n"
		"  --dump ir|trace      print the analysed kernel, or one group's trace, instead\n"
		"  --format text|json   text by default\n"
		"  --init FILE.cl       write a manifest to start from, for --kernel or the only one\n\n"
		"example: soctap sim matmul.json --gpu mali-g715 --sweep local\n",
	.run = run_sim,
};

/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The protocol of soctap --adb. The desk is the user's computer, and its soctap talks to a copy on
 * the phone, the helper, through the standard input and output of one "adb shell". So no argument
 * passes through a shell, and root's files need no adb pull. Nor is the exit status taken from adb
 * or su: adb gives 0 for a pulled cable, and Magisk gives 0 for a signal.
 *
 * The phone sends GREETING, and then both sides send frames in this order:
 *
 *   desk:   JOB, then ARGUMENTs, VARIABLEs, OUTPUTs, FOLDERs and FILEs, then START
 *   phone:  STDOUT, STDERR and MORE_INPUT        desk: SIGNAL, INPUT, RESIZE, READER_GONE and TAKEN
 *   phone:  RESULTs, RESULT_FOLDERs and TRIGGERs, then STATUS
 *   desk:   RECEIPT, before which the phone deletes nothing
 *
 * To a fetch the phone first replies with the JOB that it has found. It may send FAILURE at any
 * point, which ends the exchange.
 */
#ifndef ADB_PROTOCOL_H
#define ADB_PROTOCOL_H

/*
 * The helper has two verbs. HELPER_SERVE speaks this protocol. HELPER_INVENTORY prints
 * INVENTORY_LABEL, the number of jobs that wait for a fetch, and each tool's checksum, in hex.
 */
#define HELPER_OPTION "--on-phone"
#define HELPER_INVENTORY "stock"
#define HELPER_SERVE "serve"
#define INVENTORY_LABEL "soctap-stock"
/* The desk skips whatever a shell or su prints before this. Its first byte must not recur in it. */
#define GREETING "\001soctap-frames\n"

/*
 * soctap's folder on the phone holds the tools, a folder for each job, and TRIGGER_FOLDER for the
 * flight recorder's files. A job's folder holds its inputs and outputs.
 */
#define JOB_PREFIX "job-"
#define JOB_INPUTS "/in"
#define JOB_OUTPUT_FORMAT "/out-%zu.file"
#define TRIGGER_FOLDER "/triggers"

/*
 * One thread of adbd carries both directions, so while the desk's reader holds up the output, no
 * Ctrl-C would arrive. A durable job therefore sends no more output ahead of the desk's TAKEN than
 * fits into the desk's pipe from adb. The desk sends that for each third.
 */
#define OUTPUT_WINDOW_BYTES (48 << 10)
#define OUTPUT_TAKEN_BYTES (OUTPUT_WINDOW_BYTES / 3)

/* The comments say what a frame's number and data hold. */
enum frame_type {
	FRAME_JOB = 1, /* job_flags; its name */
	FRAME_ARGUMENT, /* one argument of the command */
	FRAME_VARIABLE, /* NAME=VALUE */
	FRAME_OUTPUT, /* the desk's name for the next of the job's outputs */
	FRAME_FOLDER, /* a path to make */
	FRAME_FILE, /* a path; its DATA follow */
	FRAME_DATA, /* bytes; an empty frame ends the file */
	FRAME_START, /* the same number as RESIZE */
	FRAME_SIGNAL, /* the signal's number; those that we pass are the same on every Linux */
	FRAME_INPUT, /* bytes, one frame for each MORE_INPUT; an empty one ends the input */
	FRAME_RESIZE, /* the terminal's rows << 16 | columns */
	FRAME_READER_GONE, /* nothing reads the desk's standard output any more */
	FRAME_RECEIPT, /* the desk has saved everything */
	FRAME_STDOUT, /* bytes */
	FRAME_STDERR, /* bytes */
	FRAME_MORE_INPUT, /* the command is ready for the next INPUT */
	FRAME_RESULT, /* which OUTPUT; its name; its DATA follow */
	FRAME_TRIGGER, /* a path on the desk; its DATA follow */
	FRAME_STATUS, /* the exit status */
	FRAME_FAILURE, /* a message */
	FRAME_TAKEN, /* how many more bytes of STDOUT and STDERR frames the desk has dealt with */
	FRAME_RESULT_FOLDER, /* as RESULT, but INNER_FOLDERs and INNER_FILEs follow */
	FRAME_INNER_FOLDER, /* a path in the RESULT_FOLDER, ahead of what it holds */
	FRAME_INNER_FILE, /* a path in the RESULT_FOLDER; its DATA follow */
	FRAME_END_OF_FOLDER, /* all of the RESULT_FOLDER has been sent */
};

enum job_flags {
	JOB_DURABLE = 1 << 0, /* it outlives the link, and waits for a fetch */
	JOB_ENDLESS = 1 << 1, /* only a signal ends it */
	JOB_READS_INPUT = 1 << 2,
	JOB_FULL_SCREEN = 1 << 3, /* it takes over the terminal, as top does */
	JOB_STREAMS_FILE = 1 << 4, /* its result goes to standard output, as with -o - */
	JOB_STDOUT_IS_TERMINAL = 1 << 5,
	JOB_STDERR_IS_TERMINAL = 1 << 6,
	JOB_BRINGS_TRIGGERS = 1 << 7, /* the flight recorder's files come back too */
	JOB_FETCH = 1 << 8, /* start no job, but resume one that was left */
	JOB_FORCE = 1 << 9, /* resume it even if another desk follows it */
	JOB_DISCARD = 1 << 10, /* stop it, and delete its results unsent */
	JOB_HAS_INPUTS = 1 << 11, /* it needs a folder while it runs, even if it is not durable */
	JOB_WRITES_FOLDER = 1 << 12, /* its first output is a folder */
};

#endif

// SPDX-License-Identifier: GPL-2.0
#include <signal.h>

#include "cli/stat.h"
#include "cli/watch.h"
#include "view/feed.h"

struct feed_output {
	struct feed feed;
	struct stat_request *request;
	struct output file;
};

static int begin(void *context, const struct description *description, uint64_t start_ns)
{
	struct feed_output *output = context;
	int err = output->request->path ? output_begin(&output->file) : 0;

	output->file.provisional = false;
	return feed_begin(&output->feed, description, start_ns) ?: err;
}

/* If the feed's reader has gone we stop, unless that would kill the user's command. */
static int flush(void *context)
{
	struct feed_output *output = context;
	int has_gone = feed_flush(&output->feed);

	return has_gone > 0 && !output->request->recording.command ? WATCH_DONE : MIN(has_gone, 0);
}

static int take(void *context, const struct window *window)
{
	feed_window(&((struct feed_output *)context)->feed, window);
	return flush(context);
}

static void take_mark(void *context, const struct mark *mark)
{
	feed_mark(&((struct feed_output *)context)->feed, mark);
}

static void end(void *context)
{
	feed_end(&((struct feed_output *)context)->feed);
}

int stat_as_feed(struct stat_request *request)
{
	struct feed_output output = { .feed = { .queue.fd = fileno(request->out),
						.is_json = !request->format,
						.csv_marks = request->csv_marks,
						.time_base = request->time_base,
						.metrics = request->recording.sampling.metrics,
						.budgets = &request->budgets,
						.asked_ns = request->every_ns ?:
										DEFAULT_WINDOW_NS },
				      .request = request,
				      .file.fd = -1 };
	const uint64_t window_ns =
		request->every_ns ?: window_length_for(0, request->recording.sampling.interval_ns);
	const struct watcher watcher = { window_ns, begin, take, flush, end, &output, take_mark };
	struct budgets none = { 0 };
	sigset_t unblocked;
	int status, verdict;

	if (request->path) {
		if (output_open(&output.file, request->path, OUTPUT_GROWING)) {
			output_close(&output.file);
			return -1;
		}
		output.feed.queue.fd = output.file.fd;
	}
	sigprocmask(SIG_BLOCK, NULL, &unblocked);
	status = watch(&request->recording, &watcher);
	/* A slow reader may now take a long time, which a signal must be able to end. */
	sigprocmask(SIG_SETMASK, &unblocked, NULL);
	/* After a failure the user needs its cause, and no verdict on part of the run. */
	if (status < 0)
		output.feed.budgets = &none;
	verdict = feed_close(&output.feed);
	return output_close(&output.file) ?: status ?: verdict;
}

/* SPDX-License-Identifier: GPL-2.0 */
/* Samples as a recording does, and passes on each window of time as it ends. */
#ifndef CLI_WATCH_H
#define CLI_WATCH_H

#include "cli/recording.h"
#include "metrics/window.h"

/*
 * Each returns 0 to go on, WATCH_DONE, or fails. All but the first two are optional.
 *
 * @begin: the description lasts until @end has returned
 * @take:  a window's times are from @start_ns
 * @poll:  is called at least every 50 ms
 * @end:   is called if @begin was, and ahead of any closing message
 * @take_mark: gets each mark as it comes, with its time from @start_ns
 */
struct watcher {
	uint64_t window_ns;
	int (*begin)(void *context, const struct description *description, uint64_t start_ns);
	int (*take)(void *context, const struct window *window);
	int (*poll)(void *context);
	void (*end)(void *context);
	void *context;
	void (*take_mark)(void *context, const struct mark *mark);
};

/* Records as record() does, and returns the same. */
int watch(const struct recording_request *request, const struct watcher *watcher);

#endif

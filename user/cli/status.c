// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "base/clock.h"
#include "base/units.h"
#include "cli/command.h"
#include "flight/flight.h"
#include "record/latest.h"
#include "report/text/print.h"
#include "report/text/provenance.h"
#include "report/text/window.h"

#define SAME_SPAN_DIVISOR 4

static void print_session(const struct module_status *status, bool is_full)
{
	const struct beat_width width = description_beat_width(&status->description, 0);

	printf("session  %" PRIu32 ", running for %s, ", status->session,
	       duration(boottime_ns() - status->start_ns).text);
	if (status->owner_pid) {
		fputs("owned by ", stdout);
		print_untrusted(stdout, 0, status->owner_name);
		printf(" (pid %" PRIu32 ")\n", status->owner_pid);
	} else {
		puts("with no owner (from debugfs or autostart)");
	}
	printf("tick     every %s, %" PRIu64 " missed", duration(status->interval_ns).text,
	       status->missed_ticks);
	if (status->pace_ns)
		printf("; every %s while the device is idle", duration(status->pace_ns).text);
	if (status->tick_ns > MAX(status->interval_ns, status->pace_ns))
		printf("; backed off to %s because ticks overran", duration(status->tick_ns).text);
	putchar('\n');
	if (is_full)
		printf("rings    %s, for %" PRIu32 " records a source\n",
		       quantity((double)status->ring_bytes, "B").text, status->slots);
	if (status->holds_reader)
		puts("reader   holds one of kbase's, which keeps some GPUs' firmware awake");
	if (description_has_beats(&status->description) &&
	    (is_full || width.basis == BEAT_ASSUMED)) {
		print_beat_width(stdout, width);
		putchar('\n');
	}
	for (size_t i = 0; i < status->description.nr_absences; i++) {
		const struct absence *absence = &status->description.absences[i];

		fputs("without  ", stdout);
		print_untrusted(stdout, 0, absence_title(absence));
		printf(": %s\n", absence->reason);
	}
}

/* Two sources can be shown together, and added, only if their figures are of the same time. */
static bool is_same_time(const struct latest *latest, size_t a, size_t b)
{
	const uint64_t a_ns = latest->window.tallies[a].covered_ns;
	const uint64_t b_ns = latest->window.tallies[b].covered_ns;

	if (latest_is_stale(latest, a) || latest_is_stale(latest, b))
		return a == b;
	return MAX(a_ns, b_ns) - MIN(a_ns, b_ns) <= MAX(a_ns, b_ns) / SAME_SPAN_DIVISOR;
}

static void print_heading(const struct latest *latest, size_t source)
{
	const uint64_t span_ns = latest->window.tallies[source].covered_ns;

	if (!span_ns) {
		puts("\nwith no sample yet");
	} else if (latest_is_stale(latest, source)) {
		printf("\nstale: over %s that ended %s ago; ", duration(span_ns).text,
		       duration(latest->age_ns[source]).text);
		print_untrusted(stdout, 0, latest->status.description.sources[source].name);
		puts(" has given no sample since");
	} else {
		printf("\nover the last %s\n", duration(span_ns).text);
	}
}

static void print_latest(const struct latest *latest, bool is_full)
{
	const struct description *all = &latest->status.description;
	bool is_shown[SOCTAP_MAX_SOURCES] = { false };

	for (size_t first = 0; first < all->nr_sources; first++) {
		struct source sources[SOCTAP_MAX_SOURCES];
		struct tally tallies[SOCTAP_MAX_SOURCES];
		struct description group = *all;

		if (is_shown[first])
			continue;
		group.sources = sources;
		group.nr_sources = 0;
		for (size_t i = first; i < all->nr_sources; i++) {
			if (is_shown[i] || !is_same_time(latest, first, i))
				continue;
			is_shown[i] = true;
			sources[group.nr_sources] = all->sources[i];
			tallies[group.nr_sources++] = latest->window.tallies[i];
		}
		print_heading(latest, first);
		print_window(stdout, &group, &(struct window){ .tallies = tallies }, is_full);
	}
}

/* Only a session that samples the GPU knows what that is. */
static void print_sessions(const struct latest_list *list, bool is_full)
{
	const struct description *device = &list->sessions->status.description;

	for (size_t i = 0; i < list->count && !device->gpu.id; i++)
		device = &list->sessions[i].status.description;
	(is_full ? print_device : print_device_briefly)(stdout, device);
	for (size_t i = 0; i < list->count; i++) {
		if (list->count > 1)
			putchar('\n');
		print_session(&list->sessions[i].status, is_full);
		print_latest(&list->sessions[i], is_full);
	}
	if (!is_full)
		puts("\n--full has the rest.");
}

static int run_status(int argc, char **argv)
{
	static const struct option options[] = { { "full", no_argument, NULL, 'f' }, { 0 } };
	char flight[FLIGHT_REPLY_SIZE];
	struct latest_list list;
	int err, has_flight, option;
	bool is_full = false;

	while ((option = next_option(argc, argv, ":", options)) > 0)
		is_full = true;
	if (option < 0 || expect_no_more(argc, argv))
		return -1;
	has_flight = flight_ask(FLIGHT_STATUS, flight, NULL);
	if (has_flight < 0)
		warning("%s", error_text());
	if (has_flight > 0) {
		print_untrusted(stdout, 0, flight);
		putchar('\n');
	}
	err = latest_read(&list);
	if (!err && list.count)
		print_sessions(&list, is_full);
	else if (!err && has_flight <= 0)
		puts("no session is running; start one with soctap record");
	latest_free(&list);
	/* A direct flight recorder needs no module. */
	return err && has_flight <= 0 ? -1 : EXIT_DONE;
}

const struct command status_command = {
	.name = "status",
	.summary = "show the running sessions and their latest rates",
	.help = "usage: soctap status [--full]\n"
		"Shows who owns each running session, and its main rates over the last second.\n\n"
		"  --full   every metric and counter, and the size of the rings\n\n"
		"example: soctap status\n",
	.run = run_status,
	.prepare_remote = prepare_remote_nothing,
};

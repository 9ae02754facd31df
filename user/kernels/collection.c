// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "base/alloc.h"
#include "base/error.h"
#include "kernels/collection.h"

#define CLOCK_PERIOD_MS 20

/* The limit on a file's size holds for memory too, so it is lifted for that as far as we may. */
static int make_memory(size_t bytes)
{
	const int fd = memfd_create("soctap-kernels", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	struct rlimit limit;
	bool failed;

	if (fd < 0 || getrlimit(RLIMIT_FSIZE, &limit))
		return -1;
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
	/* The seal keeps a process from shrinking it under the others. */
	failed = ftruncate(fd, (off_t)bytes) || fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK);
	setrlimit(RLIMIT_FSIZE, &limit);
	if (failed)
		close(fd);
	return failed ? -1 : fd;
}

int collection_share_table(struct collection *collection)
{
	struct tally_table *table = MAP_FAILED;

	collection->table_fd = make_memory(sizeof(*table));
	if (collection->table_fd >= 0)
		table = mmap(NULL, sizeof(*table), PROT_READ | PROT_WRITE, MAP_SHARED,
			     collection->table_fd, 0);
	if (table == MAP_FAILED)
		return fail("cannot make the table of launches, of %zu kB: %s; see ulimit -f",
			    sizeof(*table) / 1000, strerror(errno));
	collection->table = table;
	table->version = INTERPOSER_VERSION;
	table->wants_counts = !collection->counting.absence;
	table->max_buffer_bytes = collection->max_buffer_bytes;
	table->tallies[table->used++].kind = TALLY_REST_OF_ALL;
	return 0;
}

int collection_open(struct collection *collection, const char *path, uint64_t max_buffer_bytes,
		    uint64_t max_total_bytes)
{
	*collection = (struct collection){
		.max_buffer_bytes = max_buffer_bytes,
		.table_fd = -1,
		.launches = xcalloc(MAX_TALLIES, sizeof(*collection->launches)),
	};
	counting_init(&collection->counting);
	collection->has_clock = !gpu_clock_open(&collection->clock);
	return folder_create(&collection->folder, path, max_total_bytes);
}

void collection_close(struct collection *collection)
{
	for (size_t i = 0; i < MAX_TALLIES; i++) {
		free(collection->launches[i].kernel);
		free(collection->launches[i].manifest);
		free(collection->launches[i].capture);
		free(collection->launches[i].why);
	}
	free(collection->launches);
	free(collection->why_unsaved);
	free(collection->why_uncounted);
	if (collection->table)
		munmap(collection->table, sizeof(*collection->table));
	if (collection->table_fd >= 0)
		close(collection->table_fd);
	gpu_clock_close(&collection->clock);
	counting_free(&collection->counting);
	folder_abandon(&collection->folder);
}

const char *obstacle_text(uint32_t obstacle)
{
	static const char *const obstacles[OBSTACLES] = {
		[OBSTACLE_NO_SOURCE] =
			"it has no source: it was built from a binary, or linked from parts. Clear the program's cache of compiled kernels, and run it again",
		[OBSTACLE_NO_PARAMETERS] =
			"the driver does not describe its parameters, or could not build its source a second time",
		[OBSTACLE_SHARED_MEMORY] =
			"it takes shared virtual memory, which a manifest cannot hold",
		[OBSTACLE_IMAGE_FORMAT] =
			"it takes an image in a format that a manifest cannot hold",
		[OBSTACLE_ARGUMENT] =
			"it takes an argument that a manifest cannot hold, such as a pipe",
	};

	return obstacle < OBSTACLES ? obstacles[obstacle] : NULL;
}

void keep_first_error(char **why)
{
	if (!*why)
		*why = xstrdup(error_text());
}

/*
 * A phone lowers its clock while we save a launch, and raises it when the program runs freely. So
 * the clock in a launch's capture is not the one at which the launch was timed.
 */
static void read_clocks(struct collection *collection)
{
	double hz[CLOCK_DOMAINS];
	const bool is_read = gpu_clock_read(&collection->clock, hz) && hz[CLOCK_TOP_LEVEL] > 0;

	for (size_t i = 0; i < collection_size(collection); i++) {
		struct collected_launch *launch = &collection->launches[i];
		const uint64_t count = collection->table->tallies[i].count;
		const uint64_t added = count - MIN(MAX(launch->last_seen, 1U), count);

		launch->last_seen = count;
		if (!launch->is_on_mali)
			continue;
		launch->clocked += is_read ? added : 0;
		for (size_t domain = 0; is_read && domain < CLOCK_DOMAINS; domain++)
			launch->hz[domain] += (double)added * hz[domain];
	}
}

int collection_tick(struct collection *collection)
{
	struct counting *counting = &collection->counting;

	if (counting_step(counting)) {
		keep_first_error(&collection->why_uncounted);
		counting_cancel(counting);
	}
	if (collection->has_clock && boottime_ns() >= collection->next_clock_ns) {
		collection->next_clock_ns = boottime_ns() + CLOCK_PERIOD_MS * NS_PER_MS;
		read_clocks(collection);
	}
	return collection->has_clock || counting->is_running ? CLOCK_PERIOD_MS : -1;
}

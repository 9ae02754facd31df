// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "capture/dsu.h"
#include "capture/import/import.h"
#include "capture/writer.h"

static int read_row(struct description *description, const char *line, uint64_t *counts)
{
	struct counter counter = { .instances = 1 };
	struct source *source;
	char digits[27];

	if (sscanf(line, " %26[0-9,] %95s", digits, counter.label) != 2)
		return 0;
	source = description_add_source(description, SOURCE_PMU, counter.label, 0);
	if (!source)
		return -1;
	counts += description->nr_sources - 1;
	for (const char *digit = digits; *digit; digit++) {
		if (*digit != ',')
			*counts = *counts * 10 + (uint64_t)(*digit - '0');
	}
	return source_add_counter(source, &counter);
}

static int write_capture(int fd, const struct description *description, const uint64_t *counts,
			 uint64_t ns)
{
	struct writer *writer = writer_open(fd, description);
	const uint64_t zero = 0;
	int err = writer ? 0 : -1;

	for (size_t i = 0; !err && i < description->nr_sources; i++)
		err = writer_add(writer, i, &(struct record){ .totals = &zero }) ||
		      writer_add(writer, i,
				 &(struct record){ .time_ns = ns, .totals = counts + i });
	err = err || writer_finish(writer) ? -1 : 0;
	writer_free(writer);
	return err;
}

int import_log(int log, const char *name, const struct import_options *options, int capture)
{
	struct description description = { .origin = "simpleperf stat",
					   .dsu_beat_bytes = DSU_DEFAULT_BEAT_BYTES };
	FILE *file = allocated(fdopen(dup(log), "r"));
	uint64_t counts[MAX_SOURCES] = { 0 };
	bool in_block = false;
	double total = 0;
	char line[4096];
	int err = 0;

	(void)name;
	(void)options;
	rewind(file);
	while (!err && !total && fgets(line, sizeof(line), file)) {
		if (text_starts_with(line, "Performance counter statistics:"))
			in_block = true;
		else if (in_block && sscanf(line, "Total test time: %lf", &total) != 1)
			err = read_row(&description, line, counts);
	}
	if (!err && !total)
		err = fail("it is not a .soctap capture or a UTF-8 log of simpleperf stat");
	if (!err)
		err = write_capture(capture, &description, counts, (uint64_t)(total * 1e9 + 0.5));
	description_free(&description);
	fclose(file);
	return err;
}

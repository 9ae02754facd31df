// SPDX-License-Identifier: GPL-2.0
#include "base/file.h"
#include "support.h"

/* Marsaglia's xorshift */
uint64_t next_random(uint64_t *state)
{
	*state ^= *state << 13;
	*state ^= *state >> 7;
	*state ^= *state << 17;
	return *state;
}

void draft_add_source(struct draft *draft, enum source_kind kind, uint32_t columns)
{
	struct source *source = description_add_source(&draft->description, kind, "test",
						       NS_PER_MS);

	for (uint32_t i = 0; i < columns; i++) {
		const struct counter counter = { .label = "test/event/",
						 .config = i,
						 .instances = 1 };

		assert_int_equal(source_add_counter(source, &counter), 0);
	}
}

void draft_begin(struct draft *draft)
{
	draft->fd = file_temporary();
	draft->writer = writer_open(draft->fd, &draft->description);
	assert_non_null(draft->writer);
}

struct capture *draft_finish(struct draft *draft)
{
	struct capture *capture;

	assert_int_equal(writer_finish(draft->writer), 0);
	writer_free(draft->writer);
	description_free(&draft->description);
	capture = capture_read(draft->fd, "draft");
	assert_non_null(capture);
	return capture;
}

// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/alloc.h"
#include "base/text.h"
#include "metrics/region_groups.h"

struct grouping {
	struct region_groups *groups;
	const struct description *description;
};

const struct region_group *region_groups_find(const struct region_groups *groups, const char *name)
{
	for (size_t i = 0; i < groups->count; i++) {
		if (!strcmp(groups->list[i].text, name))
			return &groups->list[i];
	}
	return NULL;
}

/* Returns NULL if there is no room for it. */
static struct region_group *group_of(const struct grouping *grouping, const char *name)
{
	struct region_groups *groups = grouping->groups;
	struct region_group *group = (struct region_group *)region_groups_find(groups, name);

	if (group || groups->count == MAX_REGION_GROUPS)
		return group;
	groups->list = array_grow(groups->list, groups->count, sizeof(*group));
	group = &groups->list[groups->count++];
	text_copy(group->text, sizeof(group->text), name);
	window_init(&group->sum, grouping->description);
	return group;
}

/* A long phase gets its room before the many short ones within it. */
static void reserve(void *context, const char *name)
{
	group_of(context, name);
}

static int add_occurrence(void *context, const struct occurrence *occurrence)
{
	const struct grouping *grouping = context;
	struct region_group *group = group_of(grouping, occurrence->name.text);

	if (!group) {
		grouping->groups->left_out++;
		return 0;
	}
	occurrence_add(&group->sum, occurrence, grouping->description);
	group->total_ns += occurrence->end_ns - occurrence->start_ns;
	group->count++;
	return 0;
}

static void add_unmatched(void *context, const char *name)
{
	struct region_group *group = group_of(context, name);

	if (group)
		group->unmatched++;
}

static int read_groups(struct region_groups *groups, struct capture *capture,
		       const struct window *span, bool by_phase)
{
	struct grouping grouping = { groups, &capture->description };
	const struct occurrence_sink sink = { by_phase, reserve, add_occurrence, add_unmatched,
					      &grouping };

	*groups = (struct region_groups){ .by_phase = by_phase };
	return occurrences_walk(capture, span, &sink);
}

int region_groups_read(struct region_groups *groups, struct capture *capture,
		       const struct window *span)
{
	return read_groups(groups, capture, span, false);
}

int region_groups_read_phases(struct region_groups *groups, struct capture *capture,
			      const struct window *span)
{
	const int err = read_groups(groups, capture, span, false);

	if (err || groups->count <= FEW_REGION_TEXTS)
		return err;
	region_groups_free(groups, &capture->description);
	return read_groups(groups, capture, span, true);
}

void region_groups_free(struct region_groups *groups, const struct description *description)
{
	for (size_t i = 0; i < groups->count; i++)
		window_free(&groups->list[i].sum, description);
	free(groups->list);
	*groups = (struct region_groups){ 0 };
}

// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/mali_name.h"
#include "base/table.h"
#include "base/text.h"
#include "workload/field.h"
#include "workload/json_file.h"
#include "workload/profile_keys.h"

EMBED_TEXT(profile_h100, "user/workload/profiles/h100.json");
EMBED_TEXT(profile_g57, "user/workload/profiles/mali-g57.json");
EMBED_TEXT(profile_g72, "user/workload/profiles/mali-g72.json");
EMBED_TEXT(profile_g78, "user/workload/profiles/mali-g78.json");
EMBED_TEXT(profile_g610, "user/workload/profiles/mali-g610.json");
EMBED_TEXT(profile_g615, "user/workload/profiles/mali-g615.json");
EMBED_TEXT(profile_g710, "user/workload/profiles/mali-g710.json");
EMBED_TEXT(profile_g715, "user/workload/profiles/mali-g715.json");
EMBED_TEXT(profile_g720, "user/workload/profiles/mali-g720.json");
EMBED_TEXT(profile_g725, "user/workload/profiles/mali-g725.json");

/*
 * A GPU gets the first that lists it. mali-g710 and mali-g715 also list the smaller models that come
 * before them, because users' profiles inherit those lists.
 */
static const struct {
	const char *name, *text;
} shipped[] = {
	{ "mali-g57", profile_g57 },   { "mali-g72", profile_g72 },   { "mali-g78", profile_g78 },
	{ "mali-g610", profile_g610 }, { "mali-g615", profile_g615 }, { "mali-g710", profile_g710 },
	{ "mali-g715", profile_g715 }, { "mali-g720", profile_g720 }, { "mali-g725", profile_g725 },
	{ "h100", profile_h100 },
};

static const char *const origin_names[ORIGINS] = { "published", "measured", "guessed" };
static const char *const pipe_names[PIPES] = {
	"fma", "cvt", "mul", "sfu", "fp64", "control", "load_store", "constant", "texture",
};

/*
 * A file of release 1.0 that has no base lacks the values that were added since. It gets these,
 * with which the simulator does as it did then.
 */
static const struct {
	size_t offset;
	double value;
} later_values[] = {
	{ offsetof(struct profile, branches_on_zero), 0 },
	{ offsetof(struct profile, keeps_wide_products), 0 },
	{ offsetof(struct profile, unrolls_only_for_loads), 0 },
	{ offsetof(struct profile, vector_elements), 16 },
	{ offsetof(struct profile, issues_oldest_first), 0 },
	{ offsetof(struct profile, argument_slots), 0 },
	{ offsetof(struct profile, image_write_slots), 0 },
	{ offsetof(struct profile, divergence_slots), 0 },
	{ offsetof(struct profile, cached_instructions), 0 },
	{ offsetof(struct profile, fetch_interval), 1 },
	{ offsetof(struct profile, register_array_words), 0 },
	{ offsetof(struct profile, l2_spread), 0 },
	{ offsetof(struct profile, overlap_loss), 0 },
	{ offsetof(struct profile, l2_shared_cost), 1 },
};

struct profile_reader {
	struct profile *profile;
	bool given[PROFILE_VALUES];
};

const char *pipe_name(enum pipe pipe)
{
	return pipe_names[pipe];
}

const char *origin_name(enum origin origin)
{
	return origin_names[origin];
}

unsigned int profile_count(const struct profile *profile, enum origin origin)
{
	unsigned int count = 0;

	for (size_t i = 0; i < PROFILE_VALUES; i++)
		count += profile->origins[i] == origin;
	return count;
}

static int read_recipe_count(const struct field *recipe, const char *name, uint16_t *to)
{
	struct field member = field_member(recipe, name);
	uint64_t count = 0;

	if (member.json && field_count(&member, 0, MAX_RECIPE_COUNT, &count))
		return -1;
	*to = (uint16_t)count;
	return 0;
}

static int read_recipe(const struct field *field, struct recipe *recipe)
{
	unsigned int total = 0;

	if (field_object(field, "fma,cvt,mul,sfu,fp64,control,idle") ||
	    read_recipe_count(field, "idle", &recipe->idle))
		return -1;
	for (int pipe = 0; pipe < ARITHMETIC_PIPES; pipe++) {
		if (read_recipe_count(field, pipe_names[pipe], &recipe->count[pipe]))
			return -1;
		total += recipe->count[pipe];
	}
	return total ? 0 : field_expected(field, "at least one instruction");
}

static int read_value(const struct profile_key *key, const struct field *field, void *to)
{
	union number number;
	uint64_t count;

	if (key->kind == KEY_RECIPE)
		return read_recipe(field, to);
	if (key->kind == KEY_COUNT) {
		if (field_count(field, (uint64_t)key->least, (uint64_t)key->greatest, &count))
			return -1;
		*(unsigned int *)to = (unsigned int)count;
		return 0;
	}
	if (field_number(field, SCALAR_DOUBLE, &number) ||
	    !(number.real >= key->least && number.real <= key->greatest))
		return field_expected(field, "a number from %g to %g", key->least, key->greatest);
	*(double *)to = number.real;
	return 0;
}

static int read_entry(struct profile_reader *reader, const struct field *entry)
{
	struct field value = field_member(entry, "value"), mark = field_member(entry, "origin");
	size_t i = 0;
	int origin;

	while (i < PROFILE_VALUES && strcmp(profile_keys[i].name, entry->key) != 0)
		i++;
	if (i == PROFILE_VALUES)
		return field_fail(entry, "no such value; docs/profiles.md lists them");
	if (field_object(entry, "value,origin"))
		return -1;
	origin = field_choice(&mark, origin_names, ORIGINS);
	if (origin < 0)
		return -1;
	reader->given[i] = true;
	reader->profile->origins[i] = (uint8_t)origin;
	return read_value(&profile_keys[i], &value,
			  (char *)reader->profile + profile_keys[i].offset);
}

static int read_text(const struct field *root, const char *key, char *to, size_t size)
{
	struct field field = field_member(root, key);

	if (!field.json)
		return 0;
	if (!json_is_string(field.json))
		return field_expected(&field, "text in quotes");
	if (!text_copy(to, size, json_string_value(field.json)))
		return field_fail(&field, "longer than %zu bytes", size - 1);
	return 0;
}

/* The brand is optional. Only these names come before a file of the same name. */
static bool is_called(const char *shipped_name, const char *name)
{
	const char *model = strchr(shipped_name, '-');

	return !strcasecmp(shipped_name, name) || (model && !strcasecmp(model + 1, name));
}

static json_t *load_shipped(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(shipped); i++) {
		if (is_called(shipped[i].name, name))
			return json_loads(shipped[i].text, 0, NULL);
	}
	return NULL;
}

static int read_object(struct profile_reader *reader, json_t *json);

static int read_base(struct profile_reader *reader, const struct field *base)
{
	const char *name = field_text(base);
	json_t *json = name ? load_shipped(name) : NULL;
	int err = json ? read_object(reader, json) : field_expected(base, "a shipped profile");

	json_decref(json);
	/* What the base was checked against says nothing of a changed copy. */
	reader->profile->checked_against[0] = 0;
	text_copy(reader->profile->base, sizeof(reader->profile->base), reader->profile->name);
	reader->profile->name[0] = 0;
	return err;
}

static int read_object(struct profile_reader *reader, json_t *json)
{
	struct field root = { .json = json }, format = field_member(&root, "format");
	struct field base = field_member(&root, "base"), values = field_member(&root, "values");
	struct field depth = field_member(&root, "max_group_depth");
	struct profile *to = reader->profile;
	uint64_t version, items;

	if (field_count(&format, PROFILE_FORMAT, PROFILE_FORMAT, &version))
		return field_expected(&format, "%d, the profile format of this soctap",
				      PROFILE_FORMAT);
	if (field_object(&root,
			 "format,base,gpu,checked_against,counters,max_group_depth,values") ||
	    (base.json && read_base(reader, &base)) ||
	    read_text(&root, "name", to->name, sizeof(to->name)) ||
	    read_text(&root, "gpu", to->gpu, sizeof(to->gpu)) ||
	    read_text(&root, "counters", to->counters, sizeof(to->counters)) ||
	    read_text(&root, "checked_against", to->checked_against, sizeof(to->checked_against)))
		return -1;
	if (depth.json) {
		if (field_count(&depth, 0, UINT16_MAX, &items))
			return -1;
		to->max_group_depth = (unsigned int)items;
	}
	if (!json_is_object(values.json))
		return field_expected(&values, "an object");
	for (void *at = json_object_iter(values.json); at;
	     at = json_object_iter_next(values.json, at)) {
		struct field entry = field_member(&values, json_object_iter_key(at));

		if (read_entry(reader, &entry))
			return -1;
	}
	return 0;
}

int profile_check(const struct profile *gpu)
{
	if (!powerof2(gpu->warp_width) || !powerof2(gpu->banks) || !powerof2(gpu->line_bytes) ||
	    !powerof2(gpu->sector_bytes) || !powerof2(gpu->dram_burst_bytes))
		return fail(
			"warp_width, banks and line, sector and burst sizes must be powers of 2");
	if (gpu->sector_bytes > gpu->dram_burst_bytes || gpu->dram_burst_bytes > gpu->line_bytes)
		return fail(
			"sector_bytes, dram_burst_bytes and line_bytes must be in rising order");
	if (gpu->max_threads > gpu->warp_width * gpu->schedulers * MAX_SCHEDULER_WARPS)
		return fail("max_threads gives a scheduler more than %d warps",
			    MAX_SCHEDULER_WARPS);
	if (gpu->max_group_items > gpu->max_threads ||
	    gpu->default_group_items > gpu->max_group_items)
		return fail("default_group_items, max_group_items and max_threads must not fall");
	if (gpu->local_bytes && !gpu->banks)
		return fail("banks is 0, but local_bytes gives the GPU a scratchpad");
	if (*gpu->counters && !text_in_list("bifrost,valhall,valhall-csf,5th-gen", gpu->counters))
		return fail("counters: expected bifrost, valhall, valhall-csf or 5th-gen");
	return 0;
}

static void supply_later_values(struct profile_reader *reader)
{
	for (size_t i = 0; i < ARRAY_SIZE(later_values); i++) {
		void *member = (char *)reader->profile + later_values[i].offset;
		bool *given = &reader->given[profile_key_of(reader->profile, member)];

		if (!*given)
			profile_set(reader->profile, member, later_values[i].value, ORIGIN_GUESSED);
		*given = true;
	}
}

static int finish(struct profile_reader *reader, const char *name)
{
	struct profile *profile = reader->profile;

	supply_later_values(reader);
	for (size_t i = 0; i < PROFILE_VALUES; i++) {
		if (!reader->given[i])
			return fail("values.%s: missing; add it, or name a shipped profile as base",
				    profile_keys[i].name);
	}
	if (!*profile->name)
		text_copy(profile->name, sizeof(profile->name), basename(name));
	if (!*profile->checked_against)
		strcpy(profile->checked_against, "nothing that its file names");
	return profile_check(profile);
}

/* Takes over @json. */
static int read_whole(struct profile *profile, json_t *json, const char *name)
{
	struct profile_reader reader = { .profile = profile };
	int err;

	memset(profile, 0, sizeof(*profile));
	if (!json)
		return -1;
	err = read_object(&reader, json) || finish(&reader, name);
	json_decref(json);
	return err ? fail_within("%s: ", name) : 0;
}

/*
 * A model may not come with as many cores as the profile's own GPU has. Its entry in the list then has
 * a count that is common for it, as in "Mali-G610 MC4".
 */
static unsigned long listed_cores(const struct profile *profile, const struct mali_name *name)
{
	char names[sizeof(profile->gpu)], *rest = names;
	const char *entry;

	text_copy(names, sizeof(names), profile->gpu);
	while ((entry = strsep(&rest, ","))) {
		const struct mali_name listed = mali_name_parse(entry);

		if (mali_name_is(name, entry) && listed.is_immortalis == name->is_immortalis)
			return listed.cores;
	}
	return 0;
}

static int read_covering(struct profile *profile, const char *gpu)
{
	const struct mali_name name = mali_name_parse(gpu);
	char names[160] = "";
	unsigned long cores;

	if (!*name.model || name.has_other_words || !profile_find_shipped(profile, gpu)) {
		for (size_t i = 0; i < ARRAY_SIZE(shipped); i++)
			text_append(names, sizeof(names), "%s, ", shipped[i].name);
		return fail_usage(
			"no profile '%s'; give %sor a file's path; soctap calibrate writes one for any other GPU",
			gpu, names);
	}
	if (name.cores > MAX_CORES)
		return fail_usage("'%s' has more than %d cores", gpu, MAX_CORES);
	cores = name.cores ?: listed_cores(profile, &name);
	if (cores)
		profile_set(profile, &profile->cores, (double)cores,
			    name.cores ? ORIGIN_PUBLISHED : ORIGIN_GUESSED);
	profile->is_covering = true;
	return 0;
}

int profile_read(struct profile *profile, const char *name)
{
	json_t *json = load_shipped(name);

	if (!json && access(name, F_OK))
		return read_covering(profile, name);
	return read_whole(profile, json ?: json_file_read(name), name);
}

bool profile_is_shipped(const char *name)
{
	json_t *json = load_shipped(name);
	struct profile covering;

	json_decref(json);
	return json || (access(name, F_OK) && !read_covering(&covering, name));
}

/* Any other GPU's driver may add to the name too, as in "NVIDIA H100 80GB HBM3". */
bool profile_is_for(const struct profile *profile, const char *gpu)
{
	const struct mali_name mali = mali_name_parse(gpu);
	char names[sizeof(profile->gpu)], *rest = names;
	const char *name;

	text_copy(names, sizeof(names), profile->gpu);
	while ((name = strsep(&rest, ","))) {
		if (text_has_word(gpu, name + strspn(name, " ")) ||
		    ((mali.has_brand || !mali.has_other_words) && mali_name_is(&mali, name)))
			return true;
	}
	return false;
}

bool profile_find_shipped(struct profile *profile, const char *gpu)
{
	for (size_t i = 0; i < ARRAY_SIZE(shipped); i++) {
		if (!profile_read(profile, shipped[i].name) && profile_is_for(profile, gpu))
			return true;
	}
	return false;
}

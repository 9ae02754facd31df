// SPDX-License-Identifier: GPL-2.0
#include "base/alloc.h"
#include "base/text.h"
#include "workload/profile_write.h"

#define ON_ONE_LINE (JSON_ENCODE_ANY | JSON_REAL_PRECISION(5))

static json_t *encode_recipe(const struct recipe *recipe)
{
	json_t *object = json_object();

	for (int pipe = 0; pipe < ARITHMETIC_PIPES; pipe++) {
		if (recipe->count[pipe])
			json_object_set_new(object, pipe_name(pipe),
					    json_integer(recipe->count[pipe]));
	}
	if (recipe->idle)
		json_object_set_new(object, "idle", json_integer(recipe->idle));
	return object;
}

static json_t *encode_value(const struct profile *profile, size_t index)
{
	const struct profile_key *key = &profile_keys[index];
	const void *member = (const char *)profile + key->offset;

	if (key->kind == KEY_RECIPE)
		return encode_recipe(member);
	return key->kind == KEY_COUNT ? json_integer(*(const unsigned int *)member) :
					json_real(*(const double *)member);
}

char *profile_value_text(const struct profile *profile, size_t index)
{
	json_t *value = encode_value(profile, index);
	char *text = allocated(json_dumps(value, ON_ONE_LINE));

	json_decref(value);
	return text;
}

/* This takes over the caller's reference to @value. */
static void put_member(FILE *out, const char *before, const char *key, json_t *value)
{
	fprintf(out, "%s\"%s\": ", before, key);
	json_dumpf(allocated(value), out, ON_ONE_LINE);
	json_decref(value);
}

static void put_values(FILE *out, const struct profile *profile, const json_t *comments)
{
	const char *before = "\n    ";

	for (int origin = 0; origin < ORIGINS; origin++) {
		for (size_t i = 0; i < PROFILE_VALUES; i++) {
			const char *key = profile_keys[i].name;

			if (profile->origins[i] != origin)
				continue;
			put_member(out, before, key,
				   json_pack("{s:o, s:s, s:O*}", "value", encode_value(profile, i),
					     "origin", origin_name(origin), "comment",
					     json_object_get(comments, key)));
			before = ",\n    ";
		}
	}
}

char *profile_text(const struct profile *profile, const json_t *comments)
{
	char *text = NULL;
	size_t bytes = 0;
	FILE *out = allocated(open_memstream(&text, &bytes));

	put_member(out, "{\n  ", "format", json_integer(PROFILE_FORMAT));
	put_member(out, ",\n  ", "name", text_to_json(profile->name));
	/* The base will supply any value that a later release adds. */
	if (*profile->base)
		put_member(out, ",\n  ", "base", text_to_json(profile->base));
	put_member(out, ",\n  ", "gpu", text_to_json(profile->gpu));
	put_member(out, ",\n  ", "counters", text_to_json(profile->counters));
	put_member(out, ",\n  ", "checked_against", text_to_json(profile->checked_against));
	if (profile->max_group_depth)
		put_member(out, ",\n  ", "max_group_depth", json_integer(profile->max_group_depth));
	fputs(",\n  \"values\": {", out);
	put_values(out, profile, comments);
	fputs("\n  }\n}\n", out);
	fclose(out);
	return allocated(text);
}

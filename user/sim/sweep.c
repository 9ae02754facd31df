// SPDX-License-Identifier: GPL-2.0
/*
 * Simulates the original launch and then each variant, and ranks the variants. One that fails
 * becomes a row with its error. One with a doubt keeps its time, but comes after all that have none.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/child.h"
#include "base/error.h"
#include "base/text.h"
#include "sim/facts.h"
#include "sim/sweep.h"
#include "workload/ranking.h"

struct sweep_plan {
	struct sweep_axes axes;
	const struct manifest *manifest;
	struct sim_settings settings;
	struct census *original; /* shared with the child processes */
	char *printed; /* what the last variant that complained wrote to standard error */
};

static json_t *answer_original(const struct sweep_plan *plan)
{
	struct sim_settings settings = plan->settings;
	struct manifest manifest = *plan->manifest;

	settings.prefer_required_size = true;
	return simulate_original(&manifest, &settings, plan->original);
}

static json_t *answer_variant(const struct sweep_plan *plan)
{
	struct sim_settings settings = plan->settings;
	struct manifest variant;
	json_t *answer;
	char *options;

	settings.prefer_required_size = !axes_have_local(&plan->axes);
	if (axes_apply(&plan->axes, &variant, plan->manifest))
		return NULL;
	answer = simulate_variant(&variant, &settings, plan->original);
	if (!answer)
		return NULL;
	options = axes_options(&plan->axes);
	ranking_put_launch(answer, &variant, options);
	free(options);
	return answer;
}

/* Variants that do not compile mostly have the same message, so a repeat is not printed. */
static void print_new_messages(struct sweep_plan *plan, int messages)
{
	size_t size = MAX(lseek(messages, 0, SEEK_END), 0);
	char *text = xcalloc(size + 1, 1);

	if (pread(messages, text, size, 0) <= 0 ||
	    (plan->printed && !strcmp(text, plan->printed))) {
		free(text);
		return;
	}
	fputs(text, stderr);
	free(plan->printed);
	plan->printed = text;
}

static json_t *describe_refusal(const struct manifest *manifest)
{
	return json_pack("{s:o}", "error", text_to_json(manifest_error(manifest)));
}

/* Each simulation runs in a child process, because it frees nothing. */
static json_t *answer_in_child(struct sweep_plan *plan,
			       json_t *(*make_answer)(const struct sweep_plan *plan))
{
	int file = memfd_create("answer", MFD_CLOEXEC),
	    messages = memfd_create("messages", MFD_CLOEXEC);
	pid_t pid = file < 0 || messages < 0 ? -1 : fork();
	json_t *answer = NULL;

	if (!pid) {
		dup2(messages, STDERR_FILENO);
		answer = make_answer(plan) ?: describe_refusal(plan->manifest);
		_exit(json_dumpfd(answer, file, 0));
	}
	if (pid > 0 && !child_wait(pid) && !lseek(file, 0, SEEK_SET))
		answer = json_loadfd(file, 0, NULL);
	if (pid > 0)
		print_new_messages(plan, messages);
	close(messages);
	close(file);
	return answer ?: json_pack("{s:s}", "error", "the simulation did not finish");
}

static const char *error_of(json_t *answer)
{
	return json_string_value(json_object_get(answer, "error"));
}

static double time_of(json_t *answer)
{
	return error_of(answer) ? INFINITY : json_number_value(json_object_get(answer, "time_us"));
}

static bool ranks_before(json_t *answer, json_t *other)
{
	if (ranking_can_win(answer) != ranking_can_win(other))
		return ranking_can_win(answer);
	return time_of(answer) < time_of(other);
}

static json_t *rank_variants(struct sweep_plan *plan)
{
	json_t *ranked = json_array();

	for (size_t variant = 0; variant < plan->axes.variants; variant++) {
		size_t rank = variant;
		json_t *answer;
		char *name;

		axes_choose(&plan->axes, variant);
		answer = answer_in_child(plan, answer_variant);
		name = axes_name(&plan->axes);
		json_object_set_new(answer, "variant", text_to_json(name));
		free(name);
		while (rank && ranks_before(answer, json_array_get(ranked, rank - 1)))
			rank--;
		json_array_insert_new(ranked, rank, answer);
	}
	return ranked;
}

/* A misspelt macro, or one that the source defines for itself, changes nothing. */
static void warn_if_all_alike(const struct sweep_axes *axes, json_t *ranked)
{
	if (axes->count > 1 || axes->variants == 1 || axes_have_local(axes))
		return;
	for (size_t i = 1; i < axes->variants; i++) {
		if (time_of(json_array_get(ranked, i)) != time_of(json_array_get(ranked, 0)))
			return;
	}
	warning("%s makes no difference; check that the source uses it and does not define it",
		axes->axes[0].name);
}

json_t *sweep(const struct manifest *manifest, const struct sim_settings *settings,
	      char *const *sweeps, size_t count)
{
	struct sweep_plan plan = { .manifest = manifest, .settings = *settings };
	json_t *original, *ranked, *first, *name;

	if (axes_read(&plan.axes, sweeps, count, manifest, &settings->gpu))
		return NULL;
	if (plan.axes.count > (axes_have_local(&plan.axes) ? 1 : 0))
		drop_driver_facts(&plan.settings);
	plan.original = xshared(sizeof(*plan.original));
	original = answer_in_child(&plan, answer_original);
	ranked = rank_variants(&plan);
	first = json_array_get(ranked, 0);
	name = json_object_get(first, "variant");
	if (error_of(first)) {
		error_set("no variant can be simulated; %s: %s", json_string_value(name),
			  error_of(first));
		return NULL;
	}
	if (error_of(original))
		warning("the variants' work is not checked, as the original cannot be simulated: %s",
			error_of(original));
	warn_if_all_alike(&plan.axes, ranked);
	return json_pack("{s:o, s:O?, s:o}", "sweep", ranked, "best",
			 ranking_can_win(first) ? name : NULL, "original", original);
}

// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "launch/launch.h"
#include "workload/memory.h"

int launch_prepare(struct launch *launch, struct runner *runner, const struct manifest *manifest,
		   enum build_log log)
{
	*launch = (struct launch){ 0 };
	return launch_build(runner, manifest, log) ? -1 : launch_select(launch, runner, manifest);
}

int launch_select(struct launch *launch, struct runner *runner, const struct manifest *manifest)
{
	const struct runner_request request = { .operation = RUNNER_SELECT,
						.bytes = strlen(manifest->kernel) };
	struct runner_answer answer;
	int err;

	*launch = (struct launch){ .runner = runner, .manifest = manifest };
	err = runner_call(runner, request, manifest->kernel, &answer);
	launch->kernel = answer.data;
	if (err)
		return fail_within("%s: kernel: ", manifest->path);
	if (launch_check(launch) || launch_set_arguments(launch))
		return fail_within("%s: ", manifest->path);
	return 0;
}

struct driver_facts launch_driver_facts(const struct launch *launch)
{
	struct driver_facts facts = { .source_sum = launch->runner->source_sum,
				      .kernel = launch->kernel->facts };

	text_copy(facts.device, sizeof(facts.device), launch->runner->device.name);
	return facts;
}

void launch_free(struct launch *launch)
{
	free(launch->kernel);
}

static bool may_need_restoring(const struct launch *launch, uint32_t index)
{
	const struct runner_parameter *parameter = &launch->kernel->parameters[index];
	const struct argument *argument = &launch->manifest->arguments[index];

	/* An image that is only written here may be read as another argument. */
	return argument->contents.count && !parameter->read_only &&
	       (!parameter->write_only || argument->memory_name);
}

/* Of several arguments that have the same bytes, the first is restored. */
static bool is_restored_with_another(const struct launch *launch, uint32_t index)
{
	const struct argument *list = launch->manifest->arguments;

	for (uint32_t i = 0; i < launch->manifest->argument_count; i++) {
		if (may_need_restoring(launch, i) && memory_contains(&list[i], &list[index]) &&
		    (i < index || list[i].bytes > list[index].bytes))
			return true;
	}
	return false;
}

/* Watches each argument that the kernel may both read and write. */
static int watch_arguments(const struct launch *launch)
{
	for (uint32_t i = 0; i < launch->manifest->argument_count; i++) {
		const struct argument *argument = &launch->manifest->arguments[i];
		const struct contents *contents = &argument->contents;
		struct runner_request request = { .operation = RUNNER_WATCH, .index = i };
		uint64_t element;

		if (!may_need_restoring(launch, i) || is_restored_with_another(launch, i))
			continue;
		element = contents_element(contents, 0);
		/* In a shared memory, a later buffer may have been filled over this one. */
		if (contents_are_uniform(contents) && !argument->memory_name)
			request.bytes = scalar_bytes(contents->type);
		if (runner_call(launch->runner, request, &element, NULL))
			return fail_within("args[%u]: ", i);
	}
	return 0;
}

/* Has the runner update which bytes it restores, and gives their number in *@total. */
static int update_changes(const struct launch *launch, enum runner_operation how, uint64_t *total)
{
	const struct runner_request request = { .operation = how };
	size_t count = launch->manifest->argument_count;
	uint64_t *changed = xcalloc(count, sizeof(*changed));
	int err = runner_send(launch->runner, request, NULL) ?:
			  runner_receive_into(launch->runner, changed, count * sizeof(*changed));

	*total = 0;
	for (size_t i = 0; i < count; i++)
		*total += changed[i];
	free(changed);
	return err;
}

int launch_start(const struct launch *launch, uint32_t count)
{
	const struct manifest *manifest = launch->manifest;
	struct runner_launch range = { .count = count, .dimensions = manifest->dimensions };
	const struct runner_request request = { .operation = RUNNER_LAUNCH,
						.bytes = sizeof(range) };

	memcpy(range.global, manifest->global, sizeof(range.global));
	memcpy(range.offset, manifest->offset, sizeof(range.offset));
	memcpy(range.local, manifest->has_local ? manifest->local : launch->kernel->required_local,
	       sizeof(range.local));
	return runner_send(launch->runner, request, &range);
}

int launch_run(const struct launch *launch, uint32_t count, uint64_t *ns)
{
	if (launch_start(launch, count))
		return -1;
	return runner_receive_into(launch->runner, ns, count * sizeof(*ns));
}

/* Only the first launch is sure to start from the manifest's data, so its results are checked. */
static int run_first(const struct launch *launch, uint64_t *ns, struct timing *timing)
{
	return launch_run(launch, 1, ns) ?: launch_check_results(launch, timing);
}

/*
 * The first launch shows which bytes to restore. A kernel with a race may write elsewhere in a
 * later launch, so the buffers are compared again at the end. If more has changed, the launches saw
 * different data, and they are repeated with everything restored.
 */
static int run_restoring(const struct launch *launch, uint32_t count, uint64_t *ns,
			 struct timing *timing)
{
	uint64_t *restored = &timing->restored_bytes, finally_changed;

	if (watch_arguments(launch) || run_first(launch, ns, timing) ||
	    update_changes(launch, RUNNER_FIND_CHANGES, restored) ||
	    launch_run(launch, count - 1, ns + 1) ||
	    update_changes(launch, RUNNER_FIND_CHANGES, &finally_changed))
		return -1;
	if (finally_changed == *restored)
		return 0;
	return update_changes(launch, RUNNER_ASSUME_CHANGES, restored) ?
		       -1 :
		       launch_run(launch, count, ns);
}

int launch_measure(const struct launch *launch, const struct launch_plan *plan,
		   struct timing *timing)
{
	const struct runner_device *device = &launch->runner->device;
	uint32_t count = plan->warmup + plan->repeats;
	uint64_t *ns = xcalloc(count, sizeof(*ns));
	int err;

	*timing = (struct timing){
		.kernel = launch->manifest->kernel,
		.device = device->name,
		.platform = device->platform,
		.driver = device->driver,
		.warmup = plan->warmup,
		.per_repeat = 1,
		.restoring = plan->restore,
		.facts = launch_driver_facts(launch),
	};
	if (plan->restore)
		err = run_restoring(launch, count, ns, timing);
	else
		err = run_first(launch, ns, timing) ?: launch_run(launch, count - 1, ns + 1);
	if (!err)
		timing_summarise(timing, ns + plan->warmup, plan->repeats);
	free(ns);
	return err ? fail_within("%s: ", launch->manifest->path) : 0;
}

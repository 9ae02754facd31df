// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/error.h"
#include "launch/probe_bench.h"

/* Every file of probes has this kernel. */
static const struct probe common_probe = { .kernel = "pace", .groups = 1, .group_items = 1 };

/* If the runner has ended, the error that said why is left as the current one. */
static int check_can_continue(const struct probe_bench *bench)
{
	if (!bench->runner->pid)
		return -1;
	return boottime_ns() < bench->deadline_ns ? 0 : fail("the time ran out");
}

/* Replaces the bench's manifest with the one that launches @probe. */
static int describe(struct probe_bench *bench, const struct probe *probe)
{
	json_t *json = probe_manifest(probe);
	int err;

	manifest_free(&bench->manifest);
	err = manifest_built_in(&bench->manifest, json, bench->file, bench->source);
	json_decref(json);
	return err;
}

static int build(void *context, const char *name)
{
	struct probe_bench *bench = context;

	if (check_can_continue(bench))
		return -1;
	free(bench->file);
	free(bench->source);
	bench->file = xasprintf("%s.cl", name);
	bench->source = probe_source(name);
	bench->ready = false;
	return describe(bench, &common_probe) ?
		       -1 :
		       launch_build(bench->runner, &bench->manifest, HIDE_BUILD_LOG);
}

static bool has_extension(void *context, const char *name)
{
	const struct probe_bench *bench = context;

	return runner_has_extension(bench->runner, name);
}

/*
 * The buffers are kept if they can be, as a large one takes longer to fill than its probes to run.
 */
static int prepare(struct probe_bench *bench, const struct probe *probe)
{
	bool same = bench->ready && !strcmp(bench->manifest.kernel, probe->kernel) &&
		    bench->last.bytes == probe->bytes && bench->last.format == probe->format;

	bench->ready = false;
	if (describe(bench, probe))
		return -1;
	if (!same)
		launch_free(&bench->launch);
	if (same ? launch_set_values(&bench->launch) :
		   launch_select(&bench->launch, bench->runner, &bench->manifest))
		return -1;
	bench->last = *probe;
	bench->ready = true;
	return 0;
}

static int launch(void *context, const struct probe *probe, uint32_t count, uint64_t *ns)
{
	struct probe_bench *bench = context;

	if (check_can_continue(bench) || prepare(bench, probe))
		return -1;
	return launch_run(&bench->launch, count, ns);
}

struct bench probe_bench_open(struct probe_bench *bench, struct runner *runner,
			      uint64_t deadline_ns)
{
	*bench = (struct probe_bench){ .runner = runner, .deadline_ns = deadline_ns };
	return (struct bench){ build, has_extension, launch, bench };
}

void probe_bench_close(struct probe_bench *bench)
{
	launch_free(&bench->launch);
	manifest_free(&bench->manifest);
	free(bench->file);
	free(bench->source);
}

int probe_bench_describe(struct probe_bench *bench, struct device_facts *facts)
{
	const struct runner_device *device = &bench->runner->device;

	if (build(bench, "launch") || prepare(bench, &common_probe))
		return -1;
	*facts = (struct device_facts){
		.name = device->name,
		.is_cpu = device->type == RUNNER_CPU,
		.has_images = device->has_images,
		.has_fp64 = runner_has_extension(bench->runner, "cl_khr_fp64"),
		.has_scratchpad = device->has_scratchpad,
		.local_bytes = device->local_bytes,
		.cores = device->cores,
		.max_group_items = (uint32_t)MIN(device->max_group_items, UINT32_MAX),
		.warp_width = (uint32_t)bench->launch.kernel->preferred_multiple,
		.max_buffer_bytes = device->max_buffer_bytes,
	};
	return 0;
}

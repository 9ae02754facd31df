// SPDX-License-Identifier: GPL-2.0
/*
 * Runs the stages that simulate.h lists, in order. Nothing here is freed: the kernel, its
 * instructions and its traces last until the process ends.
 */
#include <string.h>

#include "base/error.h"
#include "sim/answer/answer.h"
#include "sim/answer/doubts.h"
#include "sim/front/compile.h"
#include "sim/front/lower.h"
#include "sim/front/optimize.h"
#include "sim/passes/passes.h"
#include "sim/simulate.h"
#include "workload/ranking.h"

/* Runs front/ and passes/. Returns the kernel in our IR, or NULL after a failure. */
static struct kernel *build(struct manifest *manifest, const struct sim_settings *settings)
{
	LLVMModuleRef module = compile(manifest,
				       settings->gpu.has_fp64 ? WITH_DOUBLES : WITHOUT_DOUBLES);
	LLVMValueRef function = module ? find_kernel(module, manifest->kernel) : NULL;
	struct kernel *kernel;

	if (module && !function)
		error_prefix("%s: ", manifest->path);
	if (!function || optimize(function, &settings->gpu))
		return NULL;
	kernel = lower(function, manifest, &settings->gpu);
	if (!kernel)
		return NULL;
	/* Other sizes may follow the local one, and the kernel has them built in, so start again. */
	if (settings->prefer_required_size && *kernel->required_size &&
	    memcmp(manifest->local, kernel->required_size, sizeof(manifest->local)) != 0) {
		const struct manifest before = *manifest;
		struct sim_settings as_required = *settings;

		if (manifest_vary(manifest, &before, NULL, kernel->required_size))
			return NULL;
		as_required.prefer_required_size = false;
		return build(manifest, &as_required);
	}
	kernel->driver = settings->driver;
	/* The passes rewrite the kernel in place, and count its registers. */
	analyse(kernel, &settings->gpu,
		settings->registers ?: (unsigned int)settings->driver.registers);
	return kernel;
}

/*
 * Builds the kernel, and plans @prediction's grid. It fills in @machine with the kernel's machine
 * instructions. @prediction points to that, so the caller must keep both.
 */
static int prepare(struct prediction *prediction, struct machine *machine,
		   struct manifest *manifest, const struct sim_settings *settings)
{
	const struct kernel *kernel = build(manifest, settings);

	if (!kernel)
		return -1;
	*prediction = (struct prediction){ .machine = machine };
	if (grid_plan(&prediction->grid, kernel, &settings->gpu))
		return fail_within("%s: ", manifest->path);
	*machine = assemble(kernel, &settings->gpu);
	return 0;
}

static int trace(struct prediction *prediction, const struct sim_settings *settings)
{
	return sample_groups(&prediction->sample, prediction->machine, &prediction->grid,
			     settings->ignore_bounds);
}

static json_t *finish(struct prediction *prediction, const struct sim_settings *settings)
{
	if (trace(prediction, settings))
		return NULL;
	predict(prediction);
	return make_answer(prediction, settings->facts_note);
}

json_t *simulate(struct manifest *manifest, const struct sim_settings *settings)
{
	struct prediction prediction;
	struct machine machine;

	return prepare(&prediction, &machine, manifest, settings) ? NULL :
								    finish(&prediction, settings);
}

json_t *simulate_original(struct manifest *manifest, const struct sim_settings *settings,
			  struct census *census)
{
	struct prediction prediction;
	struct machine machine;

	if (prepare(&prediction, &machine, manifest, settings) ||
	    take_census(census, &machine, &prediction.grid, settings->ignore_bounds))
		return NULL;
	return finish(&prediction, settings);
}

json_t *simulate_variant(struct manifest *manifest, const struct sim_settings *settings,
			 const struct census *original)
{
	const struct profile *gpu = &settings->gpu;
	struct prediction prediction;
	const struct grid *grid = &prediction.grid;
	json_t *answer, *other_work = NULL, *tight = NULL;
	struct machine machine;

	if (prepare(&prediction, &machine, manifest, settings) ||
	    grid_check_start(grid, machine.kernel, gpu))
		return NULL;
	if (original->is_taken) {
		struct census census = { 0 };

		if (take_census(&census, &machine, grid, settings->ignore_bounds))
			return NULL;
		other_work = find_other_work(&census, original);
	}
	if (!machine.kernel->registers_given && !settings->driver.max_group &&
	    !*machine.kernel->required_size && manifest->has_local)
		tight = find_tight_registers(machine.kernel, grid, gpu);
	answer = finish(&prediction, settings);
	if (answer)
		ranking_put_doubts(answer, other_work, tight);
	return answer;
}

int dump_ir(struct manifest *manifest, const struct sim_settings *settings, FILE *out)
{
	const struct kernel *kernel = build(manifest, settings);

	if (kernel)
		kernel_dump(kernel, out);
	return kernel ? 0 : -1;
}

int dump_trace(struct manifest *manifest, const struct sim_settings *settings, FILE *out)
{
	struct prediction prediction;
	struct machine machine;

	if (prepare(&prediction, &machine, manifest, settings) || trace(&prediction, settings))
		return -1;
	trace_dump(trace_of_dispatch(&prediction.sample, 0), &machine, out);
	return 0;
}

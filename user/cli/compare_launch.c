// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "analysis/compare/adapt.h"
#include "analysis/compare/identity.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/compare_launch.h"
#include "view/compare/comparison.h"

int unless_forced(const struct compare_arguments *arguments, int err)
{
	if (!err)
		return 0;
	if (!arguments->force)
		return fail("%s: %s, or give --force", arguments->capture, error_text());
	warning("%s: %s", arguments->capture, error_text());
	return 0;
}

int choose_profile(struct profile *gpu, const struct compare_arguments *arguments,
		   const struct description *description)
{
	const char *name = capture_gpu_name(description);

	if (arguments->gpu)
		return unless_forced(arguments, check_same_gpu(description, gpu));
	if (profile_find_shipped(gpu, name))
		return 0;
	return fail(
		"%s is a capture of %s, for which no profile is shipped; write one with soctap calibrate, and give it to --gpu",
		arguments->capture, name);
}

int predict_launch(struct side_by_side *sides, struct profile *gpu, const struct manifest *manifest,
		   const struct prediction_request *request)
{
	const struct measurement *measurement = sides->measurement;
	const struct launch_facts *ran = &measurement->description->launch;
	struct prediction_request with_facts = *request;

	text_copy(with_facts.driver.device, sizeof(with_facts.driver.device), ran->device);
	with_facts.driver.source_sum = ran->source_sum;
	with_facts.driver.kernel = ran->driver;
	sides->gpu = gpu;
	sides->has_local = manifest->has_local;
	sides->usual_mhz = gpu->clock_mhz;
	adapt_profile(gpu, measurement->description, measurement->core_mhz);
	sides->prediction = predict_with(gpu, &with_facts);
	return sides->prediction ? 0 : -1;
}

void side_by_side_free(struct side_by_side *sides)
{
	free(sides->suggestions);
	json_decref(sides->prediction);
}

int write_comparison(const struct compare_arguments *arguments, const struct side_by_side *sides)
{
	const char *const inputs[] = { arguments->capture, arguments->prediction.manifest,
				       arguments->gpu ?: "" };
	struct outfile file;
	FILE *out = destination_open(&file, arguments->output, inputs, ARRAY_SIZE(inputs));

	if (!out)
		return -1;
	if (arguments->layout == LAYOUT_HTML)
		print_comparison_html(out, sides);
	else if (arguments->layout == LAYOUT_JSON)
		print_comparison_json(out, sides);
	else
		print_comparison_text(out, sides);
	return destination_close(&file, 0);
}

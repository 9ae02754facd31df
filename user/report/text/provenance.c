// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "base/error.h"
#include "metrics/gpu.h"
#include "report/text/print.h"
#include "report/text/provenance.h"

void notice_if_emulated(const struct description *description)
{
	if (description->emulated)
		notice(EMULATED_NOTICE);
}

void print_if_emulated(FILE *out, const struct description *description)
{
	if (description->emulated)
		fputs(EMULATED_BANNER "\n\n", out);
}

void print_beat_width(FILE *out, struct beat_width width)
{
	fprintf(out, "dsu      %" PRIu32 " B a beat, %s", width.bytes,
		beat_basis_meaning(width.basis));
}

void print_device(FILE *out, const struct description *description)
{
	const struct gpu_facts *gpu = &description->gpu;
	const struct gpu_model *model = gpu_by_id(gpu->id);

	print_if_emulated(out, description);
	if (*description->device || *description->kernel) {
		fputs("device   ", out);
		print_untrusted(out, 0, *description->device ? description->device : "unknown");
		fputs(", Linux ", out);
		print_untrusted(out, 0, description->kernel);
		fputc('\n', out);
	}
	if (gpu->id) {
		fprintf(out, "gpu      %s, %d cores, %" PRIu32 " L2 slices, %" PRIu32 " B a beat%s",
			model ? model->name : "unknown Mali", __builtin_popcountll(gpu->core_mask),
			gpu->l2_slices, gpu->bus_bytes, *gpu->driver ? ", " : "");
		print_untrusted(out, 0, gpu->driver);
		fputc('\n', out);
	}
	if (*description->app.package) {
		fputs("app      ", out);
		print_untrusted(out, 0, description->app.package);
		if (description->app.screen_width)
			fprintf(out, ", on a screen of %" PRIu32 "x%" PRIu32,
				description->app.screen_width, description->app.screen_height);
		fputc('\n', out);
	}
}

void print_device_briefly(FILE *out, const struct description *description)
{
	const struct gpu_model *model = gpu_by_id(description->gpu.id);
	const char *const facts[] = { description->device,
				      !description->gpu.id ? "" :
				      model		   ? model->name :
							     "unknown Mali",
				      description->app.package };
	bool is_first = true;

	print_if_emulated(out, description);
	for (size_t i = 0; i < ARRAY_SIZE(facts); i++) {
		if (!*facts[i])
			continue;
		fputs(is_first ? "device   " : "; ", out);
		print_untrusted(out, 0, facts[i]);
		is_first = false;
	}
	if (!is_first)
		fputc('\n', out);
}

// SPDX-License-Identifier: GPL-2.0
/* Chooses the profile that a calibration starts from, and applies what the driver reports. */
#include "analysis/calibrate/calibration.h"
#include "base/mali_name.h"
#include "base/text.h"
#include "metrics/gpu.h"
#include "workload/json_file.h"

/* The product ids of Arm's architectures begin at these. */
#define VALHALL 0x9000
#define VALHALL_CSF 0xa000
#define VALHALL_TWO_FMA_PIPES 0xb000
#define FIFTH_GENERATION 0xc000
#define FIFTH_GENERATION_TWO_CVT_PIPES 0xd000
/* No phone's GPU has as many. */
#define DESKTOP_CORES 32

/* kbase's id is preferred, because some drivers give only a code name. */
static const struct gpu_model *find_mali(const struct device_facts *device)
{
	return (device->mali_id ? gpu_by_id(device->mali_id) : NULL) ?:
		       gpu_by_device_name(device->name);
}

const char *nearest_profile(const struct device_facts *device)
{
	const struct gpu_model *mali = find_mali(device);

	/* A Mali that the table lacks is newer than all that it has. */
	if (!mali && gpu_is_mali(device->name) && *mali_name_parse(device->name).model)
		return "mali-g725";
	if (!mali)
		return device->is_cpu || device->has_fp64 || device->cores > DESKTOP_CORES ?
			       "h100" :
			       "mali-g710";
	if (mali->product < VALHALL)
		return "mali-g72";
	if (mali->product < VALHALL_CSF)
		return "mali-g78";
	if (mali->product < FIFTH_GENERATION)
		return mali->product < VALHALL_TWO_FMA_PIPES ? "mali-g710" : "mali-g715";
	return mali->product < FIFTH_GENERATION_TWO_CVT_PIPES ? "mali-g720" : "mali-g725";
}

/*
 * In the new profile, "measured" must mean measured on this device. So a shipped profile's
 * measurements become guesses, and so does every value of another GPU's profile.
 */
static void demote_to_guesses(struct profile *gpu, bool same_gpu, bool is_shipped)
{
	for (size_t i = 0; i < PROFILE_VALUES; i++) {
		if (!same_gpu || (is_shipped && gpu->origins[i] == ORIGIN_MEASURED))
			gpu->origins[i] = ORIGIN_GUESSED;
	}
}

static void keep_comments(json_t *comments, const char *path)
{
	json_t *file = json_file_read(path), *entry;
	const char *key;

	json_object_foreach(json_object_get(file, "values"), key, entry)
		json_object_set(comments, key, json_object_get(entry, "comment"));
	json_decref(file);
}

/* The driver reports what one group may use, and a scratchpad is at least that large. */
static void apply_local_memory(struct profile *gpu, const struct device_facts *device)
{
	if (!device->local_bytes)
		return;
	profile_set(gpu, &gpu->max_local_bytes, (double)device->local_bytes, ORIGIN_PUBLISHED);
	gpu->local_bytes = device->has_scratchpad ? MAX(gpu->local_bytes, gpu->max_local_bytes) : 0;
	gpu->banks = device->has_scratchpad ? gpu->banks ?: gpu->warp_width : 0;
}

static void apply_shape(struct profile *gpu, const struct device_facts *device)
{
	if (device->warp_width && device->warp_width <= MAX_WARP_WIDTH &&
	    powerof2(device->warp_width))
		profile_set(gpu, &gpu->warp_width, device->warp_width, ORIGIN_PUBLISHED);
	gpu->max_threads = MIN(gpu->max_threads,
			       gpu->warp_width * gpu->schedulers * MAX_SCHEDULER_WARPS);
	gpu->max_group_items = MIN(gpu->max_group_items, gpu->max_threads);
	apply_local_memory(gpu, device);
}

int calibration_init(struct calibration *calibration, const char *start,
		     const struct device_facts *device, struct bench bench)
{
	const struct gpu_model *mali = find_mali(device);
	struct profile *gpu = &calibration->gpu;
	bool same_gpu;

	*calibration = (struct calibration){ .device = *device,
					     .bench = bench,
					     .comments = json_object() };
	if (profile_read(&calibration->start, start))
		return -1;
	*gpu = calibration->start;
	same_gpu = profile_is_for(gpu, device->name) || (mali && profile_is_for(gpu, mali->name));
	demote_to_guesses(gpu, same_gpu, profile_is_shipped(start));
	if (profile_is_shipped(start))
		text_copy(gpu->base, sizeof(gpu->base), calibration->start.name);
	else if (same_gpu)
		keep_comments(calibration->comments, start);
	text_copy(gpu->name, sizeof(gpu->name), device->name);
	text_copy(gpu->gpu, sizeof(gpu->gpu), mali ? mali->name : device->name);
	if (mali)
		text_append_item(gpu->gpu, sizeof(gpu->gpu), device->name);
	if (mali ? !mali->set : !gpu_is_mali(device->name))
		gpu->counters[0] = '\0';
	if (!same_gpu)
		apply_shape(gpu, device);
	if (device->cores)
		profile_set(gpu, &gpu->cores, device->cores, ORIGIN_PUBLISHED);
	if (device->max_group_items && device->max_group_items <= gpu->max_group_items)
		profile_set(gpu, &gpu->max_group_items, device->max_group_items, ORIGIN_PUBLISHED);
	gpu->default_group_items = MIN(gpu->default_group_items, gpu->max_group_items);
	profile_set(gpu, &gpu->has_fp64, device->has_fp64, ORIGIN_PUBLISHED);
	return 0;
}

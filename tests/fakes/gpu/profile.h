/* SPDX-License-Identifier: GPL-2.0 */
/* The phones that can be emulated: each is a GPU and the release of kbase that drives it. */
#ifndef FAKE_GPU_PROFILE_H
#define FAKE_GPU_PROFILE_H

#include <linux/bitops.h>
#include <linux/types.h>

#define MAX_BLOCK_VALUES 128
/* The first values of a block are its header, not counters. */
#define FIRST_COUNTER 4

/* In order of age. */
enum gpu_model {
	MALI_G72,
	MALI_G78,
	MALI_G710,
	MALI_G715
};

/* Numbered as kinstr_prfcnt numbers them. */
enum block_type {
	BLOCK_FRONTEND,
	BLOCK_TILER,
	BLOCK_MEMORY,
	BLOCK_CORE,
	BLOCK_FIRMWARE,
	BLOCK_STREAM_GROUP,
	BLOCK_TYPES
};

/* Where sysfs shows the clock. */
enum clock_files {
	CLOCK_CUR_FREQ,
	/* The shader cores run slower than the top level, which only clock_info shows. */
	CLOCK_CUR_FREQ_AND_INFO,
	CLOCK_DEVFREQ
};

struct uk_version {
	u16 major;
	u16 minor;
};

struct gpu_profile {
	const char *name;
	const char *device_name;
	enum gpu_model model;
	u32 gpu_id;
	u64 core_mask;
	u32 l2_slices;
	u32 bus_bytes;
	u32 warp_width;
	u32 tile_size;
	u32 block_values;
	u32 stream_groups;
	u32 clock_domains;
	enum clock_files clock_files;

	/* The 51 of r51p0. */
	u32 release;
	const char *ddk_version;
	struct uk_version uk_version;
};

/* The profile in use; constant once gpu_profile_select() has succeeded. */
extern const struct gpu_profile *gpu;

int gpu_profile_select(const char *name);
unsigned int gpu_block_instances(enum block_type type);

static inline bool gpu_has_csf(void)
{
	return gpu->model >= MALI_G710;
}

#endif

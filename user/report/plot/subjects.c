// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "base/text.h"
#include "report/plot/subjects.h"

const struct placement placements[] = {
	{ "Frames", "Frame time", RESOLUTION_FINE, "frame_time" },
	{ "Frames", "Frame rate", RESOLUTION_COARSE, "fps" },
	{ "Frames", NULL, RESOLUTION_COARSE, "fps_1pct_low" },
	{ "Frames", NULL, RESOLUTION_COARSE,
	  "frame_time_p50,frame_time_p95,frame_time_p99,frame_time_max" },
	{ "Frames", NULL, RESOLUTION_COARSE, "hitches,hitch_rate,hitch_gpu_load" },
	{ "Frames", NULL, RESOLUTION_COARSE, "janks,big_janks,stutter" },
	{ "GPU load", "GPU utilisation", RESOLUTION_FINE, "gpu_util" },
	{ "GPU load", "Share of busy cycles", RESOLUTION_FINE, "fragment_util,non_fragment_util" },
	{ "GPU load", "Cycles a frame", RESOLUTION_COARSE, "gpu_cycles_per_frame" },
	{ "GPU load", "Cycles a pixel", RESOLUTION_COARSE,
	  "cycles_per_pixel,cycles_per_screen_pixel" },
	{ "GPU load", "Overdraw", RESOLUTION_COARSE, "overdraw,screen_overdraw" },
	{ "CPU load", "CPU utilisation", RESOLUTION_COARSE,
	  "cpu_util,cpu_little_util,cpu_mid_util,cpu_big_util,cpu_busiest_util" },
	{ "CPU load", "Instructions a cycle", RESOLUTION_COARSE,
	  "cpu_ipc,cpu_little_ipc,cpu_mid_ipc,cpu_big_ipc" },
	{ "CPU load", "Memory stalls", RESOLUTION_COARSE,
	  "cpu_memory_stalls,cpu_little_memory_stalls,cpu_mid_memory_stalls,cpu_big_memory_stalls,cpu_busiest_memory_stalls" },
	{ "CPU load", "L2 misses", RESOLUTION_COARSE,
	  "cpu_l2_misses,cpu_little_l2_misses,cpu_mid_l2_misses,cpu_big_l2_misses" },
	{ "CPU load", "L3 misses", RESOLUTION_COARSE,
	  "cpu_l3_misses,cpu_little_l3_misses,cpu_mid_l3_misses,cpu_big_l3_misses" },
	{ "Bandwidth", "DRAM traffic", RESOLUTION_FINE,
	  "dram_read_bw,dram_write_bw,dram_bw,dram_peak_bw" },
	{ "Bandwidth", "CPU and GPU traffic", RESOLUTION_FINE, "total_bw" },
	{ "Bandwidth", "GPU traffic", RESOLUTION_FINE, "gpu_read_bw,gpu_write_bw,gpu_bus_bw" },
	{ "Bandwidth", "GPU traffic a frame", RESOLUTION_COARSE, "gpu_bytes_per_frame" },
	{ "Bandwidth", "GPU L2 reads", RESOLUTION_FINE, "l2_texture_bw,l2_load_store_bw" },
	{ "Bandwidth", "CPU traffic", RESOLUTION_FINE, "cpu_bus_bw,cpu_read_bw,cpu_write_bw" },
	{ "Bandwidth", "CPU L3 traffic", RESOLUTION_FINE, "cpu_refill_bw,cpu_writeback_bw" },
	{ "Bandwidth", NULL, RESOLUTION_FINE,
	  "dram_bytes,total_bytes,gpu_read_bytes,gpu_write_bytes,cpu_bus_bytes" },
	{ "Clocks", "GPU clock", RESOLUTION_FINE, "gpu_clock" },
	{ "Clocks", "CPU clocks", RESOLUTION_COARSE,
	  "cpu_little_clock,cpu_mid_clock,cpu_big_clock" },
	{ "Clocks", "Memory clocks", RESOLUTION_COARSE, "memory_clock,dsu_clock" },
	{ "Heat", "Temperature", RESOLUTION_COARSE, "cpu_temp,gpu_temp,skin_temp,battery_temp" },
	{ "Heat", "Throttling", RESOLUTION_COARSE, "cpu_throttle,gpu_throttle" },
	{ "Power", "Power of the rails", RESOLUTION_COARSE, "gpu_power,cpu_power,dram_power" },
	{ "Power", "Battery power", RESOLUTION_COARSE, "battery_power" },
	{ "Power", "Energy used", RESOLUTION_COARSE,
	  "gpu_energy,cpu_energy,dram_energy,battery_energy" },
	{ "Power", "Estimate from the GPU's traffic", RESOLUTION_FINE, "gpu_bus_power" },
	{ OTHER_SUBJECT, NULL, RESOLUTION_COARSE, "duration" },
	{ 0 },
};

const struct placement *placement_of(const char *metric)
{
	for (const struct placement *placement = placements; placement->subject; placement++) {
		if (text_in_list(placement->metrics, metric))
			return placement;
	}
	return NULL;
}

size_t placement_rank(const char *metric)
{
	const struct placement *placement = placement_of(metric);

	return placement ? (size_t)(placement - placements) : ARRAY_SIZE(placements);
}

bool has_value_at_a_moment(const char *metric)
{
	const struct placement *placement = placement_of(metric);

	return !placement || placement->title;
}

enum resolution resolution_of_unit(const char *unit)
{
	return strstr(unit, "/s") || text_in_list("percent,Hz,mW", unit) ? RESOLUTION_FINE :
									   RESOLUTION_COARSE;
}

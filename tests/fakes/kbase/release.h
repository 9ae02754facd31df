/* SPDX-License-Identifier: GPL-2.0 */
/* How the releases of kbase differ. */
#ifndef FAKE_KBASE_RELEASE_H
#define FAKE_KBASE_RELEASE_H

#include "gpu/profile.h"

static inline bool kbase_has_vinstr(void)
{
	return gpu->release <= 44;
}

static inline bool vinstr_has_cycles(void)
{
	return gpu->release >= 26;
}

static inline bool vinstr_maps_whole_pages_only(void)
{
	return gpu->release <= 25;
}

static inline bool vinstr_needs_power_of_two(void)
{
	return gpu->release >= 28;
}

static inline bool kbase_has_wide_gpu_id(void)
{
	return gpu->release >= 47;
}

static inline bool kbase_has_prfcnt(void)
{
	return gpu->release >= 36;
}

static inline bool prfcnt_needs_enum_first(void)
{
	return gpu->release <= 44;
}

static inline bool prfcnt_enables_groups(void)
{
	return gpu->release <= 44;
}

static inline bool prfcnt_keeps_slot_for_stop(void)
{
	return gpu->release >= 42;
}

static inline bool prfcnt_numbers_cores_densely(void)
{
	return gpu->release >= 42;
}

static inline bool prfcnt_has_block_states(void)
{
	return gpu->release >= 47;
}

static inline bool prfcnt_breaks_on_restart(void)
{
	return gpu->release >= 51 && !gpu_has_csf();
}

#endif

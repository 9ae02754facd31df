/* SPDX-License-Identifier: GPL-2.0 */
/* A table from numbers other than 0 to numbers, for the simulator's inner loops. */
#ifndef SIM_MAP_H
#define SIM_MAP_H

#include "base/macros.h"

struct map_entry {
	uint64_t key, value;
};

struct map {
	struct map_entry *entries;
	size_t size, count;
};

/* The value of @key, which is added with 0 if it is new. Good until the next one is added. */
uint64_t *map_at(struct map *map, uint64_t key);
/* 0 if it is absent. */
uint64_t map_get(const struct map *map, uint64_t key);
void map_free(struct map *map);

/* Stands in for chance wherever the simulator needs it, so that every run is the same. */
static inline uint64_t scramble(uint64_t number)
{
	number = (number ^ number >> 31) * UINT64_C(0x9e3779b97f4a7c15);
	number = (number ^ number >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
	return number ^ number >> 32;
}

/* From 0 up to 1. */
static inline double chance(uint64_t seed)
{
	return (double)(uint32_t)scramble(seed + 1) * 0x1p-32;
}

#endif

/* SPDX-License-Identifier: GPL-2.0 */
/* A 64-bit hash that is quick enough for every call of clSetKernelArg(). The library has only libc. */
#ifndef INTERPOSER_HASH_H
#define INTERPOSER_HASH_H

#include <string.h>

#include "base/macros.h"

/* For a given @hash, no two words give the same result. The steps are those of splitmix64. */
static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
	uint64_t z = (hash + UINT64_C(0x9e3779b97f4a7c15)) ^ word;

	z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
	return z ^ z >> 31;
}

/* Makes a first hash of a small number, so that it cannot cancel out against a small word. */
static inline uint64_t hash_seed(uint64_t number)
{
	return number * UINT64_C(0xd1342543de82ef95);
}

/* The size is not part of the hash. */
static inline uint64_t hash_bytes(uint64_t hash, const void *data, size_t size)
{
	for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
		uint64_t word = 0;

		memcpy(&word, (const char *)data + at, MIN(size - at, sizeof(word)));
		hash = hash_word(hash, word);
	}
	return hash;
}

static inline uint64_t hash_text(uint64_t hash, const char *text)
{
	return hash_bytes(hash, text, strlen(text) + 1);
}

static inline uint64_t hash_handle(uint64_t hash, const void *handle)
{
	return hash_word(hash, (uintptr_t)handle);
}

#endif

/* SPDX-License-Identifier: GPL-2.0 */
/* Tab-separated tables that are built into the program. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base/macros.h"

/* Defines @name as the text of the file at @path, from the top of the project. */
#define EMBED_TEXT(name, path)                                                      \
	extern char name[]; /* NOLINT(bugprone-macro-parentheses) */                \
	__asm__(".pushsection .data\n.global " #name "\n" #name ": .incbin \"" path \
		"\"\n.byte 0\n"                                                     \
		".popsection")

/*
 * Splits the next row of *@text in place, and returns false at the end. Empty
 * lines and lines that begin with # are skipped. A field that is "-" or
 * missing is NULL.
 */
bool table_next_row(char **text, const char **fields, size_t count);

#endif

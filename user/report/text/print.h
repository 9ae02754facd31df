/* SPDX-License-Identifier: GPL-2.0 */
/* Prints text for people: escaped if it comes from a file, and wrapped if it is long. */
#ifndef REPORT_TEXT_PRINT_H
#define REPORT_TEXT_PRINT_H

#include <stdbool.h>
#include <stdio.h>

/* The later bytes of a character of UTF-8 begin with the bits 10. */
static inline bool is_utf8_tail(char byte)
{
	return (unsigned char)byte >> 6 == 2;
}

/* Prints text that came from a file, so that it cannot act on the terminal, padded to @width columns. */
void print_untrusted(FILE *out, int width, const char *text);
/* Prints @label and then our own ASCII @text, whose later lines begin under its first word. */
void print_wrapped(FILE *out, int indent, const char *label, const char *text);

#endif

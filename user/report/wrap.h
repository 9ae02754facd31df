/* SPDX-License-Identifier: GPL-2.0 */
#ifndef REPORT_WRAP_H
#define REPORT_WRAP_H

#include <stdio.h>

/* Prints @label and then our own ASCII @text, whose later lines begin under its first word. */
void print_wrapped(FILE *out, int indent, const char *label, const char *text);

#endif

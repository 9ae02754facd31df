/* SPDX-License-Identifier: GPL-2.0 */
/* Bounded strings, comma-separated lists, and text that is safe for a terminal or for JSON. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <jansson.h>

#include "base/macros.h"

/* Both cut the text short rather than overflow, and return false if they did. */
bool text_copy(char *to, size_t size, const char *from);
__printf(3, 4) bool text_append(char *to, size_t size, const char *format, ...);

/* Adds @item to a list that is separated by commas. */
void text_append_item(char *list, size_t size, const char *item);

bool text_starts_with(const char *text, const char *prefix);
/* Returns whether @word is one of the comma-separated items of @list. */
bool text_in_list(const char *list, const char *word);
/* Returns whether @word is in @text, in any letter case, with no letter or digit beside it. */
bool text_has_word(const char *text, const char *word);

/* Returns a copy, for the caller to free, with control characters and bad UTF-8 written as \xNN. */
char *text_for_terminal(const char *text);
/* How many columns of a terminal that copy takes: two for a wide character, none for an accent. */
int text_columns(const char *text);
/* Returns @text as one word for a POSIX shell, quoted if need be, for the caller to free. */
char *shell_quote(const char *text);
/* Returns a JSON string in which bytes that are not UTF-8 are replaced with U+FFFD. */
json_t *text_to_json(const char *text);

#endif

// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/alloc.h"
#include "base/text.h"

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:"
#define QUOTED_QUOTE "'\\''"

#define ESCAPE_LENGTH 4
#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

bool text_copy(char *to, size_t size, const char *from)
{
	return (size_t)snprintf(to, size, "%s", from) < size;
}

bool text_append(char *to, size_t size, const char *format, ...)
{
	size_t used = strlen(to);
	va_list arguments;
	int length;

	va_start(arguments, format);
	length = vsnprintf(to + used, size - used, format, arguments);
	va_end(arguments);
	return (size_t)length < size - used;
}

void text_append_item(char *list, size_t size, const char *item)
{
	text_append(list, size, "%s%s", *list ? ", " : "", item);
}

bool text_starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

bool text_in_list(const char *list, const char *word)
{
	for (;;) {
		size_t length = strcspn(list, ",");

		if (length == strlen(word) && !strncmp(list, word, length))
			return true;
		if (!list[length])
			return false;
		list += length + 1;
	}
}

bool text_has_word(const char *text, const char *word)
{
	for (const char *at = text; *word && (at = strcasestr(at, word)); at++) {
		if (!isalnum((unsigned char)at[strlen(word)]) &&
		    (at == text || !isalnum((unsigned char)at[-1])))
			return true;
	}
	return false;
}

/* These characters move the cursor, start an escape sequence or reorder the line. */
static bool disturbs_terminal(utf8proc_int32_t character)
{
	const utf8proc_property_t *property = utf8proc_get_property(character);

	return property->category == UTF8PROC_CATEGORY_CC ||
	       property->category == UTF8PROC_CATEGORY_ZL ||
	       property->category == UTF8PROC_CATEGORY_ZP ||
	       property->bidi_class == UTF8PROC_BIDI_CLASS_RLO ||
	       property->bidi_class == UTF8PROC_BIDI_CLASS_LRO;
}

static char *clean(const char *text, bool for_terminal)
{
	char *result = xcalloc(strlen(text) + 1, ESCAPE_LENGTH), *to = result;
	const uint8_t *from = (const uint8_t *)text, *end = from + strlen(text);

	while (from < end) {
		utf8proc_int32_t character;
		utf8proc_ssize_t length = utf8proc_iterate(from, end - from, &character);

		if (length > 0 && !(for_terminal && disturbs_terminal(character))) {
			to = mempcpy(to, from, length);
			from += length;
		} else if (for_terminal) {
			to += snprintf(to, ESCAPE_LENGTH + 1, "\\x%02x", *from++);
		} else {
			to = stpcpy(to, REPLACEMENT_CHARACTER);
			from++;
		}
	}
	return result;
}

char *text_for_terminal(const char *text)
{
	return clean(text, true);
}

int text_columns(const char *text)
{
	char *safe = text_for_terminal(text);
	utf8proc_int32_t character;
	int columns = 0;

	for (const char *at = safe; *at; columns += utf8proc_charwidth(character))
		at += utf8proc_iterate((const uint8_t *)at, -1, &character);
	free(safe);
	return columns;
}

json_t *text_to_json(const char *text)
{
	char *valid = clean(text, false);
	json_t *string = allocated(json_string(valid));

	free(valid);
	return string;
}

char *shell_quote(const char *text)
{
	char *word, *to;

	if (*text && !text[strspn(text, PLAIN_CHARACTERS)])
		return xstrdup(text);
	word = xcalloc(strlen(text) + 1, strlen(QUOTED_QUOTE));
	to = stpcpy(word, "'");
	for (; *text; text++) {
		if (*text == '\'')
			to = stpcpy(to, QUOTED_QUOTE);
		else
			*to++ = *text;
	}
	*to = '\'';
	return word;
}

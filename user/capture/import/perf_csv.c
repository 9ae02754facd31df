// SPDX-License-Identifier: GPL-2.0
/*
 *   [time,][place,]count,unit,event,[0.10%,]run_ns,percent,metric,metric_unit
 *
 * The separator may be anything, and is also found in event names and, as a
 * decimal comma, in numbers. So a row is not split: the run time and the
 * percentage are looked for, and what stands between them is the separator.
 */
#include "base/text.h"
#include "base/units.h"
#include "capture/import/perf_row.h"

/* Room for all that comes before the run time. */
#define MAX_HEAD_SIZE 256

static bool chop_separator(char *head, const struct perf_row *row)
{
	size_t length = strlen(head), size = strlen(row->separator);

	if (length < size || strcmp(head + length - size, row->separator) != 0)
		return false;
	head[length - size] = '\0';
	return true;
}

/* The spread that -r adds has two decimals. */
static bool chop_spread(char *head, const struct perf_row *row)
{
	size_t length = strlen(head);

	if (length < strlen("0.00%") || head[length - 1] != '%')
		return true;
	for (length -= strlen(".00%"); length && is_digit(head[length - 1]);)
		length--;
	head[length] = '\0';
	return chop_separator(head, row);
}

static bool parse_head(char *head, struct perf_row *row)
{
	const char *at, *unit_end;

	if (!chop_separator(head, row) || !chop_spread(head, row))
		return false;
	at = perf_read_prefix(head, row);
	if (!perf_scan_value(&at, "", row) || !perf_scan_separator(&at, row))
		return false;
	unit_end = strstr(at, row->separator);
	if (!unit_end || unit_end - at >= PERF_WORD_SIZE)
		return false;
	memcpy(row->unit, at, (size_t)(unit_end - at));
	return (*row->unit || !row->value.decimal_mark) &&
	       text_copy(row->row.event, LABEL_SIZE, unit_end + strlen(row->separator));
}

/* Only its two decimals or the fields after it show that it is not cut short. */
static bool read_percent(const char *at, char separator, struct number *percent)
{
	if (!scan_decimal(&at, percent) || percent->whole > 100)
		return false;
	if (!*at)
		return percent->decimal_mark && at[-3] == percent->decimal_mark;
	return *at == separator && (percent->decimal_mark || at[1]);
}

/* Tries @run_time, which is inside @line, as the run time. */
static bool parse_around(const char *line, const char *run_time, struct perf_row *row)
{
	const char *at = run_time;
	char head[ROW_SIZE], separator[PERF_WORD_SIZE];
	struct number percent;
	uint64_t run_ns;

	if (!scan_integer(&at, &run_ns) || !scan_word(&at, DIGITS, separator, sizeof(separator)) ||
	    !read_percent(at, *separator, &percent))
		return false;
	*(char *)mempcpy(head, line, (size_t)(run_time - line)) = '\0';
	*row = (struct perf_row){ .row.run_seconds = seconds(run_ns) };
	text_copy(row->separator, sizeof(row->separator), separator);
	return parse_head(head, row) && perf_finish_row(row, number_value(&percent));
}

/* perf quotes nothing, but a spreadsheet may. */
static bool copy_unquoted(char *to, const char *from)
{
	if (strlen(from) >= ROW_SIZE)
		return false;
	for (; *from; from++) {
		if (*from != '"')
			*to++ = *from;
	}
	*to = '\0';
	return true;
}

bool perf_parse_csv(const char *line, struct perf_row *row)
{
	char copy[ROW_SIZE];
	const char *at;

	if (!copy_unquoted(copy, line))
		return false;
	line = skip_blanks(copy);
	/* The run time comes after the event, and so after a letter. */
	for (at = line; *at && !is_letter(*at);)
		at++;
	for (; at - line < MAX_HEAD_SIZE && (at = strpbrk(at, DIGITS)); at += strspn(at, DIGITS)) {
		if (parse_around(line, at, row))
			return true;
	}
	return false;
}

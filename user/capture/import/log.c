// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8proc.h>

#include "base/alloc.h"
#include "base/text.h"
#include "capture/import/log.h"
#include "capture/import/scan.h"

#define ESCAPE 0x1b
/* Swiss locales group digits with it. */
#define RIGHT_QUOTE 0x2019

struct log *log_open(int fd, const char *name, const struct import_options *options)
{
	struct stat status;
	struct log *log;
	int copy = fstat(fd, &status) ? -1 : dup(fd);

	if (copy < 0) {
		error_set("cannot read it: %s", strerror(errno));
		return NULL;
	}
	log = xcalloc(1, sizeof(*log));
	log->name = name;
	log->options = options;
	log->file = allocated(fdopen(copy, "r"));
	log->size = (uint64_t)status.st_size;
	log_rewind(log);
	return log;
}

void log_close(struct log *log)
{
	fclose(log->file);
	free(log);
}

void log_rewind(struct log *log)
{
	fseek(log->file, 0, SEEK_SET);
	log->offset = 0;
	log->line = 0;
}

static int next_byte(struct log *log)
{
	if (log->offset == log->size)
		return EOF;
	log->offset++;
	return getc_unlocked(log->file);
}

/* A line ends with LF, with CRs, or with both: each terminal on the way adds a CR. */
static void skip_line_end(struct log *log, int byte)
{
	while (byte == '\r')
		byte = next_byte(log);
	if (byte != '\n' && byte != EOF) {
		ungetc(byte, log->file);
		log->offset--;
	}
}

static int read_line(struct log *log)
{
	size_t length = 0;
	int byte;

	while ((byte = next_byte(log)) > 0 && byte != '\n' && byte != '\r' &&
	       length < MAX_LINE_SIZE)
		log->buffer[length++] = (char)byte;
	if (ferror(log->file))
		return fail("cannot read it: %s", strerror(errno));
	if (byte == EOF && !length)
		return 0;

	log->line++;
	if (!byte)
		return fail_at(log, "has a NUL byte, so it is not UTF-8 text");
	if (byte != EOF && byte != '\n' && byte != '\r')
		return fail_at(log, "is longer than the limit of %d bytes", MAX_LINE_SIZE);
	log->buffer[length] = '\0';
	log->unended = byte == EOF;
	skip_line_end(log, byte);
	return 1;
}

/* Copies a character that is not ASCII, in its plain form if it has one. Returns its size. */
static size_t copy_plainly(const char *from, char **to)
{
	utf8proc_int32_t character;
	utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)from, -1, &character);

	if (size < 0) {
		*(*to)++ = *from;
		return 1;
	}
	if (utf8proc_category(character) == UTF8PROC_CATEGORY_ZS)
		*(*to)++ = ' ';
	else if (character == RIGHT_QUOTE)
		*(*to)++ = '\'';
	else if (utf8proc_category(character) != UTF8PROC_CATEGORY_CF)
		*to = (char *)memmove(*to, from, size) + size;
	return size;
}

/* Takes out colours and invisible characters such as a byte order mark. */
static const char *clean(char *line)
{
	const char *from = line;
	char *to = line;

	while (*from) {
		if (from[0] == ESCAPE && from[1] == '[') {
			from += 2 + strspn(from + 2, DIGITS ";?");
			from += *from != '\0';
		} else if (isascii(*from)) {
			*to++ = *from++;
		} else {
			from += copy_plainly(from, &to);
		}
	}
	while (to > line && strchr(BLANKS, to[-1]))
		to--;
	*to = '\0';
	return skip_blanks(line);
}

int log_next(struct log *log)
{
	int found;

	while ((found = read_line(log)) > 0) {
		log->text = clean(log->buffer);
		if (*log->text)
			break;
	}
	return found;
}

int log_bad_row(const struct log *log)
{
	char shown[160];

	text_copy(shown, sizeof(shown), log->text);
	for (char *tab = shown; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	return fail_at(log, "looks like counts but cannot be read: '%s'; mend or delete it", shown);
}

int log_second_run(const struct log *log)
{
	return fail_at(log, "belongs to another run; give each run a file of its own");
}

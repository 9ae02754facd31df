// SPDX-License-Identifier: GPL-2.0
/* Each part has a limit, so that a program of any size fits two screens. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "base/units.h"
#include "report/text/print.h"
#include "report/text/provenance.h"
#include "view/compare/folder.h"

#define MAX_KERNELS 20
#define MAX_DETAILS 4
#define MAX_LINES 3
#define MAX_FINDINGS 2
#define MAX_REASONS 3
#define MAX_NAME_BYTES 60
#define MAX_COMMAND_BYTES 180
#define MAX_REASON_BYTES 500
#define INDENT 3
#define KERNEL_FORMAT "%7s %9s %9s %10s %10s %9s  "
#define BOTTLENECK_WIDTH 16

struct clipped {
	char text[MAX_REASON_BYTES + sizeof("...")];
};

static struct clipped clip(const char *text, size_t most)
{
	size_t length = strnlen(text, most);
	struct clipped clipped;

	while (length && is_utf8_tail(text[length]))
		length--;
	snprintf(clipped.text, sizeof(clipped.text), "%.*s%s", (int)length, text,
		 text[length] ? "..." : "");
	return clipped;
}

/* Prints a paragraph, any part of which may have come from a file. */
static __printf(4, 5) void print_item(FILE *out, int indent, const char *label, const char *format,
				      ...)
{
	va_list arguments;
	char *text, *safe;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		text = NULL;
	va_end(arguments);
	safe = text_for_terminal(allocated(text));
	print_wrapped(out, indent, label, safe);
	free(safe);
	free(text);
}

static struct short_text time_text(double us)
{
	if (isnan(us))
		return (struct short_text){ "-" };
	return duration((uint64_t)llround(fmin(us * NS_PER_US, 0x1p62)));
}

static struct short_text percent_text(double percent, bool has_sign)
{
	struct short_text result = { "-" };

	if (!isnan(percent))
		snprintf(result.text, sizeof(result.text), has_sign ? "%+.*f %%" : "%.*f %%",
			 fabs(percent) < 1000, percent);
	return result;
}

static struct short_text launches_text(double count, const char *kind)
{
	struct short_text result;

	snprintf(result.text, sizeof(result.text), "%.0f %slaunch%s", count, kind,
		 count == 1 ? "" : "es");
	return result;
}

static void print_head(FILE *out, const struct folder_report *report)
{
	const json_t *json = report->json, *device;
	const size_t kernels = json_array_size(json_object_get(json, "kernels"));
	const json_int_t status = json_integer_value(json_object_get(json, "exit_status"));
	char ending[64] = "";
	size_t i;

	if (status)
		text_append(ending, sizeof(ending), " (exit status %lld)", (long long)status);
	print_item(out, 0, "program   ", "%s%s", clip(report->program, MAX_COMMAND_BYTES).text,
		   ending);
	if (!kernels)
		return;
	print_item(out, 0, "time      ", "%s in %s (%.0f distinct) of %zu kernel%s",
		   time_text(number_in(json, "total_us")).text,
		   launches_text(number_in(json, "count"), "").text, number_in(json, "distinct"),
		   kernels, kernels == 1 ? "" : "s");
	if (number_in(json, "compared") > 0)
		print_item(out, 0, "error     ",
			   "%s on average and %s weighted by time, over %s with %s of the time",
			   percent_text(number_in(json, "mean_error_pct"), false).text,
			   percent_text(number_in(json, "weighted_error_pct"), false).text,
			   launches_text(number_in(json, "compared"), "distinct ").text,
			   percent_text(number_in(json, "compared_pct"), false).text);
	json_array_foreach(json_object_get(json, "devices"), i, device) {
		if (text_in(device, "profile"))
			print_item(out, 0, "gpu       ",
				   "%s, with %s profile %s, checked against %s",
				   text_in(device, "name"),
				   json_is_true(json_object_get(device, "forced")) ?
					   "another GPU's" :
					   "the",
				   text_in(device, "profile"), text_in(device, "checked_against"));
		else
			print_item(out, 0, "gpu       ", "%s, not simulated",
				   text_in(device, "name"));
	}
}

static void print_kernel(FILE *out, const json_t *kernel)
{
	const double distinct = number_in(kernel, "distinct"),
		     compared = number_in(kernel, "compared");

	fprintf(out, KERNEL_FORMAT, percent_text(number_in(kernel, "share_pct"), false).text,
		time_text(number_in(kernel, "total_us")).text,
		quantity(number_in(kernel, "count"), "").text,
		time_text(number_in(kernel, "measured_us")).text,
		time_text(number_in(kernel, "predicted_us")).text,
		percent_text(number_in(kernel, "error_pct"), true).text);
	print_untrusted(out, BOTTLENECK_WIDTH, text_in(kernel, "bottleneck") ?: "-");
	print_untrusted(out, 0, clip(text_in(kernel, "kernel"), MAX_NAME_BYTES).text);
	if (compared > 0 && compared < distinct)
		fprintf(out, " (%.0f of %.0f distinct)", compared, distinct);
	else if (distinct > 1)
		fprintf(out, " (%.0f distinct)", distinct);
	fputc('\n', out);
}

/* A sum begins as NaN, and stays unknown until one of its terms is known. */
static double add_known(double sum, double term)
{
	return isnan(term) ? sum : fmax(sum, 0) + term;
}

static void print_kernels(FILE *out, const json_t *kernels)
{
	const size_t count = json_array_size(kernels);
	const size_t shown = count > MAX_KERNELS + 1 ? MAX_KERNELS : count;
	double share = NAN, us = NAN, launches = 0;

	fprintf(out, "\n" KERNEL_FORMAT "%-*skernel\n", "share", "total", "launches", "measured",
		"predicted", "error", BOTTLENECK_WIDTH, "bottleneck");
	for (size_t i = 0; i < shown; i++)
		print_kernel(out, json_array_get(kernels, i));
	for (size_t i = shown; i < count; i++) {
		const json_t *kernel = json_array_get(kernels, i);

		share = add_known(share, number_in(kernel, "share_pct"));
		us = add_known(us, number_in(kernel, "total_us"));
		launches += number_in(kernel, "count");
	}
	if (shown < count)
		fprintf(out, KERNEL_FORMAT "%*s%zu more kernels\n", percent_text(share, false).text,
			time_text(us).text, quantity(launches, "").text, "", "", "",
			BOTTLENECK_WIDTH, "", count - shown);
}

static struct short_text sizes_text(const json_t *sizes, const char *before)
{
	struct short_text result = { "" };

	for (size_t i = 0; i < json_array_size(sizes); i++)
		text_append(result.text, sizeof(result.text), "%s%.0f", i ? "x" : before,
			    json_number_value(json_array_get(sizes, i)));
	return result;
}

static void print_lines(FILE *out, const json_t *lines)
{
	for (size_t i = 0; i < MIN(json_array_size(lines), (size_t)MAX_LINES); i++) {
		const json_t *line = json_array_get(lines, i);

		fprintf(out, "%*s%-10s%5.1f %%  ", INDENT, "", i ? "" : "lines",
			number_in(line, "pct"));
		print_untrusted(out, 0, clip(text_in(line, "file") ?: "", MAX_NAME_BYTES).text);
		fprintf(out, ":%.0f  ", number_in(line, "line"));
		print_untrusted(out, 0, text_in(line, "text") ?: "");
		fputc('\n', out);
	}
}

static void print_detail(FILE *out, const json_t *launch)
{
	const json_t *time = time_row_of(launch), *findings = json_object_get(launch, "findings");

	fputc('\n', out);
	print_item(out, 0, "", "%s: %s of the time, in %s%s%s",
		   clip(text_in(launch, "manifest"), PATH_MAX / 16).text,
		   percent_text(number_in(launch, "share_pct"), false).text,
		   launches_text(number_in(launch, "count"), "").text,
		   sizes_text(json_object_get(launch, "global"), " of ").text,
		   sizes_text(json_object_get(launch, "local"), " in groups of ").text);
	print_item(out, INDENT, "time      ",
		   "%s measured, %s predicted (%s); the bottleneck is %s",
		   time_text(number_in(time, "measured")).text,
		   time_text(number_in(time, "predicted")).text,
		   percent_text(number_in(time, "error_pct"), true).text,
		   text_in(launch, "bottleneck") ?: "unknown");
	print_lines(out, json_object_get(launch, "lines"));
	for (size_t i = 0; i < MIN(json_array_size(findings), (size_t)MAX_FINDINGS); i++) {
		const json_t *finding = json_array_get(findings, i);

		print_item(out, INDENT, i ? "          " : "suggests  ", "%s (%s)",
			   text_in(finding, "title"), text_in(finding, "id"));
		/* With no counts, the evidence is just the times above. */
		if (json_is_object(json_object_get(launch, "regions")))
			print_item(out, INDENT, "            ", "%s", text_in(finding, "evidence"));
	}
}

/* Each of the first kernels has its costliest predicted launch shown, before any has a second. */
static void print_details(FILE *out, const json_t *kernels, const json_t *launches)
{
	bool *is_chosen = xcalloc(json_array_size(launches), sizeof(*is_chosen));
	const json_t *launch;
	size_t chosen = 0, i;

	for (size_t k = 0; k < json_array_size(kernels) && chosen < MAX_DETAILS; k++) {
		const char *name = text_in(json_array_get(kernels, k), "kernel");

		json_array_foreach(launches, i, launch) {
			if (!text_in(launch, "why") && !strcmp(text_in(launch, "kernel"), name)) {
				is_chosen[i] = true;
				chosen++;
				break;
			}
		}
	}
	json_array_foreach(launches, i, launch) {
		if (!is_chosen[i] && (chosen == MAX_DETAILS || text_in(launch, "why")))
			continue;
		chosen += !is_chosen[i];
		print_detail(out, launch);
	}
	free(is_chosen);
}

/* Gathers the launches that have a text at @key, into a list for each text. */
static json_t *group_by(const json_t *launches, const char *key)
{
	json_t *groups = allocated(json_object()), *launch;
	size_t i;

	json_array_foreach(launches, i, launch) {
		const char *text = text_in(launch, key);

		if (text && !json_object_get(groups, text))
			json_object_set_new(groups, text, json_array());
		if (text)
			json_array_append(json_object_get(groups, text), launch);
	}
	return groups;
}

static void print_group(FILE *out, const json_t *group, const char *text)
{
	const json_t *first = json_array_get(group, 0), *launch;
	char others[64] = "", part[64] = "never timed";
	double share = NAN;
	size_t i;

	json_array_foreach(group, i, launch)
		share = add_known(share, number_in(launch, "share_pct"));
	if (i > 1)
		text_append(others, sizeof(others), " and %zu more", i - 1);
	if (!isnan(share))
		snprintf(part, sizeof(part), "%s of the time", percent_text(share, false).text);
	print_item(
		out, INDENT, "- ", "%s%s (%s): %s",
		clip(text_in(first, "manifest") ?: text_in(first, "kernel"), MAX_NAME_BYTES).text,
		others, part, clip(text, MAX_REASON_BYTES).text);
}

/* Says each text at @key once. The remedy for a program with no source is never left out. */
static void print_reasons(FILE *out, const json_t *launches, const char *key, const char *title)
{
	json_t *groups = group_by(launches, key), *group;
	size_t shown = 0, left_out = 0;
	bool has_remedy = false;
	const char *text;

	if (json_object_size(groups))
		fprintf(out, "\n%s\n", title);
	json_object_foreach(groups, text, group) {
		const bool is_remedy =
			json_is_false(json_object_get(json_array_get(group, 0), "has_source"));

		if (shown++ < MAX_REASONS || (is_remedy && !has_remedy))
			print_group(out, group, text);
		else
			left_out += json_array_size(group);
		has_remedy |= is_remedy;
	}
	if (left_out)
		print_item(out, INDENT, "- ", "and %s, whose reasons are in the JSON and the page",
			   launches_text((double)left_out, "more distinct ").text);
	json_decref(groups);
}

void print_folder_text(FILE *out, const struct folder_report *report)
{
	const json_t *kernels = json_object_get(report->json, "kernels");
	const json_t *launches = json_object_get(report->json, "launches");

	if (json_is_true(json_object_get(report->json, "emulated")))
		fputs(EMULATED_BANNER "\n\n", out);
	print_head(out, report);
	if (!json_array_size(launches)) {
		fputs("\nIt launched no kernel.\n", out);
		return;
	}
	print_kernels(out, kernels);
	print_details(out, kernels, launches);
	print_reasons(out, launches, "why", "not predicted");
	print_reasons(out, launches, "warning", "predicted only because of --force");
	print_reasons(out, launches, "advice", "times, but no counts");
	fputs("\nAdd -o FILE.html for every launch. For one launch whole, name its manifest or its kernel:\n   ",
	      out);
	print_untrusted(out, 0, report->one_launch);
	fputc('\n', out);
}

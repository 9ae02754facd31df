// SPDX-License-Identifier: GPL-2.0
/* What soctap list prints with no argument: the metrics that reports show, and how to see more. */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/text.h"
#include "metrics/selection.h"
#include "report/text/print.h"
#include "view/list.h"

#define INDENT 2
#define NAME_WIDTH 24

static const struct {
	enum definition_kind kind;
	const char *title;
} groups[] = {
	{ DEFINED_FRAMES, "frames, with --app" }, { DEFINED_CORES, "the CPUs" },
	{ DEFINED_ENERGY, "power and energy" },	  { DEFINED_DRAM, "the DRAM" },
	{ DEFINED_CONTEXT, "clocks and heat" },
};

static void print_row(FILE *out, const char *name, const char *text)
{
	char *label = xasprintf("%-*s ", NAME_WIDTH, name);

	print_wrapped(out, INDENT, label, text);
	free(label);
}

static void print_headline(FILE *out, struct selection *shown)
{
	selection_add_headline(shown);
	for (size_t i = 0; i < shown->count; i++)
		print_row(out, shown->names[i], catalog_find(shown->names[i], NULL)->meaning);
}

/* A table that sets its usual metrics apart has only those listed. */
static void print_group(FILE *out, enum definition_kind kind, const char *title,
			struct selection *shown)
{
	bool has_usual = false;
	char names[1024] = "";

	for (const struct definition *entry = catalog(); entry->name; entry++) {
		if (entry->kind != kind || selection_has(shown, entry->name))
			continue;
		has_usual |= entry->is_usual;
		if (has_usual && !entry->is_usual)
			continue;
		selection_add(shown, entry->name);
		text_append_item(names, sizeof(names), entry->name);
	}
	print_row(out, title, names);
}

void list_print_overview(FILE *out)
{
	struct selection shown = { 0 };
	size_t listed;

	fputs("the main metrics\n", out);
	print_headline(out, &shown);
	fputs("\nwhere the device has them\n", out);
	for (size_t i = 0; i < ARRAY_SIZE(groups); i++)
		print_group(out, groups[i].kind, groups[i].title, &shown);
	listed = shown.count;
	for (const struct definition *entry = catalog(); entry->name; entry++)
		selection_add(&shown, entry->name);
	fprintf(out, "\nthere are %zu more metrics and counters\n", shown.count - listed);
	print_row(out, "soctap list WORD", "Those that WORD finds, with their units and formulas.");
	print_row(out, "soctap list --gpu NAME", "All that one GPU has, such as g715.");
	print_row(out, "soctap list --full", "All of them, and the events of PMUs.");
	print_row(out, "soctap list rules", "The rules that give a report's findings.");
	selection_free(&shown);
}

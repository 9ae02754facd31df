// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/text.h"
#include "base/units.h"
#include "report/findings.h"
#include "report/text/print.h"
#include "report/text/reasons.h"

#define INDENT 3
#define SHOWN_STRETCHES 4
#define BRIEF_STRETCHES 2
#define DETAILED_FINDINGS 3
#define UNCONFIRMED_NOTE \
	"unconfirmed: with no clock it is unknown how busy the GPU was; give --gpu-mhz\n"

const char *origin_phrase(const char *origin)
{
	if (!strcmp(origin, "user"))
		return "your limit";
	return strcmp(origin, "Arm") != 0 ? "our guess" : "Arm's limit";
}

static void append_comparison(char *text, size_t size, const struct comparison *comparison)
{
	const struct check *check = comparison->check;
	const char *unit = check_unit(check);

	text_append(text, size, "%s %s %s ", check->metric, quantity(comparison->value, unit).text,
		    comparison_relation(comparison));
	if (check->limit_metric)
		text_append(text, size, "%s", check->limit_metric);
	else
		text_append(text, size, "%s (%s: %s)", quantity(comparison->limit, unit).text,
			    origin_phrase(comparison->origin), check->id);
}

void evidence_text(char text[EVIDENCE_TEXT_SIZE], const struct finding *finding)
{
	text_copy(text, EVIDENCE_TEXT_SIZE, finding->note);
	for (size_t i = 0; i < finding->evidence.count; i++) {
		text_append(text, EVIDENCE_TEXT_SIZE, "%s", *text ? "; " : "");
		append_comparison(text, EVIDENCE_TEXT_SIZE, &finding->evidence.comparisons[i]);
	}
	if (finding->evidence.unconfirmed)
		text_append(text, EVIDENCE_TEXT_SIZE,
			    "; unconfirmed, because the GPU's clock is unknown (give --gpu-mhz)");
}

/* Gives up to @most stretches. The last is always among them, so that the end shows. */
static void append_when(char *text, size_t size, const struct finding *finding, size_t most)
{
	const size_t shown = MIN(finding->nr_stretches, most);

	for (size_t i = 0; i < shown; i++) {
		const bool is_last = i + 1 == shown;
		const struct stretch stretch =
			finding->stretches[is_last ? finding->nr_stretches - 1 : i];

		if (is_last && finding->occurrences > shown)
			text_append(text, size, ", %" PRIu64 " more", finding->occurrences - shown);
		text_append(text, size, "%s %.2f to %.2f s", i ? "," : "",
			    seconds(stretch.start_ns), seconds(stretch.end_ns));
	}
}

static struct short_text share_held(const struct finding *finding, uint64_t span_ns)
{
	return quantity(100 * seconds(finding->held_ns) / seconds(span_ns), "percent");
}

static void print_when(FILE *out, int indent, const struct finding *finding, uint64_t span_ns)
{
	char text[256] = "";

	text_append(text, sizeof(text), "%s, %s of the capture:", duration(finding->held_ns).text,
		    share_held(finding, span_ns).text);
	append_when(text, sizeof(text), finding, SHOWN_STRETCHES);
	print_wrapped(out, indent, "held      ", text);
}

void print_advice(FILE *out, int indent, const struct rule *rule)
{
	for (size_t i = 0; rule->advice[i]; i++)
		print_wrapped(out, indent, i ? "          - " : "advice    - ", rule->advice[i]);
}

static void print_finding(FILE *out, int indent, const struct finding *finding, uint64_t span_ns)
{
	const struct rule *rule = finding->rule;

	fprintf(out, "%s (rule %s%s)\n", rule->id, rule->code,
		finding->evidence.unconfirmed ? ", unconfirmed" : "");
	print_wrapped(out, indent, "", rule->title);
	print_when(out, indent, finding, span_ns);
	if (*finding->note)
		print_wrapped(out, indent, "evidence  ", finding->note);
	for (size_t i = 0; i < finding->evidence.count; i++) {
		char text[EVIDENCE_TEXT_SIZE] = "";

		append_comparison(text, sizeof(text), &finding->evidence.comparisons[i]);
		print_wrapped(out, indent, i || *finding->note ? "          " : "evidence  ", text);
	}
	print_advice(out, indent, rule);
}

static void print_causes(FILE *out, int indent, const struct diagnosis *diagnosis,
			 const struct rule *symptom, uint64_t span_ns)
{
	for (size_t i = 0; i < diagnosis->nr_findings; i++) {
		if (diagnosis->findings[i].rule->parent != symptom)
			continue;
		fprintf(out, "\n%*scause: ", indent, "");
		print_finding(out, indent + INDENT, &diagnosis->findings[i], span_ns);
		print_causes(out, indent + INDENT, diagnosis, diagnosis->findings[i].rule, span_ns);
	}
}

static void print_unjudged(FILE *out, const struct diagnosis *diagnosis)
{
	struct reasons reasons = { 0 };

	for (size_t i = 0; i < diagnosis->nr_unjudged; i++) {
		const struct unjudged *unjudged = &diagnosis->unjudged[i];
		char *name = xasprintf("%s (%s)", unjudged->rule->id, unjudged->rule->code);

		reasons_add(&reasons, "not judged", unjudged->why, name);
		free(name);
	}
	reasons_print(out, &reasons);
	reasons_free(&reasons);
}

static void print_verdict(FILE *out, const struct diagnosis *diagnosis)
{
	if (diagnosis->nr_findings)
		fputs("\nfindings, the costliest first\n", out);
	else if (!diagnosis->nr_judged && diagnosis->nr_unjudged)
		fprintf(out, "\nno rule could be judged: %s\n", diagnosis->unjudged->why);
	else
		fprintf(out, "\nno findings%s\n",
			diagnosis->nr_unjudged ? " by the rules that could be judged" : "");
}

void print_diagnosis(FILE *out, const struct diagnosis *diagnosis, uint64_t span_ns)
{
	bool unconfirmed = false;
	int rank = 0;

	print_verdict(out, diagnosis);
	for (size_t i = 0; i < diagnosis->nr_findings; i++) {
		const struct finding *finding = &diagnosis->findings[i];

		unconfirmed |= finding->evidence.unconfirmed;
		if (rule_symptom(finding->rule))
			continue;
		fprintf(out, "\n%d. ", ++rank);
		print_finding(out, INDENT, finding, span_ns);
		print_causes(out, INDENT, diagnosis, finding->rule, span_ns);
	}
	if (diagnosis->nr_findings && (unconfirmed || diagnosis->nr_unjudged))
		fputc('\n', out);
	if (unconfirmed)
		fputs(UNCONFIRMED_NOTE, out);
	print_unjudged(out, diagnosis);
}

/* The costliest finding under @finding, or NULL. */
static const struct finding *main_cause(const struct diagnosis *diagnosis,
					const struct finding *finding)
{
	for (size_t i = 0; i < diagnosis->nr_findings; i++) {
		if (diagnosis->findings[i].rule->parent == finding->rule)
			return &diagnosis->findings[i];
	}
	return NULL;
}

/* Two checks may compare one metric with different limits. */
static bool is_repeated(const struct finding *finding, size_t index)
{
	const struct comparison *all = finding->evidence.comparisons;

	for (size_t i = 0; i < index; i++) {
		if (!strcmp(all[i].check->metric, all[index].check->metric))
			return true;
	}
	return false;
}

static void print_brief_evidence(FILE *out, const struct finding *finding)
{
	char text[EVIDENCE_TEXT_SIZE];

	text_copy(text, sizeof(text), finding->note);
	for (size_t i = 0; i < finding->evidence.count; i++) {
		const struct comparison *comparison = &finding->evidence.comparisons[i];

		if (is_repeated(finding, i))
			continue;
		text_append(text, sizeof(text), "%s%s %s", *text ? ", " : "",
			    comparison->check->metric,
			    quantity(comparison->value, check_unit(comparison->check)).text);
	}
	print_wrapped(out, INDENT, "evidence  ", text);
}

/* The advice is that of the deepest cause, which is the most particular. */
static void print_details(FILE *out, const struct diagnosis *diagnosis,
			  const struct finding *finding)
{
	const struct finding *cause = finding;
	char text[EVIDENCE_TEXT_SIZE] = "";

	print_wrapped(out, INDENT, "", finding->rule->title);
	print_brief_evidence(out, finding);
	while (main_cause(diagnosis, cause))
		cause = main_cause(diagnosis, cause);
	text_append(text, sizeof(text), "%s: %s", cause->rule->id, cause->rule->title);
	if (cause != finding)
		print_wrapped(out, INDENT, "cause     ", text);
	print_wrapped(out, INDENT, "advice    ", cause->rule->advice[0]);
}

/* Players feel hitches most, so those get their details at any rank. Janks after them would repeat those. */
static bool deserves_details(const struct finding *finding, int rank, bool follows_hitches)
{
	if (follows_hitches && !strcmp(finding->rule->code, JANK_RULE))
		return false;
	return rank <= DETAILED_FINDINGS ||
	       text_in_list(HITCH_RULE "," PAUSE_RULE, finding->rule->code);
}

void print_diagnosis_briefly(FILE *out, const struct diagnosis *diagnosis, uint64_t span_ns)
{
	bool unconfirmed = false, follows_hitches = false;
	int rank = 0;

	print_verdict(out, diagnosis);
	for (size_t i = 0; i < diagnosis->nr_findings; i++) {
		const struct finding *finding = &diagnosis->findings[i];
		char when[256] = "";

		if (rule_symptom(finding->rule))
			continue;
		unconfirmed |= finding->evidence.unconfirmed;
		append_when(when, sizeof(when), finding, BRIEF_STRETCHES);
		fprintf(out, "%d. %s (rule %s%s), %s of the time:%s\n", ++rank, finding->rule->id,
			finding->rule->code, finding->evidence.unconfirmed ? ", unconfirmed" : "",
			share_held(finding, span_ns).text, when);
		if (deserves_details(finding, rank, follows_hitches))
			print_details(out, diagnosis, finding);
		follows_hitches |= !strcmp(finding->rule->code, HITCH_RULE);
	}
	if (unconfirmed)
		fputs(UNCONFIRMED_NOTE, out);
}

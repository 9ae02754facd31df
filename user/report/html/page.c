// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "base/alloc.h"
#include "base/table.h"
#include "report/html/page.h"

EMBED_TEXT(page_head, "user/report/html/head.html");
EMBED_TEXT(page_style, "user/report/html/style.css");
EMBED_TEXT(dygraphs_script, "build/dygraphs.js");
EMBED_TEXT(dom_script, "user/report/html/scripts/dom.js");
EMBED_TEXT(units_script, "user/report/html/scripts/units.js");
EMBED_TEXT(names_script, "user/report/html/scripts/names.js");
EMBED_TEXT(frame_script, "user/report/html/scripts/frame.js");
EMBED_TEXT(findings_script, "user/report/html/scripts/findings.js");
EMBED_TEXT(tables_script, "user/report/html/scripts/tables.js");
EMBED_TEXT(unpack_script, "user/report/html/scripts/unpack.js");
EMBED_TEXT(sums_script, "user/report/html/scripts/sums.js");
EMBED_TEXT(series_script, "user/report/html/scripts/series.js");
EMBED_TEXT(view_script, "user/report/html/scripts/view.js");
EMBED_TEXT(address_script, "user/report/html/scripts/address.js");
EMBED_TEXT(chart_script, "user/report/html/scripts/chart.js");
EMBED_TEXT(lanes_script, "user/report/html/scripts/lanes.js");
EMBED_TEXT(gestures_script, "user/report/html/scripts/gestures.js");
EMBED_TEXT(timeline_script, "user/report/html/scripts/timeline.js");
EMBED_TEXT(frames_script, "user/report/html/scripts/frames.js");
EMBED_TEXT(report_script, "user/report/html/scripts/report.js");
EMBED_TEXT(diff_script, "user/report/html/scripts/diff.js");
EMBED_TEXT(compared_script, "user/report/html/scripts/compared.js");
EMBED_TEXT(launches_script, "user/report/html/scripts/launches.js");
EMBED_TEXT(comparison_script, "user/report/html/scripts/comparison.js");

/* Enough for a nanosecond in a day, and for ten microseconds since 1970. */
#define DUMP_FLAGS (JSON_COMPACT | JSON_REAL_PRECISION(15))

/* Only a "<" can end a script or start a comment in it, and JSON has that only in strings. */
static int write_json_in_script(const char *text, size_t size, void *out)
{
	for (const char *end = text + size; text < end; text++) {
		const char *bracket = memchr(text, '<', (size_t)(end - text));

		fwrite(text, 1, (size_t)((bracket ?: end) - text), out);
		if (!bracket)
			break;
		fputs("\\u003c", out);
		text = bracket;
	}
	return 0;
}

static void write_scripts(FILE *out, const char *const *scripts, size_t count)
{
	for (size_t i = 0; i < count; i++)
		fprintf(out, "<script>\n%s</script>\n", scripts[i]);
}

size_t page_data_bytes(const json_t *data)
{
	return json_dumpb(data, NULL, 0, DUMP_FLAGS);
}

void page_write(FILE *out, enum page_kind kind, json_t *data)
{
	const char *const common[] = { dom_script,   units_script,    names_script,
				       frame_script, findings_script, tables_script };
	const char *const timeline[] = { dygraphs_script, unpack_script, sums_script,
					 series_script,	  view_script,	 address_script,
					 chart_script,	  lanes_script,	 gestures_script,
					 timeline_script };
	const char *const own[] = { [PAGE_REPORT] = report_script,
				    [PAGE_DIFF] = diff_script,
				    [PAGE_COMPARISON] = comparison_script,
				    [PAGE_LAUNCHES] = launches_script };

	fprintf(out, "%s<style>\n%s</style>\n</head>\n<body>\n", page_head, page_style);
	fputs("<noscript>This page is drawn by its own scripts. Allow them, or use --format text.</noscript>\n",
	      out);
	fputs("<script type=\"application/json\" id=\"data\">\n", out);
	json_dump_callback(allocated(data), write_json_in_script, out, DUMP_FLAGS);
	fputs("\n</script>\n", out);
	write_scripts(out, common, ARRAY_SIZE(common));
	if (kind == PAGE_COMPARISON || kind == PAGE_LAUNCHES)
		write_scripts(out, &(const char *){ compared_script }, 1);
	else
		write_scripts(out, timeline, ARRAY_SIZE(timeline));
	if (kind == PAGE_REPORT)
		write_scripts(out, &(const char *){ frames_script }, 1);
	write_scripts(out, &own[kind], 1);
	fputs("</body>\n</html>\n", out);
	json_decref(data);
}

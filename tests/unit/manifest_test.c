// SPDX-License-Identifier: GPL-2.0
/* Manifests are written here with ' for ", and ` for '. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/timing.h"
#include "base/alloc.h"
#include "support.h"
#include "workload/manifest.h"
#include "workload/real.h"

static char *folder;
static struct manifest manifest;

static void write_file(const char *name, const char *text)
{
	FILE *file = allocated(fopen(name, "w"));

	for (; *text; text++)
		fputc(*text == '\'' ? '"' : *text == '`' ? '\'' : *text, file);
	fclose(file);
}

static int enter_folder(void **state __maybe_unused)
{
	folder = xstrdup(P_tmpdir "/soctap-manifest-XXXXXX");
	if (!mkdtemp(folder) || chdir(folder))
		return -1;
	write_file("k.cl", "");
	write_file("data.bin", "abcdefghijkl");
	return 0;
}

static int leave_folder(void **state __maybe_unused)
{
	manifest_free(&manifest);
	return unlink("k.cl") || unlink("data.bin") || unlink("m.json") || chdir("/") ||
	       rmdir(folder);
}

static int read_text(const char *text)
{
	write_file("m.json", text);
	manifest_free(&manifest);
	return manifest_read(&manifest, "m.json");
}

static int read_between(const char *before, const char *middle, const char *after)
{
	char *text = xasprintf("{'source': 'k.cl', 'kernel': 'k', %s%s%s}", before, middle, after);
	int err = read_text(text);

	free(text);
	return err;
}

static int read_members(const char *members)
{
	return read_between("", members, "");
}

static int read_options(const char *options)
{
	return read_between("'global': [1], 'options': '", options, "'");
}

static int read_argument(const char *text)
{
	return read_between("'global': [1], 'args': [{", text, "}]");
}

static const struct argument *argument(const char *text)
{
	if (read_argument(text))
		fail_msg("%s", error_text());
	return manifest.arguments;
}

/* The elements from 0 on, both one by one and in bulk. */
#define assert_elements(text, type, ...)                          \
	do {                                                      \
		const type expected[] = { __VA_ARGS__ };          \
		check_elements(text, expected, sizeof(expected)); \
	} while (0)

static void check_elements(const char *text, const void *expected, size_t bytes)
{
	const struct contents *contents = &argument(text)->contents;
	size_t size = scalar_bytes(contents->type);
	uint8_t filled[64];

	assert_int_equal(contents_bytes(contents), bytes);
	contents_fill(contents, 0, 1, filled);
	contents_fill(contents, 1, contents->count - 1, filled + size);
	assert_memory_equal(filled, expected, bytes);
	for (size_t i = 0; i < contents->count; i++) {
		uint64_t bits = 0;

		memcpy(&bits, (const uint8_t *)expected + i * size, size);
		assert_int_equal(contents_element(contents, i), bits);
	}
}

#define RANDOM "'count': 3, 'init': 'random', 'seed': 2, "

/* The first three are docs/manifest.md's check values. The others follow from its z. */
static void random_fills_have_the_check_values(void **state __maybe_unused)
{
	assert_elements(RANDOM "'buffer': 'ulong', 'min': 0, 'max': 18446744073709551615", uint64_t,
			0x975835de1c9756ce, 0xbfc846100bfc1e42, 0x987bbcbfdd7e532f);
	assert_elements(RANDOM "'buffer': 'int', 'min': -5, 'max': 100", int32_t, -3, 91, 58);
	assert_elements(RANDOM "'buffer': 'float', 'min': -1, 'max': 1", float, 0.182379469F,
			0.49829936F, 0.191276163F);
	assert_elements(RANDOM "'buffer': 'char', 'min': -128, 'max': 127", int8_t, 0xce - 128,
			0x42 - 128, 0x2f - 128);
	assert_elements(RANDOM "'buffer': 'double', 'min': 0, 'max': 1", double,
			0x0.975835de1c975p0, 0x0.bfc846100bfc18p0, 0x0.987bbcbfdd7e5p0);
	/* Halves are 1 apart here, so 1025.18 and 1025.5 less a little go to 1025, ... */
	assert_elements(RANDOM "'buffer': 'half', 'min': 1024, 'max': 1026", uint16_t, 0x6401,
			0x6401, 0x6401);
	/* ... and 1024.59 goes to max, which min replaces. */
	assert_elements(RANDOM "'buffer': 'half', 'min': 1024, 'max': 1025", uint16_t, 0x6400,
			0x6400, 0x6400);
}

static void the_other_fills(void **state __maybe_unused)
{
	assert_elements("'buffer': 'short', 'count': 2.0", int16_t, 0, 0);
	assert_elements("'buffer': 'float3', 'count': 1, 'init': 'iota'", float, 0, 1, 2, 3);
	assert_elements("'buffer': 'uchar', 'count': 3, 'init': 'iota', 'start': 1, 'step': -1",
			uint8_t, 1, 0, 255);
	assert_elements("'buffer': 'half', 'count': 3, 'init': 'iota', 'start': 1, 'step': -1.5",
			uint16_t, 0x3c00, 0xb800, 0xc000);
	assert_elements("'buffer': 'float', 'count': 2, 'init': 'constant', 'value': '-inf'",
			uint32_t, 0xff800000, 0xff800000);
	assert_elements("'buffer': 'uint', 'init': 'file', 'file': 'data.bin'", uint32_t,
			0x64636261, 0x68676665, 0x6c6b6a69);
	assert_int_equal(argument("'buffer': 'int4', 'count': 1e6")->bytes, 16000000);
	assert_int_equal(argument("'buffer': 'int', 'count': 0")->bytes, 0);
}

/* At each half, at the tie above it, and on both sides of that tie. */
static void halves_round_as_the_compiler_does(void **state __maybe_unused)
{
	union {
		_Float16 real;
		uint16_t bits;
	} low, high, rounded;

	for (low.bits = 0; low.bits < HALF_INFINITY; low.bits++) {
		double tie, probes[4];

		high.bits = low.bits + 1;
		tie = ((double)low.real + fmin((double)high.real, 65536)) / 2;
		probes[0] = -(double)low.real;
		probes[1] = tie;
		probes[2] = nextafter(tie, 0);
		probes[3] = nextafter(tie, INFINITY);
		for (size_t i = 0; i < ARRAY_SIZE(probes); i++) {
			rounded.real = (_Float16)probes[i];
			assert_int_equal(real_to_bits(SCALAR_HALF, probes[i]), rounded.bits);
			assert_true(real_from_bits(SCALAR_HALF, rounded.bits) ==
				    (double)rounded.real);
		}
	}
}

#define assert_value(text, ...)                             \
	check_value(text, (const uint8_t[]){ __VA_ARGS__ }, \
		    sizeof((const uint8_t[]){ __VA_ARGS__ }))

static void check_value(const char *text, const void *expected, size_t bytes)
{
	const struct argument *value = argument(text);

	assert_int_equal(value->bytes, bytes);
	assert_memory_equal(value->value, expected, bytes);
}

static void values_are_laid_out_by_opencl_rules(void **state __maybe_unused)
{
	assert_value("'type': 'long', 'value': -9223372036854775808", 0, 0, 0, 0, 0, 0, 0, 0x80);
	assert_value("'type': 'ulong', 'value': 9223372036854775809", 1, 0, 0, 0, 0, 0, 0, 0x80);
	assert_value("'type': 'short', 'value': '-0x2'", 0xfe, 0xff);
	assert_value("'type': 'half2', 'value': ['nan', 65504]", 0, 0x7e, 0xff, 0x7b);
	assert_value("'type': 'uchar3', 'value': 7", 7, 7, 7, 0);
	assert_value(
		"'struct': [{'type': 'char', 'value': 1}, {'type': 'char3', 'value': [2, 3, 4]}, {'type': 'short', 'value': 5}]",
		1, 0, 0, 0, 2, 3, 4, 0, 5, 0, 0, 0);
	assert_value(
		"'packed': true, 'struct': [{'type': 'char', 'value': 1}, {'type': 'short', 'count': 2, 'value': [2, 3]}]",
		1, 2, 0, 3, 0);
	assert_value(
		"'struct': [{'type': 'char', 'value': 1}, {'count': 2, 'struct': [{'type': 'short', 'value': 2}, {'type': 'char', 'value': 3}]}]",
		1, 0, 2, 0, 3, 0, 2, 0, 3, 0);
}

static void images_and_samplers(void **state __maybe_unused)
{
	const struct argument *image =
		argument("'image': '1d_array', 'size': [5, 7], 'channels': 2, 'format': 'snorm16'");

	assert_int_equal(image->bytes, 140);
	assert_int_equal(image->contents.type, SCALAR_SHORT);
	assert_int_equal(image->image.size[2], 1);
	assert_true(image->image.normalized);
	assert_false(argument("'image': '1d', 'size': [1], 'format': 'uchar'")->image.normalized);
	assert_int_equal(argument("'sampler': {}")->sampler, 0x10);
	assert_int_equal(
		argument(
			"'sampler': {'normalized': true, 'address': 'mirrored_repeat', 'filter': 'linear'}")
			->sampler,
		0x29);
}

static void ranges(void **state __maybe_unused)
{
	assert_int_equal(
		read_members(
			"'global': [8, 6], 'local': null, 'offset': [0, 3], 'name': 'a \\\\', 'comment': '99999999999999999999'"),
		0);
	assert_false(manifest.has_local);
	assert_memory_equal(manifest.global, ((uint64_t[]){ 8, 6, 1 }), sizeof(manifest.global));
	assert_memory_equal(manifest.offset, ((uint64_t[]){ 0, 3, 0 }), sizeof(manifest.offset));
	assert_int_equal(read_members("'global': [10], 'local': [4], 'options': '-cl-std=CL2.0'"),
			 0);
	assert_memory_equal(manifest.local, ((uint64_t[]){ 4, 1, 1 }), sizeof(manifest.local));
	assert_int_equal(
		read_text("\xef\xbb\xbf{\r\n'source': 'k.cl', 'kernel': 'k', 'global': [1]}\r\n"),
		0);
}

static void options_are_split_as_a_shell_would(void **state __maybe_unused)
{
	char *here = allocated(realpath(".", NULL)), *include = xasprintf("-I%s/@a b", here);
	const char *const expected[] = { "-DX=1",
					 "-DS=\"a b\"",
					 "-DF(x)=x y",
					 "-UY",
					 include,
					 "-I/usr",
					 "-cl-nv-maxrregcount=32",
					 "-w" };

	assert_int_equal(
		read_options(
			" -D X=1 `-DS=\\'a b\\'` -D\\'F(x)=x y\\' -U Y -I @a\\\\ b -I/usr -cl-nv-maxrregcount=32\\n-w"),
		0);
	assert_int_equal(manifest.option_count, ARRAY_SIZE(expected));
	for (size_t i = 0; i < ARRAY_SIZE(expected); i++)
		assert_string_equal(manifest.options[i], expected[i]);
	free(include);
	free(here);
}

static void check_refusal(int err, const char *text, const char *message)
{
	char *expected = xasprintf("m.json: %s", message);

	if (!err || strncmp(error_text(), expected, strlen(expected)) != 0)
		fail_msg("%s gave \"%s\", not \"%s\"", text, err ? error_text() : "", expected);
	free(expected);
}

static void other_options_are_refused(void **state __maybe_unused)
{
	static const char *const refused[] = {
		"-fplugin=x.so",
		"-Xclang -load",
		"@file",
		"-o x",
		"-MD",
		"-Wp,-MD,x",
		"-include x",
		"-Werror=x",
		"-cl-ext=+all",
		"-cl-std=CL9",
		"-cl-mad-enablex",
		"`-cl-nv-a -o x`",
		"-cl-arm-x=/y",
		"-D",
		"-I",
		"-D @file",
		"-D -o",
		"-UX=1",
		"`-DX=1\\n#include <y>`",
		"-DX=`",
		"-",
		"``",
	};

	for (size_t i = 0; i < ARRAY_SIZE(refused); i++)
		check_refusal(read_options(refused[i]), refused[i], "options: ");
}

struct refusal {
	const char *text, *message;
};

static void a_wrong_manifest_names_the_field(void **state __maybe_unused)
{
	static const struct refusal refusals[] = {
		{ "'local': [1]", "global: missing" },
		{ "'global': [1], 'locals': [1]", "locals: unknown key" },
		{ "'global': [1],\n'global': [2]", "line 2: not valid JSON: duplicate" },
		{ "'global': [1, 1, 1, 1]", "global: expected a list of 1 to 3" },
		{ "'global': [1, 0]", "global[1]: expected a whole number from 1" },
		{ "'global': [1.5]", "global[0]: " },
		{ "'global': [4294967296, 4294967296]", "global: more than the limit" },
		{ "'global': [4, 4], 'local': [4]", "local: expected a list of 2" },
		{ "'global': [4, 10], 'local': [4, 4]",
		  "global[1]: 10 is not a multiple of local[1]" },
		{ "'global': [10], 'local': [4], 'options': '-cl-std=CL3.0 -cl-uniform-work-group-size'",
		  "global[0]: " },
		{ "'global': [1], 'offset': [-1]", "offset[0]: " },
		{ "'global': [1], 'options': ['-w']", "options: expected one string" },
		{ "'global': [1], 'args': {}", "args: expected a list" },
		{ "'global': [1], 'args': [{'local': 4}, 5]", "args[1]: expected an object" },
		{ "'global': [1], 'driver': 'Mali'", "driver: expected an object" },
		{ "'global': [1], 'driver': {'source_sum': 1}", "driver.device: missing" },
		{ "'global': [1], 'driver': {'device': 'a'}", "driver.source_sum: missing" },
		{ "'global': [1], 'driver': {'device': 'a', 'source_sum': 1, 'registers': 0}",
		  "driver.registers: expected a whole number from 1" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(refusals); i++)
		check_refusal(read_members(refusals[i].text), refusals[i].text,
			      refusals[i].message);
	check_refusal(read_text("[]"), "a list", "expected a JSON object");
	check_refusal(read_text("{'source': 'gone.cl'}"), "no source", "source: cannot open");
	check_refusal(read_text("{'source': 'k.cl'}"), "no kernel", "kernel: missing");
	assert_int_equal(truncate("m.json", 2 << 20), 0);
	manifest_free(&manifest);
	check_refusal(manifest_read(&manifest, "m.json"), "2 MiB", "larger than the limit");
}

static void a_wrong_argument_names_the_field(void **state __maybe_unused)
{
	static const struct refusal refusals[] = {
		{ "'type': 'float5', 'value': 1", "type: expected one of" },
		{ "'type': 'int'", "value: missing" },
		{ "'type': 'int', 'value': 2147483648", "value: expected a whole number" },
		{ "'type': 'char', 'value': -129", "value: " },
		{ "'type': 'uint', 'value': -1", "value: " },
		{ "'type': 'ulong', 'value': 18446744073709551616", "value: " },
		{ "'type': 'long', 'value': 9007199254740995.0", "value: " },
		{ "'type': 'half', 'value': 65520", "value: expected a number that a half" },
		{ "'type': 'float', 'value': '1,5'", "value: " },
		{ "'type': 'int2', 'value': [1, 2, 3]", "value: expected a list of 2" },
		{ "'type': 'int2', 'value': [1, true]", "value[1]: " },
		{ "'type': 'int', 'value': 1, 'count': 2", "count: unknown key" },
		{ "'struct': []", "struct: " },
		{ "'struct': [{'struct': [{'type': 'int', 'valeu': 1}]}]",
		  "struct[0].struct[0].valeu: " },
		{ "'struct': [{'type': 'int', 'count': 8193, 'value': 1}]", "struct[0].count: " },
		{ "'struct': [{'type': 'int', 'count': 8192, 'value': 1}, {'type': 'char', 'value': 1}]",
		  "struct[1]: takes the structure over" },
		{ "'buffer': 'int'", "count: missing" },
		{ "'buffer': 'double16', 'count': 144115188075855872", "count: " },
		{ "'buffer': 'int', 'count': 1, 'value': 1", "value: unknown key" },
		{ "'buffer': 'int', 'count': 1, 'offset': 4", "offset: it needs \"memory\"" },
		{ "'buffer': 'int', 'count': 1, 'memory': 1", "memory: expected a name" },
		{ "'buffer': 'int', 'count': 0, 'memory': 'a'", "memory: a buffer of no elements" },
		{ "'buffer': 'int2', 'count': 1, 'memory': 'a', 'offset': 4",
		  "offset: 4 bytes are no whole" },
		{ "'buffer': 'int', 'count': 1, 'result_crc32': 4294967296",
		  "result_crc32: expected" },
		{ "'buffer': 'int', 'count': 1, 'init': 'ones'", "init: expected one of zero" },
		{ RANDOM "'buffer': 'int', 'min': 1, 'max': -1", "max: " },
		{ RANDOM "'buffer': 'float', 'min': 'nan', 'max': 1", "min: " },
		{ "'buffer': 'int', 'count': 4, 'init': 'file', 'file': 'data.bin'",
		  "file: it has 12 bytes" },
		{ "'buffer': 'long', 'init': 'file', 'file': 'data.bin'", "file: its 12 bytes" },
		{ "'buffer': 'int2', 'init': 'file', 'file': 'data.bin'", "buffer: " },
		{ "'buffer': 'int', 'init': 'file', 'file': '.'", "file: " },
		{ "'local': 0", "local: " },
		{ "'image': '2d', 'size': [4], 'format': 'half'", "size: expected a list of 2" },
		{ "'image': '3d', 'size': [1e9, 1e9, 1e9], 'format': 'half'",
		  "size: over the limit" },
		{ "'image': '1d', 'size': [4], 'format': 'double'", "format: " },
		{ "'image': '1d', 'size': [4], 'format': 'half', 'channels': 3", "channels: " },
		{ "'sampler': {'address': 'repeat'}", "sampler.address: repeat needs" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(refusals); i++) {
		char *message = xasprintf("args[0].%s", refusals[i].message);

		check_refusal(read_argument(refusals[i].text), refusals[i].text, message);
		free(message);
	}
}

static void buffers_that_name_a_memory_share_it(void **state __maybe_unused)
{
	const struct argument *list = argument(
		"'buffer': 'int', 'count': 3}, {'buffer': 'int', 'count': 8, 'memory': 'a', 'offset': 64}, {'buffer': 'int', 'count': 2, 'memory': 'b'}, {'buffer': 'char', 'count': 70, 'memory': 'a'");
	const size_t first[] = { 0, 1, 2, 1 }, bytes[] = { 12, 96, 8, 96 };

	for (size_t i = 0; i < ARRAY_SIZE(first); i++) {
		assert_int_equal(list[i].memory, first[i]);
		assert_int_equal(list[i].memory_bytes, bytes[i]);
	}
}

static void nesting_is_bounded(void **state __maybe_unused)
{
	char *text = xstrdup("'type': 'int', 'value': 1");

	for (int depth = 1; depth <= 9; depth++) {
		char *outer = xasprintf("'struct': [{%s}]", text);

		free(text);
		text = outer;
		assert_int_equal(read_argument(text), depth <= 8 ? 0 : -1);
	}
	assert_error("nested deeper than the limit of 8");
	free(text);
}

/* The quartiles are 27.5 and 62.5, as Python's statistics.quantiles(method="inclusive") says. */
/* The compiler works out each expected value. */
static void expressions_follow_c(void **state __maybe_unused)
{
	enum {
		N = 100,
		HALF = N / 2,
		FLAG = 1
	};
#define SAME_IN_C(expression) { #expression, (expression) }
	static const struct {
		const char *text;
		int value;
	} rows[] = {
		SAME_IN_C(2 + 3 * 4 - 1),
		SAME_IN_C(N - 10 - 1),
		SAME_IN_C(N / 7 * 7),
		SAME_IN_C(-N / 7),
		SAME_IN_C(-N % 7),
		SAME_IN_C((N + 63) / 64),
		SAME_IN_C(0x10L + 010 + FLAG),
		SAME_IN_C(HALF * 3),
		{ "1 << 2 + 1", 8 },
		{ "N >> 2", 25 },
		{ "ceil_div(N, 7)", 15 },
		{ "ceil_div(-N, 7)", -14 },
		{ "round_up(N, local[0])", 112 },
		{ " round_up (96, 16) ", 96 },
		{ "min(N, 3) * max(local[1], local[2])", 6 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		assert_int_equal(
			read_between(
				"'options': '-DN=1 -DN=100 -DNN=5 -DHALF=(N/2) -DFLAG', 'global': [16, 2], 'local': [16, 2], 'args': [{'type': 'int', 'value': '",
				rows[i].text, "'}]"),
			0);
		assert_memory_equal(manifest.arguments[0].value, &rows[i].value, sizeof(int));
	}
}

static void a_variants_sizes_follow_its_options_and_local_size(void **state __maybe_unused)
{
	struct manifest variant;

	assert_int_equal(
		read_members(
			"'options': '-DT=4', 'global': ['round_up(10, local[0])'], 'local': ['T'], 'offset': ['T'], 'args': [{'buffer': 'int', 'count': 'T * T'}, {'local': '4 * local[0]'}, {'image': '1d', 'size': ['T'], 'format': 'half'}]"),
		0);
	assert_int_equal(manifest_vary(&variant, &manifest, "-DT=8", NULL), 0);
	assert_int_equal(variant.global[0], 16);
	assert_int_equal(variant.offset[0], 8);
	assert_int_equal(variant.arguments[0].bytes, 256);
	assert_int_equal(variant.arguments[2].image.size[0], 8);
	manifest_free(&variant);
	assert_int_equal(manifest_vary(&variant, &manifest, NULL, (uint64_t[]){ 7, 1, 1 }), 0);
	assert_int_equal(variant.global[0], 14);
	assert_int_equal(variant.arguments[1].bytes, 28);
	manifest_free(&variant);
	assert_int_equal(manifest.global[0], 12);
}

static int read_size(const char *text)
{
	return read_between(
		"'options': '-DSELF=SELF -DGONE=1 -UGONE -DREAL=1.5 -DF(x)=x -DA=B+B+B+B+B+B+B+B -DB=C+C+C+C+C+C+C+C -DC=D+D+D+D+D+D+D+D -DD=E+E+E+E+E+E+E+E -DE=1+1+1+1+1+1+1+1', 'global': ['",
		text, "']");
}

static void a_wrong_expression_says_why(void **state __maybe_unused)
{
	static const struct refusal refusals[] = {
		{ "GONE", "the options have no -DGONE" },
		{ "F", "the options have no -DF" },
		{ "F(1, 2)", "there is no function F" },
		{ "REAL", "in REAL: an operator is missing before '.5'" },
		{ "2 - 2", "not \"2 - 2\", which is 0" },
		{ "1 % 0", "divides by 0" },
		{ "(1", ") is missing at the end" },
		{ "1 +", "a number or a name is missing" },
		{ "local[0]", "the local size is not known" },
		{ "1 << 63", "0 to 62 bits" },
		{ "4 << 62", "does not fit in 64 bits" },
		{ "(-0x7fffffffffffffff - 1) / -1", "does not fit in 64 bits" },
		{ "SELF", "nested deeper than the limit of 16" },
		{ "(((((((((((((((((1)))))))))))))))))", "nested deeper than the limit of 16" },
		{ "A + A", "more than the limit of 65536 terms" },
	};
	char text[258];

	for (size_t i = 0; i < ARRAY_SIZE(refusals); i++) {
		assert_int_equal(read_size(refusals[i].text), -1);
		if (!strstr(error_text(), "global[0]: ") ||
		    !strstr(error_text(), refusals[i].message))
			fail_msg("%s: %s", refusals[i].text, error_text());
	}
	assert_int_equal(read_size("((((((((((((((((1))))))))))))))))"), 0);
	assert_int_equal(read_size("A"), 0);
	snprintf(text, sizeof(text), "%256s", "1+1");
	assert_int_equal(read_size(text), 0);
	snprintf(text, sizeof(text), "%257s", "1+1");
	assert_int_equal(read_size(text), -1);
	assert_non_null(strstr(error_text(), "longer than the limit of 256"));
}

static void times_are_summarised_by_quartiles(void **state __maybe_unused)
{
	uint64_t ns[] = { 900, 10, 40, 70, 20, 60, 30, 50 };
	struct timing timing;

	timing_summarise(&timing, ns, ARRAY_SIZE(ns));
	assert_near(timing.median_ns, 45, 1e-12);
	assert_near(timing.min_ns, 10, 1e-12);
	assert_near(timing.max_ns, 900, 1e-12);
	assert_near(timing.spread_pct, 100 * 35.0 / 45, 1e-12);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_fills_have_the_check_values),
		cmocka_unit_test(the_other_fills),
		cmocka_unit_test(halves_round_as_the_compiler_does),
		cmocka_unit_test(values_are_laid_out_by_opencl_rules),
		cmocka_unit_test(images_and_samplers),
		cmocka_unit_test(ranges),
		cmocka_unit_test(options_are_split_as_a_shell_would),
		cmocka_unit_test(other_options_are_refused),
		cmocka_unit_test(a_wrong_manifest_names_the_field),
		cmocka_unit_test(a_wrong_argument_names_the_field),
		cmocka_unit_test(buffers_that_name_a_memory_share_it),
		cmocka_unit_test(nesting_is_bounded),
		cmocka_unit_test(expressions_follow_c),
		cmocka_unit_test(a_variants_sizes_follow_its_options_and_local_size),
		cmocka_unit_test(a_wrong_expression_says_why),
		cmocka_unit_test(times_are_summarised_by_quartiles),
	};

	return cmocka_run_group_tests_name("manifest", tests, enter_folder, leave_folder);
}

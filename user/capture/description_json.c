// SPDX-License-Identifier: GPL-2.0
/* The description as it is stored. Values of 64 bits are hexadecimal strings. */
#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "capture/description.h"
#include "capture/pmu_events.h"

#define FORMAT_VERSION 1

static json_t *hex(uint64_t value)
{
	return json_sprintf("0x%" PRIx64, value);
}

/* A capture of release 1.0 does not say. It recorded only the DSU's traffic unasked. */
static bool seems_named(const struct counter *counter)
{
	const struct pmu_event *event = pmu_event_of_label(counter->label);

	return strchr(counter->label, '/') && !pmu_event_bytes(event, DSU_DEFAULT_BEAT_BYTES);
}

static json_t *encode_counter(const struct counter *counter)
{
	return json_pack("{s:o, s:o, s:o*, s:o*, s:I, s:I, s:o*, s:o*}", "label",
			 text_to_json(counter->label), "config", hex(counter->config), "config1",
			 counter->config1 ? hex(counter->config1) : NULL, "config2",
			 counter->config2 ? hex(counter->config2) : NULL, "bytes",
			 (json_int_t)counter->bytes, "instances", (json_int_t)counter->instances,
			 "unlisted", counter->unlisted ? json_true() : NULL, "named",
			 counter->is_named == seems_named(counter) ?
				 NULL :
				 json_boolean(counter->is_named));
}

static json_t *encode_source(const struct source *source)
{
	json_t *counters = json_array();

	for (size_t i = 0; i < source->nr_counters; i++)
		json_array_append_new(counters, allocated(encode_counter(&source->counters[i])));
	return json_pack("{s:s, s:o, s:I, s:o*, s:o}", "kind", traits_of(source)->name, "name",
			 text_to_json(source->name), "interval_ns", (json_int_t)source->interval_ns,
			 "scaled_from", source->scaled_from ? json_real(source->scaled_from) : NULL,
			 "counters", counters);
}

static json_t *encode_gpu(const struct gpu_facts *gpu)
{
	return allocated(
		json_pack("{s:o, s:o, s:I, s:I, s:I, s:o}", "id", hex(gpu->id), "core_mask",
			  hex(gpu->core_mask), "l2_slices", (json_int_t)gpu->l2_slices,
			  "l2_slice_bytes", (json_int_t)gpu->l2_slice_bytes, "bus_bytes",
			  (json_int_t)gpu->bus_bytes, "driver", text_to_json(gpu->driver)));
}

static json_t *encode_dram(const struct dram_facts *dram)
{
	return allocated(json_pack("{s:o, s:I, s:I}", "identifier", text_to_json(dram->identifier),
				   "pmus", (json_int_t)dram->nr_pmus, "clock_bytes",
				   (json_int_t)dram->clock_bytes));
}

static json_t *encode_launch(const struct launch_facts *launch)
{
	json_t *object = allocated(
		json_pack("{s:o, s:o, s:I, s:I, s:I, s:I}", "kernel", text_to_json(launch->kernel),
			  "device", text_to_json(launch->device), "cores",
			  (json_int_t)launch->cores, "source_sum", (json_int_t)launch->source_sum,
			  "launch_sum", (json_int_t)launch->launch_sum, "per_region",
			  (json_int_t)launch->per_region));

	return kernel_facts_add_to_json(object, &launch->driver);
}

static json_t *encode_app(const struct app_facts *app)
{
	return allocated(json_pack("{s:o, s:I, s:I}", "package", text_to_json(app->package),
				   "screen_width", (json_int_t)app->screen_width, "screen_height",
				   (json_int_t)app->screen_height));
}

static json_t *encode_trigger(const struct trigger_facts *trigger)
{
	return allocated(json_pack("{s:o, s:I, s:f}", "serial", hex(trigger->serial),
				   "condition_sum", (json_int_t)trigger->condition_sum, "margin",
				   trigger->margin));
}

static json_t *encode_absences(const struct description *description)
{
	json_t *absences = json_object();

	for (size_t i = 0; i < description->nr_absences; i++)
		json_object_set_new(absences, description->absences[i].name,
				    text_to_json(description->absences[i].reason));
	return absences;
}

char *description_encode(const struct description *description)
{
	json_t *sources = json_array(), *root;
	char *text;

	for (size_t i = 0; i < description->nr_sources; i++)
		json_array_append_new(sources, allocated(encode_source(&description->sources[i])));
	root = json_pack("{s:i, s:o, s:o, s:o, s:b, s:I, s:o*, s:o*, s:o*, s:o}", "version",
			 FORMAT_VERSION, "origin", text_to_json(description->origin), "device",
			 text_to_json(description->device), "kernel",
			 text_to_json(description->kernel), "emulated", description->emulated,
			 "dsu_beat_bytes", (json_int_t)description->dsu_beat.bytes, "gpu",
			 description->gpu.id ? encode_gpu(&description->gpu) : NULL, "launch",
			 description->launch.per_region ? encode_launch(&description->launch) :
							  NULL,
			 "metrics",
			 description->metrics ? text_to_json(description->metrics) : NULL,
			 "sources", sources);
	if (description->dsu_beat.basis != BEAT_ASSUMED)
		json_object_set_new(root, "dsu_beat_from",
				    json_string(beat_basis_name(description->dsu_beat.basis)));
	if (description->dram.nr_pmus || description->dram.clock_bytes)
		json_object_set_new(root, "dram", encode_dram(&description->dram));
	if (*description->app.package)
		json_object_set_new(root, "app", encode_app(&description->app));
	if (description->cpus.count)
		json_object_set_new(root, "cpus", cpu_facts_encode(&description->cpus));
	if (description->trigger.serial)
		json_object_set_new(root, "trigger", encode_trigger(&description->trigger));
	if (description->idle_interval_ns)
		json_object_set_new(root, "idle_interval_ns",
				    json_integer((json_int_t)description->idle_interval_ns));
	if (description->nr_absences)
		json_object_set_new(root, "absent", encode_absences(description));
	text = allocated(json_dumps(root, JSON_COMPACT));
	json_decref(root);
	return text;
}

static int reject(const char *what)
{
	return fail("its description is malformed (%s); it was not written by soctap", what);
}

/* Returns false if @value does not fit. */
static bool set_u32(uint32_t *field, json_int_t value)
{
	*field = (uint32_t)value;
	return value >= 0 && value <= UINT32_MAX;
}

static int decode_counter(struct source *source, json_t *object)
{
	const char *label, *config, *config1 = "0", *config2 = "0";
	struct counter counter = { 0 };
	json_int_t bytes, instances;
	const json_t *named;
	json_error_t error;

	if (json_unpack_ex(object, &error, 0, "{s:s, s:s, s?s, s?s, s:I, s:I}", "label", &label,
			   "config", &config, "config1", &config1, "config2", &config2, "bytes",
			   &bytes, "instances", &instances))
		return reject(error.text);
	if (!parse_u64(config, &counter.config) || !parse_u64(config1, &counter.config1) ||
	    !parse_u64(config2, &counter.config2) || !set_u32(&counter.bytes, bytes) ||
	    !set_u32(&counter.instances, instances))
		return reject("a counter's number");
	text_copy(counter.label, sizeof(counter.label), label);
	counter.unlisted = json_is_true(json_object_get(object, "unlisted"));
	named = json_object_get(object, "named");
	counter.is_named = named ? json_is_true(named) : seems_named(&counter);
	return source_add_counter(source, &counter);
}

static int decode_source(struct description *description, json_t *object)
{
	enum source_kind kind = SOURCE_UNKNOWN;
	const char *kind_name, *name;
	json_t *counters, *counter;
	json_int_t interval_ns;
	struct source *source;
	json_error_t error;
	size_t i;

	if (json_unpack_ex(object, &error, 0, "{s:s, s:s, s:I, s:o}", "kind", &kind_name, "name",
			   &name, "interval_ns", &interval_ns, "counters", &counters))
		return reject(error.text);
	if (interval_ns < 0 || !json_array_size(counters))
		return reject("a source's interval or counters");
	for (enum source_kind known = 0; known < SOURCE_KINDS; known++) {
		if (!strcmp(kind_name, source_traits[known].name))
			kind = known;
	}
	/*
	 * Metrics use one source of frames. A second is ignored, as it would cost every window
	 * memory.
	 */
	if (kind == SOURCE_FRAMES && description_find(description, kind) >= 0)
		kind = SOURCE_UNKNOWN;
	source = description_add_source(description, kind, name, (uint64_t)interval_ns);
	if (!source)
		return -1;
	source->scaled_from = json_number_value(json_object_get(object, "scaled_from"));
	if (source->scaled_from < 0 || source->scaled_from > 1)
		return reject("the share that a source was scaled from");
	json_array_foreach(counters, i, counter) {
		if (decode_counter(source, counter))
			return -1;
	}
	return 0;
}

static int decode_gpu(struct gpu_facts *gpu, json_t *object)
{
	const char *id, *core_mask, *driver;
	json_int_t l2_slices, l2_slice_bytes = 0, bus_bytes;
	json_error_t error;

	if (json_unpack_ex(object, &error, 0, "{s:s, s:s, s:I, s?I, s:I, s:s}", "id", &id,
			   "core_mask", &core_mask, "l2_slices", &l2_slices, "l2_slice_bytes",
			   &l2_slice_bytes, "bus_bytes", &bus_bytes, "driver", &driver))
		return reject(error.text);
	if (!parse_u64(id, &gpu->id) || !parse_u64(core_mask, &gpu->core_mask) ||
	    !set_u32(&gpu->l2_slices, l2_slices) ||
	    !set_u32(&gpu->l2_slice_bytes, l2_slice_bytes) || !set_u32(&gpu->bus_bytes, bus_bytes))
		return reject("a number of the GPU");
	text_copy(gpu->driver, sizeof(gpu->driver), driver);
	return 0;
}

/* @object may be NULL. */
static int decode_dram(struct dram_facts *dram, json_t *object)
{
	json_int_t nr_pmus, clock_bytes;
	const char *identifier;
	json_error_t error;

	if (!object)
		return 0;
	if (json_unpack_ex(object, &error, 0, "{s:s, s:I, s:I}", "identifier", &identifier, "pmus",
			   &nr_pmus, "clock_bytes", &clock_bytes))
		return reject(error.text);
	if (!set_u32(&dram->nr_pmus, nr_pmus) || !set_u32(&dram->clock_bytes, clock_bytes))
		return reject("a number of the DRAM");
	text_copy(dram->identifier, sizeof(dram->identifier), identifier);
	return 0;
}

static int decode_kernel_facts(struct kernel_facts *facts, json_t *object)
{
	json_int_t registers = 0, private_bytes = 0, max_group = 0;
	json_error_t error;

	if (json_unpack_ex(object, &error, 0, "{s?I, s?I, s?I}", "registers", &registers,
			   "private_bytes", &private_bytes, "max_group", &max_group))
		return reject(error.text);
	if (registers < 0 || private_bytes < 0 || max_group < 0)
		return reject("a number of the launch");
	facts->registers = (uint64_t)registers;
	facts->private_bytes = (uint64_t)private_bytes;
	facts->max_group = (uint64_t)max_group;
	facts->has_private_bytes = json_object_get(object, "private_bytes");
	return 0;
}

static int decode_launch(struct launch_facts *launch, json_t *object)
{
	json_int_t cores = 0, source_sum, launch_sum, per_region;
	const char *kernel, *device;
	json_error_t error;

	if (json_unpack_ex(object, &error, 0, "{s:s, s:s, s?I, s:I, s:I, s:I}", "kernel", &kernel,
			   "device", &device, "cores", &cores, "source_sum", &source_sum,
			   "launch_sum", &launch_sum, "per_region", &per_region))
		return reject(error.text);
	if (!set_u32(&launch->cores, cores) || !set_u32(&launch->source_sum, source_sum) ||
	    !set_u32(&launch->launch_sum, launch_sum) || !set_u32(&launch->per_region, per_region))
		return reject("a number of the launch");
	text_copy(launch->kernel, sizeof(launch->kernel), kernel);
	text_copy(launch->device, sizeof(launch->device), device);
	return decode_kernel_facts(&launch->driver, object);
}

static int decode_app(struct app_facts *app, json_t *object)
{
	json_int_t width, height;
	const char *package;
	json_error_t error;

	if (json_unpack_ex(object, &error, 0, "{s:s, s:I, s:I}", "package", &package,
			   "screen_width", &width, "screen_height", &height))
		return reject(error.text);
	if (!set_u32(&app->screen_width, width) || !set_u32(&app->screen_height, height))
		return reject("the screen's size");
	text_copy(app->package, sizeof(app->package), package);
	return 0;
}

static int decode_trigger(struct trigger_facts *trigger, json_t *object)
{
	json_int_t condition_sum;
	const char *serial;
	json_error_t error;

	if (json_unpack_ex(object, &error, 0, "{s:s, s:I, s:F}", "serial", &serial, "condition_sum",
			   &condition_sum, "margin", &trigger->margin))
		return reject(error.text);
	if (!parse_u64(serial, &trigger->serial) ||
	    !set_u32(&trigger->condition_sum, condition_sum))
		return reject("a number of the trigger");
	return 0;
}

static int decode_absences(struct description *description, json_t *object)
{
	const char *name;
	json_t *reason;

	json_object_foreach(object, name, reason) {
		if (!json_string_length(reason))
			return reject("the reason for an absence");
		description_add_absence(description, name, json_string_value(reason));
	}
	return 0;
}

/* Where a capture names no basis, only the user can have made its width differ from the default. */
static enum beat_basis decode_beat_basis(uint32_t bytes, const char *name)
{
	for (enum beat_basis basis = 0; bytes && name && basis < BEAT_BASES; basis++) {
		if (!strcmp(name, beat_basis_name(basis)))
			return basis;
	}
	return bytes && bytes != DSU_DEFAULT_BEAT_BYTES ? BEAT_GIVEN : BEAT_ASSUMED;
}

static int decode_root(struct description *description, json_t *root)
{
	json_int_t version = json_integer_value(json_object_get(root, "version")), beat_bytes;
	const char *origin, *device, *kernel, *metrics = NULL;
	json_t *sources, *source, *gpu = NULL, *launch = json_object_get(root, "launch");
	const json_int_t idle_ns = json_integer_value(json_object_get(root, "idle_interval_ns"));
	json_t *app = json_object_get(root, "app"), *trigger = json_object_get(root, "trigger");
	json_error_t error;
	int emulated;
	size_t i, columns = 0;

	if (version > FORMAT_VERSION)
		return fail("it has format version %lld and this soctap reads up to %d; upgrade it",
			    (long long)version, FORMAT_VERSION);
	if (json_unpack_ex(root, &error, 0, "{s:s, s:s, s:s, s:b, s:I, s?o, s?s, s:o}", "origin",
			   &origin, "device", &device, "kernel", &kernel, "emulated", &emulated,
			   "dsu_beat_bytes", &beat_bytes, "gpu", &gpu, "metrics", &metrics,
			   "sources", &sources))
		return reject(error.text);
	if (version < 1 || !set_u32(&description->dsu_beat.bytes, beat_bytes))
		return reject("its version or bytes per beat");

	text_copy(description->origin, sizeof(description->origin), origin);
	text_copy(description->device, sizeof(description->device), device);
	text_copy(description->kernel, sizeof(description->kernel), kernel);
	description->emulated = emulated;
	description->dsu_beat.basis =
		decode_beat_basis(description->dsu_beat.bytes,
				  json_string_value(json_object_get(root, "dsu_beat_from")));
	description->idle_interval_ns = (uint64_t)MAX(idle_ns, 0);
	description->metrics = metrics ? xstrdup(metrics) : NULL;
	json_array_foreach(sources, i, source) {
		if (decode_source(description, source))
			return -1;
		columns += description->sources[i].columns;
		if (columns > MAX_CAPTURE_COLUMNS)
			return fail("it has more than the limit of %d columns of counts",
				    MAX_CAPTURE_COLUMNS);
	}
	if ((launch && decode_launch(&description->launch, launch)) ||
	    (app && decode_app(&description->app, app)) ||
	    (trigger && decode_trigger(&description->trigger, trigger)) ||
	    decode_dram(&description->dram, json_object_get(root, "dram")) ||
	    decode_absences(description, json_object_get(root, "absent")))
		return -1;
	if (json_object_get(root, "cpus") &&
	    !cpu_facts_decode(&description->cpus, json_object_get(root, "cpus")))
		return reject("the CPU's cores");
	return gpu ? decode_gpu(&description->gpu, gpu) : 0;
}

int description_decode(struct description *description, const void *json, size_t size)
{
	json_error_t error;
	json_t *root = json_loadb(json, size, 0, &error);
	int err = root ? decode_root(description, root) : reject(error.text);

	json_decref(root);
	return err;
}

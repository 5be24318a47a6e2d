#include "cli/run_text.h"
#include "cli/vocabulary.h"
#include "cmd/info/details.h"

static void write_attr(struct json *json, const char *key, const struct tally_attr *attr)
{
    if (!attr) {
        json_null(json, key);
        return;
    }
    json_begin_object(json, key);
    for (const struct attr_field *field = ATTR_FIELDS; field->name; field++)
        (field->is_hex ? json_hex : json_unsigned)(json, field->name, attr_value(attr, field));
    json_end_object(json);
}

static void write_flags(struct json *json, const char *key, uint32_t flags,
                        const char *const *names)
{
    json_begin_array(json, key);
    for (uint32_t bit = 0; names[bit]; bit++)
        if (flags >> bit & 1)
            json_string(json, NULL, names[bit]);
    json_end_array(json);
}

static void write_event(struct json *json, const struct input_item *end, size_t index)
{
    const struct tally_event *event = end->run->events[index];
    json_begin_object(json, NULL);
    json_string(json, "event", event->name);
    json_string(json, "unit", event->unit);
    json_double(json, "scale", event->scale == 0 ? 1 : event->scale);
    json_string_or_null(json, "pmu", event->pmu);
    write_flags(json, "flags", event->flags, EVENT_FLAG_NAMES);
    write_flags(json, "fields", event->fields, FIELD_NAMES);
    json_unsigned_if(json, "samples", event->flags & TALLY_EVENT_SAMPLED, samples_of(end, index));
    write_attr(json, "requested", event->requested);
    write_attr(json, "granted", event->granted);
    json_pairs(json, "facts", event->facts, event->fact_count);
    json_end_object(json);
}

static void write_module(struct json *json, const struct module_count *entry)
{
    json_begin_object(json, NULL);
    json_string(json, "path", entry->module.path);
    json_string_or_null(json, "build_id", entry->module.build_id);
    json_string(json, "kind", name_in(MODULE_KIND_NAMES, entry->module.kind, "other"));
    json_string(json, "offset_kind", name_in(OFFSET_KIND_NAMES, entry->module.offset_kind, NULL));
    json_unsigned(json, "samples", entry->samples);
    json_unsigned(json, "named_samples", entry->named_samples);
    json_end_object(json);
}

void print_details_json(struct json *json, const struct input_item *end,
                        const struct module_census *census)
{
    const struct tally_run *run = end->run;
    const struct tally_summary *summary = end->summary;
    json_begin_object(json, NULL);
    json_run_heading(json, end);
    json_unsigned(json, "time_resolution_ns",
                  run->time_resolution_ns ? run->time_resolution_ns : 1);
    json_unsigned(json, "offset", summary->offset);
    json_unsigned(json, "bytes", summary->length);
    json_unsigned(json, "segments", summary->segments);
    json_pairs(json, "facts", run->facts, run->fact_count);
    json_pairs(json, "end_facts", summary->outcome->facts, summary->outcome->fact_count);
    json_begin_array(json, "events");
    for (size_t event = 0; event < run->event_count; event++)
        if (end->event_selected[event])
            write_event(json, end, event);
    json_end_array(json);
    json_begin_array(json, "modules");
    for (size_t i = 0; i < census->modules.count; i++)
        write_module(json, &census->modules.items[i]);
    json_end_array(json);
    json_end_object(json);
}

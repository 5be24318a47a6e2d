#include "cmd/events/survey.h"

#include "cli/json.h"

static const char *const STATUSES[] = {"available",       "user_mode_only", "machine_wide_only",
                                       "needs_privilege", "no_room",        "not_supported"};
static const char *const COUNTERS[] = {"not_needed", "fixed", "general",
                                       "breakpoint", "other", "none"};
static const char *const SOURCES[] = {NULL, "cpuid", "probe"};

/* null stands for all CPUs. */
static void print_cpus(struct json *json, const struct cpu_list *cpus)
{
    struct buffer text = {0};
    cpu_list_format(cpus, &text);
    json_string_or_null(json, "cpus", buffer_text(&text));
    buffer_free(&text);
}

static void print_pmu(struct json *json, const struct pmu *pmu)
{
    bool is_known = pmu->source != PMU_SOURCE_UNKNOWN;
    json_begin_object(json, NULL);
    json_string(json, "name", pmu->name);
    print_cpus(json, &pmu->cpus);
    json_unsigned_if(json, "general", is_known, pmu->general);
    json_unsigned_if(json, "fixed", is_known, pmu->fixed);
    json_begin_array(json, "fixed_for");
    for (unsigned kind = 0; kind < FIXED_KINDS; kind++)
        if (pmu->fixed_for & 1U << kind)
            json_string(json, NULL, FIXED_NAMES[kind]);
    json_end_array(json);
    json_bool(json, "watchdog", pmu->watchdog);
    json_string(json, "source", SOURCES[pmu->source]);
    json_end_object(json);
}

static void print_event(struct json *json, const struct event_spec *spec,
                        const struct finding *finding)
{
    json_string(json, "name", spec->name);
    json_string(json, "alias", finding->alias);
    json_string(json, "kind", FAMILY_NAMES[finding->family]);
    json_string_or_null(json, "pmu", spec->pmu);
    print_cpus(json, &spec->cpus);
    json_unsigned(json, "type", spec->attr.type);
    json_hex(json, "config", spec->attr.config);
    json_string(json, "unit", spec->unit);
    json_double(json, "scale", spec->scale);
    json_string(json, "meaning", finding->meaning);
    json_string(json, "status", STATUSES[finding->availability]);
    json_string(json, "reason", finding->reason);
}

static void print_placement(struct json *json, const struct pmu_placement *placement, size_t leader)
{
    json_unsigned(json, "leader", leader);
    json_string(json, "counter", COUNTERS[placement->counter]);
    if (placement->sharing == PMU_UNKNOWN)
        json_null(json, "percent_running");
    else
        json_double(json, "percent_running", 100 * placement->running);
}

void print_json(const struct survey *survey, struct output *output)
{
    struct json json = {.output = output, .pretty = true};
    json_begin_object(&json, NULL);
    json_signed_if(&json, "paranoid", survey->access.paranoid != EVENT_PARANOID_UNKNOWN,
                   survey->access.paranoid);
    json_bool(&json, "privileged", survey->access.privileged);
    json_string(&json, "forbidden", survey->forbidden);
    json_begin_array(&json, "pmus");
    for (size_t i = 0; i < survey->pmus.count; i++)
        print_pmu(&json, &survey->pmus.items[i]);
    json_end_array(&json);
    json_unsigned_if(&json, "breakpoints", !survey->forbidden, survey->breakpoints);

    if (survey->placements && survey_sharing(survey) == PMU_UNKNOWN)
        json_null(&json, "multiplexes");
    else if (survey->placements)
        json_bool(&json, "multiplexes", survey_sharing(survey) == PMU_MULTIPLEXED);

    json_begin_array(&json, "events");
    for (size_t i = 0, leader = 0; i < survey->events.count; i++) {
        const struct event_spec *spec = &survey->events.items[i];
        leader = spec->is_member ? leader : i;
        json_begin_object(&json, NULL);
        print_event(&json, spec, &survey->findings.items[i]);
        if (survey->placements)
            print_placement(&json, &survey->placements[i], leader);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
}

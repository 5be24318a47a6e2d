/* What one written event stands for on this machine. */
#include "live/event_parser.h"

#include "live/event_names.h"
#include "support/memory.h"

#include <strings.h>

struct event_spec *resolve_add(const struct written_event *event, uint32_t type, const char *pmu,
                               struct event_list *specs)
{
    struct event_spec spec = {.name = must_copy(event->text),
                              .unit = must_copy(""),
                              .pmu = must_copy(pmu),
                              .scale = 1,
                              .attr = {.size = sizeof spec.attr, .type = type}};
    must(array_push(specs, spec));
    return &specs->items[specs->count - 1];
}

/* Renames an event that stands for several, as "cpu_atom/cycles,period=9/u". */
static void name_by_pmu(struct event_spec *spec, const char *word,
                        const struct written_event *event)
{
    free(spec->name);
    spec->name =
        must_format("%s/%s%s%s/%s", spec->pmu, word, *word && *event->terms_text ? "," : "",
                    event->terms_text, event->modifiers);
}

bool resolve_only_common_terms(struct event_parser *parser, const struct written_event *event)
{
    for (const struct term *term = event->terms; term; term = term->next)
        if (!term_is_common(term))
            return parser_fail(parser,
                               "%s: unknown term '%s'; this event takes period=, freq= and name=",
                               event->text, term->key);
    return true;
}

static bool is_generic(const char *name, uint32_t *type, uint64_t *config)
{
    const struct generic_event *generic = generic_event_named(name);
    if (generic) {
        *type = generic->type;
        *config = generic->config;
        return true;
    }
    *type = PERF_TYPE_HW_CACHE;
    return cache_event_named(name, config);
}

static const struct pmu *core_named(struct event_parser *parser, const char *name)
{
    const struct pmu_list *cores = parser_cores(parser);
    for (size_t i = 0; i < cores->count; i++)
        if (strcmp(cores->items[i].name, name) == 0)
            return &cores->items[i];
    return NULL;
}

static struct event_spec *add_on_core(struct event_parser *parser,
                                      const struct written_event *event, const struct pmu *core,
                                      uint32_t type, uint64_t config, struct event_list *specs)
{
    struct event_spec *spec = resolve_add(event, type, core ? core->name : "", specs);
    spec->kind = EVENT_HARDWARE;
    spec->attr.config = config;
    if (core && (type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE))
        spec->attr.config = pmu_generic_config(core, config);
    if (core && parser_cores(parser)->count > 1) {
        cpu_list_copy(&spec->cpus, &core->cpus);
        spec->attr.type = type == PERF_TYPE_RAW ? core->type : type;
    }
    return spec;
}

static void set_kernel_kind(struct event_spec *spec)
{
    bool is_clock = event_spec_is(spec, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK) ||
                    event_spec_is(spec, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
    spec->kind = is_clock                                  ? EVENT_CLOCK
                 : spec->attr.type == PERF_TYPE_SOFTWARE   ? EVENT_SOFTWARE
                 : spec->attr.type == PERF_TYPE_TRACEPOINT ? EVENT_TRACEPOINT
                 : spec->attr.type == PERF_TYPE_BREAKPOINT ? EVENT_BREAKPOINT
                                                           : EVENT_OTHER_PMU;
    if (is_clock) {
        free(spec->unit);
        spec->unit = must_copy("ns");
    }
}

static void add_generic(struct event_parser *parser, const struct written_event *event,
                        uint32_t type, uint64_t config, struct event_list *specs)
{
    if (type == PERF_TYPE_SOFTWARE) {
        struct event_spec *spec = resolve_add(event, type, "software", specs);
        spec->attr.config = config;
        set_kernel_kind(spec);
        return;
    }
    const struct pmu_list *cores = parser_cores(parser);
    if (!cores->count)
        add_on_core(parser, event, NULL, type, config, specs);
    for (size_t i = 0; i < cores->count; i++) {
        struct event_spec *spec = add_on_core(parser, event, &cores->items[i], type, config, specs);
        if (cores->count > 1)
            name_by_pmu(spec, event->word, event);
    }
}

/* Whether the terms are one generic hardware name and common terms, as in cpu_core/cycles/. */
static bool terms_are_generic(const struct written_event *event, uint32_t *type, uint64_t *config)
{
    size_t names = 0;
    for (const struct term *term = event->terms; term; term = term->next)
        if (!term_is_common(term) &&
            (names++ || term->value || !is_generic(term->key, type, config)))
            return false;
    return names && *type != PERF_TYPE_SOFTWARE;
}

static bool add_on_pmu(struct event_parser *parser, const struct written_event *event,
                       const char *pmu, const char *named, struct event_list *specs)
{
    const struct pmu *core = core_named(parser, pmu);
    uint32_t generic_type = 0;
    uint64_t config = 0;
    if (core && !named && terms_are_generic(event, &generic_type, &config)) {
        add_on_core(parser, event, core, generic_type, config, specs);
        return true;
    }
    if (core)
        return terms_apply_pmu(parser, event, named,
                               add_on_core(parser, event, core, core->type, 0, specs));

    int64_t type;
    if (!kernel_file_number(&type, "%s/%s/type", pmus_root(parser->roots), pmu))
        return parser_fail(parser, "%s: cannot read %s/%s/type", event->text,
                           pmus_root(parser->roots), pmu);
    struct event_spec *spec = resolve_add(event, (uint32_t)type, pmu, specs);
    char *mask = kernel_file_line("%s/%s/cpumask", pmus_root(parser->roots), pmu);
    spec->machine_wide = mask && cpu_list_parse(&spec->cpus, mask) && spec->cpus.count;
    free(mask);
    bool is_sound = terms_apply_pmu(parser, event, named, spec);
    set_kernel_kind(spec);
    return is_sound;
}

/* "imc" and "uncore_imc" both stand for uncore_imc_0, uncore_imc_1 and so on. */
static bool is_of_family(const char *pmu, const char *family)
{
    size_t length = strlen(family);
    if (strncmp(pmu, family, length) != 0 && strncmp(pmu, "uncore_", 7) == 0)
        pmu += 7;
    if (strncmp(pmu, family, length) != 0)
        return false;
    const char *rest = pmu + length;
    return !*rest || (*rest == '_' && rest[1] && !rest[1 + strspn(rest + 1, "0123456789")]);
}

static bool add_if_on_pmu(struct event_parser *parser, const struct written_event *event,
                          const char *pmu, bool by_pmu_name, struct event_list *specs)
{
    if (by_pmu_name)
        return !is_of_family(pmu, event->word) || add_on_pmu(parser, event, pmu, NULL, specs);
    struct name_list events = pmu_event_names(parser->roots, pmu);
    size_t i = 0;
    while (i < events.count && strcasecmp(events.items[i], event->word) != 0)
        i++;
    bool is_sound = i == events.count || add_on_pmu(parser, event, pmu, events.items[i], specs);
    name_list_free(&events);
    return is_sound;
}

/* The word is the name of PMUs, or else of an event that PMUs define. */
static bool add_from_sysfs(struct event_parser *parser, const struct written_event *event,
                           bool by_pmu_name, struct event_list *specs)
{
    struct name_list pmus = kernel_folder_names("%s", pmus_root(parser->roots));
    size_t first = specs->count;
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < pmus.count; i++)
        is_sound = add_if_on_pmu(parser, event, pmus.items[i], by_pmu_name, specs);
    name_list_free(&pmus);
    for (size_t i = first; specs->count - first > 1 && i < specs->count; i++)
        name_by_pmu(&specs->items[i], by_pmu_name ? "" : event->word, event);
    return is_sound;
}

static void add_every_name(struct event_parser *parser, bool with_pmus, struct name_list *names)
{
    for (const struct generic_event *event = GENERIC_EVENTS; event->name; event++) {
        must(array_push(names, must_copy(event->name)));
        if (event->alias)
            must(array_push(names, must_copy(event->alias)));
    }
    cache_event_names(names);
    struct name_list pmus = kernel_folder_names("%s", pmus_root(parser->roots));
    for (size_t i = 0; i < pmus.count; i++) {
        struct name_list events = pmu_event_names(parser->roots, pmus.items[i]);
        for (size_t j = 0; j < events.count; j++)
            must(array_push(names, must_copy(events.items[j])));
        name_list_free(&events);
        if (with_pmus)
            must(array_push(names, must_copy(pmus.items[i])));
    }
    name_list_free(&pmus);
}

static bool fail_unknown(struct event_parser *parser, const struct written_event *event)
{
    const char *word = event->word;
    const struct pmu_list *cores = parser_cores(parser);
    if (event->has_slashes && strcmp(word, "cpu") == 0 && cores->count)
        return parser_fail(parser, "%s: there is no PMU called cpu here; name one such as %s",
                           event->text, cores->items[0].name);
    if (event->has_slashes && strcmp(word, "cpu") == 0)
        return parser_fail(parser, "%s: " NO_PMU_EXPLANATION, event->text);
    if (!strcmp(word, "duration_time") || !strcmp(word, "user_time") ||
        !strcmp(word, "system_time"))
        return parser_fail(parser, "leave out %s: every run holds its wall, user and system time",
                           word);
    if (strncasecmp(word, "L2-", 3) == 0)
        return parser_fail(parser,
                           "unknown event '%s'; perf counts the last-level cache under that name, "
                           "which here is LLC-%s",
                           word, word + 3);

    struct name_list names = tracepoint_names(parser->roots, "*", word);
    if (names.count) {
        parser_fail(parser, "unknown event '%s'; did you mean %s?", word, names.items[0]);
        name_list_free(&names);
        return false;
    }
    add_every_name(parser, event->has_slashes, &names);
    char *what =
        must_format("unknown %s '%s'", event->has_slashes ? "PMU or event" : "event", word);
    return parser_fail_unknown(parser, what, word, &names,
                               strchr(word, '.')
                                   ? "tally has no vendor's event tables, so give its "
                                     "code, as in cpu/event=0xd1,umask=0x20/"
                                   : "`tally events` lists them");
}

bool resolve_event(struct event_parser *parser, const struct written_event *event,
                   struct event_list *specs)
{
    if (strcmp(event->word, "mem") == 0)
        return resolve_breakpoint(parser, event, specs);
    if (*event->detail)
        return resolve_tracepoints(parser, event, specs);

    uint32_t type;
    uint64_t config;
    if (is_generic(event->word, &type, &config)) {
        add_generic(parser, event, type, config, specs);
        return resolve_only_common_terms(parser, event);
    }
    if (raw_event_named(event->word, &config)) {
        add_generic(parser, event, PERF_TYPE_RAW, config, specs);
        return resolve_only_common_terms(parser, event);
    }
    size_t first = specs->count;
    if (event->has_slashes && !add_from_sysfs(parser, event, true, specs))
        return false;
    if (specs->count == first && !add_from_sysfs(parser, event, false, specs))
        return false;
    return specs->count > first || fail_unknown(parser, event);
}

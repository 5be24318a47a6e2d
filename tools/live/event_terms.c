/* The terms between an event's slashes: the common ones, and those that a PMU defines in sysfs. */
#include "live/event_parser.h"

#include "live/event_names.h"
#include "support/memory.h"
#include "support/number.h"

#include <inttypes.h>
#include <math.h>
#include <strings.h>

static bool is_key(const struct term *term, const char *key)
{
    return strcmp(term->key, key) == 0;
}

bool term_is_common(const struct term *term)
{
    return is_key(term, "period") || is_key(term, "freq") || is_key(term, "name");
}

/* The kernel refuses a period with the top bit set. */
static bool parse_rate(const char *text, uint64_t *rate)
{
    return (number_parse_unsigned(text, rate) || number_parse_count(text, rate)) && *rate &&
           *rate <= INT64_MAX;
}

bool terms_apply_common(struct event_parser *parser, const struct written_event *event,
                        struct event_spec *spec)
{
    for (const struct term *term = event->terms; term; term = term->next) {
        if (!term_is_common(term))
            continue;
        if (!term->value)
            return parser_fail(parser, "%s: %s needs a value, as in %s=%s", event->text, term->key,
                               term->key, is_key(term, "name") ? "mine" : "1000");
        if (is_key(term, "name")) {
            free(spec->name);
            spec->name = must_copy(term->value);
        } else if (!parse_rate(term->value,
                               is_key(term, "period") ? &spec->period : &spec->frequency)) {
            return parser_fail(parser, "%s: %s takes a whole number from 1 to 2^63-1, such as 100M",
                               event->text, term->key);
        }
    }
    if (spec->period && spec->frequency)
        return parser_fail(parser, "%s: give period= or freq=, not both", event->text);
    return true;
}

static __u64 *config_named(struct perf_event_attr *attr, const char *name)
{
    if (strcmp(name, "config") == 0)
        return &attr->config;
    if (strcmp(name, "config1") == 0)
        return &attr->config1;
    return strcmp(name, "config2") == 0 ? &attr->config2 : NULL;
}

/* A format file reads "config:0-7,32-35": the value's bits fill these places, lowest first. */
static bool set_field(struct event_parser *parser, const struct written_event *event,
                      const struct term *term, uint64_t value, char *format,
                      struct perf_event_attr *attr)
{
    char *places = strchr(format, ':');
    if (places)
        *places++ = '\0';
    __u64 *config = config_named(attr, format);
    struct cpu_list bits = {0}; /* the notation is that of CPUs */
    bool is_usable = config && places && cpu_list_parse(&bits, places) && bits.count &&
                     bits.items[bits.count - 1] < 64;
    size_t width = bits.count;
    for (size_t i = 0; is_usable && i < width; i++) {
        *config &= ~(UINT64_C(1) << bits.items[i]);
        *config |= (value >> i & 1) << bits.items[i];
    }
    cpu_list_free(&bits);
    if (!is_usable)
        return parser_fail(parser, "%s: the term %s is in a field (%s) that tally cannot set",
                           event->text, term->key, format);
    if (width < 64 && value >> width)
        return parser_fail(parser, "%s: %s has %zu bits, so it goes up to 0x%" PRIx64, event->text,
                           term->key, width, (UINT64_C(1) << width) - 1);
    return true;
}

static bool fail_unknown_term(struct event_parser *parser, const struct written_event *event,
                              const struct term *term, const char *pmu)
{
    struct name_list names = kernel_folder_names("%s/%s/format", pmus_root(parser->roots), pmu);
    struct name_list events = pmu_event_names(parser->roots, pmu);
    static const char *const always[] = {"period", "freq", "name", "config"};
    for (size_t i = 0; i < COUNT_OF(always); i++)
        must(array_push(&names, must_copy(always[i])));
    for (size_t i = 0; !term->value && i < events.count; i++)
        must(array_push(&names, must_copy(events.items[i])));
    name_list_free(&events);
    char *what = must_format("%s: %s has no %s '%s'", event->text, pmu,
                             term->value ? "term" : "event or term", term->key);
    return parser_fail_unknown(parser, what, term->key, &names, "`tally events` lists them");
}

static bool set_term(struct event_parser *parser, const struct written_event *event,
                     const struct term *term, struct event_spec *spec)
{
    uint64_t value = 1;
    char *format =
        kernel_file_line("%s/%s/format/%s", pmus_root(parser->roots), spec->pmu, term->key);
    __u64 *whole = config_named(&spec->attr, term->key);
    if (!format && !whole) {
        if (term->value || !raw_event_named(term->key, &value))
            return fail_unknown_term(parser, event, term, spec->pmu);
        whole = &spec->attr.config;
    }
    bool is_sound =
        !term->value || number_parse_unsigned(term->value, &value) ||
        parser_fail(parser, "%s: %s takes a number, such as 60 or 0x3c", event->text, term->key);
    if (is_sound && whole)
        *whole = value;
    else if (is_sound)
        is_sound = set_field(parser, event, term, value, format, &spec->attr);
    free(format);
    return is_sound;
}

static bool is_given(const struct written_event *event, const char *key)
{
    for (const struct term *term = event->terms; term; term = term->next)
        if (is_key(term, key))
            return true;
    return false;
}

static void read_unit(const struct event_parser *parser, const char *named, struct event_spec *spec)
{
    char *unit =
        kernel_file_line("%s/%s/events/%s.unit", pmus_root(parser->roots), spec->pmu, named);
    char *scale =
        kernel_file_line("%s/%s/events/%s.scale", pmus_root(parser->roots), spec->pmu, named);
    double factor = scale ? strtod(scale, NULL) : 1;
    /* Without a usable scale, the count is not in that unit. */
    if (isfinite(factor) && factor > 0) {
        spec->scale = factor;
        free(spec->unit);
        spec->unit = must_copy(unit ? unit : "");
    }
    free(unit);
    free(scale);
}

static bool set_named(struct event_parser *parser, const struct written_event *event,
                      const char *named, struct event_spec *spec)
{
    char *definition =
        kernel_file_line("%s/%s/events/%s", pmus_root(parser->roots), spec->pmu, named);
    struct term *terms = NULL;
    bool is_sound = definition ? syntax_split_terms(parser, definition, &terms)
                               : parser_fail(parser, "%s: its definition in %s/%s is unreadable",
                                             event->text, pmus_root(parser->roots), spec->pmu);
    free(definition);
    for (const struct term *term = terms; is_sound && term; term = term->next) {
        if (term->value && strcmp(term->value, "?") == 0)
            is_sound = is_given(event, term->key) ||
                       parser_fail(parser, "%s needs a value for %s: write %s/%s,%s=N/",
                                   event->text, term->key, spec->pmu, named, term->key);
        else if (!term_is_common(term))
            is_sound = set_term(parser, event, term, spec);
    }
    read_unit(parser, named, spec);
    return is_sound;
}

/* The PMU's own spelling of the event that a term without a value names, or NULL. */
static const char *event_in_term(const struct name_list *events, const struct term *term)
{
    const struct generic_event *generic = generic_event_named(term->key);
    for (size_t i = 0; !term->value && i < events->count; i++)
        if (strcasecmp(events->items[i], term->key) == 0 ||
            (generic && generic_event_named(events->items[i]) == generic))
            return events->items[i];
    return NULL;
}

bool terms_apply_pmu(struct event_parser *parser, const struct written_event *event,
                     const char *named, struct event_spec *spec)
{
    struct name_list events = pmu_event_names(parser->roots, spec->pmu);
    bool is_sound = true;
    for (const struct term *term = event->terms; is_sound && term; term = term->next) {
        const char *found = event_in_term(&events, term);
        if (found && named)
            is_sound = parser_fail(parser, "%s names two events, %s and %s; write each on its own",
                                   event->text, named, found);
        named = found ? found : named;
    }
    /* The named event comes first wherever it stands, so that the other terms can refine it. */
    is_sound = is_sound && (!named || set_named(parser, event, named, spec));
    for (const struct term *term = event->terms; is_sound && term; term = term->next)
        if (!term_is_common(term) && !event_in_term(&events, term))
            is_sound = set_term(parser, event, term, spec);
    name_list_free(&events);
    return is_sound;
}

/* Gathers every event that this machine has a name for. */
#include "cmd/events/survey.h"

#include "live/event_names.h"
#include "support/memory.h"

#include <errno.h>

struct catalogue {
    struct survey *survey;
    struct operands words;
    bool is_complete; /* nothing that matches is left out for brevity */
};

static bool is_wanted(const struct catalogue *catalogue, enum family family, const char *name)
{
    for (size_t i = 0; i < catalogue->words.count; i++) {
        const char *word = catalogue->words.items[i];
        bool names_family = false;
        for (size_t other = 0; other < FAMILY_BREAKPOINT; other++)
            names_family |= strcmp(word, FAMILY_NAMES[other]) == 0;
        /* cache-misses is a hardware event, and yet the first that a search for "cache" wants. */
        bool by_name = !names_family || family == FAMILY_HARDWARE;
        if (strcmp(word, FAMILY_NAMES[family]) == 0 || (by_name && strcasestr(name, word)))
            return true;
    }
    return !catalogue->words.count;
}

/* Events that cannot be opened by their name alone, for want of a parameter, are passed over. */
static void add(struct catalogue *catalogue, const char *name)
{
    struct event_list parsed = {0};
    char *error;
    event_list_parse(&parsed, name, NULL, &error);
    for (size_t i = 0; i < parsed.count; i++)
        event_list_add(&catalogue->survey->events, &parsed.items[i]);
    event_list_free(&parsed);
    free(error);
}

static void add_generic(struct catalogue *catalogue, uint32_t type, enum family family)
{
    for (const struct generic_event *event = GENERIC_EVENTS; event->name; event++)
        if (event->type == type && (is_wanted(catalogue, family, event->name) ||
                                    (event->alias && is_wanted(catalogue, family, event->alias))))
            add(catalogue, event->name);
}

static void add_cache(struct catalogue *catalogue)
{
    struct survey *survey = catalogue->survey;
    struct name_list names = {0};
    cache_event_names(&names);
    for (size_t i = 0; i < names.count; i++) {
        if (!is_wanted(catalogue, FAMILY_CACHE, names.items[i]))
            continue;
        size_t first = survey->events.count;
        add(catalogue, names.items[i]);
        survey_judge(survey);
        bool is_kept = catalogue->is_complete;
        for (size_t j = first; j < survey->events.count; j++)
            is_kept |= is_available(survey->findings.items[j].availability);
        if (!is_kept)
            survey_truncate(survey, first);
    }
    name_list_free(&names);
}

static void add_pmu_events(struct catalogue *catalogue, const char *pmu)
{
    struct survey *survey = catalogue->survey;
    struct name_list names = pmu_event_names(NULL, pmu);
    for (size_t i = 0; i < names.count; i++) {
        char *name = must_format("%s/%s/", pmu, names.items[i]);
        size_t index = survey->events.count;
        if (!generic_event_named(names.items[i]) && is_wanted(catalogue, FAMILY_PMU, name))
            add(catalogue, name);
        survey_judge(survey);
        if (index < survey->events.count && !survey->findings.items[index].meaning)
            survey->findings.items[index].meaning =
                kernel_file_line("%s/%s/events/%s", pmus_root(NULL), pmu, names.items[i]);
        free(name);
    }
    name_list_free(&names);
}

static void add_tracepoints(struct catalogue *catalogue)
{
    struct survey *survey = catalogue->survey;
    struct name_list names = tracepoint_names(NULL, "*", "*");
    if (errno)
        survey->tracepoint_problem = tracing_explain(NULL, errno);
    if (!catalogue->is_complete)
        survey->tracepoints_left_out = names.count;
    for (size_t i = 0; catalogue->is_complete && i < names.count; i++)
        if (is_wanted(catalogue, FAMILY_TRACEPOINT, names.items[i]))
            add(catalogue, names.items[i]);
    name_list_free(&names);
}

void survey_catalogue(struct survey *survey, struct operands words, bool all)
{
    struct catalogue catalogue = {survey, words, all || words.count};
    survey->is_filtered = words.count;
    add_generic(&catalogue, PERF_TYPE_HARDWARE, FAMILY_HARDWARE);
    add_cache(&catalogue);
    add_generic(&catalogue, PERF_TYPE_SOFTWARE, FAMILY_SOFTWARE);
    struct name_list pmus = kernel_folder_names("%s", pmus_root(NULL));
    for (size_t i = 0; i < pmus.count; i++)
        add_pmu_events(&catalogue, pmus.items[i]);
    name_list_free(&pmus);
    add_tracepoints(&catalogue);
    survey_judge(survey);
}

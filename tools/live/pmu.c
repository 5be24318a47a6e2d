#include "live/pmu.h"

#include "live/event_files.h"
#include "support/memory.h"

#include <stdio.h>

/* A CPU's own PMU has one of these names, or a file that lists the CPUs of its kind. */
static void add_if_core(struct pmu_list *pmus, const char *root, const char *name)
{
    char *cpus = kernel_file_line("%s/%s/cpus", root, name);
    bool is_core = cpus || strcmp(name, "cpu") == 0 || strcmp(name, "cpum_cf") == 0;
    /* A kind of core has no CPUs when they are all offline. */
    bool is_offline = cpus && !*cpus;
    int64_t type;
    if (is_core && !is_offline && kernel_file_number(&type, "%s/%s/type", root, name)) {
        struct pmu pmu = {.name = must_copy(name), .type = (uint32_t)type};
        cpu_list_parse(&pmu.cpus, cpus ? cpus : "");
        must(array_push(pmus, pmu));
    }
    free(cpus);
}

static int compare_pmus(const void *a, const void *b)
{
    const char *first = ((const struct pmu *)a)->name;
    const char *second = ((const struct pmu *)b)->name;
    int order = (strcmp(second, "cpu_core") == 0) - (strcmp(first, "cpu_core") == 0);
    return order ? order : strcmp(first, second);
}

void pmu_list_find(struct pmu_list *pmus, const struct event_roots *roots)
{
    const char *root = pmus_root(roots);
    struct name_list names = kernel_folder_names("%s", root);
    *pmus = (struct pmu_list){0};
    for (size_t i = 0; i < names.count; i++)
        add_if_core(pmus, root, names.items[i]);
    name_list_free(&names);
    if (pmus->count)
        qsort(pmus->items, pmus->count, sizeof *pmus->items, compare_pmus);
}

/*
 * Intel's kinds of core want their type in the upper half. Arm's refuse that before Linux 6.6, and
 * need no such help: there the CPU that an event opens on chooses the PMU.
 */
uint64_t pmu_generic_config(const struct pmu *pmu, uint64_t config)
{
    return strncmp(pmu->name, "cpu_", 4) == 0 ? config | (uint64_t)pmu->type << 32 : config;
}

void pmu_list_free(struct pmu_list *pmus)
{
    for (size_t i = 0; i < pmus->count; i++) {
        free(pmus->items[i].name);
        cpu_list_free(&pmus->items[i].cpus);
    }
    array_free(pmus);
}

static void add_fact(const struct pmu *pmu, const char *what, const char *value, pmu_fact_fn *add,
                     void *context)
{
    char *key = must_format("pmu.%s.%s", pmu->name, what);
    add(context, key, value);
    free(key);
}

static void add_number(const struct pmu *pmu, const char *what, unsigned value, pmu_fact_fn *add,
                       void *context)
{
    char text[16];
    snprintf(text, sizeof text, "%u", value);
    add_fact(pmu, what, text, add, context);
}

void pmu_list_facts(const struct pmu_list *pmus, pmu_fact_fn *add, void *context)
{
    struct buffer text = {0};
    for (size_t i = 0; i < pmus->count; i++)
        buffer_printf(&text, "%s%s", i ? "," : "", pmus->items[i].name);
    add(context, "pmus", must_have(buffer_text(&text)));

    for (size_t i = 0; i < pmus->count; i++) {
        const struct pmu *pmu = &pmus->items[i];
        if (pmu->source != PMU_SOURCE_UNKNOWN) {
            add_number(pmu, "general", pmu->general, add, context);
            add_number(pmu, "fixed", pmu->fixed, add, context);
            add_number(pmu, "watchdog", pmu->watchdog, add, context);
        }
        text.size = 0;
        cpu_list_format(&pmu->cpus, &text);
        if (pmu->cpus.count)
            add_fact(pmu, "cpus", must_have(buffer_text(&text)), add, context);
    }
    buffer_free(&text);
}

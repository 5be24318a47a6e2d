/* One run in full, from its RUN_END. */
#ifndef CMD_INFO_DETAILS_H
#define CMD_INFO_DETAILS_H

#include "cli/json.h"
#include "cmd/info/census.h"
#include "support/number.h"

void print_details(struct output *output, const struct input_item *end,
                   const struct module_census *census);

void print_details_json(struct json *json, const struct input_item *end,
                        const struct module_census *census);

/* Those that can be read and pass the filters. */
static inline uint64_t samples_of(const struct input_item *end, size_t event)
{
    return end->matched ? end->matched[event].samples : end->summary->readable[event]->samples;
}

static inline struct number_text duration_text(uint64_t ns)
{
    return number_duration(ns > INT64_MAX ? INT64_MAX : (int64_t)ns);
}

#endif

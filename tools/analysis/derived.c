#include "analysis/derived.h"

#include "base/array.h"

#include <string.h>

/* "cpu_core/cycles/u" has the kind "cycles", and the rest says how it was counted. */
struct event_name {
    const char *text;
    size_t kind_at;
    size_t kind_length;
    bool is_user_only;
};

static struct event_name split_name(const struct measured *event)
{
    const char *text = event->event;
    const char *slash = strchr(text, '/');
    size_t kind_at = slash ? (size_t)(slash + 1 - text) : 0;
    return (struct event_name){text, kind_at, strcspn(text + kind_at, "/:"), event->is_user_only};
}

static bool is_word(struct event_name name, const char *word)
{
    return strlen(word) == name.kind_length &&
           memcmp(name.text + name.kind_at, word, name.kind_length) == 0;
}

static bool is_kind(struct event_name name, const char *kind)
{
    static const char *const ALIASES[][2] = {{"cycles", "cpu-cycles"},
                                             {"branches", "branch-instructions"}};
    for (size_t i = 0; i < COUNT_OF(ALIASES); i++)
        if (strcmp(kind, ALIASES[i][0]) == 0 && is_word(name, ALIASES[i][1]))
            return true;
    return is_word(name, kind);
}

/* A bit for each of u, k and h that the name has. The other modifiers leave a count as it is. */
static unsigned privilege_levels(struct event_name name)
{
    const char *slash = strrchr(name.text, '/');
    const char *modifiers = slash ? slash : name.text + name.kind_length;
    return (name.is_user_only || strchr(modifiers, 'u') ? 1 : 0) |
           (strchr(modifiers, 'k') ? 2 : 0) | (strchr(modifiers, 'h') ? 4 : 0);
}

static bool are_counted_alike(struct event_name a, struct event_name b)
{
    return a.kind_at == b.kind_at && memcmp(a.text, b.text, a.kind_at) == 0 &&
           privilege_levels(a) == privilege_levels(b);
}

static bool is_cpu_time(const struct measured *event)
{
    struct event_name name = split_name(event);
    return (is_kind(name, "task-clock") || is_kind(name, "cpu-clock")) &&
           strcmp(event->unit, "ns") == 0;
}

static const struct {
    const char *kind;
    const char *per;
    enum derived_kind result;
    const char *unit;
} RATIOS[] = {
    {"instructions", "cycles", DERIVED_RATIO, "insn per cycle"},
    {"branch-misses", "branches", DERIVED_PERCENT, "of all branches"},
    {"cache-misses", "cache-references", DERIVED_PERCENT, "of all cache refs"},
    {"stalled-cycles-frontend", "cycles", DERIVED_PERCENT, "frontend cycles idle"},
    {"stalled-cycles-backend", "cycles", DERIVED_PERCENT, "backend cycles idle"},
    {"L1-dcache-load-misses", "L1-dcache-loads", DERIVED_PERCENT, "of all L1-dcache accesses"},
    {"L1-icache-load-misses", "L1-icache-loads", DERIVED_PERCENT, "of all L1-icache accesses"},
    {"LLC-load-misses", "LLC-loads", DERIVED_PERCENT, "of all LL-cache accesses"},
    {"dTLB-load-misses", "dTLB-loads", DERIVED_PERCENT, "of all dTLB cache accesses"},
    {"iTLB-load-misses", "iTLB-loads", DERIVED_PERCENT, "of all iTLB cache accesses"},
};

static struct derived derive_ratio(const struct measured *events, size_t count, size_t index)
{
    struct event_name name = split_name(&events[index]);
    for (size_t rule = 0; rule < COUNT_OF(RATIOS); rule++) {
        for (size_t i = 0; i < count && is_kind(name, RATIOS[rule].kind); i++) {
            struct event_name other = split_name(&events[i]);
            if (!events[i].is_usable || events[i].total <= 0 || !is_kind(other, RATIOS[rule].per) ||
                !are_counted_alike(name, other))
                continue;
            double factor = RATIOS[rule].result == DERIVED_PERCENT ? 100 : 1;
            return (struct derived){RATIOS[rule].result,
                                    factor * events[index].total / events[i].total,
                                    RATIOS[rule].unit};
        }
    }
    return (struct derived){0};
}

struct derived derive(const struct measured *events, size_t count, size_t index, double wall_ns)
{
    const struct measured *event = &events[index];
    if (event->is_usable && is_cpu_time(event) && wall_ns > 0)
        return (struct derived){DERIVED_RATIO, event->total / wall_ns, "CPUs utilized"};
    if (!event->is_usable || event->unit[0])
        return (struct derived){0};
    struct derived ratio = derive_ratio(events, count, index);
    if (ratio.kind != DERIVED_NONE)
        return ratio;

    struct event_name name = split_name(event);
    /* Cycles of one kind of core, or of user code alone, over all the time are no clock rate. */
    bool is_all_cycles = is_kind(name, "cycles") && !name.kind_at && !privilege_levels(name);
    for (size_t i = 0; i < count; i++) {
        if (!events[i].is_usable || events[i].total <= 0 || !is_cpu_time(&events[i]))
            continue;
        double per_ns = event->total / events[i].total;
        return is_all_cycles ? (struct derived){DERIVED_RATIO, per_ns, "GHz"}
                             : (struct derived){DERIVED_RATE, per_ns * 1e9, "per CPU second"};
    }
    return (struct derived){0};
}

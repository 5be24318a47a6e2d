/*
 * Plays the kernel's scheduler of counters. It places pinned groups first, then the others in order
 * until one does not fit; if any was left out, the order rotates by one group at every tick.
 */
#include "live/pmu.h"

#include "support/memory.h"

/* The counters that are still free. */
struct room {
    unsigned general;
    unsigned fixed_for;
};

struct group {
    size_t first;
    size_t end;
    size_t turns; /* in which it was placed */
};

struct schedule {
    const struct pmu *pmu;
    const struct event_list *events;
    struct pmu_placement *placements;
};

static bool is_on(const struct event_spec *spec, const struct pmu *pmu)
{
    return spec->kind == EVENT_HARDWARE && strcmp(spec->pmu, pmu->name) == 0;
}

/* The fixed counter that could count it (enum pmu_fixed), or 0. */
static unsigned fixed_kind(const struct event_spec *spec)
{
    static const struct {
        enum pmu_fixed kind;
        uint64_t generic, intel, arm;
    } KINDS[] = {{PMU_FIXED_INSTRUCTIONS, PERF_COUNT_HW_INSTRUCTIONS, 0xc0, 0x08},
                 {PMU_FIXED_CYCLES, PERF_COUNT_HW_CPU_CYCLES, 0x3c, 0x11},
                 {PMU_FIXED_REF_CYCLES, PERF_COUNT_HW_REF_CPU_CYCLES, 0x300, UINT64_MAX},
                 {PMU_FIXED_SLOTS, UINT64_MAX, 0x400, UINT64_MAX}};
    bool is_raw = spec->attr.type != PERF_TYPE_HARDWARE && spec->attr.type != PERF_TYPE_HW_CACHE;
    bool is_intel = strncmp(spec->pmu, "cpu", 3) == 0;
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (event_spec_is(spec, PERF_TYPE_HARDWARE, KINDS[i].generic) ||
            (is_raw && spec->attr.config == (is_intel ? KINDS[i].intel : KINDS[i].arm)))
            return KINDS[i].kind;
    return 0;
}

static bool take_counter(struct room *room, unsigned kind, const struct pmu *pmu)
{
    if (room->fixed_for & kind) {
        room->fixed_for &= ~kind;
        return true;
    }
    /* No general counter can stand in for these two. */
    if (!room->general || pmu->fixed_for & kind & (PMU_FIXED_REF_CYCLES | PMU_FIXED_SLOTS))
        return false;
    room->general--;
    return true;
}

/* Places all of the group or none of it. */
static bool place(const struct schedule *schedule, const struct group *group, struct room *room)
{
    struct room left = *room;
    for (size_t i = group->first; i < group->end; i++) {
        const struct event_spec *spec = &schedule->events->items[i];
        if (is_on(spec, schedule->pmu) && !take_counter(&left, fixed_kind(spec), schedule->pmu))
            return false;
    }
    *room = left;
    return true;
}

static void set_share(const struct schedule *schedule, const struct group *group,
                      enum pmu_sharing sharing, double running)
{
    for (size_t i = group->first; i < group->end; i++) {
        schedule->placements[i].sharing = sharing;
        schedule->placements[i].running = running;
    }
}

/* The first event of each kind has the fixed counter, with the pinned ones ahead. */
static void name_counters(const struct schedule *schedule, const struct group *group,
                          unsigned *fixed_for)
{
    unsigned only_fixed = schedule->pmu->fixed_for & (PMU_FIXED_REF_CYCLES | PMU_FIXED_SLOTS);
    for (size_t i = group->first; i < group->end; i++) {
        const struct event_spec *spec = &schedule->events->items[i];
        if (!is_on(spec, schedule->pmu))
            continue;
        unsigned kind = fixed_kind(spec);
        schedule->placements[i].counter =
            (*fixed_for | only_fixed) & kind ? PMU_COUNTER_FIXED : PMU_COUNTER_GENERAL;
        *fixed_for &= ~kind;
    }
}

static void rotate(const struct schedule *schedule, struct group *groups, size_t count,
                   struct room room)
{
    for (size_t turn = 0; turn < count; turn++) {
        struct room left = room;
        size_t placed = 0;
        while (placed < count && place(schedule, &groups[(turn + placed) % count], &left))
            groups[(turn + placed++) % count].turns++;
    }
    for (size_t i = 0; i < count; i++) {
        size_t turns = groups[i].turns;
        enum pmu_sharing sharing = turns == count ? PMU_ALWAYS : PMU_MULTIPLEXED;
        set_share(schedule, &groups[i], turns ? sharing : PMU_NEVER, (double)turns / (double)count);
    }
}

static bool uses_pmu(const struct schedule *schedule, const struct group *group)
{
    for (size_t i = group->first; i < group->end; i++)
        if (is_on(&schedule->events->items[i], schedule->pmu))
            return true;
    return false;
}

static void predict_on(const struct schedule *schedule)
{
    const struct pmu *pmu = schedule->pmu;
    const struct event_list *events = schedule->events;
    const struct room empty = {pmu->general, pmu->fixed_for};
    struct room room = empty;
    if (pmu->watchdog)
        take_counter(&room, PMU_FIXED_CYCLES, pmu);

    unsigned unnamed = room.fixed_for;
    ARRAY(struct group) flexible = {0};
    for (struct group group = {0}; group.end < events->count;) {
        group.first = group.end;
        group.end += event_list_group_size(events, group.first);
        struct room alone = empty;
        if (!uses_pmu(schedule, &group))
            continue;
        if (pmu->source == PMU_SOURCE_UNKNOWN) {
            name_counters(schedule, &group, &unnamed);
            set_share(schedule, &group, PMU_UNKNOWN, 0);
        } else if (!place(schedule, &group, &alone)) {
            /* The kernel refuses such a group, so it takes no turns. */
            name_counters(schedule, &group, &alone.fixed_for);
            set_share(schedule, &group, PMU_NEVER, 0);
        } else if (events->items[group.first].attr.pinned) {
            bool fits = place(schedule, &group, &room);
            name_counters(schedule, &group, &unnamed);
            set_share(schedule, &group, fits ? PMU_ALWAYS : PMU_NEVER, fits);
        } else {
            must(array_push(&flexible, group));
        }
    }
    for (size_t i = 0; i < flexible.count; i++)
        name_counters(schedule, &flexible.items[i], &unnamed);
    rotate(schedule, flexible.items, flexible.count, room);
    array_free(&flexible);
}

static struct pmu_placement without_core_pmu(const struct event_spec *spec)
{
    switch (spec->kind) {
    case EVENT_HARDWARE:
        return (struct pmu_placement){PMU_COUNTER_ABSENT, PMU_NEVER, 0};
    case EVENT_BREAKPOINT:
        return (struct pmu_placement){PMU_COUNTER_BREAKPOINT, PMU_ALWAYS, 1};
    case EVENT_OTHER_PMU:
        return (struct pmu_placement){PMU_COUNTER_OTHER, PMU_UNKNOWN, 0};
    default:
        return (struct pmu_placement){PMU_COUNTER_NONE, PMU_ALWAYS, 1};
    }
}

bool pmu_predict(const struct pmu_list *pmus, const struct event_list *events,
                 struct pmu_placement *placements)
{
    struct pmu_placement *own = placements ? NULL : must_alloc(events->count + 1, sizeof *own);
    struct schedule schedule = {.events = events, .placements = placements ? placements : own};
    for (size_t i = 0; i < events->count; i++)
        schedule.placements[i] = without_core_pmu(&events->items[i]);
    for (size_t i = 0; i < pmus->count; i++) {
        schedule.pmu = &pmus->items[i];
        predict_on(&schedule);
    }
    bool all_fit = true;
    for (size_t i = 0; i < events->count; i++)
        if (events->items[i].kind == EVENT_HARDWARE && schedule.placements[i].sharing != PMU_ALWAYS)
            all_fit = false;
    free(own);
    return all_fit;
}

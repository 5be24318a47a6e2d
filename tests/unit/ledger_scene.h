/* Constructed readings for the tests of the ledger. */
#ifndef TESTS_LEDGER_SCENE_H
#define TESTS_LEDGER_SCENE_H

#include "analysis/ledger_words.h"

#define MS UINT64_C(1000000)
#define SECOND (1000 * MS)
#define TIMES (TALLY_READING_VALUE | TALLY_READING_REFERENCE | TALLY_READING_RUNNING)
#define SAMPLER \
    (TIMES | TALLY_READING_TASKS | TALLY_READING_CPUS | TALLY_READING_LOST | \
     TALLY_READING_THROTTLES | TALLY_READING_DROPPED)

/* A run of one event, perhaps with a counted member in its group. */
struct scene {
    struct tally_attr attr;
    const struct tally_attr *requested;
    uint32_t flags;
    uint32_t origin;
    struct tally_reading reading;
    struct tally_outcome outcome;
    struct tally_sum tail;    /* recorded after the reading */
    struct tally_sum damaged; /* recorded, but not readable */
    bool is_cut;              /* the reading is not the final one */
    bool has_no_checkpoint;
    bool judges_member;
    bool is_machine_wide;
};

static const struct tally_attr FAULTS = {.type = 1, .config = 2};
static const struct tally_attr CLOCK = {.type = 1, .config = 1};
static const struct tally_attr TRACEPOINT = {.type = 2};
static const struct tally_attr CYCLES = {.type = 0};

static inline struct scene counted(struct tally_attr attr, uint64_t value)
{
    return (struct scene){
        attr, .origin = TALLY_ORIGIN_RECORDED,
        .reading = {sizeof(struct tally_reading), TIMES, 0, value, SECOND, SECOND}};
}

static inline struct scene sampled(struct tally_attr attr, uint64_t period, uint64_t samples,
                                   uint64_t value)
{
    struct scene scene = counted(attr, value);
    scene.attr.sample_period = period;
    scene.flags = TALLY_EVENT_SAMPLED;
    scene.reading.known = SAMPLER;
    scene.reading.tasks = scene.reading.cpus = 1;
    scene.reading.samples = samples;
    scene.reading.sampled = samples * period;
    return scene;
}

static inline void add_twin(struct scene *scene, uint64_t value)
{
    scene->reading.known |= TALLY_READING_TWIN;
    scene->reading.twin_value = value;
    scene->reading.twin_running_ns = SECOND;
}

static inline struct ledger judge(const struct scene *scene)
{
    struct tally_event event = {.name = "e",
                                .unit = "",
                                .flags = scene->flags,
                                .requested = scene->requested,
                                .granted = &scene->attr};
    struct tally_event member = {.flags = TALLY_EVENT_GROUP_MEMBER, .granted = &scene->attr};
    const struct tally_event *events[] = {&event, &member};
    struct tally_run run = {.origin = scene->origin, .events = events, .event_count = 2};
    const struct tally_pair target = {"target", "machine"};
    run.facts = &target;
    run.fact_count = scene->is_machine_wide;
    struct tally_reading member_reading = counted(scene->attr, 77).reading;
    const struct tally_reading *readings[] = {&scene->reading, &member_reading};
    struct tally_checkpoint checkpoint = {.time_ns = SECOND,
                                          .readings = readings,
                                          .flags = scene->is_cut ? 0 : TALLY_CHECKPOINT_FINAL};
    struct tally_sum all = {scene->reading.samples + scene->tail.samples,
                            scene->reading.sampled + scene->tail.sampled};
    struct tally_sum spared = {all.samples - scene->damaged.samples,
                               all.sampled - scene->damaged.sampled};
    const struct tally_sum none = {0};
    const struct tally_sum *recorded[] = {&all, &none};
    const struct tally_sum *readable[] = {&spared, &none};
    struct tally_summary summary = {&scene->outcome, scene->has_no_checkpoint ? NULL : &checkpoint,
                                    recorded, readable};
    return ledger_of(&run, scene->judges_member, &summary);
}

#endif

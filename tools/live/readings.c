#include "live/readings.h"

#include "abi/constants.h"
#include "support/memory.h"

/* One event's descriptors in one role, which lie among those of its group. */
struct sum {
    struct counter_values values;
    bool opened;
    bool per_cpu;
    bool failed;
};

struct event_sums {
    struct sum primary;
    struct sum twin;
    uint64_t cpus_used;
    uint64_t task_ns; /* how long the tasks ran on its CPUs */
};

enum cpu_mark { CPU_OPENED = 1, CPU_USED = 2 };

static void add_to_sum(struct sum *sum, const struct counter *counter)
{
    sum->values.value += counter->values.value;
    sum->values.enabled_ns += counter->values.enabled_ns;
    sum->values.running_ns += counter->values.running_ns;
    sum->values.lost += counter->values.lost;
    sum->opened = true;
    sum->per_cpu = counter->cpu >= 0;
    sum->failed |= counter->failed;
}

static size_t cpu_bound(const struct counters *counters)
{
    int highest = 0;
    for (size_t i = 0; i < counters->all.count; i++)
        if (counters->all.items[i].cpu > highest)
            highest = counters->all.items[i].cpu;
    return (size_t)highest + 1;
}

/* Returns how many side-band records were lost. */
static uint64_t sum_counters(const struct counters *counters, struct event_sums *sums)
{
    size_t cpus = cpu_bound(counters);
    uint64_t *task_ns = must_alloc(cpus, sizeof *task_ns);
    uint8_t *marks = must_alloc(counters->plan->events.count, cpus);
    uint64_t lost_records = 0;
    for (size_t i = 0; i < counters->all.count; i++) {
        const struct counter *counter = &counters->all.items[i];
        struct event_sums *sum = &sums[counter->event];
        if (counter->role == ROLE_SIDE_BAND) {
            task_ns[counter->cpu] += counter->values.running_ns - counter->unmeasured_ns;
            lost_records += counter->values.lost;
            continue;
        }
        add_to_sum(counter->role == ROLE_TWIN ? &sum->twin : &sum->primary, counter);
        if (counter->role == ROLE_TWIN || counter->cpu < 0)
            continue;
        uint8_t *mark = &marks[counter->event * cpus + (size_t)counter->cpu];
        if (!(*mark & CPU_OPENED))
            sum->task_ns += task_ns[counter->cpu];
        *mark |= CPU_OPENED;
        if (!(*mark & CPU_USED) && (counter->values.running_ns || counter->values.value)) {
            *mark |= CPU_USED;
            sum->cpus_used++;
        }
    }
    free(marks);
    free(task_ns);
    return lost_records;
}

/* How long the event would have run with a counter to itself. */
static uint64_t reference_of(const struct plan *plan, size_t event, const struct event_sums *sums)
{
    const struct counter_values *own = &sums->primary.values;
    const struct counter_values *twin = &sums->twin.values;
    if (!sums->primary.per_cpu || plan->request->target.kind == TARGET_MACHINE)
        return own->enabled_ns;
    /*
     * Otherwise its enabled time means nothing once there are children. The side band's clock can
     * be a little off a hardware event's, so first ask a twin that competes for the same counters.
     */
    if (plan->specs.items[event].kind == EVENT_HARDWARE && sums->twin.opened &&
        !sums->twin.per_cpu && twin->running_ns == twin->enabled_ns && own->running_ns)
        return own->running_ns;
    return sums->task_ns > own->running_ns ? sums->task_ns : own->running_ns;
}

static struct tally_reading reading_of(const struct plan *plan, size_t event,
                                       const struct event_sums *sums, bool can_multiplex)
{
    const struct planned_event *planned = &plan->events.items[event];
    const struct counter_values *own = &sums->primary.values;
    struct tally_reading reading = {
        .size = sizeof reading,
        .known = TALLY_READING_VALUE | TALLY_READING_REFERENCE | TALLY_READING_RUNNING,
        .flags = sums->primary.failed ? TALLY_READING_LOWER_BOUND : 0,
        .value = own->value,
        .reference_ns = can_multiplex ? reference_of(plan, event, sums) : own->running_ns,
        .running_ns = own->running_ns};
    if (sums->twin.opened && !sums->twin.failed) {
        reading.known |= TALLY_READING_TWIN;
        reading.twin_value = sums->twin.values.value;
        reading.twin_running_ns = sums->twin.values.running_ns;
    }
    if (planned->sampled) {
        reading.known |= TALLY_READING_CPUS;
        reading.cpus = sums->cpus_used;
    }
    if (planned->granted.read_format & ABI_FORMAT_LOST) {
        reading.known |= TALLY_READING_LOST;
        reading.lost_samples = own->lost;
    }
    return reading;
}

void readings_sum(const struct counters *counters, struct readings *readings)
{
    const struct plan *plan = counters->plan;
    struct event_sums *sums = must_alloc(plan->events.count, sizeof *sums);
    readings->lost_records = sum_counters(counters, sums);
    bool can_multiplex = false;
    for (size_t i = 0; i < plan->events.count; i++) {
        if (!plan->specs.items[i].is_member)
            can_multiplex = event_list_group_can_multiplex(&plan->specs, i);
        if (plan->events.items[i].source == SOURCE_COUNTER)
            readings->of_event[i] = reading_of(plan, i, &sums[i], can_multiplex);
        else
            readings->of_event[i] = (struct tally_reading){.size = sizeof(struct tally_reading)};
    }
    free(sums);
}

void readings_from_outcome(const struct plan *plan, const struct tally_outcome *outcome,
                           bool is_partial, struct readings *readings)
{
    for (size_t i = 0; i < plan->events.count; i++) {
        if (plan->events.items[i].source != SOURCE_RUSAGE || !(outcome->known & TALLY_OUTCOME_CPU))
            continue;
        struct tally_reading *reading = &readings->of_event[i];
        reading->known = TALLY_READING_VALUE;
        reading->flags = is_partial ? TALLY_READING_LOWER_BOUND : 0;
        if (plan->specs.items[i].attr.config == PERF_COUNT_SW_TASK_CLOCK)
            reading->value = outcome->user_ns + outcome->system_ns;
        else if (plan->specs.items[i].attr.config == PERF_COUNT_SW_PAGE_FAULTS)
            reading->value = outcome->minor_faults + outcome->major_faults;
        else
            reading->value = outcome->voluntary_switches + outcome->involuntary_switches;
    }
}

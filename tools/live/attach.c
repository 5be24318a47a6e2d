/*
 * A thread that starts while counters are being opened inherits those that its creator had by then:
 * all, some or none, and nothing tells which. Attaching to it could count it twice. Closing a
 * counter also takes it from its heirs, so we start again until no such thread is left running.
 * The same goes for a child process, which could be sampled and yet be missing from the total.
 */
#include "live/attach.h"

#include "live/clock.h"

#define PATIENCE (3 * SECOND)

static void list_tasks(const struct target *target, struct pid_list *tasks)
{
    tasks->count = 0;
    if (target->kind == TARGET_MACHINE)
        pid_list_add(tasks, -1);
    for (size_t i = 0; i < target->ids.count; i++) {
        if (target->kind == TARGET_PROCESSES)
            procfs_threads(target->ids.items[i], tasks);
        else
            pid_list_add(tasks, target->ids.items[i]);
    }
}

static void add_with_children(const struct pid_list *tasks, struct pid_list *family)
{
    for (size_t i = 0; i < tasks->count; i++) {
        pid_list_add(family, tasks->items[i]);
        procfs_children(tasks->items[i], family);
    }
}

static size_t count_newcomers(const struct target *target, const struct pid_list *known)
{
    struct pid_list now = {0};
    struct pid_list tasks = {0};
    list_tasks(target, &tasks);
    add_with_children(&tasks, &now);
    array_free(&tasks);
    size_t count = 0;
    for (size_t i = 0; i < now.count; i++)
        count += !pid_list_has(known, now.items[i]) && procfs_thread_runs(now.items[i]);
    array_free(&now);
    return count;
}

bool attach_counters(struct counters *counters, const struct plan *plan, size_t *unsure,
                     char **error)
{
    const struct target *target = &plan->request->target;
    struct pid_list tasks = {0};
    struct pid_list known = {0};
    bool opened;
    for (uint64_t deadline = clock_now() + PATIENCE;; counters_close(counters)) {
        list_tasks(target, &tasks);
        known.count = 0;
        if (plan->side_band.inherit)
            add_with_children(&tasks, &known);
        opened = counters_open(counters, plan, &tasks, error);
        *unsure = opened && plan->side_band.inherit ? count_newcomers(target, &known) : 0;
        if (!*unsure || clock_now() > deadline)
            break;
    }
    array_free(&known);
    array_free(&tasks);
    return opened;
}

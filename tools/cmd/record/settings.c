#include "cmd/record/settings.h"

#include "cli/message.h"
#include "cmd/record/options.h"
#include "live/clock.h"
#include "live/host.h"
#include "support/memory.h"
#include "symbols/unwind.h"

static void check_combinations(const struct settings *settings)
{
    const struct request *request = &settings->request;
    int targets = (settings->pids.count > 0) + (settings->tids.count > 0) + settings->all_cpus;
    if (targets > 1)
        usage_error("-p, -t and -a each choose the target; give one of them");
    if (!settings->command.count && !targets && !request->target.cpus.count)
        usage_error("nothing to record: give a command after --, or attach with -p, -t, -a or -C");
    if (!settings->command.count && (settings->runs > 1 || settings->warmups))
        usage_error("-r and --warmup repeat a command; give one after --");
    if (request->frequency && request->period)
        usage_error("-F and -c each set the sampling rate; give one, or set one per event as in "
                    "page-faults/period=100/");
    for (size_t i = 1; i < settings->labels.count; i++)
        if (tally_pair_find(settings->labels.items, i, settings->labels.items[i].key))
            usage_error("the label %s is given twice", settings->labels.items[i].key);
    if (request->call_graph.kind == CALL_GRAPH_DWARF && unwind_host_arch() == UNWIND_ARCH_NONE)
        fail("--call-graph dwarf works on x86-64 and arm64 only; use --call-graph fp");
}

static void parse_events(const text_list *texts, struct event_list *events)
{
    for (size_t i = 0; i < texts->count; i++) {
        char *error;
        if (!event_list_parse(events, texts->items[i], NULL, &error))
            fail("%s", error);
    }
}

static void choose_cpus(struct target *target)
{
    host_online_cpus(&target->online);
    for (size_t i = 0; i < target->cpus.count; i++) {
        if (cpu_list_has(&target->online, target->cpus.items[i]))
            continue;
        static struct buffer online;
        cpu_list_format(&target->online, &online);
        fail("there is no CPU %d online; this machine has %s", target->cpus.items[i],
             (char *)must_have(buffer_text(&online)));
    }
    if (!target->cpus.count)
        cpu_list_copy(&target->cpus, &target->online);
}

static void choose_target(struct settings *settings)
{
    struct target *target = &settings->request.target;
    const struct pid_list *ids = settings->tids.count ? &settings->tids : &settings->pids;
    if (ids->count)
        target->kind = settings->tids.count ? TARGET_THREADS : TARGET_PROCESSES;
    else if (settings->all_cpus || target->cpus.count)
        target->kind = TARGET_MACHINE;
    if (target->kind == TARGET_THREADS)
        settings->request.inherit = false;
    choose_cpus(target);

    for (size_t i = 0; i < ids->count; i++) {
        struct task_status status;
        bool thread = target->kind == TARGET_THREADS;
        if (!procfs_status(ids->items[i], &status) ||
            (thread ? status.ended : !procfs_process_runs(status.pid)))
            fail("there is no running %s %d", thread ? "thread" : "process", ids->items[i]);
        pid_list_add(&target->ids, thread ? ids->items[i] : status.pid);
    }
}

void settings_read(struct settings *settings, int argc, char **argv)
{
    *settings = (struct settings){.runs = 1, .request = {.inherit = true, .interval_ns = SECOND}};
    settings->command = options_parse(&RECORD_COMMAND, argc, argv, settings);
    check_combinations(settings);
    parse_events(&settings->sampled, &settings->request.sampled);
    parse_events(&settings->counted, &settings->request.counted);
    choose_target(settings);
}

void settings_free(struct settings *settings)
{
    struct request *request = &settings->request;
    event_list_free(&request->sampled);
    event_list_free(&request->counted);
    array_free(&request->target.ids);
    cpu_list_free(&request->target.online);
    cpu_list_free(&request->target.cpus);
    label_list_free(&settings->labels);
    array_free(&settings->sampled);
    array_free(&settings->counted);
    array_free(&settings->pids);
    array_free(&settings->tids);
}

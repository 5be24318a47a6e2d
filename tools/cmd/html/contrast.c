#include "cmd/html/contrast.h"

#include "cmd/compare/read.h"
#include "support/memory.h"

#define ABSENT UINT32_MAX

void contrast_init(struct contrast *contrast, struct names *names, struct operands files,
                   bool events_only)
{
    *contrast = (struct contrast){.names = names};
    comparison_init(&contrast->totals, (struct comparison_options){.events_only = events_only});
    comparison_init(&contrast->functions,
                    (struct comparison_options){true, events_only, COMPARISON_DEFAULT_MIN_SHARE});
    for (size_t i = 0; i < files.count; i++) {
        comparison_side(&contrast->totals, files.items[i]);
        comparison_side(&contrast->functions, files.items[i]);
    }
}

static struct contrasted_event *event_like(struct contrast *contrast,
                                           const struct tally_event *source)
{
    const char *name = names_keep(contrast->names, source->name);
    for (size_t i = 0; i < contrast->events.count; i++)
        if (contrast->events.items[i].name == name)
            return &contrast->events.items[i];
    struct contrasted_event event = {name, names_keep(contrast->names, source->unit),
                                     source->scale ? source->scale : 1, ABSENT,
                                     .tree.across_modules = true};
    /* Without thread names, which follow a program's file name and so differ between builds. */
    profile_init(&event.profile, contrast->names, 0);
    must(array_push(&contrast->events, event));
    return &contrast->events.items[contrast->events.count - 1];
}

static void find_events(struct contrast *contrast, const struct input_item *item)
{
    for (uint32_t index = 0; index < item->run->event_count; index++) {
        if (!item->event_selected[index] || !event_makes_samples(item->run->events[index]))
            continue;
        struct contrasted_event *event = event_like(contrast, item->run->events[index]);
        if (event->index == ABSENT)
            event->index = index;
    }
}

static void add_to_tree(struct contrasted_event *event, enum tree_side side,
                        const struct input_item *item)
{
    if (item->kind == TALLY_ITEM_SAMPLES) {
        profile_add_samples(&event->profile, item->samples, event->index);
    } else if (item->kind == TALLY_ITEM_SEGMENT_END) {
        profile_end_segment(&event->profile, item->reader);
    } else if (item->kind == TALLY_ITEM_RUN_END) {
        if (item->summary->outcome->status == TALLY_RUN_COMPLETE) {
            call_tree_add(&event->tree, &event->profile, side);
            event->runs[side]++;
        }
        profile_clear(&event->profile);
        event->index = ABSENT;
    }
}

void contrast_add(struct contrast *contrast, size_t file, const struct input_item *item)
{
    read_item(&contrast->totals, file, item);
    read_item(&contrast->functions, file, item);
    if (item->kind == TALLY_ITEM_RUN_BEGIN)
        find_events(contrast, item);
    for (size_t i = 0; i < contrast->events.count; i++)
        if (contrast->events.items[i].index != ABSENT)
            add_to_tree(&contrast->events.items[i], file ? SIDE_MAIN : SIDE_BASELINE, item);
}

bool contrast_judge(struct contrast *contrast)
{
    comparison_judge(&contrast->totals);
    comparison_judge(&contrast->functions);
    return both_sides_have_runs(&contrast->totals);
}

void contrast_free(struct contrast *contrast)
{
    comparison_free(&contrast->totals);
    comparison_free(&contrast->functions);
    for (size_t i = 0; i < contrast->events.count; i++) {
        profile_free(&contrast->events.items[i].profile);
        call_tree_free(&contrast->events.items[i].tree);
    }
    array_free(&contrast->events);
}

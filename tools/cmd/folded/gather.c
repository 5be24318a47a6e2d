#include "cmd/folded/gather.h"

#include "cli/message.h"
#include "cli/text.h"
#include "support/number.h"

#define NO_EVENT UINT32_MAX

static uint32_t choose_event(struct gathering *gathering, const struct input_item *item,
                             struct names *names)
{
    uint32_t chosen = NO_EVENT;
    for (uint32_t event = 0; event < item->run->event_count; event++) {
        if (!item->event_selected[event] || !event_makes_samples(item->run->events[event]))
            continue;
        const char *name = names_keep(names, item->run->events[event]->name);
        if (!gathering->event)
            gathering->event = name;
        if (name == gathering->event && chosen == NO_EVENT)
            chosen = event;
        else if (!gathering->other)
            gathering->other = name;
    }
    gathering->runs_without += chosen == NO_EVENT;
    return chosen;
}

/* The current run's event. */
struct pick {
    uint32_t event;
    bool is_open;     /* the first run that samples anything settles the event for all */
    bool has_samples; /* so far */
};

/* An event without samples, such as an imported trace's, yields to the first that has some. */
static void reconsider(struct pick *pick, struct gathering *gathering,
                       const struct input_item *item, struct profile *profile)
{
    uint32_t first = pick->has_samples ? pick->event : NO_EVENT;
    for (size_t row = 0; row < item->samples->count; row++)
        if (item->samples->event[row] < first)
            first = item->samples->event[row];
    pick->has_samples = true;
    if (first == pick->event)
        return;
    profile_end_segment(profile, item->reader);
    profile_clear(profile);
    pick->event = first;
    gathering->other = gathering->event;
    gathering->event = names_keep(profile->names, item->run->events[first]->name);
}

uint64_t gather(struct gathering *gathering, struct input *input, struct profile *profile)
{
    uint64_t runs = 0;
    struct pick pick = {NO_EVENT};
    for (const struct input_item *item; (item = input_next(input));) {
        if (item->kind == TALLY_ITEM_RUN_BEGIN) {
            bool is_first = !gathering->event;
            pick = (struct pick){choose_event(gathering, item, profile->names)};
            pick.is_open = is_first && gathering->other;
            input_want(input, pick.event == NO_EVENT ? 0 : profile_fields(profile->detail));
        } else if (item->kind == TALLY_ITEM_SAMPLES) {
            if (pick.is_open)
                reconsider(&pick, gathering, item, profile);
            profile_add_samples(profile, item->samples, pick.event);
        } else if (item->kind == TALLY_ITEM_SEGMENT_END) {
            profile_end_segment(profile, item->reader);
        } else if (item->kind == TALLY_ITEM_RUN_END && pick.event != NO_EVENT) {
            runs++;
            if (!item->matched)
                profile_add_damaged(profile, item->summary, pick.event);
            if (gathering->with_gaps)
                profile_add_gaps(profile, item->run, item->summary, pick.event, &gathering->doubts);
            if (gathering->after_run)
                gathering->after_run(gathering->context, item, pick.event);
        }
    }
    return runs;
}

static void report_doubt(uint64_t runs, const char *doubt)
{
    if (runs)
        message("in %s run%s the total is %s; tally stat says why", number_grouped(runs).text,
                plural(runs), doubt);
}

void gathering_report(const struct gathering *gathering)
{
    if (!gathering->event) {
        message("no selected event was sampled, so there are no stacks; tally stat shows counts");
        return;
    }
    if (gathering->other)
        message("using %s, the first of several events to have samples; choose another with -e, as "
                "in -e %s",
                gathering->event, gathering->other);
    if (gathering->runs_without)
        message("left out %s run%s that did not sample %s",
                number_grouped(gathering->runs_without).text, plural(gathering->runs_without),
                gathering->event);

    const struct gap_doubts *doubts = &gathering->doubts;
    if (doubts->excess)
        message("the weights exceed the true total by %s, as periods can in frequency mode; "
                "they are not rescaled, and that excess has no frame",
                number_grouped(doubts->excess).text);
    report_doubt(doubts->unknown, "not known, so the weights may fall short of it");
    report_doubt(doubts->at_least, "only a lower bound");
    report_doubt(doubts->estimated, "an estimate");
}

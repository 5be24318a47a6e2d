#include "cli/input_choice.h"

#include "cli/message.h"
#include "cli/text.h"
#include "support/memory.h"
#include "support/nearest.h"
#include "support/number.h"

#define MOST_REMEMBERED 256
#define MOST_LISTED 8

bool choice_counts_back(const struct selection *selection)
{
    for (size_t i = 0; i < selection->runs.count; i++)
        if (selection->runs.items[i].last < 0)
            return true;
    return false;
}

void choice_begin_pass(struct choice *choice)
{
    choice->runs = choice->labelled = choice->numbered = choice->chosen = 0;
    must(array_resize(&choice->name_found, choice->selection->events.count));
}

static void remember(struct interner *seen, const char *text)
{
    uint32_t number;
    if (seen->keys.count < MOST_REMEMBERED)
        must(interner_add(seen, text, strlen(text), &number));
}

static void remember_labels(struct choice *choice, const struct tally_run *run)
{
    const label_list *wanted = &choice->selection->labels;
    for (size_t i = 0; i < run->label_count && choice->labels_seen.keys.count < MOST_REMEMBERED;
         i++) {
        const struct tally_pair *label = &run->labels[i];
        bool is_asked_for = tally_pair_find(wanted->items, wanted->count, label->key);
        char *text = must_format("%s=%s", label->key, is_asked_for ? label->value : "...");
        remember(&choice->labels_seen, text);
        free(text);
    }
}

static bool takes_number(const struct choice *choice)
{
    const span_list *spans = &choice->selection->runs;
    int64_t from_start = (int64_t)choice->runs;
    int64_t from_end = (int64_t)choice->labelled - (int64_t)choice->labelled_in_all - 1;
    for (size_t i = 0; i < spans->count; i++) {
        struct span span = spans->items[i];
        if (span.first <= (span.first < 0 ? from_end : from_start) &&
            span.last >= (span.last < 0 ? from_end : from_start))
            return true;
    }
    return !spans->count;
}

static bool takes_events(struct choice *choice, const struct tally_run *run)
{
    const name_list *names = &choice->selection->events;
    must(array_resize(&choice->event_selected, run->event_count + 1));
    for (size_t event = 0; event < run->event_count; event++) {
        choice->event_selected.items[event] = !names->count;
        if (names->count)
            remember(&choice->events_seen, run->events[event]->name);
    }
    bool any = !names->count;
    for (size_t i = 0; i < names->count; i++)
        if (mark_events_named(run, names->items[i], choice->event_selected.items))
            any = choice->name_found.items[i] = true;
    return any;
}

bool choice_takes(struct choice *choice, const struct tally_run *run)
{
    choice->runs++;
    if (!selection_takes_labels(choice->selection, run)) {
        if (!choice->labelled)
            remember_labels(choice, run);
        return false;
    }
    choice->labelled++;
    if (!takes_number(choice))
        return false;
    choice->numbered++;
    if (!takes_events(choice, run))
        return false;
    choice->chosen++;
    return true;
}

static void add_list(struct buffer *text, const struct interner *seen)
{
    for (uint32_t i = 0; i < seen->keys.count && i < MOST_LISTED; i++)
        buffer_printf(text, "%s%s", i ? ", " : "", (const char *)interner_key(seen, i));
    if (seen->keys.count > MOST_LISTED)
        buffer_add_text(text, " and more (tally info lists them)");
}

static void describe_labels(const struct choice *choice, struct buffer *text)
{
    const label_list *wanted = &choice->selection->labels;
    buffer_add_text(text, "no run matches");
    for (size_t i = 0; i < wanted->count; i++)
        buffer_printf(text, " --where %s=%s", wanted->items[i].key, wanted->items[i].value);
    buffer_add_text(text,
                    choice->labels_seen.keys.count ? "; the runs have " : "; none has labels");
    add_list(text, &choice->labels_seen);
}

static void report_event(const struct choice *choice, const char *name)
{
    struct nearest nearest = {.wanted = name};
    for (uint32_t i = 0; i < choice->events_seen.keys.count; i++)
        nearest_offer(&nearest, interner_key(&choice->events_seen, i));
    struct buffer list = {0};
    add_list(&list, &choice->events_seen);
    if (nearest.name)
        message("no event named %s was recorded; did you mean %s?", name, nearest.name);
    else
        message("no event named %s was recorded; the events are: %s", name,
                list.size ? (char *)must_have(buffer_text(&list)) : "none");
    buffer_free(&list);
}

static void report_numbers(const struct choice *choice)
{
    const span_list *spans = &choice->selection->runs;
    for (size_t i = 0; i < spans->count; i++) {
        int64_t first = spans->items[i].first;
        int64_t last = spans->items[i].last;
        if (first > (int64_t)choice->runs || last < -(int64_t)choice->labelled) {
            uint64_t count = first > 0 ? choice->runs : choice->labelled;
            message("there is no run %lld: %s %s run%s", (long long)(first > 0 ? first : last),
                    count < choice->runs ? "--where matches" : "the input has",
                    number_grouped(count).text, plural(count));
            return;
        }
    }
    if (!choice->numbered)
        message("no run matches --run%s; tally info lists the runs",
                choice->selection->labels.count ? " and --where at once" : "");
}

void choice_report(const struct choice *choice)
{
    if (!choice->labelled) {
        struct buffer text = {0};
        describe_labels(choice, &text);
        message("%s", (char *)must_have(buffer_text(&text)));
        buffer_free(&text);
        return;
    }
    report_numbers(choice);
    for (size_t i = 0; choice->numbered && i < choice->name_found.count; i++)
        if (!choice->name_found.items[i])
            report_event(choice, choice->selection->events.items[i]);
}

void choice_free(struct choice *choice)
{
    array_free(&choice->event_selected);
    array_free(&choice->name_found);
    interner_free(&choice->labels_seen);
    interner_free(&choice->events_seen);
}

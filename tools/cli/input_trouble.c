#include "cli/input_trouble.h"

#include "cli/message.h"
#include "cli/text.h"
#include "support/memory.h"
#include "support/number.h"

#include <stdio.h>

#define MOST_REPORTS 8
#define MOST_REPEATS 3

void trouble_add(struct trouble *trouble, const struct input_item *item)
{
    const struct tally_error *problem = item->problem;
    if (!item->run) {
        if (trouble->reports++ < MOST_REPORTS)
            message("%s: at byte %s, outside any run: %s", item->path,
                    number_grouped(problem->offset).text, problem->message);
    } else if (problem->status == TALLY_INCOMPLETE) {
        trouble->is_cut = true;
        trouble->cut_at = problem->offset;
    } else if (trouble->damaged_places++ == 0) {
        trouble->damaged_at = problem->offset;
        snprintf(trouble->first_damage, sizeof trouble->first_damage, "%s", problem->message);
    }
}

static void add_cause(struct buffer *text, const struct trouble *trouble, uint32_t status)
{
    if (trouble->damaged_places)
        buffer_printf(text, " is damaged at byte %s (%s)", number_grouped(trouble->damaged_at).text,
                      trouble->first_damage);
    if (trouble->damaged_places > 1)
        buffer_printf(text, " and in %s more place%s",
                      number_grouped(trouble->damaged_places - 1).text,
                      plural(trouble->damaged_places - 1));
    if (trouble->is_cut && trouble->damaged_places)
        buffer_add_text(text, ", and its end is missing");
    else if (trouble->is_cut)
        buffer_printf(text, " stops at byte %s (the recorder was killed, or is still running?)",
                      number_grouped(trouble->cut_at).text);
    else if (!trouble->damaged_places)
        buffer_printf(text, " was %s before it was copied here", run_status_name(status));
}

static void add_cost(struct buffer *text, const struct input_item *end)
{
    const struct tally_summary *summary = end->summary;
    uint64_t missing = 0;
    for (size_t event = 0; event < end->run->event_count; event++)
        missing += summary->recorded[event]->samples - summary->readable[event]->samples;
    if (missing)
        buffer_printf(text, "; %s sample%s missing", number_grouped(missing).text,
                      missing == 1 ? " is" : "s are");
    if (!end->run_id[0])
        buffer_add_text(text, "; its description is lost");
    else if (!summary->checkpoint)
        buffer_add_text(text, "; it has no true totals");
    else if (!(summary->checkpoint->flags & TALLY_CHECKPOINT_FINAL))
        buffer_printf(text, "; totals are as of %s",
                      number_duration(summary->checkpoint->time_ns).text);
}

void trouble_end_run(struct trouble *trouble, const struct input_item *end)
{
    uint32_t status = end->summary->outcome->status;
    bool is_sound = status != TALLY_RUN_INCOMPLETE && status != TALLY_RUN_DAMAGED &&
                    !trouble->damaged_places && !trouble->is_cut;
    if (!is_sound && trouble->reports++ < MOST_REPORTS) {
        struct buffer text = {0};
        add_cause(&text, trouble, status);
        add_cost(&text, end);
        message("%s: run %s%s", end->path, number_plain(end->run_number).text,
                (char *)must_have(buffer_text(&text)));
        buffer_free(&text);
    }
    trouble->damaged_places = 0;
    trouble->is_cut = false;
}

void trouble_repeat(struct trouble *trouble, const struct input_item *begin, uint64_t first_number,
                    bool is_skipped)
{
    if (trouble->repeats++ < MOST_REPEATS)
        message("%s: run %s repeats run %s (run_id %s); %s", begin->path,
                number_plain(begin->run_number).text, number_plain(first_number).text,
                begin->run_id, is_skipped ? "it is counted once" : "both are used");
}

void trouble_rounded_times(struct trouble *trouble, const struct input_item *item)
{
    uint64_t resolution_ns = item->run->time_resolution_ns;
    if (resolution_ns <= 1 || resolution_ns <= trouble->told_resolution_ns)
        return;
    trouble->told_resolution_ns = resolution_ns;
    message("%s: the sample times of run %s were rounded down to multiples of %s ns", item->path,
            number_plain(item->run_number).text, number_grouped(resolution_ns).text);
}

void trouble_finish(const struct trouble *trouble)
{
    if (trouble->reports > MOST_REPORTS)
        message("and %s more like that; tally verify lists them all",
                number_grouped(trouble->reports - MOST_REPORTS).text);
    if (trouble->repeats > MOST_REPEATS)
        message("%s runs in all are repeats", number_grouped(trouble->repeats).text);
}

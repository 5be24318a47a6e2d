#include "cmd/record/tell.h"

#include "analysis/ledger_words.h"
#include "cli/message.h"
#include "cli/progress.h"
#include "cli/text.h"
#include "live/clock.h"
#include "support/memory.h"
#include "support/number.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#define EVENTS_SUMMARISED 8

static const char *why_not_found(const char *name)
{
    if (access(name, X_OK) == 0)
        return "command not found; put ./ before a program in this folder";
    if (strcmp(name, "dwarf") == 0 || strcmp(name, "fp") == 0)
        return "command not found; -g takes no value, but --call-graph does";
    if (strpbrk(name, " =|;"))
        return "command not found; for a shell's syntax, record sh -c '...'";
    return "command not found";
}

void tell_cannot_run(const struct series *series, int error)
{
    const struct launcher *launcher = &series->launcher;
    const char *reason = strerror(error);
    if (error == ENOENT && !launcher->program)
        reason = why_not_found(launcher->arguments[0]);
    else if (error == ENOENT && access(launcher->program, F_OK) == 0)
        reason = "its interpreter or loader is missing";
    message("cannot run %s: %s", launcher->arguments[0], reason);
}

void tell_notes(struct series *series, const struct tally_pair *notes, size_t count)
{
    size_t earlier = series->told.count;
    for (size_t i = 0; i < count && !series->settings.quiet; i++) {
        if (tally_pair_find(series->told.items, earlier, notes[i].key))
            continue;
        message("%s", notes[i].value);
        pairs_add(&series->told, notes[i].key, "%s", notes[i].value);
    }
}

bool tell_progress(const struct series *series, uint64_t this_run_ns)
{
    const struct settings *settings = &series->settings;
    if (settings->quiet || !isatty(STDERR_FILENO))
        return false;
    if (!settings->command.count) {
        progress_show("recording for %" PRIu64 " s; Ctrl-C stops", this_run_ns / SECOND);
        return true;
    }
    int64_t all = settings->warmups + settings->runs;
    if (all == 1)
        return false; /* the terminal is the workload's */

    bool warming = series->done < settings->warmups;
    const char *kind = warming ? "warm-up" : "run";
    int64_t number = 1 + (warming ? series->done : series->done - settings->warmups);
    int64_t count = warming ? settings->warmups : settings->runs;
    if (!series->done) {
        progress_show("%s %" PRId64 " of %" PRId64, kind, number, count);
        return true;
    }
    uint64_t each_ns = (clock_now() - series->started_at - this_run_ns) / (uint64_t)series->done;
    uint64_t left_ns = each_ns * (uint64_t)(all - series->done) - earlier_of(this_run_ns, each_ns);
    uint64_t left_s = left_ns / SECOND + 1;
    progress_show("%s %" PRId64 " of %" PRId64 ", about %" PRIu64 ":%02u left", kind, number, count,
                  left_s / 60, (unsigned)(left_s % 60));
    return true;
}

static void add_summary(struct buffer *text, const struct recorded_run *recorded, size_t event)
{
    struct ledger ledger = ledger_of(recorded->run, event, &recorded->summary);
    struct ledger_words words;
    ledger_explain(&ledger, &words);
    buffer_printf(text, "%s%s: %s", text->size ? "; " : "", recorded->run->events[event]->name,
                  ledger.is_sampled ? words.summary : words.total);
}

void tell_of_run(struct series *series, const struct recorded_run *recorded)
{
    tell_notes(series, recorded->summary.notes, recorded->summary.note_count);
    struct buffer text = {0};
    size_t shown = 0;
    for (size_t i = 0; i < recorded->run->event_count; i++)
        if ((recorded->run->events[i]->flags & TALLY_EVENT_SAMPLED) && shown++ < EVENTS_SUMMARISED)
            add_summary(&text, recorded, i);
    if (shown > EVENTS_SUMMARISED)
        buffer_printf(&text, "; and %zu more sampled events", shown - EVENTS_SUMMARISED);
    if (!shown)
        buffer_printf(&text, "%zu event%s counted over %s, no samples", recorded->run->event_count,
                      plural(recorded->run->event_count),
                      number_duration((int64_t)recorded->summary.outcome->wall_ns).text);
    free(series->summary);
    series->summary = must_have(buffer_text(&text));
}

void tell_early_end(const struct series *series, int exit_code)
{
    const struct settings *settings = &series->settings;
    if (series->stop_signal || series->target_ended)
        message("%s after %" PRId64 " of %" PRId64 " runs",
                series->stop_signal ? "interrupted" : "the target ended", series->recorded,
                settings->runs);
    else if (series->done <= settings->warmups)
        message("warm-up %" PRId64 " failed with status %d, so nothing was recorded", series->done,
                exit_code);
    else if (series->recorded == series->done - settings->warmups)
        message("run %" PRId64 " of %" PRId64 " failed with status %d, which ends the series",
                series->recorded, settings->runs, exit_code);
}

void tell_closing_line(const struct series *series, const char *name, uint64_t bytes)
{
    if (series->settings.quiet || !series->recorded)
        return;
    const char *verb = series->settings.destination.append ? "added" : "wrote";
    if (series->recorded == 1)
        message("%s; %s %s to %s", series->summary, verb, number_bytes(bytes).text, name);
    else
        message("in the last run, %s; %s %" PRId64 " runs (%s) to %s", series->summary, verb,
                series->recorded, number_bytes(bytes).text, name);
}

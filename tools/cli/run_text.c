#include "cli/run_text.h"

#include "cli/text.h"
#include "cli/vocabulary.h"
#include "support/memory.h"
#include "support/number.h"

char *run_command_text(const struct tally_run *run)
{
    return run->command_count ? text_command_line(run->command, run->command_count)
                              : must_copy("(unknown command)");
}

char *run_labels_text(const struct tally_run *run)
{
    struct buffer text = {0};
    for (size_t i = 0; i < run->label_count; i++) {
        char *key = text_command_line(&run->labels[i].key, 1);
        char *value = text_command_line(&run->labels[i].value, 1);
        buffer_printf(&text, "%s%s=%s", i ? " " : "", key, value);
        free(key);
        free(value);
    }
    return must_have(buffer_text(&text));
}

char *run_status_text(const struct tally_outcome *outcome)
{
    if (outcome->status != TALLY_RUN_FAILED)
        return must_copy(run_status_name(outcome->status));
    return must_format("failed (%s %u)", outcome->signal ? "signal" : "exit",
                       (unsigned)(outcome->signal ? outcome->signal : outcome->exit_code));
}

void json_run_heading(struct json *json, const struct input_item *end)
{
    const struct tally_run *run = end->run;
    const struct tally_outcome *outcome = end->summary->outcome;
    uint32_t known = outcome->known;
    json_unsigned(json, "run", end->run_number);
    json_string_or_null(json, "run_id", end->run_id);
    json_string(json, "file", end->path);
    json_string(json, "started", run->started_ns ? number_date(run->started_ns).text : NULL);
    json_string(json, "origin", name_in(ORIGIN_NAMES, run->origin, "other"));
    json_strings(json, "command", run->command, run->command_count);
    json_pairs(json, "labels", run->labels, run->label_count);
    json_string(json, "status", run_status_name(outcome->status));
    json_unsigned_if(json, "exit_code", known & TALLY_OUTCOME_EXIT, outcome->exit_code);
    json_unsigned_if(json, "signal", outcome->signal, outcome->signal);
    json_unsigned_if(json, "wall_ns", known & TALLY_OUTCOME_WALL, outcome->wall_ns);
    json_unsigned_if(json, "user_ns", known & TALLY_OUTCOME_CPU, outcome->user_ns);
    json_unsigned_if(json, "system_ns", known & TALLY_OUTCOME_CPU, outcome->system_ns);
    json_unsigned_if(json, "max_rss_bytes", known & TALLY_OUTCOME_MAX_RSS, outcome->max_rss_bytes);
    json_begin_array(json, "notes");
    for (size_t i = 0; i < end->summary->note_count; i++) {
        json_begin_object(json, NULL);
        json_string(json, "key", end->summary->notes[i].key);
        json_string(json, "text", end->summary->notes[i].value);
        json_end_object(json);
    }
    json_end_array(json);
}

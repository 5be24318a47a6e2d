#include "cmd/html/document.h"

#include "cli/text.h"
#include "cmd/html/data.h"
#include "support/memory.h"
#include "support/number.h"

/* The files in page/, which rules.mk turns into C. */
extern const unsigned char PAGE_TEMPLATE[], PAGE_STYLE[], PAGE_SCRIPT[];

static void write_warning(struct json *json, char *text)
{
    data_write_text(json, NULL, text);
    free(text);
}

static void write_warnings(struct json *json, const struct document *document)
{
    const struct survey *survey = document->survey;
    uint64_t failed = 0;
    for (size_t i = 0; i < survey->runs.count; i++)
        failed += survey->runs.items[i].outcome.status == TALLY_RUN_FAILED;

    json_begin_array(json, "warnings");
    if (document->is_damaged)
        json_string(json, NULL,
                    "The recording is damaged or incomplete. This page shows all that could be "
                    "read.");
    if (failed && survey->runs.count == 1)
        write_warning(json, must_format("The command failed, with exit code %s.",
                                        number_plain(survey->runs.items->outcome.exit_code).text));
    else if (failed)
        write_warning(json, must_format("The command failed in %s of %s runs.",
                                        number_grouped(failed).text,
                                        number_grouped(survey->runs.count).text));
    if (!survey->command && !document->contrast)
        json_string(json, NULL,
                    "These runs are of different commands, which the totals and the flame graph "
                    "add up. tally html --run or --where chooses among them.");
    if (*document->filter)
        write_warning(json, must_format("The flame graph and functions show only the samples that "
                                        "match %s. No true total exists for those; all totals and "
                                        "rates here are of whole runs.",
                                        document->filter));
    json_end_array(json);
}

static void write_data(struct output *output, const struct document *document)
{
    const struct survey *survey = document->survey;
    struct page_data data = {{.output = output, .for_html = true}};
    struct json *json = &data.json;
    json_begin_object(json, NULL);
    json_string(json, "version", TALLY_VERSION);
    data_write_text(json, "title", document->title);
    json_bool(json, "is_filtered", *document->filter);
    write_warnings(json, document);
    data_write_runs(json, survey);
    if (document->contrast) {
        data_write_comparison(&data, document->contrast);
    } else {
        data_write_ledgers(json, survey);
        data_write_archive(json, survey);
        data_write_profiles(&data, survey, document->filter);
    }
    data_write_frames(&data);
    json_end_object(json);
}

/* This and write_changes are for a viewer that runs no scripts. */
static void write_summary(struct output *output, const struct survey *survey)
{
    for (size_t i = 0; i < survey->events.count; i++) {
        struct ledger_words words;
        ledger_pool_explain(&survey->events.items[i].pool, &words);
        output_markup(output, survey->events.items[i].name);
        output_text(output, ": ");
        output_markup(output, words.summary);
        output_char(output, '\n');
    }
}

static void write_changes(struct output *output, const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->rows.count; i++) {
        const struct comparison_row *row = &comparison->rows.items[i];
        char *line = must_format("%s: %s (%s)", comparison_metric_words(row),
                                 comparison_change_text(row).text, verdict_words(row->verdict));
        output_markup(output, line);
        output_char(output, '\n');
        free(line);
    }
}

static bool is_blank(const char *at, const char *blank)
{
    return strncmp(at, blank, strlen(blank)) == 0;
}

static char *default_title(const struct document *document)
{
    const struct survey *survey = document->survey;
    const char *first = survey->runs.items[0].path;
    const char *last = survey->runs.items[survey->runs.count - 1].path;
    if (document->contrast)
        return must_format("%s \xe2\x86\x92 %s", first, last); /* an arrow */
    if (survey->command && *survey->command)
        return must_copy(survey->command);
    return must_format("%s%s", names_short_module(first), first == last ? "" : " and others");
}

void document_write(struct output *output, struct document document)
{
    char *title = default_title(&document);
    if (!document.title)
        document.title = title;
    const char *rest = (const char *)PAGE_TEMPLATE;
    for (const char *at; (at = strstr(rest, "{{")); rest = strstr(at, "}}") + 2) {
        output_bytes(output, rest, (size_t)(at - rest));
        if (is_blank(at, "{{title}}"))
            output_markup(output, document.title);
        else if (is_blank(at, "{{style}}"))
            output_text(output, (const char *)PAGE_STYLE);
        else if (is_blank(at, "{{script}}"))
            output_text(output, (const char *)PAGE_SCRIPT);
        else if (is_blank(at, "{{data}}"))
            write_data(output, &document);
        else if (document.contrast)
            write_changes(output, &document.contrast->totals);
        else
            write_summary(output, document.survey);
    }
    output_text(output, rest);
    free(title);
}

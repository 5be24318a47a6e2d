/* The runs table: what ran where, and how it ended. */
#include "cli/text.h"
#include "cmd/csv/sheet.h"
#include "support/number.h"

static const char *const COLUMNS[] = {"started", "command",   "host",          "cpu_model",
                                      "kernel",  "status",    "exit_code",     "wall_ns",
                                      "user_ns", "system_ns", "max_rss_bytes", NULL};

static void write_fact(struct csv *csv, const struct tally_run *run, const char *key)
{
    const char *value = tally_pair_find(run->facts, run->fact_count, key);
    csv_text(csv, value ? value : "");
}

static void write_row(struct sheet *sheet, const struct tally_run *run,
                      const struct tally_outcome *outcome)
{
    struct csv *csv = sheet->csv;
    sheet_begin_row(sheet);
    csv_text(csv, run->started_ns ? number_date(run->started_ns).text : "");
    char *command = text_command_line(run->command, run->command_count);
    csv_text(csv, command);
    free(command);
    write_fact(csv, run, TALLY_FACT_HOST);
    write_fact(csv, run, TALLY_FACT_CPU_MODEL);
    write_fact(csv, run, TALLY_FACT_KERNEL);
    csv_text(csv, run_status_name(outcome->status));
    uint32_t known = outcome->known;
    sheet_amount(sheet, amount_if(known & TALLY_OUTCOME_EXIT, outcome->exit_code), 1);
    sheet_amount(sheet, amount_if(known & TALLY_OUTCOME_WALL, outcome->wall_ns), 1);
    sheet_amount(sheet, amount_if(known & TALLY_OUTCOME_CPU, outcome->user_ns), 1);
    sheet_amount(sheet, amount_if(known & TALLY_OUTCOME_CPU, outcome->system_ns), 1);
    sheet_amount(sheet, amount_if(known & TALLY_OUTCOME_MAX_RSS, outcome->max_rss_bytes), 1);
    sheet_end_row(sheet);
}

void write_runs_table(struct sheet *sheet)
{
    sheet_fixed_columns(sheet, COLUMNS);
    sheet_survey(sheet);
    if (!sheet_begin(sheet))
        return;
    for (const struct input_item *item; (item = sheet_next(sheet));)
        if (item->kind == TALLY_ITEM_RUN_END)
            write_row(sheet, item->run, item->summary->outcome);
}
